package ledger

import (
	"math"
	"slices"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
	"github.com/arcv-indexer/arcv-indexer/lineage"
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

// DatasetIDs is Datasets without their contents.
func (s *Snapshot) DatasetIDs(q DatasetQuery) ([]lineage.Uint256, error) {
	ids, err := s.idsByOwnColumns(q)
	if err != nil {
		return nil, err
	}
	more, err := s.irregularlyPaidIDs(q)
	if err != nil || len(more) == 0 {
		return ids, err
	}
	ids = tables.Distinct(append(ids, more...))
	if q.Descending {
		slices.Reverse(ids)
	}
	if q.Limit > 0 && len(ids) > q.Limit {
		ids = ids[:q.Limit]
	}
	return ids, nil
}

// eachPageOfIDs visits all listed datasets, a batch at a time.
func (s *Snapshot) eachPageOfIDs(visit func([]lineage.Uint256) error) error {
	q := DatasetQuery{Limit: batchSize}
	for {
		ids, err := s.DatasetIDs(q)
		if err != nil || len(ids) == 0 {
			return err
		}
		q.After = new(ids[len(ids)-1])
		if err := visit(ids); err != nil {
			return err
		}
	}
}

func (s *Snapshot) idsByOwnColumns(q DatasetQuery) ([]lineage.Uint256, error) {
	filters := s.indexedFilters(q)
	rarest, someFit, err := s.rarestFilter(filters, q.Status)
	if err != nil || !someFit {
		return nil, err
	}
	query := s.selectFrom(`SELECT dataset_id FROM ledger_datasets`)
	for i, filter := range filters {
		if i == rarest {
			query.where(filter.column+" = ?", filter.value)
		} else {
			// No index serves text that is made from a column. BenchmarkPlannerHints shows the need.
			query.where(filter.column+" || '' = ?", filter.value)
		}
	}
	if q.hasPeriod() {
		first, last := q.paidSeconds()
		query.where("payment_time BETWEEN ? AND ?", first, last)
	}
	if q.Search != "" {
		if err := s.search(query, q.Search); err != nil {
			return nil, err
		}
	}
	query.page("dataset_id", s.db.OptionalKey(q.After), q.Descending, q.Limit)
	return s.db.IDs(query.sql, query.args...)
}

// indexedFilter is a condition that has an index, with the group of totals that counts the rows which meet it.
type indexedFilter struct {
	column, value string
	dimension     lineage.Dimension
	key           string
}

func (s *Snapshot) indexedFilters(q DatasetQuery) (filters []indexedFilter) {
	if q.Status != "" {
		filters = append(filters, indexedFilter{"status", string(q.Status), lineage.Overall, ""})
	}
	if q.BountyID != nil {
		filters = append(filters, indexedFilter{"bounty_id", s.db.Key(*q.BountyID), lineage.ByBounty, q.BountyID.String()})
	}
	if q.Contributor != nil {
		address := hexutil.Encode(q.Contributor[:])
		filters = append(filters, indexedFilter{"contributor", address, lineage.ByContributor, address})
	}
	return filters
}

// rarestFilter chooses the one filter that may use its index: the totals know exactly which is best, and no planner does.
// It reports false if they show that nothing fits.
func (s *Snapshot) rarestFilter(filters []indexedFilter, status lineage.Status) (rarest int, someFit bool, err error) {
	if len(filters) <= 1 {
		return 0, true, nil
	}
	fewest := int64(math.MaxInt64)
	for i, filter := range filters {
		totals, err := s.TotalsOf(filter.dimension, filter.key)
		if err != nil || totals == nil {
			return 0, false, err
		}
		if status != "" && *totals.Counts.Of(status) == 0 {
			return 0, false, nil
		}
		rows := totals.Datasets()
		if filter.dimension == lineage.Overall {
			rows = *totals.Counts.Of(status)
		}
		if rows < fewest {
			rarest, fewest = i, rows
		}
	}
	return rarest, true, nil
}

// irregularlyPaidIDs is DatasetIDs among the datasets that were paid twice or to another address. Any of
// their payments may fit the query's address and its period, which no index of a dataset's own columns shows.
func (s *Snapshot) irregularlyPaidIDs(q DatasetQuery) ([]lineage.Uint256, error) {
	addresses := q.addresses()
	if len(addresses) == 0 && !q.hasPeriod() {
		return nil, nil
	}

	// Comparing text made from a column keeps the planner off that column's index, and on the small one of these datasets.
	query := s.selectFrom(`SELECT dataset_id FROM ledger_datasets d`)
	query.where("(recipient IS NOT NULL OR has_extra_payments)")
	if q.Status != "" {
		query.where("status || '' = ?", string(q.Status))
	}
	if q.BountyID != nil {
		query.where("bounty_id || '' = ?", s.db.Key(*q.BountyID))
	}
	for _, address := range addresses {
		query.where(`(contributor || '' = ? OR recipient = ? OR EXISTS (
			SELECT 1 FROM ledger_extra_payments p
			WHERE p.deployment_id = d.deployment_id AND p.dataset_id = d.dataset_id AND p.recipient = ?))`, address, address, address)
	}
	if q.hasPeriod() {
		first, last := q.paidSeconds()
		query.where(`(payment_time BETWEEN ? AND ? OR EXISTS (
			SELECT 1 FROM ledger_extra_payments p
			WHERE p.deployment_id = d.deployment_id AND p.dataset_id = d.dataset_id AND p.payment_time BETWEEN ? AND ?))`,
			first, last, first, last)
	}
	if _, err := lineage.ParseAddress(q.Search); q.Search != "" && err != nil {
		if err := s.search(query, q.Search); err != nil {
			return nil, err
		}
	}
	query.page("dataset_id", s.db.OptionalKey(q.After), q.Descending, q.Limit)
	return s.db.IDs(query.sql, query.args...)
}
