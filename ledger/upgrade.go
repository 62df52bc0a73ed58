package ledger

import (
	"cmp"
	"context"
	"fmt"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// settingsFor completes rules with this release's version, and with what the contract's ABI allows.
func settingsFor(rules lineage.Rules, contract *bindings.Contract) Settings {
	rules.Version = lineage.RulesVersion
	sources := contract.RewardSources()
	rules.NoRewardInState = !sources.State
	if !sources.Any() {
		rules = rules.Without(lineage.CheckAmount)
	}
	return Settings{Rules: rules, SwitchedOff: contract.SwitchedOff(), Events: contract.EventsDigest()}
}

// prepareRules decides again each deployment that was last decided under older rules. Nothing may read
// one before that, since its rows would disagree with the checks that are derived to explain them.
func (s *Store) prepareRules(ctx context.Context, access Access) error {
	deployments, err := s.Deployments(ctx)
	if err != nil {
		return err
	}
	for i := range deployments {
		d := &deployments[i]
		switch version := d.Rules.Version; {
		case version > lineage.RulesVersion:
			return fmt.Errorf("%w: %s was decided under rules %d, and this release knows only %d: upgrade arcv-indexer",
				ErrSchemaVersion, s.Name(), version, lineage.RulesVersion)
		case version == lineage.RulesVersion:
			continue
		case access != Migrate:
			return fmt.Errorf("%w: %s was decided under older rules", ErrNeedsMigration, s.Name())
		}
		if err := s.Ledger(d).Update(ctx, (*Tx).adoptPresentRules); err != nil {
			return fmt.Errorf("decide %s again under this release's rules: %w", d, err)
		}
	}
	return nil
}

func (tx *Tx) adoptPresentRules() error {
	contract, err := tx.Contract()
	if err != nil {
		return err
	}
	return tx.adopt(tx.Rules, contract)
}

// adopt takes on rules and an ABI. If that has other events, the stored logs are named again from their bytes.
func (tx *Tx) adopt(rules lineage.Rules, contract *bindings.Contract) error {
	rules.Currency = cmp.Or(rules.Currency, lineage.Coin(tx.ChainID))
	if rules.MaxFee != tx.Rules.MaxFee {
		tx.unbookFrom(0)
	}
	namedBy := tx.Settings.Events
	tx.Settings = settingsFor(rules, contract)
	if namedBy == tx.Settings.Events {
		return nil
	}
	if namedBy == (common.Hash{}) {
		if err := tx.queueLogBacklog(); err != nil {
			return err
		}
	}
	return tx.describeAgain(contract)
}

func (tx *Tx) describeAgain(contract *bindings.Contract) error {
	// A log that now names a bounty may explain a movement.
	tx.unbookFrom(0)
	return tx.eachPageOfLogs(func(logs []*lineage.HeldLog) error { return tx.db.UpdateContents(describe(contract, logs)) })
}
