package ledger

import (
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var amongIDs = database.Statement{
	Postgres: `dataset_id = ANY(?::numeric[])`,
	SQLite:   `dataset_id IN (SELECT value FROM json_each(?))`,
}

// search narrows a query to what a term names.
func (s *Snapshot) search(query *query, term string) error {
	term = strings.TrimSpace(term)
	if address, err := lineage.ParseAddress(term); err == nil {
		query.where("contributor = ?", hexutil.Encode(address[:]))
		return nil
	}
	ids, err := s.idsNamedBy(term)
	query.where(s.db.SQL(amongIDs), s.db.Keys(ids))
	return err
}

// idsNamedBy tries each way to read a term, since one such as 64 digits has several.
func (s *Snapshot) idsNamedBy(term string) (ids []lineage.Uint256, err error) {
	if id, err := lineage.ParseUint256(strings.TrimPrefix(term, "#")); err == nil {
		ids = append(ids, id)
	}
	events, err := s.db.SubmissionsWithArweaveID(term)
	if err != nil {
		return nil, err
	}
	if hash, err := lineage.ParseHash(term); err == nil {
		withDigest, err := s.db.SubmissionsWithDigest(hash)
		if err != nil {
			return nil, err
		}
		ofTransaction, err := s.db.EventsOfTransaction(hash)
		if err != nil {
			return nil, err
		}
		events = slices.Concat(events, withDigest, ofTransaction)
	}
	for _, event := range events {
		if event.Kind.OfDataset() {
			ids = append(ids, event.DatasetID)
		}
	}
	return ids, nil
}
