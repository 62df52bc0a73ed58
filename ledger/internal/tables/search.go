package tables

import (
	"database/sql"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// NamedLog is a log of any standing, with what the ABI makes of it.
type NamedLog struct {
	*lineage.HeldLog
	Name            *string
	Dataset, Bounty *lineage.Uint256
}

// The deployment is compared in a form that no index serves, which leaves the planner only that of the tag.
// In BenchmarkPlannerHints, that took a search from about 35 ms to 2.4 ms on PostgreSQL, and to 0.3 ms on SQLite.
const selectNamedLogs = `SELECT ` + eventColumns + `, name FROM ledger_events WHERE deployment_id + 0 = $1 AND `

// LogsOfTransaction reads every observation of a transaction's logs.
func (t Tables) LogsOfTransaction(hash common.Hash) ([]NamedLog, error) {
	fits := func(log *lineage.HeldLog) bool { return log.TxHash == hash }
	return t.namedLogs(fits, selectNamedLogs+`tx_tag = $2`, t.ID, plan.Tag(hash))
}

// SubmissionsWithDigest reads every observation of a digest's submissions.
func (t Tables) SubmissionsWithDigest(digest common.Hash) ([]NamedLog, error) {
	fits := func(log *lineage.HeldLog) bool { return log.DataSHA256 == digest }
	return t.namedLogs(fits, selectNamedLogs+`digest_tag = $2`, t.ID, t.searchTag(digest[:]))
}

// SubmissionsWithArweaveID reads every observation of a storage id's submissions, whether the ABI logs the id or its hash.
func (t Tables) SubmissionsWithArweaveID(id string) ([]NamedLog, error) {
	hash := crypto.Keccak256Hash([]byte(id))
	fits := func(log *lineage.HeldLog) bool { return log.ArweaveTxID == id || log.ArweaveTxIDHash == hash }
	return t.namedLogs(fits, selectNamedLogs+`arweave_tag IN ($2, $3)`, t.ID, t.searchTag([]byte(id)), t.searchTag(hash[:]))
}

// LogsOfDataset reads every observation of a dataset's settlement events.
func (t Tables) LogsOfDataset(id lineage.Uint256) ([]NamedLog, error) {
	fits := func(log *lineage.HeldLog) bool { return log.Kind.OfDataset() }
	return t.namedLogs(fits,
		`SELECT `+eventColumns+`, name FROM ledger_events WHERE deployment_id = $1 AND dataset_id = $2`, t.ID, t.Key(id))
}

// namedLogs keeps the rows that fit, since different values may share a tag.
func (t Tables) namedLogs(fits func(*lineage.HeldLog) bool, query string, args ...any) (logs []NamedLog, err error) {
	var scanner logScanner
	err = t.Each(func(rows *sql.Rows) error {
		var name *string
		if err := rows.Scan(append(scanner.eventColumns(), &name)...); err != nil {
			return err
		}
		if log := scanner.scanned(); fits(log) {
			dataset, bounty := scanner.datasetID, scanner.bountyID
			logs = append(logs, NamedLog{log, name, dataset.Pointer(), bounty.Pointer()})
		}
		return nil
	}, query, args...)
	return logs, err
}
