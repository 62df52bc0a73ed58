package indexer

import (
	"context"
	"errors"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// isStateMisfit leaves out the diagnoses that the search for a log makes, which have weighed their evidence already.
func isStateMisfit(err error) bool {
	_, unlogged := errors.AsType[*UnloggedChangeError](err)
	_, noSubmissions := errors.AsType[*NoSubmissionsError](err)
	return IsMisfit(err) && !unlogged && !noSubmissions
}

// checkFit returns a misfit if state is misread where the comparison would not notice: after an upgrade that no audit
// has held over, and in the records that the verifier could not read.
func (a *audit) checkFit(ctx context.Context) error {
	unread, err := ledger.Get(ctx, a.Ledger, (*ledger.Snapshot).UnreadState)
	if err != nil {
		return err
	}
	hasUnread := len(unread.Datasets) > 0
	if a.upgrades.AnyAfter(a.held.Complete()) || (hasUnread && len(a.upgrades) > 0) {
		if err := a.Fit().CheckRecords(ctx); err != nil {
			return err
		}
	}
	if !hasUnread {
		return nil
	}
	query := chain.StateQuery{Datasets: unread.Datasets, Bounties: unread.Bounties}
	if _, err := a.Registry.LatestFrom(ctx, a.held.Horizon.Final.Number, query); err != nil {
		return err
	}
	return a.Ledger.Update(ctx, func(tx *ledger.Tx) error { return tx.NoteUnreadState(nil) })
}

// runWithoutRecords is the audit of a contract whose state no ABI fits. It reports that, and still follows the money.
func (a *audit) runWithoutRecords(ctx context.Context) (lineage.AuditResult, error) {
	if len(a.upgrades) == 0 {
		// The finding should name the upgrade, which may be about to be indexed.
		if unindexed, err := a.Fit().MayBeUpgraded(ctx); unindexed || err != nil {
			return lineage.AuditWaiting, err
		}
	}
	misfit := lineage.NewMisfit(a.held.Cursor.Number, a.misfit.Error(), a.upgrades)
	err := a.Ledger.Update(ctx, func(tx *ledger.Tx) error {
		tx.IncompleteBy(misfit)
		return tx.Audited(a.held.Epoch, *a.held.FinalBlock(), false, []lineage.Cause{misfit.Cause()})
	})
	if err != nil {
		return lineage.AuditWaiting, err
	}
	if a.state, err = a.finalState(ctx); err != nil || a.state == nil {
		return lineage.AuditShort, err
	}
	a.memory.HeadState = nil
	if err := a.Ledger.Update(ctx, a.saveMemory); err != nil {
		return lineage.AuditShort, err
	}
	again, err := a.keepBooks(ctx)
	if again {
		return lineage.AuditAgain, err
	}
	return lineage.AuditShort, err
}

// readBalance is readState for runWithoutRecords.
func readBalance(read stateReader) (*lineage.ContractState, error) {
	query := chain.StateQuery{Balance: true}
	reading, err := read(query)
	if err != nil {
		return nil, err
	}
	state, _ := lineage.NewContractState(counterReport(query, reading), &lineage.Holdings{})
	state.BalanceOnly = true
	return state, nil
}

// examineOtherLogs shows a comparison the logs that may tell why it fails.
func (a *audit) examineOtherLogs(s *ledger.Snapshot, found *lineage.Discrepancies) error {
	return s.EachOtherLog(found.OtherLogsFrom(), a.state.Last.Number, func(log *lineage.Log) {
		description := a.Registry.Contract.At(log.Block.Number).Describe(log.Content.Topics, log.Content.Data)
		found.Examine(lineage.OtherLog{
			Log: log, Name: description.Name, Dataset: description.DatasetID, Misfit: a.Registry.Contract.Misfit(log),
		})
	})
}
