package ledger

import (
	"database/sql"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// eventRow is one observation. Those that share a position differ in variant.
type eventRow struct {
	lineage.Observation
	variant int
	scan    int64
	// unwritten rows are still in Tx.added.
	unwritten bool
}

const selectEvents = `
	SELECT block_number, block_hash, tx_index, log_index, variant, standing, kind, tx_hash, block_time, dataset_id,
	       bounty_id, account, amount, target_count, data_sha256, arweave_tx_id, arweave_tx_id_hash, scan, seen_at
	FROM ledger_events`

func (s session) events(clause string, args ...any) (events []*eventRow, err error) {
	var (
		e                                          eventRow
		txIndex, logIndex, seenAt                  int64
		standing, kind                             string
		arweaveTxID                                sql.RawBytes
		datasetID, bountyID, amount, bountyTargets number
	)
	columns := []any{
		&e.Block.Number, fixed(e.Block.Hash[:]), &txIndex, &logIndex, &e.variant, &standing, &kind, fixed(e.TxHash[:]), &e.Timestamp, &datasetID,
		&bountyID, fixed(e.Account[:]), &amount, &bountyTargets, fixed(e.DataSHA256[:]), &arweaveTxID, fixed(e.ArweaveTxIDHash[:]), &e.scan, &seenAt,
	}
	err = s.each(func(rows *sql.Rows) error {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		e.TxIndex, e.LogIndex, e.SeenAt = uint64(txIndex), uint64(logIndex), moment(seenAt)
		e.Standing, e.Kind, e.ArweaveTxID = lineage.Standing(standing), lineage.EventKind(kind), string(arweaveTxID)
		e.DatasetID, e.BountyID, e.Amount, e.TargetCount = datasetID.Uint256, bountyID.Uint256, amount.Uint256, bountyTargets.Uint256
		events = append(events, new(e))
		return nil
	}, selectEvents+" "+clause, args...)
	return events, err
}

func (s *Snapshot) eventsBetween(first, last uint64) ([]*eventRow, error) {
	return s.events(`WHERE deployment_id = $1 AND block_number BETWEEN $2 AND $3`, s.id, first, last)
}

var eventsTable = table{name: "ledger_events", columns: []string{
	"deployment_id", "block_number", "block_hash", "tx_index", "log_index", "variant", "standing", "kind", "tx_hash", "block_time",
	"tx_tag", "scan", "seen_at", "dataset_id", "bounty_id", "account", "amount", "target_count",
	"data_sha256", "arweave_tx_id", "arweave_tx_id_hash", "digest_tag", "arweave_tag",
}}

func (tx *Tx) writeAddedEvents() error {
	added := tx.added
	tx.added = nil
	return tx.insert(eventsTable, rowsOf(added, func(e *eventRow, row []any) []any {
		e.unwritten = false
		// Indexes are stored as their 64 bits, so no value that a node sends can be out of range.
		row = append(row, tx.id, int64(e.Block.Number), e.Block.Hash[:], int64(e.TxIndex), int64(e.LogIndex), int64(e.variant),
			string(e.Standing), string(e.Kind), e.TxHash[:], e.Timestamp, tagOf(e.TxHash), e.scan, tx.now.UnixMicro())
		switch e.Kind {
		case lineage.BountyCreated:
			return append(row, nil, tx.key(e.BountyID), e.Account[:], e.Amount.String(), e.TargetCount.String(), nil, nil, nil, nil, nil)
		case lineage.DatasetSubmitted:
			var idHash any
			if e.ArweaveTxIDHash != (common.Hash{}) {
				idHash = e.ArweaveTxIDHash[:]
			}
			return append(row, tx.key(e.DatasetID), tx.key(e.BountyID), e.Account[:], nil, nil,
				e.DataSHA256[:], []byte(e.ArweaveTxID), idHash, tx.searchTag(e.DataSHA256[:]), tx.arweaveTag(&e.Event))
		case lineage.DatasetPaid:
			return append(row, tx.key(e.DatasetID), nil, e.Account[:], e.Amount.String(), nil, nil, nil, nil, nil, nil)
		default:
			return append(row, tx.key(e.DatasetID), nil, nil, nil, nil, nil, nil, nil, nil, nil)
		}
	}))
}

func (d *Deployment) arweaveTag(submission *lineage.Event) int64 {
	if submission.ArweaveTxIDHash != (common.Hash{}) {
		return d.searchTag(submission.ArweaveTxIDHash[:])
	}
	return d.searchTag([]byte(submission.ArweaveTxID))
}

// arweaveTags finds a storage id whether the ABI logs the id or its hash.
func (d *Deployment) arweaveTags(id string) []int64 {
	return []int64{d.searchTag([]byte(id)), d.searchTag(crypto.Keccak256([]byte(id)))}
}

// add records a new observation. variant tells it from others at its position.
func (tx *Tx) add(event lineage.Event, standing lineage.Standing, variant int, scan int64) *eventRow {
	row := &eventRow{
		Observation: lineage.Observation{Event: event, Standing: standing, SeenAt: moment(tx.now.UnixMicro())},
		variant:     variant, scan: scan, unwritten: true,
	}
	tx.added = append(tx.added, row)
	tx.noteStanding(row, standing)
	if standing == lineage.Canonical && event.Kind != lineage.BountyCreated {
		n := tx.touch(event.DatasetID)
		n.added = append(n.added, row)
	}
	return row
}

func (tx *Tx) setStanding(e *eventRow, standing lineage.Standing) error {
	if e.Standing == standing {
		return nil
	}
	tx.noteStanding(e, e.Standing)
	tx.noteStanding(e, standing)
	if n := tx.touched[e.DatasetID]; n != nil {
		n.restood = true
	}
	if e.Standing = standing; e.unwritten {
		return nil
	}
	return tx.exec(`
		UPDATE ledger_events SET standing = $7
		WHERE deployment_id = $1 AND block_number = $2 AND log_index = $3 AND tx_index = $4 AND block_hash = $5 AND variant = $6`,
		tx.id, e.Block.Number, int64(e.LogIndex), int64(e.TxIndex), e.Block.Hash[:], e.variant, string(standing))
}

// noteStanding marks what must be decided again because an event gained or lost a standing.
func (tx *Tx) noteStanding(e *eventRow, standing lineage.Standing) {
	tx.rivalsChanged = tx.rivalsChanged || standing == lineage.Rival
	if standing != lineage.Canonical {
		return
	}
	tx.corrections++
	tx.touchEvent(&e.Event)
	// If an audit held at or above this block, it was of another ledger.
	tx.IncompleteFrom(e.Block.Number)
}

func (tx *Tx) touchEvent(e *lineage.Event) {
	if e.Kind != lineage.BountyCreated {
		tx.touch(e.DatasetID)
	}
	if e.Kind == lineage.BountyCreated || e.Kind == lineage.DatasetSubmitted {
		tx.shifted = append(tx.shifted, e)
	}
}
