package ledger

import (
	"cmp"
	"database/sql"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/text"
)

// DatasetQuery chooses a page of datasets, in the order of their ids. Zero fields do not filter.
type DatasetQuery struct {
	Status   lineage.Status
	BountyID *lineage.Uint256
	// Contributor also finds what was paid to that address for another's dataset.
	Contributor *common.Address
	// PaidFrom is inclusive and PaidBefore exclusive, on the block time of any of its payments.
	PaidFrom, PaidBefore time.Time
	// Search is a dataset id, digest, Arweave id, transaction hash or contributor.
	Search string
	// After is the last id of the page before.
	After      *lineage.Uint256
	Descending bool
	Limit      int
}

func (q *DatasetQuery) hasPeriod() bool { return !q.PaidFrom.IsZero() || !q.PaidBefore.IsZero() }

// paidSeconds is the period's first and last block time.
func (q *DatasetQuery) paidSeconds() (first, last int64) {
	first, last = math.MinInt64, math.MaxInt64
	if !q.PaidFrom.IsZero() {
		first = q.PaidFrom.Unix()
	}
	if !q.PaidBefore.IsZero() {
		last = q.PaidBefore.Unix() - 1
	}
	return first, last
}

// Covers reports whether a payment's time is in the query's period.
func (q *DatasetQuery) Covers(paid time.Time) bool {
	first, last := q.paidSeconds()
	return first <= paid.Unix() && paid.Unix() <= last
}

// addresses lists those that the query asks for, as a contributor or as a search term.
func (q *DatasetQuery) addresses() (addresses []string) {
	if q.Contributor != nil {
		addresses = append(addresses, hexutil.Encode(q.Contributor[:]))
	}
	if address, err := lineage.ParseAddress(q.Search); err == nil {
		addresses = append(addresses, hexutil.Encode(address[:]))
	}
	return addresses
}

func (s *Snapshot) datasetIDs(q DatasetQuery) ([]lineage.Uint256, error) {
	ids, err := s.idsByOwnColumns(q)
	if err != nil {
		return nil, err
	}
	more, err := s.irregularlyPaidIDs(q)
	if err != nil || len(more) == 0 {
		return ids, err
	}
	ids = distinct(append(ids, more...))
	if q.Descending {
		slices.Reverse(ids)
	}
	if q.Limit > 0 && len(ids) > q.Limit {
		ids = ids[:q.Limit]
	}
	return ids, nil
}

func (s *Snapshot) idsByOwnColumns(q DatasetQuery) ([]lineage.Uint256, error) {
	f := filter{taken: 1}
	if some, err := s.narrow(&f, q); err != nil || !some {
		return nil, err
	}
	if q.hasPeriod() {
		first, last := q.paidSeconds()
		f.where("payment_time BETWEEN ? AND ?", first, last)
	}
	if q.Search != "" {
		if err := s.search(&f, q.Search); err != nil {
			return nil, err
		}
	}
	clause := f.page("dataset_id", s.optionalKey(q.After), q.Descending, q.Limit)
	return s.ids(`SELECT dataset_id FROM ledger_datasets WHERE deployment_id = $1`+clause, append([]any{s.id}, f.args...)...)
}

// narrow adds the filters that have an index each, and reports false if the totals show that nothing fits.
// Only the rarest may use its index: the totals know exactly which that is, and no planner does.
func (s *Snapshot) narrow(f *filter, q DatasetQuery) (bool, error) {
	type term struct {
		column, value string
		dimension     Dimension
		key           string
	}
	var terms []term
	if q.Status != "" {
		terms = append(terms, term{"status", string(q.Status), overall, ""})
	}
	if q.BountyID != nil {
		terms = append(terms, term{"bounty_id", s.key(*q.BountyID), ByBounty, q.BountyID.String()})
	}
	if q.Contributor != nil {
		address := hexutil.Encode(q.Contributor[:])
		terms = append(terms, term{"contributor", address, ByContributor, address})
	}
	rarest, fewest := 0, int64(math.MaxInt64)
	for i := 0; i < len(terms) && len(terms) > 1; i++ {
		totals, err := s.TotalsOf(terms[i].dimension, terms[i].key)
		if totals == nil || q.Status != "" && *totals.Counts.Of(q.Status) == 0 {
			return false, err
		}
		rows := totals.Datasets()
		if terms[i].dimension == overall {
			rows = *totals.Counts.Of(q.Status)
		}
		if rows < fewest {
			rarest, fewest = i, rows
		}
	}
	for i, t := range terms {
		if i != rarest {
			t.column += " || ''"
		}
		f.where(t.column+" = ?", t.value)
	}
	return true, nil
}

// Datasets reads a page of datasets, without their history.
func (s *Snapshot) Datasets(q DatasetQuery) ([]lineage.Dataset, error) {
	ids, err := s.datasetIDs(q)
	if err != nil {
		return nil, err
	}
	files, err := s.files(ids, nil)
	if err != nil {
		return nil, err
	}
	datasets := make([]lineage.Dataset, len(files))
	for i, f := range files {
		datasets[i] = s.show(f.row, new(s.decide(f, s.store.now())))
	}
	return datasets, nil
}

// EachDataset visits the datasets that fit, up to any limit, until visit returns an error. It holds one page at a time.
func (s *Snapshot) EachDataset(q DatasetQuery, visit func(*lineage.Dataset) error) error {
	const pageSize = 1000
	for left := cmp.Or(q.Limit, math.MaxInt); left > 0; left -= pageSize {
		q.Limit = min(left, pageSize)
		page, err := s.Datasets(q)
		if err != nil || len(page) == 0 {
			return err
		}
		for i := range page {
			if err := visit(&page[i]); err != nil {
				return err
			}
		}
		q.After = &page[len(page)-1].DatasetID
	}
	return nil
}

// Dataset reads one dataset with its history, or returns ErrNotFound.
func (s *Snapshot) Dataset(id lineage.Uint256) (lineage.Dataset, error) {
	f, err := s.listed(id)
	if err != nil {
		return lineage.Dataset{}, err
	}
	dataset := s.show(f.row, new(s.decide(f, s.store.now())))
	dataset.History, err = s.History(id)
	return dataset, err
}

// Decision derives a dataset's decision, with the events and evidence behind it, or returns ErrNotFound.
func (s *Snapshot) Decision(id lineage.Uint256) (lineage.Decision, error) {
	f, err := s.listed(id)
	if err != nil {
		return lineage.Decision{}, err
	}
	return s.decide(f, s.store.now()), nil
}

func (s *Snapshot) listed(id lineage.Uint256) (*file, error) {
	files, err := s.files([]lineage.Uint256{id}, nil)
	if err != nil {
		return nil, err
	}
	if files[0].row == nil {
		return nil, fmt.Errorf("dataset %s %w on the canonical chain, as far as it is indexed", id, ErrNotFound)
	}
	return files[0], nil
}

// show takes the status from the row, as the views do, and explains it with checks derived from the same facts.
func (s *Snapshot) show(r *datasetRow, d *lineage.Decision) lineage.Dataset {
	dataset := lineage.Dataset{
		ChainID: s.ChainID, Registry: s.Registry, DatasetID: r.id, BountyID: r.bounty.pointer(), Contributor: contributorOf(d),
		Status: r.status, Reason: r.reason, Amount: r.amount.pointer(), Checks: d.Checks, NextTryAt: r.nextTry(),
	}
	if d.Submission != nil {
		dataset.Submission, dataset.DataSHA256 = new(d.Submission.Ref()), &d.Submission.DataSHA256
	}
	if d.Artifact != nil {
		dataset.ArweaveTxID = new(text.Printable(d.Artifact.ArweaveTxID, maxShownID))
	}
	if d.Payment != nil {
		dataset.Payment = &lineage.PaymentRef{LogRef: d.Payment.Ref(), AttestedBy: s.Horizon.AttestedBy(d.Payment.Block.Number)}
		dataset.Recipient = &d.Payment.Account
	}
	for _, extra := range d.ExtraPayments {
		dataset.ExtraPayments = append(dataset.ExtraPayments, lineage.ExtraPayment{LogRef: extra.Ref(), Recipient: extra.Account, Amount: extra.Amount})
	}
	if r.archived.Valid {
		dataset.Archived = &r.archived.Bool
	}
	if r.status == lineage.StatusFinal {
		dataset.FinalizedAt = new(moment(r.statusAt))
	}
	for _, check := range dataset.Checks.InOrder() {
		check.Detail = text.Printable(check.Detail, maxDetail)
	}
	return dataset
}

// History lists every event that was observed under an id, also if none of them is canonical now.
func (s *Snapshot) History(id lineage.Uint256) ([]lineage.HistoryEntry, error) {
	events, err := s.events(`WHERE deployment_id = $1 AND dataset_id = $2`, s.id, s.key(id))
	if err != nil {
		return nil, err
	}
	slices.SortFunc(events, func(a, b *eventRow) int { return int(a.scan - b.scan) })
	sortEvents(events)
	history := make([]lineage.HistoryEntry, len(events))
	for i, e := range events {
		entry := &history[i]
		*entry = lineage.HistoryEntry{Event: e.Kind, LogRef: e.Ref(), Orphaned: e.Standing != lineage.Canonical, Standing: e.Standing, SeenAt: e.SeenAt}
		switch e.Kind {
		case lineage.DatasetSubmitted:
			entry.BountyID, entry.Contributor, entry.DataSHA256 = &e.BountyID, &e.Account, &e.DataSHA256
			entry.ArweaveTxID = text.Printable(e.ArweaveTxID, maxShownID)
		case lineage.DatasetPaid:
			entry.Contributor, entry.Amount = &e.Account, &e.Amount
		}
		if err := s.each(func(rows *sql.Rows) error { return rows.Scan(fixed(entry.Scan[:]), &entry.Endpoint) },
			`SELECT id, endpoint FROM ledger_scans WHERE deployment_id = $1 AND number = $2`, s.id, e.scan); err != nil {
			return nil, err
		}
	}
	return history, nil
}
