package ledger

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Block is a block with its time, in Unix seconds.
type Block struct {
	finality.BlockRef
	Timestamp int64
}

// Settings are what other processes need to know of the indexer's configuration.
type Settings struct {
	Rules lineage.Rules `json:"rules"`
	// SwitchedOff says in words what the ABI lacks.
	SwitchedOff []string `json:"switched_off,omitempty"`
}

// Deployment is one registry on one chain, and how far the ledger has followed it.
type Deployment struct {
	Scope
	Settings
	FromBlock uint64
	// Cursor is the last block whose logs were read, or nil.
	Cursor  *finality.BlockRef
	Horizon finality.Horizon
	// Epoch changes with each halt, rewind and rescope: what was read of final blocks before then no longer counts.
	Epoch        int64
	FeedPosition uint64

	id int64
	progress
}

// progress holds the columns that need no translation.
type progress struct {
	HeadBlock       sql.NullInt64 `db:"head_block"`
	HeadTime        sql.NullInt64 `db:"head_time"`
	FinalTime       sql.NullInt64 `db:"final_time"`
	CompleteThrough sql.NullInt64 `db:"complete_through"`
	CompleteTime    sql.NullInt64 `db:"complete_time"`
	LastFinding     uint64        `db:"last_finding"`
	LastScan        int64         `db:"last_scan"`
	Reorgs          uint64        `db:"reorgs"`
	SecondsLeft     int64         `db:"seconds_left"`
	PolledAt        sql.NullInt64 `db:"polled_at"`
	ProgressedAt    sql.NullInt64 `db:"progressed_at"`
	AuditedAt       sql.NullInt64 `db:"audited_at"`
}

// Halted reports whether a finality violation stands.
func (d *Deployment) Halted() bool { return d.Horizon.Violation != nil }

// FinalBlock is the highest block that is indexed and final, or nil.
func (d *Deployment) FinalBlock() *Block {
	if d.Horizon.Final == nil {
		return nil
	}
	return &Block{*d.Horizon.Final, d.FinalTime.Int64}
}

// Complete is the last block at which the audit held, or nil.
func (d *Deployment) Complete() *uint64 { return optionalHeight(d.CompleteThrough) }

// CompleteUntil is the time of that block, or nil.
func (d *Deployment) CompleteUntil() *time.Time { return optionalBlockTime(d.CompleteTime) }

// RegistryHex is the registry's address in lower case.
func (d *Deployment) RegistryHex() string { return hexutil.Encode(d.Registry[:]) }

func (d *Deployment) String() string {
	return fmt.Sprintf("chain %d, registry %s", d.ChainID, d.RegistryHex())
}

const selectDeployments = `
	SELECT id, scope, settings, from_block, epoch, head_block, head_time, cursor_block, cursor_hash,
	       final_block, final_hash, final_time, agreed_block, complete_through, complete_time, violation, feed_position,
	       last_finding, last_scan, reorgs, seconds_left, polled_at, progressed_at, audited_at
	FROM ledger_deployments`

type deploymentRow struct {
	ID           int64          `db:"id"`
	Scope        []byte         `db:"scope"`
	Settings     []byte         `db:"settings"`
	FromBlock    uint64         `db:"from_block"`
	Epoch        int64          `db:"epoch"`
	CursorBlock  sql.NullInt64  `db:"cursor_block"`
	CursorHash   []byte         `db:"cursor_hash"`
	FinalBlock   sql.NullInt64  `db:"final_block"`
	FinalHash    []byte         `db:"final_hash"`
	AgreedBlock  sql.NullInt64  `db:"agreed_block"`
	Violation    sql.NullString `db:"violation"`
	FeedPosition uint64         `db:"feed_position"`
	progress
}

func (s session) deployments(clause string, args ...any) ([]Deployment, error) {
	var rows []deploymentRow
	if err := s.all(&rows, selectDeployments+" "+clause, args...); err != nil {
		return nil, err
	}
	deployments := make([]Deployment, len(rows))
	for i, row := range rows {
		d := &deployments[i]
		*d = Deployment{id: row.ID, FromBlock: row.FromBlock, Epoch: row.Epoch, FeedPosition: row.FeedPosition, progress: row.progress}
		d.Cursor, d.Horizon.Final = blockRefOf(row.CursorBlock, row.CursorHash), blockRefOf(row.FinalBlock, row.FinalHash)
		d.Horizon.Agreed = optionalHeight(row.AgreedBlock)
		err := errors.Join(json.Unmarshal(row.Scope, &d.Scope), json.Unmarshal(row.Settings, &d.Settings))
		if row.Violation.Valid {
			err = errors.Join(err, json.Unmarshal([]byte(row.Violation.String), &d.Horizon.Violation))
		}
		if err != nil {
			return nil, s.store.explain(err)
		}
	}
	return deployments, nil
}

func blockRefOf(number sql.NullInt64, hash []byte) *finality.BlockRef {
	if !number.Valid {
		return nil
	}
	return &finality.BlockRef{Number: uint64(number.Int64), Hash: common.BytesToHash(hash)}
}

func blockRefColumns(ref *finality.BlockRef) (number, hash any) {
	if ref == nil {
		return nil, nil
	}
	return int64(ref.Number), ref.Hash[:]
}

func (tx *Tx) saveDeployment() error {
	d := &tx.Deployment
	cursorBlock, cursorHash := blockRefColumns(d.Cursor)
	finalBlock, finalHash := blockRefColumns(d.Horizon.Final)
	var violation any
	if d.Halted() {
		violation = mustJSON(d.Horizon.Violation)
	}
	return tx.exec(`
		UPDATE ledger_deployments SET
			scope = $2, settings = $3, from_block = $4, epoch = $5, head_block = $6, head_time = $7, cursor_block = $8,
			cursor_hash = $9, final_block = $10, final_hash = $11, final_time = $12, complete_through = $13,
			complete_time = $14, violation = $15, feed_position = $16, last_finding = $17, last_scan = $18,
			reorgs = $19, seconds_left = $20, polled_at = $21, progressed_at = $22, audited_at = $23, agreed_block = $24
		WHERE id = $1`,
		d.id, mustJSON(d.Scope), mustJSON(d.Settings), d.FromBlock, d.Epoch, d.HeadBlock, d.HeadTime, cursorBlock,
		cursorHash, finalBlock, finalHash, d.FinalTime, d.CompleteThrough,
		d.CompleteTime, violation, d.FeedPosition, d.LastFinding, d.LastScan,
		d.Reorgs, d.SecondsLeft, d.PolledAt, d.ProgressedAt, d.AuditedAt, d.Horizon.Agreed)
}

// Deployments lists what the database holds, by chain ID and registry.
func (s *Store) Deployments(ctx context.Context) (deployments []Deployment, err error) {
	err = s.reading(ctx, func(session session) error {
		deployments, err = session.deployments(`ORDER BY chain_id, registry`)
		return err
	})
	return deployments, err
}

// Spec is the ABI that the deployment is read with.
func (s *Snapshot) Spec() (spec bindings.Spec, err error) {
	var encoded []byte
	if err := s.get(&encoded, `SELECT abi FROM ledger_deployments WHERE id = $1`, s.id); err != nil {
		return spec, err
	}
	err = json.Unmarshal(encoded, &spec)
	return spec, err
}

// Contract fits the deployment's stored ABI.
func (s *Snapshot) Contract() (*bindings.Contract, error) {
	spec, err := s.Spec()
	if err != nil {
		return nil, err
	}
	return bindings.Fit(spec)
}
