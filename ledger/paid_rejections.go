package ledger

import "github.com/arcv-indexer/arcv-indexer/lineage"

// paidRejectionIDs is DatasetIDs among the datasets that PaidRejections adds to those of the query's statuses.
func (s *Snapshot) paidRejectionIDs(q DatasetQuery) (ids []lineage.Uint256, err error) {
	if !q.PaidRejections || q.admits(lineage.StatusRejected) {
		return nil, nil
	}
	// They are few, and have an index of their own.
	q.among, err = s.db.IDs(`
		SELECT dataset_id FROM ledger_datasets WHERE deployment_id = $1 AND status || '' = 'rejected' AND payment_time IS NOT NULL`, s.id)
	if err != nil || len(q.among) == 0 {
		return nil, err
	}
	q.Statuses, q.PaidRejections = nil, false
	return s.DatasetIDs(q)
}

// narrowToAmong applies the ids that a part of a query is confined to.
func (s *Snapshot) narrowToAmong(query *query, q DatasetQuery) {
	if q.among != nil {
		query.where(s.db.SQL(amongIDs), s.db.Keys(q.among))
	}
}
