package indexer

import (
	"context"
	"errors"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// recheckedRejections is how many of the newest rejections each audit reads again, and how many older ones in turn.
	// It keeps an audit's cost the same however long the history is.
	recheckedRejections = 50
	// recheckedInBounty bounds the records that one audit reads to explain one bounty's counters.
	recheckedInBounty = 1000
)

// recheckRejections reads again some of the rejections that rest on state alone, and all that `reverify` has named.
// It reports whether it withdrew any.
func (a *audit) recheckRejections(ctx context.Context) (withdrew bool, err error) {
	if a.Registry.Contract.Features().RejectionEvent {
		return false, nil
	}
	var ids []lineage.Uint256
	if err := a.Ledger.View(ctx, func(s *ledger.Snapshot) (err error) {
		ids, err = a.rejectionsInTurn(s)
		return err
	}); err != nil {
		return false, err
	}
	if withdrew, err = a.recheck(ctx, append(ids, a.requested...)); err != nil || len(a.requested) == 0 {
		return withdrew, err
	}
	return withdrew, a.Ledger.Update(ctx, func(tx *ledger.Tx) error { return tx.ForgetRechecks(a.requested) })
}

func (a *audit) rejectionsInTurn(s *ledger.Snapshot) ([]lineage.Uint256, error) {
	query := ledger.DatasetQuery{Status: lineage.StatusRejected, Descending: true}
	switch {
	case a.memory.Version < auditVersion:
		// Earlier audits believed a single answer.
		return s.DatasetIDs(query)
	case a.memory.Census != nil:
		return nil, nil
	}
	query.Limit = recheckedRejections
	newest, err := s.DatasetIDs(query)
	if err != nil || len(newest) < query.Limit {
		return newest, err
	}
	if query.After = a.memory.RecheckedTo; query.After == nil {
		query.After = &newest[len(newest)-1]
	}
	older, err := s.DatasetIDs(query)
	a.memory.RecheckedTo = nextPage(older, query.Limit)
	return append(newest, older...), err
}

// nextPage is where the page after this one begins, or nil to start again.
func nextPage(page []lineage.Uint256, limit int) *lineage.Uint256 {
	if len(page) < limit {
		return nil
	}
	return &page[len(page)-1]
}

// explainCounters looks for what makes counters differ when no open dataset does: a settled dataset
// whose record was misread, or a log that was dropped. It reports whether it changed the ledger.
func (a *audit) explainCounters(ctx context.Context, c *census, miscounts []*miscount) (changed bool, err error) {
	var ids []lineage.Uint256
	err = a.Ledger.View(ctx, func(s *ledger.Snapshot) error {
		for _, m := range inTurn(miscounts, a.memory.Failures) {
			query := ledger.DatasetQuery{BountyID: m.bounty, After: a.memory.Miscounts[m.key()], Descending: true, Limit: recheckedInBounty}
			page, err := s.DatasetIDs(query)
			if err != nil {
				return err
			}
			m.searchedTo, ids = nextPage(page, query.Limit), append(ids, page...)
		}
		return nil
	})
	if err != nil {
		return false, err
	}
	if changed, err = a.recheck(ctx, ids); changed || err != nil {
		return changed, err
	}
	first, last := a.slice(min(a.held.FromBlock, c.Block.Number), c.Block.Number, a.logsWidth())
	return a.askAgain(ctx, first, last, 1)
}

// recheck reads the records of those datasets that the ledger holds as paid or rejected. It withdraws a rejection
// that state no longer bears out, and hands any other difference to the verifier. It reports whether it withdrew one.
func (a *audit) recheck(ctx context.Context, ids []lineage.Uint256) (withdrew bool, err error) {
	closed, err := ledger.Get(ctx, a.Ledger, func(s *ledger.Snapshot) ([]lineage.ClosedDataset, error) { return s.ClosedDatasets(ids) })
	if err != nil || len(closed) == 0 {
		return false, err
	}
	read := func(query chain.StateQuery) (chain.Reading, error) { return a.readRecent(ctx, query) }
	reading, err := read(queryOf(closed))
	if err != nil {
		return false, err
	}
	if closed = contradicted(closed, reading); len(closed) == 0 {
		return false, nil
	}
	if reading, err = reading.Confirmed(queryOf(closed), read); err != nil {
		return false, err
	}
	closed = contradicted(closed, reading)
	withdrew = slices.ContainsFunc(closed, func(d lineage.ClosedDataset) bool { return d.Unlogged })
	return withdrew, a.Ledger.Update(ctx, func(tx *ledger.Tx) error {
		for _, dataset := range closed {
			if err := a.reopen(tx, dataset); err != nil {
				return err
			}
		}
		return a.remember(tx)
	})
}

func (a *audit) reopen(tx *ledger.Tx, dataset lineage.ClosedDataset) error {
	submission := dataset.Submission
	if !dataset.Unlogged {
		return tx.Reverify(submission.DatasetID)
	}
	// The next census says what its status is. A payment may have been missed at any time since.
	tx.PublishAudit(submission, lineage.AuditEvidence{Status: lineage.RecordPending, Block: *a.held.Horizon.Final})
	tx.IncompleteFrom(submission.Block.Number)
	a.memory.Census = nil
	return nil
}

// readRecent reads at the final block or, where that is refused, at the head. Paid and Rejected are the same at both.
func (a *audit) readRecent(ctx context.Context, query chain.StateQuery) (chain.Reading, error) {
	final := *a.held.Horizon.Final
	if a.refusals == 0 {
		reading, err := a.Registry.At(ctx, chain.Header{BlockRef: final}, query)
		if !errors.Is(err, chain.ErrStateUnavailable) {
			return reading, err
		}
	}
	return a.Registry.LatestFrom(ctx, final.Number, query)
}

func queryOf(datasets []lineage.ClosedDataset) (query chain.StateQuery) {
	for _, dataset := range datasets {
		query.Datasets = append(query.Datasets, dataset.Submission.DatasetID)
	}
	return query
}

func contradicted(datasets []lineage.ClosedDataset, reading chain.Reading) []lineage.ClosedDataset {
	return slices.DeleteFunc(datasets, func(d lineage.ClosedDataset) bool {
		return reading.Datasets[d.Submission.DatasetID].Status == d.Status
	})
}
