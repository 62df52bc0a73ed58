package ledger

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// DatasetQuery chooses a page of datasets, in the order of their ids. Zero fields do not filter.
type DatasetQuery struct {
	// Statuses finds the datasets that have any of them.
	Statuses []lineage.Status
	// PaidRejections adds to those the datasets that were rejected and paid all the same, whose money counts as disputed.
	PaidRejections bool
	// Payable finds the pending datasets for which the ledger has this answer.
	Payable  lineage.Answer
	BountyID *lineage.Uint256
	// Contributor also finds what was paid to that address for another's dataset.
	Contributor *common.Address
	// PaidFrom is inclusive and PaidBefore exclusive, on the block time of any of its payments.
	PaidFrom, PaidBefore time.Time
	// Search is a dataset id, digest, Arweave id, transaction hash or contributor, as lineage.FindIdentifier reads one.
	Search string
	// After is the last id of the page before.
	After      *lineage.Uint256
	Descending bool
	Limit      int

	// among confines the query to some ids, unless it is nil.
	among []lineage.Uint256
}

func (q *DatasetQuery) hasPeriod() bool { return !q.PaidFrom.IsZero() || !q.PaidBefore.IsZero() }

func (q *DatasetQuery) admits(status lineage.Status) bool {
	return len(q.Statuses) == 0 || slices.Contains(q.Statuses, status)
}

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
	if address := searchedAddress(q.Search); address != nil {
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
	if err != nil {
		return nil, err
	}
	rejected, err := s.paidRejectionIDs(q)
	if err != nil || len(more)+len(rejected) == 0 {
		return ids, err
	}
	return q.firstPage(slices.Concat(ids, more, rejected)), nil
}

// firstPage merges pages that were read for parts of the query.
func (q *DatasetQuery) firstPage(ids []lineage.Uint256) []lineage.Uint256 {
	ids = tables.Distinct(ids)
	if q.Descending {
		slices.Reverse(ids)
	}
	if q.Limit > 0 && len(ids) > q.Limit {
		ids = ids[:q.Limit]
	}
	return ids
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

func (s *Snapshot) idsByOwnColumns(q DatasetQuery) (ids []lineage.Uint256, err error) {
	filters := s.indexedFilters(q)
	rarest, someFit, err := s.rarestFilter(filters, q)
	if err != nil || !someFit {
		return nil, err
	}
	// A status with no payment in the period would be read to its end again for every page.
	if rarest == nil || len(rarest.values) > 1 && q.hasPeriod() {
		return s.idsWhere(s.selectIDs(), filters, q)
	}
	others := slices.DeleteFunc(slices.Clone(filters), func(f indexedFilter) bool { return f.column == rarest.column })
	// An index is in the order of ids for one value at a time. Asked for several at once, a database would sort all their rows.
	for _, value := range rarest.values {
		query := s.selectIDs()
		query.where(rarest.column+" = ?", value)
		page, err := s.idsWhere(query, others, q)
		if err != nil || len(rarest.values) == 1 {
			return page, err
		}
		ids = append(ids, page...)
	}
	return q.firstPage(ids), nil
}

func (s *Snapshot) selectIDs() *query { return s.selectFrom(`SELECT dataset_id FROM ledger_datasets`) }

// idsWhere ends a query with filters that must not use their indexes, and with q's period, search and page.
func (s *Snapshot) idsWhere(query *query, filters []indexedFilter, q DatasetQuery) ([]lineage.Uint256, error) {
	for _, filter := range filters {
		filter.addUnindexed(query)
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
	s.narrowToAmong(query, q)
	query.page("dataset_id", s.db.OptionalKey(q.After), q.Descending, q.Limit)
	return s.db.IDs(query.sql, query.args...)
}

// indexedFilter is a column that has an index, the values that it may have, and the group of totals that counts its rows.
type indexedFilter struct {
	column    string
	values    []any
	dimension lineage.Dimension
	key       string
}

// addUnindexed compares text that is made from the column, which no index serves.
// In BenchmarkPlannerHints, leaving only the rarest filter's index took a page from 48 ms to 0.4 ms on PostgreSQL.
func (f *indexedFilter) addUnindexed(query *query) {
	query.where(f.column+" || '' IN (?"+strings.Repeat(", ?", len(f.values)-1)+")", f.values...)
}

// indexedFilters has the answer before the statuses, so that it wins a tie: it never has more rows than they do.
func (s *Snapshot) indexedFilters(q DatasetQuery) (filters []indexedFilter) {
	if q.Payable != "" {
		filters = append(filters, indexedFilter{"payable", []any{string(q.Payable)}, lineage.Overall, ""})
	}
	if len(q.Statuses) > 0 {
		statuses := make([]any, len(q.Statuses))
		for i, status := range q.Statuses {
			statuses[i] = string(status)
		}
		filters = append(filters, indexedFilter{"status", statuses, lineage.Overall, ""})
	}
	if q.BountyID != nil {
		filters = append(filters, indexedFilter{"bounty_id", []any{s.db.Key(*q.BountyID)}, lineage.ByBounty, q.BountyID.String()})
	}
	if q.Contributor != nil {
		address := hexutil.Encode(q.Contributor[:])
		filters = append(filters, indexedFilter{"contributor", []any{address}, lineage.ByContributor, address})
	}
	return filters
}

// rarestFilter chooses the one filter that may use its index: the totals know exactly which is best, and no planner does.
// It is nil if there is none. It reports false if the totals show that nothing fits.
func (s *Snapshot) rarestFilter(filters []indexedFilter, q DatasetQuery) (rarest *indexedFilter, someFit bool, err error) {
	if len(filters) == 1 {
		return &filters[0], true, nil
	}
	fewest := int64(math.MaxInt64)
	for i, filter := range filters {
		totals, err := s.TotalsOf(filter.dimension, filter.key)
		if err != nil || totals == nil || q.countIn(totals) == 0 {
			return nil, false, err
		}
		rows := totals.Datasets()
		if filter.dimension == lineage.Overall {
			rows = q.countIn(totals)
		}
		if rows < fewest {
			rarest, fewest = &filters[i], rows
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
	for _, filter := range s.indexedFilters(DatasetQuery{Statuses: q.Statuses, Payable: q.Payable, BountyID: q.BountyID}) {
		filter.addUnindexed(query)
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
	if q.Search != "" && searchedAddress(q.Search) == nil {
		if err := s.search(query, q.Search); err != nil {
			return nil, err
		}
	}
	s.narrowToAmong(query, q)
	query.page("dataset_id", s.db.OptionalKey(q.After), q.Descending, q.Limit)
	return s.db.IDs(query.sql, query.args...)
}
