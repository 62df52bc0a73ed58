package ledger

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// ErrScopeChanged means that a cursor was made on another chain or under other settings.
var ErrScopeChanged = errors.New("the ledger was indexed under another scope")

// Policy is every setting that changes a verdict.
type Policy struct {
	Finality        string `json:"finality"`
	NoInclusion     bool   `json:"no_inclusion"`
	RequireArchived bool   `json:"require_archived"`
	StatusEnum      string `json:"status_enum"`
}

// Scope is what a cursor is valid for.
type Scope struct {
	ChainID   uint64         `json:"chain_id"`
	Genesis   common.Hash    `json:"genesis"`
	Registry  common.Address `json:"registry"`
	Policy    Policy         `json:"policy"`
	Selectors common.Hash    `json:"selectors"`
}

// Digest covers the chain, the registry, the policy and the event selectors.
func (s Scope) Digest() common.Hash {
	policy := sha256.Sum256([]byte(mustJSON(s.Policy)))
	b := binary.BigEndian.AppendUint64(nil, s.ChainID)
	for _, part := range [][]byte{s.Genesis[:], s.Registry[:], policy[:], s.Selectors[:]} {
		b = append(b, part...)
	}
	return sha256.Sum256(b)
}

func (s Scope) refuse(stored Scope) error {
	if s.Genesis != stored.Genesis {
		return fmt.Errorf("%w: chain %d had genesis %s and now has %s, as after a restart of anvil: point --rpc at the first chain, use a new --db, or add --rescope to index this one and keep the old events as history",
			ErrScopeChanged, s.ChainID, stored.Genesis.TerminalString(), s.Genesis.TerminalString())
	}
	var changes []string
	differ := func(flag string, was, is any) {
		if was != is {
			changes = append(changes, fmt.Sprintf("%s was %v and is now %v", flag, was, is))
		}
	}
	differ("--finality", stored.Policy.Finality, s.Policy.Finality)
	differ("--no-inclusion", stored.Policy.NoInclusion, s.Policy.NoInclusion)
	differ("--require-archived", stored.Policy.RequireArchived, s.Policy.RequireArchived)
	differ("--status-enum", stored.Policy.StatusEnum, s.Policy.StatusEnum)
	if s.Selectors != stored.Selectors {
		changes = append(changes, "--abi or --abi-field gives other events or fields")
	}
	return fmt.Errorf("%w: %s: use the earlier settings, or add --rescope to read and decide everything again (history is kept)",
		ErrScopeChanged, strings.Join(changes, "; "))
}

// Admits returns the error that Bind would give for this scope without --rescope, and changes nothing.
func (s *Snapshot) Admits(scope Scope, contract *bindings.Contract) error {
	totals, err := s.Overall()
	// A wrong ABI that found no dataset has left nothing to protect.
	correctsABI := totals.Datasets() == 0 && s.Genesis == scope.Genesis && s.Selectors != scope.Selectors
	if err != nil || s.Scope == scope || correctsABI || s.onlyLacksBounties(scope, contract) {
		return err
	}
	return scope.refuse(s.Scope)
}

// onlyLacksBounties reports whether a scope differs from the stored one just by an event that now fits BountyCreated,
// as when --abi-field names the reward. Every stored event then still decodes as it did.
func (s *Snapshot) onlyLacksBounties(scope Scope, contract *bindings.Contract) bool {
	scope.Selectors = contract.SelectorsWithoutBounties()
	return scope == s.Scope
}

// Binding is how an indexer means to follow a deployment.
type Binding struct {
	Scope Scope
	Rules lineage.Rules
	Spec  bindings.Spec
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
	ledger := &Ledger{store: s}
	err = s.writing(ctx, func(session session) error {
		registry := hexutil.Encode(b.Scope.Registry[:])
		if err := session.exec(`
			INSERT INTO ledger_deployments (chain_id, registry, scope, settings, abi, from_block) VALUES ($1, $2, $3, $4, $5, $6)
			ON CONFLICT (chain_id, registry) DO NOTHING`,
			b.Scope.ChainID, registry, mustJSON(b.Scope), mustJSON(settingsFor(b.Rules, contract)), mustJSON(b.Spec), b.FromBlock); err != nil {
			return err
		}
		return session.get(&ledger.id, `SELECT id FROM ledger_deployments WHERE chain_id = $1 AND registry = $2`, b.Scope.ChainID, registry)
	})
	if err == nil {
		err = ledger.Update(ctx, func(tx *Tx) error { return tx.bind(b, contract) })
	}
	if err != nil {
		return nil, err
	}
	ledger.scope = &b.Scope
	return ledger, nil
}

func (tx *Tx) bind(b Binding, contract *bindings.Contract) error {
	if err := tx.followRewardGetter(contract); err != nil {
		return err
	}
	switch {
	case tx.Scope == b.Scope:
	case tx.onlyLacksBounties(b.Scope, contract):
		if err := tx.addBounties(b.Scope); err != nil {
			return err
		}
	default:
		if err := tx.Admits(b.Scope, contract); err != nil && (!b.Rescope || !errors.Is(err, ErrScopeChanged)) {
			return err
		}
		if err := tx.rescope(b); err != nil {
			return err
		}
	}
	if b.FromBlock < tx.FromBlock {
		if tx.Cursor != nil {
			if err := tx.queueRescan(b.FromBlock, tx.FromBlock-1); err != nil {
				return err
			}
		}
		tx.FromBlock = b.FromBlock
	}
	tx.adopt(settingsFor(b.Rules, contract))
	return tx.exec(`UPDATE ledger_deployments SET abi = $2 WHERE id = $1`, tx.id, mustJSON(b.Spec))
}

// addBounties reads the indexed blocks again, for the creations that the earlier scope passed over.
func (tx *Tx) addBounties(scope Scope) error {
	tx.Scope = scope
	if tx.Cursor == nil {
		return nil
	}
	return tx.queueRescan(tx.FromBlock, tx.Cursor.Number)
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
	return tx.exec(`
		UPDATE ledger_datasets SET chain_due = 0, chain_again = true
		WHERE deployment_id = $1 AND status IN ('verifying', 'final', 'disputed')`, tx.id)
}

// rescope starts over. Final events stand unless the chain or their decoding changed, so that
// a node that has pruned them cannot make them vanish.
func (tx *Tx) rescope(b Binding) error {
	var firstDoubtful uint64
	switch {
	case tx.Genesis != b.Scope.Genesis:
		tx.FromBlock = b.FromBlock
	case tx.Selectors != b.Scope.Selectors:
	case tx.Halted():
		firstDoubtful = tx.Horizon.Violation.FirstSuspect
	case tx.Horizon.Final != nil:
		firstDoubtful = tx.Horizon.Final.Number + 1
	}
	tx.Scope = b.Scope
	tx.HeadBlock.Valid, tx.HeadTime.Valid = false, false
	if err := tx.orphanFrom(firstDoubtful); err != nil {
		return err
	}
	return tx.forgetFinalFrom(0)
}
