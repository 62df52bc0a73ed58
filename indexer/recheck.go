package indexer

import (
	"cmp"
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

// recheckRejections reads again some of the rejections that rest on state alone, and all that an operator has named.
// It reports whether it withdrew any.
func (a *audit) recheckRejections(ctx context.Context) (withdrew bool, err error) {
	if a.features().RejectionEvent {
		return false, nil
	}
	ids, err := ledger.Get(ctx, a.Ledger, a.nextRejections)
	if err != nil {
		return false, err
	}
	withdrew, err = a.recheck(ctx, append(ids, a.requested...))
	if err != nil || len(a.requested) == 0 {
		return withdrew, err
	}
	return withdrew, a.Ledger.Update(ctx, func(tx *ledger.Tx) error { return tx.ForgetRechecks(a.requested) })
}

// nextRejections lists the newest rejections, and the next page of the older ones.
func (a *audit) nextRejections(s *ledger.Snapshot) ([]lineage.Uint256, error) {
	query := ledger.DatasetQuery{Statuses: []lineage.Status{lineage.StatusRejected}, Descending: true}
	switch {
	case a.memory.Version < auditVersion:
		// Earlier audits believed a single answer.
		return s.DatasetIDs(query)
	case a.memory.HeadState != nil:
		return nil, nil
	}
	query.Limit = recheckedRejections
	newest, err := s.DatasetIDs(query)
	if err != nil || len(newest) < query.Limit {
		return newest, err
	}

	query.After = cmp.Or(a.memory.RecheckedTo, &newest[len(newest)-1])
	older, err := s.DatasetIDs(query)
	if err != nil {
		return nil, err
	}
	a.memory.RecheckedTo = nextPage(older, query.Limit)
	return append(newest, older...), nil
}

// nextPage is where the page after this one begins, or nil to start again.
func nextPage(page []lineage.Uint256, limit int) *lineage.Uint256 {
	if len(page) < limit {
		return nil
	}
	return &page[len(page)-1]
}

// datasetsBehind lists the next page of the datasets that some miscounts are counts of.
// For the key of every miscount, searchedTo says where the page after that begins.
func (a *audit) datasetsBehind(
	ctx context.Context, miscounts []*lineage.Miscount,
) (ids []lineage.Uint256, searchedTo map[string]*lineage.Uint256, err error) {
	searchedTo = map[string]*lineage.Uint256{}
	for _, miscount := range miscounts {
		searchedTo[miscount.Key()] = nil
	}
	err = a.Ledger.View(ctx, func(s *ledger.Snapshot) error {
		for _, miscount := range nextToSearch(miscounts, a.memory.Failures) {
			page, err := s.DatasetIDs(ledger.DatasetQuery{
				BountyID:   miscount.Bounty,
				After:      a.memory.Miscounts[miscount.Key()],
				Descending: true,
				Limit:      recheckedInBounty,
			})
			if err != nil {
				return err
			}
			ids = append(ids, page...)
			searchedTo[miscount.Key()] = nextPage(page, recheckedInBounty)
		}
		return nil
	})
	return ids, searchedTo, err
}

// explainMiscounts looks for what makes counters differ when no open dataset does: one of these datasets
// whose record was misread, a log that was dropped, or one that was made up. It reports whether it changed the ledger.
func (a *audit) explainMiscounts(ctx context.Context, ids []lineage.Uint256) (changed bool, err error) {
	changed, err = a.recheck(ctx, ids)
	if changed || err != nil {
		return changed, err
	}
	audited := a.state.Block.Number
	first, last := a.searchWindow(min(a.held.FromBlock, audited), audited, a.logsWidth())
	if changed, err = a.askAgain(ctx, first, last, 1); changed || err != nil {
		return changed, err
	}
	return a.examineUnrecorded(ctx, ids)
}

// examineUnrecorded lets receipts decide the submissions of those datasets that the contract has no record of.
// Asking for logs again cannot remove one, since a node may omit a true log.
func (a *audit) examineUnrecorded(ctx context.Context, ids []lineage.Uint256) (corrected bool, err error) {
	if len(ids) == 0 {
		return false, nil
	}
	reading, err := a.readRecent(ctx, chain.StateQuery{Datasets: ids})
	if err != nil {
		return false, err
	}
	isRecorded := func(id lineage.Uint256) bool { return reading.Datasets[id].Status != lineage.RecordNone }
	unrecorded := slices.DeleteFunc(slices.Clone(ids), isRecorded)
	heights, err := ledger.Get(ctx, a.Ledger, func(s *ledger.Snapshot) ([]uint64, error) { return s.SubmissionHeights(unrecorded) })
	if err != nil {
		return false, err
	}
	taken, err := a.takeReceipts(ctx, &a.held, heights)
	return taken.corrected, err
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
	doubted := contradicted(closed, reading)
	if len(doubted) == 0 {
		return false, nil
	}
	confirmed, err := reading.Confirmed(queryOf(doubted), read)
	if err != nil {
		return false, err
	}

	wrong := contradicted(doubted, confirmed)
	withdrew = slices.ContainsFunc(wrong, func(d lineage.ClosedDataset) bool { return d.Unlogged })
	return withdrew, a.Ledger.Update(ctx, func(tx *ledger.Tx) error {
		for _, dataset := range wrong {
			if err := a.reopen(tx, dataset); err != nil {
				return err
			}
		}
		return a.saveMemory(tx)
	})
}

func (a *audit) reopen(tx *ledger.Tx, dataset lineage.ClosedDataset) error {
	submission := dataset.Submission
	if !dataset.Unlogged {
		return tx.Reverify(submission.DatasetID)
	}
	// The next reading of state says what its status is. A payment may have been missed at any time since.
	tx.PublishAudit(submission, lineage.AuditEvidence{Status: lineage.RecordPending, Block: *a.held.Horizon.Final})
	tx.IncompleteFrom(submission.Block.Number)
	a.memory.HeadState = nil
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
