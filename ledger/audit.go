package ledger

import (
	"database/sql"
	"math"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Holdings is what the ledger holds as of one block, to compare with contract state there.
type Holdings struct {
	Block uint64
	// Submissions leaves out those that the contract is reported not to have stored.
	Submissions int64
	// Bounties has those that could differ: the ones with an open dataset, or with any event since the last audit that held.
	Bounties map[lineage.Uint256]lineage.Counters
	// Slack is how far reported faults may have put a bounty's counters off.
	Slack map[lineage.Uint256]int64
	// Later has the submissions, payments and rejections above the block.
	Later []LaterEvent
	// ClosedLater lists datasets whose payment or rejection lies above the block.
	ClosedLater []lineage.Uint256
}

// LaterEvent is an event that state read after the holdings' block may reflect.
type LaterEvent struct {
	Kind                lineage.EventKind
	DatasetID, BountyID lineage.Uint256
	Block               uint64
}

// Holdings takes the totals and subtracts the few events above the block, so its cost does not grow with settled history.
// It includes the watched bounties, active or not.
func (s *Snapshot) Holdings(block uint64, watched []lineage.Uint256) (*Holdings, error) {
	overall, err := s.Overall()
	if err != nil {
		return nil, err
	}
	h := &Holdings{
		Block: block, Submissions: overall.Submissions,
		Bounties: map[lineage.Uint256]lineage.Counters{}, Slack: map[lineage.Uint256]int64{},
	}
	later, err := s.ids(`
		SELECT dataset_id FROM ledger_events
		WHERE deployment_id = $1 AND block_number > $2 AND standing = 'canonical' AND kind <> 'bounty_created'`, s.id, block)
	if err != nil {
		return nil, err
	}
	files, err := s.files(distinct(later), nil)
	if err != nil {
		return nil, err
	}
	if err := s.countBounties(h, files, watched); err != nil {
		return nil, err
	}
	for _, f := range files {
		submission := f.First(lineage.DatasetSubmitted)
		if submission == nil {
			continue
		}
		counters := h.Bounties[submission.BountyID]
		now, then := countAsOf(f, math.MaxUint64), countAsOf(f, block)
		counters.Pending += then.Pending - now.Pending
		counters.Paid += then.Paid - now.Paid
		h.Bounties[submission.BountyID] = counters
		for _, kind := range [...]lineage.EventKind{lineage.DatasetSubmitted, lineage.DatasetPaid, lineage.DatasetRejected} {
			if event := f.First(kind); event != nil && event.Block.Number > block {
				h.Later = append(h.Later, LaterEvent{Kind: kind, DatasetID: f.DatasetID, BountyID: submission.BountyID, Block: event.Block.Number})
			}
		}
		if submission.Block.Number > block {
			h.Submissions--
		} else if then.Pending == 1 {
			h.ClosedLater = append(h.ClosedLater, f.DatasetID)
		}
	}
	return h, s.allowForBreaches(h)
}

// countAsOf counts as the totals do, so a dataset that is both paid and rejected is -1 pending.
func countAsOf(f *file, block uint64) lineage.Counters {
	count := func(kind lineage.EventKind) int64 {
		if event := f.First(kind); event != nil && event.Block.Number <= block {
			return 1
		}
		return 0
	}
	if count(lineage.DatasetSubmitted) == 0 {
		return lineage.Counters{}
	}
	paid := count(lineage.DatasetPaid)
	return lineage.Counters{Pending: 1 - paid - count(lineage.DatasetRejected), Paid: paid}
}

func (s *Snapshot) countBounties(h *Holdings, later []*file, watched []lineage.Uint256) error {
	active, err := s.activeBounties(h.Block)
	if err != nil {
		return err
	}
	for _, f := range later {
		if f.row.bounty.valid {
			active = append(active, f.row.bounty.Uint256)
		}
	}
	active = distinct(append(active, watched...))
	keys := make([]string, len(active))
	for i, id := range active {
		keys[i], h.Bounties[id] = sortableKey(id), lineage.Counters{}
	}
	count := func(rows *sql.Rows) error {
		var id number
		var counters lineage.Counters
		err := rows.Scan(&id, &counters.Pending, &counters.Paid)
		h.Bounties[id.Uint256] = counters
		return err
	}
	const selectCounters = `SELECT key, submissions - payments + extra_payments - rejected, payments - extra_payments FROM ledger_totals WHERE deployment_id = $1 AND dimension = 'bounty'`
	// A dataset that is both paid and rejected counts as -1, which can cancel a pending one.
	if err := s.each(count, selectCounters+` AND (submissions - payments + extra_payments - rejected <> 0 OR pending > 0)`, s.id); err != nil {
		return err
	}
	return s.each(count, selectCounters+` AND key = ANY($2::text[])`, s.id, s.list(keys))
}

// activeBounties lists those with any event since the last audit that held, or all if none has.
func (s *Snapshot) activeBounties(upTo uint64) ([]lineage.Uint256, error) {
	if !s.CompleteThrough.Valid {
		return s.AllBounties()
	}
	named, err := s.ids(`
		SELECT DISTINCT bounty_id FROM ledger_events
		WHERE deployment_id = $1 AND block_number > $2 AND block_number <= $3 AND standing = 'canonical' AND bounty_id IS NOT NULL`,
		s.id, s.CompleteThrough, upTo)
	if err != nil {
		return nil, err
	}
	closed, err := s.ids(`
		SELECT dataset_id FROM ledger_events
		WHERE deployment_id = $1 AND block_number > $2 AND block_number <= $3 AND standing = 'canonical' AND bounty_id IS NULL`,
		s.id, s.CompleteThrough, upTo)
	if err != nil || len(closed) == 0 {
		return named, err
	}
	others, err := s.ids(`
		SELECT bounty_id FROM ledger_datasets
		WHERE deployment_id = $1 AND dataset_id = ANY($2::numeric[]) AND bounty_id IS NOT NULL`, s.id, s.keys(distinct(closed)))
	return append(named, others...), err
}

// OpenDataset is a submission with no payment or rejection event as of some block.
type OpenDataset struct {
	Submission *lineage.Event
	// CalledPaid is set if an earlier audit found it Paid in state.
	CalledPaid bool
}

// selectUnlogged spells out its reason, as its index does: every audit asks, however many payments are still verifying.
const selectUnlogged = `SELECT dataset_id FROM ledger_datasets WHERE deployment_id = $1 AND reason = '` + string(lineage.ReasonPaymentLogMissing) + `'`

// OpenDatasets lists what was open as of the holdings' block, in the bounties that differs chooses, and whatever an earlier audit called Paid.
func (s *Snapshot) OpenDatasets(h *Holdings, differs func(bounty lineage.Uint256) bool) ([]OpenDataset, error) {
	ids, err := s.ids(selectUnlogged, s.id)
	if err != nil {
		return nil, err
	}
	var bounties []lineage.Uint256
	for bounty := range h.Bounties {
		if differs(bounty) {
			bounties = append(bounties, bounty)
		}
	}
	if len(bounties) > 0 {
		pending, err := s.ids(`SELECT dataset_id FROM ledger_datasets WHERE deployment_id = $1 AND status = 'pending'`, s.id)
		if err != nil {
			return nil, err
		}
		ids = append(append(ids, pending...), h.ClosedLater...)
	}
	var open []OpenDataset
	err = s.eachFile(ids, func(f *file) {
		submission, calledPaid := f.First(lineage.DatasetSubmitted), f.row.reason == lineage.ReasonPaymentLogMissing
		if countAsOf(f, h.Block).Pending == 1 && (calledPaid || differs(submission.BountyID)) {
			open = append(open, OpenDataset{new(submission.Event), calledPaid})
		}
	})
	return open, err
}

// EachSubmitted visits the datasets submitted at or below a block, in the order of their ids, until visit returns false.
func (s *Snapshot) EachSubmitted(upTo uint64, visit func(id lineage.Uint256, block uint64) bool) error {
	var after *lineage.Uint256
	for more := true; more; {
		var page []struct {
			ID    number `db:"dataset_id"`
			Block uint64 `db:"submission_block"`
		}
		f := filter{taken: 2}
		clause := f.page("dataset_id", s.optionalKey(after), false, batchSize)
		if err := s.all(&page, `SELECT dataset_id, submission_block FROM ledger_datasets WHERE deployment_id = $1 AND submission_block <= $2`+clause,
			append([]any{s.id, upTo}, f.args...)...); err != nil {
			return err
		}
		for _, row := range page {
			if after = &row.ID.Uint256; !visit(*after, row.Block) {
				return nil
			}
		}
		more = len(page) == batchSize
	}
	return nil
}

// Audited records an audit of a final block that was made in the given epoch. It held if held is true,
// and causes are the gaps that could not be repaired.
func (tx *Tx) Audited(epoch int64, block Block, held bool, causes []lineage.Cause) error {
	if err := tx.epochStands(epoch); err != nil {
		return err
	}
	if complete := tx.Complete(); held {
		tx.AuditedAt = someInt(tx.now.UnixMicro())
		if complete == nil || block.Number >= *complete {
			tx.CompleteThrough, tx.CompleteTime = someInt(int64(block.Number)), someInt(block.Timestamp)
		}
	}
	return tx.report(sourceAudit, causes)
}

// IncompleteFrom withdraws the claim that the ledger is complete at a height or above.
func (tx *Tx) IncompleteFrom(height uint64) {
	if complete := tx.Complete(); complete != nil && height <= *complete {
		tx.CompleteThrough, tx.CompleteTime = sql.NullInt64{Int64: int64(height) - 1, Valid: height > 0}, sql.NullInt64{}
	}
}
