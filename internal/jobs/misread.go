package jobs

import (
	"cmp"
	"context"

	"github.com/arcv-indexer/arcv-indexer/indexer"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier"
)

// suspicion is why records that contradict their events may have been misread.
type suspicion uint8

const (
	noSuspicion suspicion = iota
	// wrongSettings is for many contradictions on a ledger in which no record has ever been right.
	wrongSettings
	// possibleUpgrade takes only one contradiction, which is too little to blame the settings.
	possibleUpgrade
)

// weighState keeps a batch's records from accusing their datasets if we may have misread them.
// It returns the misfit if the settings are to blame, which stops the run.
func (c *ChainChecks) weighState(ctx context.Context, tasks []lineage.ChainTask, gathered *verifier.Gathered) error {
	if gathered.Misfit != nil {
		return c.fit.Excuse(ctx, gathered.Misfit)
	}
	suspected, err := c.suspectMisreading(ctx, tasks, gathered)
	if err != nil || suspected == noSuspicion {
		return err
	}
	doubt := c.fit.CheckRecords(ctx)
	if doubt == nil {
		return nil
	}
	if !indexer.IsMisfit(doubt) {
		// The node failed, so the records wait for another try.
		gathered.SetStateAside(doubt)
		return ctx.Err()
	}
	gathered.Misfit = cmp.Or(gathered.Misread(), doubt)
	gathered.SetStateAside(gathered.Misfit)
	if suspected == possibleUpgrade {
		return nil
	}
	return c.fit.Excuse(ctx, gathered.Misfit)
}

func (c *ChainChecks) suspectMisreading(ctx context.Context, tasks []lineage.ChainTask, gathered *verifier.Gathered) (suspicion, error) {
	contradicted := false
	for i := range tasks {
		contradicted = contradicted || tasks[i].IsContradictedBy(&gathered.Evidence[i])
	}
	if !contradicted {
		return noSuspicion, nil
	}
	hasFitted, err := ledger.Get(ctx, c.ledger, (*ledger.Snapshot).HasPaidRecord)
	if err != nil {
		return noSuspicion, err
	}
	if !hasFitted && gathered.Misread() != nil {
		return wrongSettings, nil //nolint:nilerr // A misreading is the answer, and no failure to find one.
	}
	if upgraded, err := c.fit.MayBeUpgraded(ctx); err != nil || !upgraded {
		return noSuspicion, err
	}
	return possibleUpgrade, nil
}
