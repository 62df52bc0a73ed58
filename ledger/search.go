package ledger

import (
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var amongIDs = database.Statement{
	Postgres: `dataset_id = ANY(?::numeric[])`,
	SQLite:   `dataset_id IN (SELECT value FROM json_each(?))`,
}

// searchedAddress is nil unless a search's text names an address.
func searchedAddress(pasted string) *common.Address {
	if pasted == "" {
		return nil
	}
	address, err := lineage.FindAddress(pasted)
	if err != nil {
		return nil
	}
	return &address
}

// searchedID is nil unless a search's text names a dataset of this deployment by its id.
func (s *Snapshot) searchedID(pasted string) *lineage.Uint256 {
	// A text with no identifier has no value, which is no number.
	named, _ := lineage.FindIdentifier(pasted)
	if !(Selector{ChainID: named.ChainID, Registry: named.Registry}).Matches(&s.Deployment) {
		return nil
	}
	// Forty or sixty-four digits have the shape of an address or a hash, and are a number too.
	id, err := lineage.ParseUint256(named.Value)
	if err != nil || named.IsUnsearchable() {
		return nil
	}
	return &id
}

// search narrows a query to what a pasted text names.
func (s *Snapshot) search(query *query, pasted string) error {
	if address := searchedAddress(pasted); address != nil {
		query.where("contributor = ?", hexutil.Encode(address[:]))
		return nil
	}
	ids, err := s.idsNamedBy(pasted)
	query.where(s.db.SQL(amongIDs), s.db.Keys(ids))
	return err
}

// idsNamedBy follows an event that does not count only to the dataset that it was about, never to another that took its id.
func (s *Snapshot) idsNamedBy(pasted string) (ids []lineage.Uint256, err error) {
	if id := s.searchedID(pasted); id != nil {
		ids = append(ids, *id)
	}
	logs, err := s.logsNamedBy(pasted)
	if err != nil {
		return nil, err
	}
	for _, log := range logs {
		if listsDataset(log) {
			ids = append(ids, log.DatasetID)
		}
	}
	for _, log := range unlisted(logs) {
		current, _, err := s.datasetNow(log.HeldLog)
		if err != nil {
			return nil, err
		}
		if len(current) > 0 {
			ids = append(ids, current[0].DatasetID)
		}
	}
	return ids, nil
}

func listsDataset(log tables.NamedLog) bool {
	return log.Standing == lineage.Canonical && log.Kind.OfDataset()
}

// logsNamedBy finds logs of any standing. It also tries the whole text as an Arweave id, since a contract may take any text as one.
func (s *Snapshot) logsNamedBy(pasted string) ([]tables.NamedLog, error) {
	whole := strings.TrimSpace(pasted)
	if whole == "" {
		return nil, nil
	}
	logs, err := s.db.SubmissionsWithArweaveID(whole)
	if err != nil {
		return nil, err
	}
	named, _ := lineage.FindIdentifier(pasted)
	switch {
	case named.Kind == lineage.ArweaveIdentifier && named.Value != whole:
		withID, err := s.db.SubmissionsWithArweaveID(named.Value)
		return append(logs, withID...), err
	case named.Kind == lineage.HashIdentifier:
		withDigest, err := s.db.SubmissionsWithDigest(common.HexToHash(named.Value))
		if err != nil {
			return nil, err
		}
		ofTransaction, err := s.db.LogsOfTransaction(common.HexToHash(named.Value))
		return slices.Concat(logs, withDigest, ofTransaction), err
	}
	return logs, nil
}
