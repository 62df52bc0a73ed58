package ledger

import (
	"fmt"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var readBlocksTable = table{name: "ledger_read_blocks", columns: []string{"deployment_id", "block_number", "block_hash", "epoch", "orphaned", "proof"}}

// TakeReceipts corrects the ledger by final blocks that were read in the given epoch, one reading for each height.
// It reports whether any event came or went.
func (tx *Tx) TakeReceipts(epoch int64, readings []lineage.BlockReading) (bool, error) {
	if err := tx.epochStands(epoch); err != nil || len(readings) == 0 {
		return false, err
	}
	heights := make([]int64, len(readings))
	for i, reading := range readings {
		if !tx.Horizon.Covers(reading.Block.Number) {
			return false, fmt.Errorf("%w: block %d is not final", ErrStale, reading.Block.Number)
		}
		heights[i] = int64(reading.Block.Number)
	}
	known, err := tx.knownBlocksAt(heights)
	if err != nil {
		return false, err
	}
	stored, err := tx.events(`WHERE deployment_id = $1 AND block_number = ANY($2::bigint[])`, tx.id, tx.list(heights))
	if err != nil {
		return false, err
	}
	byHeight := map[uint64][]*eventRow{}
	for _, event := range stored {
		byHeight[event.Block.Number] = append(byHeight[event.Block.Number], event)
	}

	before := tx.corrections
	var fresh []*lineage.BlockReading
	for i := range readings {
		reading := &readings[i]
		held, isKnown := known[reading.Block.Number]
		if isKnown && held.hash != reading.Block.Hash {
			// Replacing a block that we hold final is a violation, which only the indexer may declare.
			continue
		}
		if err := tx.correct(reading, byHeight[reading.Block.Number]); err != nil {
			return false, err
		}
		if !held.read {
			fresh = append(fresh, reading)
		}
	}
	return tx.corrections > before, tx.insert(readBlocksTable, rowsOf(fresh, func(reading *lineage.BlockReading, row []any) []any {
		var proof any
		if reading.Proof != nil {
			proof = reading.Proof
		}
		return append(row, tx.id, int64(reading.Block.Number), reading.Block.Hash[:], tx.Epoch, false, proof)
	}))
}

// correct makes the events at one height those of its receipts. Receipts without proof are only a
// second witness: they fill gaps and break ties, and overrule nothing.
func (tx *Tx) correct(reading *lineage.BlockReading, stored []*eventRow) error {
	if err := tx.orphanOffChain(stored, map[uint64]knownBlock{reading.Block.Number: {hash: reading.Block.Hash}}); err != nil {
		return err
	}
	proved, held := reading.Proof != nil, variantsOf(stored)
	scan := tx.scanner(lineage.Scan{Scope: tx.Digest(), FirstBlock: reading.Block.Number}, reading.Endpoint)
	confirmed := make(map[lineage.Position]*lineage.Event, len(reading.Events))
	for i := range reading.Events {
		event := &reading.Events[i]
		if !reading.TxHashesProved {
			event = held.withSettledTxHash(event)
		}
		if !proved && held.hasCanonical(event.Position) && held.equalTo(event) == nil {
			continue
		}
		confirmed[event.Position] = event
		if err := tx.record(held, event, lineage.Canonical, scan); err != nil {
			return err
		}
	}
	for _, event := range stored {
		truth := confirmed[event.Position]
		wrong := truth == nil && proved || truth != nil && *truth != event.Event
		if wrong && event.Block == reading.Block {
			if err := tx.setStanding(event, lineage.Refuted); err != nil {
				return err
			}
		}
	}
	return nil
}

// withSettledTxHash keeps a transaction hash that was refuted from returning without proof.
func (v variants) withSettledTxHash(event *lineage.Event) *lineage.Event {
	if same := v.equalTo(event); same == nil || same.Standing != lineage.Refuted {
		return event
	}
	for _, other := range v[event.Position] {
		if other.Standing == lineage.Canonical && other.DiffersOnlyInTxHash(*event) {
			return &other.Event
		}
	}
	return event
}

func (s *Snapshot) rivals() ([]*eventRow, error) {
	rivals, err := s.events(`WHERE deployment_id = $1 AND standing = 'conflicting'`, s.id)
	slices.SortFunc(rivals, func(a, b *eventRow) int { return a.Compare(b.Position) })
	return rivals, err
}

// ConflictedBlocks lists the final heights at which one log was seen with two contents.
func (s *Snapshot) ConflictedBlocks() (heights []uint64, err error) {
	rivals, err := s.rivals()
	for _, rival := range rivals {
		if s.Horizon.Covers(rival.Block.Number) {
			heights = append(heights, rival.Block.Number)
		}
	}
	return slices.Compact(heights), err
}

func (tx *Tx) reportRivals() error {
	rivals, err := tx.rivals()
	if err != nil {
		return err
	}
	causes := make([]lineage.Cause, len(rivals))
	for i, rival := range rivals {
		causes[i] = lineage.Cause{
			Kind:     lineage.FindingConflictingLog,
			Key:      fmt.Sprintf("%s %d %d", rival.Block.Hash.Hex(), rival.TxIndex, rival.LogIndex),
			Detail:   fmt.Sprintf("log %d of block %d was served with two different contents", rival.LogIndex, rival.Block.Number),
			Evidence: map[string]string{"block_hash": rival.Block.Hash.Hex(), "tx_hash": rival.TxHash.Hex()},
		}
		if rival.Kind != lineage.BountyCreated {
			causes[i].Dataset = &rival.DatasetID
		}
	}
	return tx.report(sourceConflict, causes)
}
