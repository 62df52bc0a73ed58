package indexer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// witnesses is how many datasets are taken from each end of the ledger before state is said to be misread.
	witnesses = 128
	// witnessesPerCall keeps the usual case cheap, in which the first of them settles it.
	witnessesPerCall = 16
)

// errNoWitness means that state contradicts every dataset that was tried.
var errNoWitness = fmt.Errorf("%w: datasets(id) bears out none of the datasets", bindings.ErrWrongABI)

// IsMisfit reports whether an error says that the ABI or the enum does not fit the contract.
func IsMisfit(err error) bool { return isAny(err, bindings.ErrWrongABI, bindings.ErrWrongEnum) }

// Fit weighs a sign that state is misread against all that the ledger holds. Wrong settings stop a run. An upgrade does not,
// and neither does a contract that breaks its rules for some datasets.
type Fit struct {
	Registry chain.Registry
	Ledger   *ledger.Ledger
}

// Fit weighs the signs for the indexer's own registry and ledger.
func (ix *Indexer) Fit() Fit { return Fit{Registry: ix.Registry, Ledger: ix.Ledger} }

// CheckRecords returns a misfit if state bears out none of the ledger's oldest and newest payments.
// Where there is no payment yet, it tries submissions.
func (f Fit) CheckRecords(ctx context.Context) error {
	var final uint64
	all, err := ledger.Get(ctx, f.Ledger, func(s *ledger.Snapshot) ([]lineage.Witness, error) {
		final = max(s.Horizon.FirstOpen(), 1) - 1
		return s.Witnesses(witnesses)
	})
	if err != nil || len(all) == 0 {
		return err
	}
	// The first are asked for again at the end, so that one false answer decides nothing.
	pages := slices.Collect(slices.Chunk(all, witnessesPerCall))
	for _, page := range append(pages, pages[0]) {
		var query chain.StateQuery
		for _, witness := range page {
			query.Datasets = append(query.Datasets, witness.Submission.DatasetID)
		}
		reading, err := f.Registry.LatestFrom(ctx, final, query)
		if err != nil {
			return err
		}
		isBorneOut := func(w lineage.Witness) bool { return w.IsBorneOutBy(reading.Datasets[w.Submission.DatasetID]) }
		if slices.ContainsFunc(page, isBorneOut) {
			return nil
		}
	}
	return fmt.Errorf("%w, of %d that were tried", errNoWitness, len(all))
}

// Excuse returns nil if a misfit of state may come of a change to the contract, and otherwise the misfit.
// A status that the enum lacks is the enum's fault, however many others it has fitted, unless there was an upgrade.
func (f Fit) Excuse(ctx context.Context, misfit error) error {
	hasFitted, err := ledger.Get(ctx, f.Ledger, (*ledger.Snapshot).HasPaidRecord)
	if err != nil || (hasFitted && !errors.Is(misfit, bindings.ErrWrongEnum)) {
		return err
	}
	upgraded, err := f.MayBeUpgraded(ctx)
	if err != nil || upgraded {
		return err
	}
	return misfit
}

// MayBeUpgraded is false only if no log up to the node's head announces an upgrade. State is often read at the head,
// so the blocks that are not indexed yet count too, and it is true while they are too many to ask for at once.
func (f Fit) MayBeUpgraded(ctx context.Context) (bool, error) {
	var unindexed uint64
	upgrades, err := ledger.Get(ctx, f.Ledger, func(s *ledger.Snapshot) (lineage.Upgrades, error) {
		if unindexed = s.FromBlock; s.Cursor != nil {
			unindexed = s.Cursor.Number + 1
		}
		return s.Upgrades()
	})
	if err != nil || len(upgrades) > 0 {
		return err == nil, err
	}
	return !f.rulesOutUpgradeFrom(ctx, unindexed), ctx.Err()
}

// rulesOutUpgradeFrom is false if a node fails, since nothing is known then.
func (f Fit) rulesOutUpgradeFrom(ctx context.Context, first uint64) bool {
	head, err := f.Registry.Client.Tagged(ctx, "latest")
	if err != nil || head.Number < first {
		return err == nil
	}
	logs, err := f.Registry.Client.Logs(ctx, f.Registry.Address, first, head.Number)
	if err != nil || logs.Through < head.Number {
		return false
	}
	for i := range logs.Items {
		log := f.Registry.Contract.Read(&logs.Items[i])
		if _, announced := bindings.UpgradeIn(&log); announced {
			return false
		}
	}
	return true
}
