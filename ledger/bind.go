package ledger

import (
	"context"

	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/validators"
)

// Binding is how an indexer means to follow a deployment.
type Binding struct {
	Scope lineage.Scope
	Rules lineage.Rules
	Spec  bindings.Spec
	// Validators is the set to trust. Nil keeps the stored one, and gives a new ledger its chain's genesis set.
	Validators *validators.Set
	// FromBlock starts a new deployment. For a known one, a lower block than before is backfilled.
	FromBlock uint64
	// Rescope accepts a scope that differs from the stored one.
	Rescope bool
}

// Bind creates a deployment or resumes it. The ledger that it returns refuses to write once the scope has changed.
func (s *Store) Bind(ctx context.Context, b Binding) (*Ledger, error) {
	contract, err := bindings.Fit(b.Spec)
	if err != nil {
		return nil, err
	}
	id, err := s.createDeployment(ctx, b, settingsFor(b.Rules, contract))
	if err != nil {
		return nil, err
	}
	l := s.LedgerByID(id)
	err = l.Update(ctx, func(tx *Tx) error {
		b.Scope = b.Scope.Continuing(tx.Scope)
		return tx.bind(b, contract)
	})
	if err != nil {
		return nil, err
	}
	s.makeDueComparisons(ctx)
	l.scope = &b.Scope
	l.contract.Store(contract)
	return l, nil
}

// createDeployment leaves a deployment that exists as it is.
func (s *Store) createDeployment(ctx context.Context, b Binding, settings Settings) (id int64, err error) {
	chainID, registry := b.Scope.ChainID, hexutil.Encode(b.Scope.Registry[:])
	err = s.db.Write(ctx, func(db *database.Tx) error {
		err := db.Exec(`
			INSERT INTO ledger_deployments (chain_id, registry, scope, settings, abi, from_block) VALUES ($1, $2, $3, $4, $5, $6)
			ON CONFLICT (chain_id, registry) DO NOTHING`,
			chainID, registry, tables.JSON(b.Scope), tables.JSON(settings), tables.JSON(b.Spec), b.FromBlock)
		if err != nil {
			return err
		}
		return db.Get(&id, `SELECT id FROM ledger_deployments WHERE chain_id = $1 AND registry = $2`, chainID, registry)
	})
	return id, err
}

// Admits returns the error that Bind would give for this scope without Rescope, and changes nothing.
func (s *Snapshot) Admits(scope lineage.Scope, contract *bindings.Contract) error {
	_, err := s.planScope(Binding{Scope: scope.Continuing(s.Scope)}, contract)
	return err
}

func (s *Snapshot) planScope(b Binding, contract *bindings.Contract) (lineage.ScopePlan, error) {
	totals, err := s.Overall()
	if err != nil {
		return lineage.ScopePlan{}, err
	}
	keepsFacts := false
	if b.Scope.Selectors != s.Selectors {
		if keepsFacts, err = s.keepsFacts(contract); err != nil {
			return lineage.ScopePlan{}, err
		}
	}
	return lineage.PlanScope(lineage.ScopeRequest{
		Stored:      s.Scope,
		Wanted:      b.Scope,
		KeepsFacts:  keepsFacts,
		HasDatasets: totals.Datasets() > 0,
		HasFinal:    totals.Final > 0,
		Horizon:     s.Horizon,
		Rescope:     b.Rescope,
	})
}

func (tx *Tx) bind(b Binding, contract *bindings.Contract) error {
	if err := tx.followRewardGetter(contract); err != nil {
		return err
	}
	plan, err := tx.planScope(b, contract)
	if err != nil {
		return err
	}
	if err := tx.takeScope(b, plan); err != nil {
		return err
	}
	if err := tx.lowerFromBlock(b.FromBlock); err != nil {
		return err
	}
	if err := tx.db.Exec(`UPDATE ledger_deployments SET abi = $2 WHERE id = $1`, tx.id, tables.JSON(b.Spec)); err != nil {
		return err
	}
	if tx.Rules.Mapping.ID() != b.Rules.Mapping.ID() {
		// An artifact that must be read again may be waiting for a later try.
		if err := tx.RetryNow(); err != nil {
			return err
		}
	}
	if err := tx.adopt(b.Rules, contract); err != nil {
		return err
	}
	if err := tx.pinValidators(b.Validators); err != nil || plan.Action != lineage.DecodeAgain {
		return err
	}
	return tx.decodeAgain(contract)
}

func (tx *Tx) takeScope(b Binding, plan lineage.ScopePlan) error {
	if tx.Genesis != b.Scope.Genesis {
		tx.FromBlock = b.FromBlock
		if err := tx.forgetValidatorsFrom(0); err != nil {
			return err
		}
	}
	if tx.Policy.Token != b.Scope.Policy.Token {
		// The transfers and balances are of another currency.
		if err := tx.forgetMoneyFrom(0); err != nil {
			return err
		}
	}
	tx.Scope = b.Scope
	if plan.Action != lineage.StartOver {
		return nil
	}
	if err := tx.orphanFrom(plan.OrphanFrom); err != nil {
		return err
	}
	return tx.forgetFinalFrom(0)
}

func (tx *Tx) lowerFromBlock(first uint64) error {
	if first >= tx.FromBlock {
		return nil
	}
	last := tx.FromBlock - 1
	tx.FromBlock = first
	tx.unbookFrom(0)
	if tx.Cursor == nil {
		return nil
	}
	return tx.queueRescan(first, last)
}

// followRewardGetter checks all payments again if the reward is now read from another field than before.
func (tx *Tx) followRewardGetter(contract *bindings.Contract) error {
	stored, err := tx.Contract()
	if err != nil {
		return err
	}
	before, now := stored.RewardGetter(), contract.RewardGetter()
	if before == now || now == "" {
		return nil
	}
	return tx.db.Exec(`
		UPDATE ledger_datasets SET chain_priority = NULL, chain_due = 0, chain_again = true
		WHERE deployment_id = $1 AND status IN ('verifying', 'final', 'disputed')`, tx.id)
}
