package ledger

import (
	"cmp"

	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// MaxCounted bounds the rows that are read for a count which the totals do not hold.
const MaxCounted = 10_000

// DatasetCount is how many datasets fit a query.
type DatasetCount struct {
	Datasets int64
	// More is set if counting stopped at MaxCounted.
	More bool
}

// CountDatasets counts what fits a query on all its pages. The totals answer for one bounty or one contributor.
func (s *Snapshot) CountDatasets(q DatasetQuery) (DatasetCount, error) {
	hasBothGroups := q.BountyID != nil && q.Contributor != nil
	if !hasBothGroups && q.Search == "" && !q.hasPeriod() {
		totals, err := s.TotalsOf(q.group())
		if err != nil {
			return DatasetCount{}, err
		}
		q.After, q.Limit = nil, 0
		rejected, err := s.paidRejectionIDs(q)
		return DatasetCount{Datasets: q.countIn(cmp.Or(totals, &lineage.Totals{})) + int64(len(rejected))}, err
	}
	q.After, q.Limit = nil, MaxCounted+1
	ids, err := s.DatasetIDs(q)
	return DatasetCount{Datasets: int64(min(len(ids), MaxCounted)), More: len(ids) > MaxCounted}, err
}

// group names the totals of the query's bounty, or else of its contributor, or else of all datasets.
func (q *DatasetQuery) group() (dimension lineage.Dimension, key string) {
	switch {
	case q.BountyID != nil:
		return lineage.ByBounty, q.BountyID.String()
	case q.Contributor != nil:
		return lineage.ByContributor, hexutil.Encode(q.Contributor[:])
	}
	return lineage.Overall, ""
}

// countIn counts the datasets of a group that have the query's statuses and its answer.
func (q *DatasetQuery) countIn(group *lineage.Totals) (count int64) {
	if q.Payable != "" {
		if !q.admits(lineage.StatusPending) {
			return 0
		}
		return group.PendingWith(q.Payable)
	}
	for _, status := range lineage.Statuses {
		if q.admits(status) {
			count += *group.Counts.Of(status)
		}
	}
	return count
}
