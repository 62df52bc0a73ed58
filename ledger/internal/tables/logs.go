package tables

import (
	"database/sql"
	"slices"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// eventColumns are all that a decision needs of a log.
	eventColumns = `block_number, block_hash, tx_index, log_index, variant, standing, kind, tx_hash, block_time, dataset_id,
		bounty_id, account, amount, target_count, data_sha256, arweave_tx_id, arweave_tx_id_hash, scan, seen_at`
	// logColumns add its bytes. A driver may scan an empty value as it does NULL, so has_content tells them apart.
	logColumns = eventColumns + `, standard, topics IS NOT NULL AS has_content, topics, data`
	// ofDataset picks the kinds of lineage.EventKind.OfDataset. Any other log may have a dataset_id too, even a bounty's creation.
	ofDataset = `kind IN ('submitted', 'paid', 'rejected')`
)

// logScanner reads eventColumns or logColumns. It reuses its buffers, since a query returns thousands of rows.
type logScanner struct {
	log                                      lineage.HeldLog
	txIndex, logIndex, seenAt                int64
	standing, kind                           string
	datasetID, bountyID, amount, targetCount Number
	arweaveTxID, topics, data                sql.RawBytes
	standard, hasContent                     bool
}

func (s *logScanner) eventColumns() []any {
	log := &s.log
	return []any{
		&log.Block.Number, Fixed(log.Block.Hash[:]), &s.txIndex, &s.logIndex, &log.Variant, &s.standing, &s.kind,
		Fixed(log.TxHash[:]), &log.Timestamp, &s.datasetID, &s.bountyID, Fixed(log.Account[:]), &s.amount, &s.targetCount,
		Fixed(log.DataSHA256[:]), &s.arweaveTxID, Fixed(log.ArweaveTxIDHash[:]), &log.Scan, &s.seenAt,
	}
}

func (s *logScanner) logColumns() []any {
	return append(s.eventColumns(), &s.standard, &s.hasContent, &s.topics, &s.data)
}

// scanned copies the row that was last scanned.
func (s *logScanner) scanned() *lineage.HeldLog {
	log := s.log
	log.TxIndex, log.LogIndex, log.SeenAt = uint64(s.txIndex), uint64(s.logIndex), Time(s.seenAt)
	log.Standing, log.Kind = lineage.Standing(s.standing), lineage.EventKind(s.kind)
	log.Amount, log.TargetCount, log.ArweaveTxID = s.amount.Uint256, s.targetCount.Uint256, string(s.arweaveTxID)
	// Any log may name a dataset or a bounty, but an event has only the fields of its kind.
	if log.Kind.OfDataset() {
		log.DatasetID = s.datasetID.Uint256
	}
	if log.Kind.OfBounty() {
		log.BountyID = s.bountyID.Uint256
	}
	if s.standard {
		log.Content = bindings.StandardContent(&log.Event)
	} else if s.hasContent {
		log.Content = &lineage.LogContent{Data: slices.Clone(s.data)}
		for topic := range slices.Chunk(s.topics, common.HashLength) {
			log.Content.Topics = append(log.Content.Topics, common.BytesToHash(topic))
		}
	}
	return &log
}

// events reads eventColumns, and so leaves out each log's content.
func (t Tables) events(query string, args ...any) ([]*lineage.HeldLog, error) {
	var scanner logScanner
	return t.scanLogs(&scanner, scanner.eventColumns(), query, args)
}

// logs reads logColumns.
func (t Tables) logs(query string, args ...any) ([]*lineage.HeldLog, error) {
	var scanner logScanner
	return t.scanLogs(&scanner, scanner.logColumns(), query, args)
}

// scanLogs returns the logs in chain order.
func (t Tables) scanLogs(scanner *logScanner, columns []any, query string, args []any) (logs []*lineage.HeldLog, err error) {
	err = t.Each(func(rows *sql.Rows) error {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		logs = append(logs, scanner.scanned())
		return nil
	}, query, args...)
	lineage.SortLogs(logs)
	return logs, err
}

// LogsBetween reads every observation in a range of blocks.
func (t Tables) LogsBetween(first, last uint64) ([]*lineage.HeldLog, error) {
	return t.logs(`SELECT `+logColumns+` FROM ledger_events WHERE deployment_id = $1 AND block_number BETWEEN $2 AND $3`,
		t.ID, first, last)
}

var selectLogsAt = database.Statement{
	Postgres: `
		SELECT found.* FROM unnest($2::bigint[]) AS wanted(height), LATERAL (
			SELECT ` + logColumns + ` FROM ledger_events WHERE deployment_id = $1 AND block_number = wanted.height OFFSET 0
		) AS found`,
	SQLite: `
		SELECT ` + logColumns + ` FROM ledger_events
		WHERE deployment_id = $1 AND block_number IN (SELECT value FROM json_each($2))`,
}

// LogsAt reads every observation at some heights.
func (t Tables) LogsAt(heights []uint64) ([]*lineage.HeldLog, error) {
	return t.logs(t.SQL(selectLogsAt), t.ID, t.Heights(heights))
}

// LogsAfter reads about limit observations, in whole blocks, from a height on. It reads none once there are no more.
func (t Tables) LogsAfter(first uint64, limit int) ([]*lineage.HeldLog, error) {
	last, count, err := t.EndOfLogs(first, limit)
	if err != nil || count == 0 {
		return nil, err
	}
	return t.LogsBetween(first, last)
}

// EndOfLogs counts up to limit observations from a height on, and gives the height of the last.
func (t Tables) EndOfLogs(first uint64, limit int) (last uint64, count int, err error) {
	var page struct {
		Height uint64 `db:"height"`
		Logs   int    `db:"logs"`
	}
	err = t.Get(&page, `
		SELECT coalesce(max(block_number), 0) AS height, count(*) AS logs FROM (
			SELECT block_number FROM ledger_events WHERE deployment_id = $1 AND block_number >= $2 ORDER BY block_number LIMIT $3
		) AS page`, t.ID, first, limit)
	return page.Height, page.Logs, err
}

// CanonicalEventsBetween reads the settlement events that count in a range of blocks, up to those of a given scan.
func (t Tables) CanonicalEventsBetween(first, last uint64, lastScan int64) ([]*lineage.HeldLog, error) {
	return t.events(`
		SELECT `+eventColumns+` FROM ledger_events
		WHERE deployment_id = $1 AND block_number BETWEEN $2 AND $3 AND scan <= $4 AND standing = 'canonical' AND kind <> 'other'`,
		t.ID, first, last, lastScan)
}

// HasCanonicalLog reports whether any log counts from one height up to another, which is left out.
func (t Tables) HasCanonicalLog(first, below uint64) (found bool, err error) {
	err = t.Get(&found, `
		SELECT EXISTS (SELECT 1 FROM ledger_events
		               WHERE deployment_id = $1 AND block_number >= $2 AND block_number < $3 AND standing = 'canonical')`,
		t.ID, first, below)
	return found, err
}

// ConflictingLogs reads those that have a canonical log's position.
func (t Tables) ConflictingLogs() ([]*lineage.HeldLog, error) {
	return t.events(`SELECT `+eventColumns+` FROM ledger_events WHERE deployment_id = $1 AND standing = 'conflicting'`, t.ID)
}

var selectBountyCreations = database.Statement{
	Postgres: `
		SELECT found.* FROM unnest($2::numeric[]) AS wanted(id), LATERAL (
			SELECT ` + eventColumns + ` FROM ledger_events
			WHERE deployment_id = $1 AND kind = 'bounty_created' AND bounty_id = wanted.id AND standing = 'canonical' OFFSET 0
		) AS found`,
	SQLite: `
		SELECT ` + eventColumns + ` FROM ledger_events
		WHERE deployment_id = $1 AND kind = 'bounty_created' AND standing = 'canonical'
		  AND bounty_id IN (SELECT value FROM json_each($2))`,
}

// Bounties finds the first canonical creation of each bounty that has one.
func (t Tables) Bounties(ids []lineage.Uint256) (map[lineage.Uint256]*lineage.Event, error) {
	creations, err := t.events(t.SQL(selectBountyCreations), t.ID, t.Keys(ids))
	bounties := make(map[lineage.Uint256]*lineage.Event, len(creations))
	for _, creation := range slices.Backward(creations) {
		bounties[creation.BountyID] = &creation.Event
	}
	return bounties, err
}

var selectDatasetEvents = database.Statement{
	Postgres: `
		SELECT found.* FROM unnest($2::numeric[]) AS wanted(id), LATERAL (
			SELECT ` + eventColumns + ` FROM ledger_events
			WHERE deployment_id = $1 AND dataset_id = wanted.id AND standing = 'canonical' AND ` + ofDataset + ` OFFSET 0
		) AS found`,
	SQLite: `
		SELECT ` + eventColumns + ` FROM ledger_events
		WHERE deployment_id = $1 AND dataset_id IN (SELECT value FROM json_each($2)) AND standing = 'canonical' AND ` + ofDataset,
}

// HighestDatasetID is the highest id under which a dataset's event was ever stored, or nil.
func (t Tables) HighestDatasetID() (*lineage.Uint256, error) {
	highest, err := t.IDs(`
		SELECT dataset_id FROM ledger_events
		WHERE deployment_id = $1 AND dataset_id IS NOT NULL AND `+ofDataset+` ORDER BY dataset_id DESC LIMIT 1`, t.ID)
	if len(highest) == 0 {
		return nil, err
	}
	return &highest[0], err
}

// EventsOfDataset reads every observation of a dataset's settlement events. At one position, the first seen comes first.
func (t Tables) EventsOfDataset(id lineage.Uint256) ([]*lineage.HeldLog, error) {
	return t.events(`
		SELECT `+eventColumns+` FROM ledger_events WHERE deployment_id = $1 AND dataset_id = $2 AND `+ofDataset+` ORDER BY scan`,
		t.ID, t.Key(id))
}

// Scan reads a scan's id, and who served its logs.
func (t Tables) Scan(number int64) (id common.Hash, endpoint string, err error) {
	err = t.Each(func(rows *sql.Rows) error { return rows.Scan(&id, &endpoint) },
		`SELECT id, endpoint FROM ledger_scans WHERE deployment_id = $1 AND number = $2`, t.ID, number)
	return id, endpoint, err
}
