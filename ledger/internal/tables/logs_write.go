package tables

import (
	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// DescribedLog is a log with its name and fields under the deployment's ABI.
type DescribedLog struct {
	*lineage.HeldLog
	Description bindings.Description
	// Standard is as bindings.Contract.IsStandard says. The description then needs only a name.
	Standard bool
}

var eventsTable = database.Table{Name: "ledger_events", Columns: []string{
	"deployment_id", "block_number", "log_index", "tx_index", "block_hash", "variant",
	"standing", "kind", "tx_hash", "tx_tag", "block_time", "scan", "seen_at",
	"name", "fields", "dataset_id", "bounty_id", "standard", "topics", "data",
	"account", "amount", "target_count", "data_sha256", "arweave_tx_id", "arweave_tx_id_hash", "digest_tag", "arweave_tag",
}}

// InsertLogs stores new observations.
func (t Tables) InsertLogs(logs []DescribedLog) error {
	return t.Insert(eventsTable, database.RowsOf(logs, func(row []any, log DescribedLog) []any {
		row = t.appendLogKey(row, log.HeldLog)
		row = append(row, string(log.Standing), string(log.Kind), log.TxHash[:], plan.Tag(log.TxHash))
		row = append(row, log.Timestamp, log.Scan, log.SeenAt.UnixMicro())
		row = t.appendDescription(row, log)
		row = appendContent(row, log)
		return t.appendEventFields(row, &log.Event)
	}))
}

// appendLogKey stores indexes as their 64 bits, so no value that a node sends can be out of range.
func (t Tables) appendLogKey(row []any, log *lineage.HeldLog) []any {
	return append(row, t.ID, int64(log.Block.Number), int64(log.LogIndex), int64(log.TxIndex), log.Block.Hash[:], int64(log.Variant))
}

func (t Tables) appendDescription(row []any, log DescribedLog) []any {
	dataset, bounty := log.Description.DatasetID, log.Description.BountyID
	if log.Kind.OfDataset() {
		dataset = &log.DatasetID
	}
	if log.Kind.OfBounty() {
		bounty = &log.BountyID
	}
	row = append(row, optionalText(log.Description.Name), optionalText(string(log.Description.Fields)))
	return append(row, t.OptionalKey(dataset), t.OptionalKey(bounty))
}

func appendContent(row []any, log DescribedLog) []any {
	content := log.Content
	switch {
	case log.Standard && log.Kind == lineage.DatasetPaid:
		// SQL cannot write so large a number in hex, so the view needs the amount's bytes.
		return append(row, true, nil, content.Data)
	case log.Standard, content == nil:
		return append(row, log.Standard, nil, nil)
	}
	topics := make([]byte, 0, len(content.Topics)*common.HashLength)
	for _, topic := range content.Topics {
		topics = append(topics, topic[:]...)
	}
	data := content.Data
	if data == nil {
		data = []byte{}
	}
	return append(row, false, topics, data)
}

func (t Tables) appendEventFields(row []any, e *lineage.Event) []any {
	var account, amount, targetCount, digest, arweaveID, arweaveIDHash, digestTag, arweaveTag any
	switch e.Kind {
	case lineage.BountyCreated:
		account, amount, targetCount = e.Account[:], e.Amount.String(), e.TargetCount.String()
	case lineage.DatasetPaid:
		account, amount = e.Account[:], e.Amount.String()
	case lineage.DatasetSubmitted:
		account, digest, arweaveID = e.Account[:], e.DataSHA256[:], []byte(e.ArweaveTxID)
		digestTag, arweaveTag = t.digestTag(e), t.arweaveTag(e)
		if e.ArweaveTxIDHash != (common.Hash{}) {
			arweaveIDHash = e.ArweaveTxIDHash[:]
		}
	}
	return append(row, account, amount, targetCount, digest, arweaveID, arweaveIDHash, digestTag, arweaveTag)
}

var updateStandings = database.Statement{
	Postgres: `
		UPDATE ledger_events SET standing = new.standing
		FROM unnest($1::integer[], $2::bigint[], $3::bigint[], $4::bigint[], $5::bytea[], $6::integer[], $7::text[])
			AS new(deployment_id, block_number, log_index, tx_index, block_hash, variant, standing), LATERAL (
			SELECT ctid FROM ledger_events
			WHERE (deployment_id, block_number, log_index, tx_index, block_hash, variant) =
				(new.deployment_id, new.block_number, new.log_index, new.tx_index, new.block_hash, new.variant) OFFSET 0
		) AS found
		WHERE ledger_events.ctid = found.ctid`,
	SQLite: `
		UPDATE ledger_events SET standing = ?7
		WHERE (deployment_id, block_number, log_index, tx_index, block_hash, variant) = (?1, ?2, ?3, ?4, ?5, ?6)`,
}

// UpdateStandings stores the standings of observations that the ledger has.
func (t Tables) UpdateStandings(logs []*lineage.HeldLog) error {
	return t.Update(updateStandings, database.RowsOf(logs, func(row []any, log *lineage.HeldLog) []any {
		return append(t.appendLogKey(row, log), string(log.Standing))
	}))
}

var updateContents = database.Statement{
	Postgres: `
		UPDATE ledger_events
		SET name = new.name, fields = new.fields, dataset_id = new.dataset_id, bounty_id = new.bounty_id,
			standard = new.standard, topics = new.topics, data = new.data
		FROM unnest($1::integer[], $2::bigint[], $3::bigint[], $4::bigint[], $5::bytea[], $6::integer[],
				$7::text[], $8::text[], $9::numeric[], $10::numeric[], $11::boolean[], $12::bytea[], $13::bytea[])
			AS new(deployment_id, block_number, log_index, tx_index, block_hash, variant,
				name, fields, dataset_id, bounty_id, standard, topics, data), LATERAL (
			SELECT ctid FROM ledger_events
			WHERE (deployment_id, block_number, log_index, tx_index, block_hash, variant) =
				(new.deployment_id, new.block_number, new.log_index, new.tx_index, new.block_hash, new.variant) OFFSET 0
		) AS found
		WHERE ledger_events.ctid = found.ctid`,
	SQLite: `
		UPDATE ledger_events SET name = ?7, fields = ?8, dataset_id = ?9, bounty_id = ?10, standard = ?11, topics = ?12, data = ?13
		WHERE (deployment_id, block_number, log_index, tx_index, block_hash, variant) = (?1, ?2, ?3, ?4, ?5, ?6)`,
}

// UpdateContents stores the bytes and descriptions of observations that the ledger has.
func (t Tables) UpdateContents(logs []DescribedLog) error {
	return t.Update(updateContents, database.RowsOf(logs, func(row []any, log DescribedLog) []any {
		row = t.appendLogKey(row, log.HeldLog)
		row = t.appendDescription(row, log)
		return appendContent(row, log)
	}))
}

// OrphanAll takes every log off the chain, as lineage.Orphan would.
func (t Tables) OrphanAll() error {
	return t.Exec(`
		UPDATE ledger_events SET standing = 'orphaned' WHERE deployment_id = $1 AND standing IN ('canonical', 'conflicting')`, t.ID)
}

// InsertScan records who served the logs of a scan.
func (t Tables) InsertScan(number int64, scan lineage.Scan, endpoint string) error {
	return t.Exec(`INSERT INTO ledger_scans (deployment_id, number, id, endpoint) VALUES ($1, $2, $3, $4)`,
		t.ID, number, scan.ID().Bytes(), endpoint)
}
