package jobs

import (
	"cmp"
	"context"

	"github.com/arcv-indexer/arcv-indexer/indexer"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier"
)

// weighState keeps a batch's records from accusing their datasets if we may have misread them.
// It returns the misfit if the settings are to blame, which stops the run.
func (c *ChainChecks) weighState(ctx context.Context, tasks []lineage.ChainTask, gathered *verifier.Gathered) error {
	if gathered.Misfit == nil {
		suspect, err := c.suspectsMisreading(ctx, tasks, gathered)
		if err != nil || !suspect {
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
	}
	return c.fit.Excuse(ctx, gathered.Misfit)
}

// suspectsMisreading is true if a record contradicts its events after an upgrade,
// or if many do on a ledger in which none has ever been right.
func (c *ChainChecks) suspectsMisreading(ctx context.Context, tasks []lineage.ChainTask, gathered *verifier.Gathered) (bool, error) {
	contradicted := false
	for i := range tasks {
		contradicted = contradicted || tasks[i].IsContradictedBy(&gathered.Evidence[i])
	}
	if !contradicted {
		return false, nil
	}
	hasFitted, err := ledger.Get(ctx, c.ledger, (*ledger.Snapshot).HasPaidRecord)
	if err != nil || (!hasFitted && gathered.Misread() != nil) {
		return err == nil, err
	}
	return c.fit.MayBeUpgraded(ctx)
}
