package ledger

import (
	"database/sql"
	"encoding/json"
	"errors"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
)

const (
	deploymentColumns = `id, scope, settings, violation, from_block, epoch, head_block, head_time, cursor_block, cursor_hash,
		final_block, final_hash, final_time, agreed_block, complete_through, complete_time,
		feed_position, last_finding, last_scan, reorgs, seconds_left, polled_at, progressed_at, audited_at, booked_to`
	selectDeployment     = `SELECT ` + deploymentColumns + ` FROM ledger_deployments WHERE id = $1`
	selectAllDeployments = `SELECT ` + deploymentColumns + ` FROM ledger_deployments ORDER BY chain_id, registry`
)

// NO KEY leaves other tables free to refer to the row meanwhile. A SQLite writer already holds the whole database.
var lockDeployment = database.Statement{Postgres: selectDeployment + ` FOR NO KEY UPDATE`, SQLite: selectDeployment}

func readDeployments(db *database.Tx, query string, args ...any) (deployments []Deployment, err error) {
	err = db.Each(func(rows *sql.Rows) error {
		deployment, err := scanDeployment(rows)
		deployments = append(deployments, deployment)
		return err
	}, query, args...)
	return deployments, err
}

func scanDeployment(rows *sql.Rows) (d Deployment, err error) {
	var (
		scope, settings, violation  []byte
		cursorBlock, finalBlock     *uint64
		cursorHash, finalHash       []byte
		polled, progressed, audited sql.NullInt64
	)
	err = rows.Scan(&d.id, &scope, &settings, &violation, &d.FromBlock, &d.Epoch, &d.HeadBlock, &d.headTime, &cursorBlock, &cursorHash,
		&finalBlock, &finalHash, &d.finalTime, &d.Horizon.Agreed, &d.completeThrough, &d.completeTime,
		&d.FeedPosition, &d.lastFinding, &d.lastScan, &d.reorgs, &d.secondsLeft, &polled, &progressed, &audited, &d.bookedTo)
	if err != nil {
		return d, err
	}
	d.Cursor, d.Horizon.Final = blockRefOf(cursorBlock, cursorHash), blockRefOf(finalBlock, finalHash)
	d.polledAt, d.progressedAt, d.auditedAt = tables.OptionalTime(polled), tables.OptionalTime(progressed), tables.OptionalTime(audited)
	if violation != nil {
		err = json.Unmarshal(violation, &d.Horizon.Violation)
	}
	return d, errors.Join(err, json.Unmarshal(scope, &d.Scope), json.Unmarshal(settings, &d.Settings))
}

func (tx *Tx) saveDeployment() error {
	d := &tx.Deployment
	cursorBlock, cursorHash := blockRefColumns(d.Cursor)
	finalBlock, finalHash := blockRefColumns(d.Horizon.Final)
	var violation any
	if d.Halted() {
		violation = tables.JSON(d.Horizon.Violation)
	}
	return tx.db.Exec(`
		UPDATE ledger_deployments SET
			scope = $2, settings = $3, violation = $4, from_block = $5, epoch = $6,
			head_block = $7, head_time = $8, cursor_block = $9, cursor_hash = $10,
			final_block = $11, final_hash = $12, final_time = $13, agreed_block = $14, complete_through = $15, complete_time = $16,
			feed_position = $17, last_finding = $18, last_scan = $19, reorgs = $20, seconds_left = $21,
			polled_at = $22, progressed_at = $23, audited_at = $24, booked_to = $25
		WHERE id = $1`,
		d.id, tables.JSON(d.Scope), tables.JSON(d.Settings), violation, d.FromBlock, d.Epoch,
		d.HeadBlock, d.headTime, cursorBlock, cursorHash,
		finalBlock, finalHash, d.finalTime, d.Horizon.Agreed, d.completeThrough, d.completeTime,
		d.FeedPosition, d.lastFinding, d.lastScan, d.reorgs, d.secondsLeft,
		tables.OptionalMicros(d.polledAt), tables.OptionalMicros(d.progressedAt), tables.OptionalMicros(d.auditedAt), d.bookedTo)
}

func blockRefOf(number *uint64, hash []byte) *finality.BlockRef {
	if number == nil {
		return nil
	}
	return &finality.BlockRef{Number: *number, Hash: common.BytesToHash(hash)}
}

func blockRefColumns(ref *finality.BlockRef) (number, hash any) {
	if ref == nil {
		return nil, nil
	}
	return int64(ref.Number), ref.Hash[:]
}
