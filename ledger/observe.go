package ledger

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Sighting is all that one endpoint reported for a range of blocks, from Scan.FirstBlock to LastBlock.
type Sighting struct {
	Scan      lineage.Scan
	LastBlock uint64
	Events    []lineage.Event
	Endpoint  string
}

// Advance is a sighting that moves the cursor.
type Advance struct {
	Sighting
	// Blocks are the hashes that were read, in order: every block above the final one, and last the new cursor.
	Blocks []finality.BlockRef
	// Final is the highest final block at or below the new cursor, if one is known.
	Final *Block
}

// SawHead records the node's head, and how long indexing should take to reach it.
func (tx *Tx) SawHead(head Block, left time.Duration) {
	tx.PolledAt, tx.SecondsLeft = someInt(tx.now.UnixMicro()), int64(left.Round(time.Second).Seconds())
	// A head below the cursor is a lagging node. Any other is taken, so that one that was too high does not stay.
	if !tx.HeadBlock.Valid || tx.Cursor == nil || head.Number >= tx.Cursor.Number {
		tx.HeadBlock, tx.HeadTime = someInt(int64(head.Number)), someInt(head.Timestamp)
	}
}

// Advance commits a scan's events with its cursor, or returns ErrStale if the prior cursor no longer stands.
func (tx *Tx) Advance(a Advance) error {
	if err := tx.cursorStands(a.Scan.Prior); err != nil {
		return err
	}
	if err := tx.rememberBlocks(a.Blocks); err != nil {
		return err
	}
	tx.Cursor, tx.ProgressedAt = &a.Blocks[len(a.Blocks)-1], someInt(tx.now.UnixMicro())
	if err := tx.observe(a.Sighting); err != nil {
		return err
	}
	if a.Final == nil {
		return nil
	}
	return tx.Finalize(tx.Cursor, *a.Final)
}

func (tx *Tx) cursorStands(prior *finality.BlockRef) error {
	if tx.Halted() || (prior == nil) != (tx.Cursor == nil) || prior != nil && *prior != *tx.Cursor {
		return fmt.Errorf("%w: the cursor has moved", ErrStale)
	}
	return nil
}

// Finalize holds a block at or below the cursor to be final. The final block never moves down.
func (tx *Tx) Finalize(cursor *finality.BlockRef, final Block) error {
	if err := tx.cursorStands(cursor); err != nil || tx.Horizon.Covers(final.Number) {
		return err
	}
	var first uint64
	if tx.Horizon.Final != nil {
		first = tx.Horizon.Final.Number + 1
	}
	events, err := tx.eventsBetween(first, final.Number)
	if err != nil {
		return err
	}
	for _, event := range events {
		if event.Standing == lineage.Canonical {
			tx.touchEvent(&event.Event)
		}
	}
	tx.Horizon.Final, tx.FinalTime = &final.BlockRef, someInt(final.Timestamp)
	if err := tx.rememberBlocks([]finality.BlockRef{final.BlockRef}); err != nil {
		return err
	}
	return tx.pruneRecentBlocks(first)
}

// Reobserve takes a second reading of indexed blocks, made in the given epoch, and reports whether it brought anything new.
func (tx *Tx) Reobserve(epoch int64, s Sighting) (bool, error) {
	if err := tx.epochStands(epoch); err != nil {
		return false, err
	}
	if tx.Cursor == nil || s.LastBlock > tx.Cursor.Number {
		return false, fmt.Errorf("%w: the cursor has moved back", ErrStale)
	}
	before := tx.corrections
	err := tx.observe(s)
	return tx.corrections > before, err
}

func (tx *Tx) epochStands(epoch int64) error {
	if tx.Epoch != epoch || tx.Halted() {
		return fmt.Errorf("%w: the final chain is in question", ErrStale)
	}
	return nil
}

// variants holds the observations at each position.
type variants map[lineage.Position][]*eventRow

func variantsOf(events []*eventRow) variants {
	v := variants{}
	for _, event := range events {
		v[event.Position] = append(v[event.Position], event)
	}
	return v
}

func (v variants) equalTo(event *lineage.Event) *eventRow {
	if i := slices.IndexFunc(v[event.Position], func(e *eventRow) bool { return e.Event == *event }); i >= 0 {
		return v[event.Position][i]
	}
	return nil
}

func (v variants) hasCanonical(position lineage.Position) bool {
	return slices.ContainsFunc(v[position], func(e *eventRow) bool { return e.Standing == lineage.Canonical })
}

// observe takes a node's word for new events, and never over what the ledger already holds.
func (tx *Tx) observe(s Sighting) error {
	stored, err := tx.eventsBetween(s.Scan.FirstBlock, s.LastBlock)
	if err != nil {
		return err
	}
	known, err := tx.knownBlocks(s.Scan.FirstBlock, s.LastBlock)
	if err != nil {
		return err
	}
	if err := tx.orphanOffChain(stored, known); err != nil {
		return err
	}
	held, scan := variantsOf(stored), tx.scanner(s.Scan, s.Endpoint)
	for i := range s.Events {
		event := &s.Events[i]
		same := held.equalTo(event)
		if same != nil && same.Standing == lineage.Canonical {
			continue
		}
		standing := lineage.Canonical
		switch block, isKnown := known[event.Block.Number]; {
		case isKnown && block.hash != event.Block.Hash:
			standing = lineage.Orphaned
		case block.proved:
			standing = lineage.Refuted
		case held.hasCanonical(event.Position):
			standing = lineage.Rival
		}
		if err := tx.record(held, event, standing, scan); err != nil {
			return err
		}
	}
	return nil
}

// orphanOffChain keeps the rule that no counted event disagrees with a block hash that the ledger holds.
func (tx *Tx) orphanOffChain(events []*eventRow, known map[uint64]knownBlock) error {
	for _, event := range events {
		block, isKnown := known[event.Block.Number]
		if isKnown && block.hash != event.Block.Hash && event.Standing != lineage.Refuted {
			if err := tx.setStanding(event, lineage.Orphaned); err != nil {
				return err
			}
		}
	}
	return nil
}

// record gives an event a standing. One that was seen before keeps its first time and scan.
func (tx *Tx) record(held variants, event *lineage.Event, standing lineage.Standing, scan func() (int64, error)) error {
	if same := held.equalTo(event); same != nil {
		return tx.setStanding(same, standing)
	}
	number, err := scan()
	if err != nil {
		return err
	}
	others := held[event.Position]
	held[event.Position] = append(others, tx.add(*event, standing, len(others), number))
	return nil
}

// scanner numbers and stores a scan when it first brings an event. Most scans bring none.
func (tx *Tx) scanner(scan lineage.Scan, endpoint string) func() (int64, error) {
	var number int64
	return func() (int64, error) {
		if number != 0 {
			return number, nil
		}
		tx.LastScan++
		number = tx.LastScan
		return number, tx.exec(`INSERT INTO ledger_scans (deployment_id, number, id, endpoint) VALUES ($1, $2, $3, $4)`,
			tx.id, number, scan.ID().Bytes(), endpoint)
	}
}

// orphanFrom takes every event from a height on off the chain.
func (tx *Tx) orphanFrom(first uint64) error {
	if first == 0 {
		// A whole ledger need not fit in memory.
		tx.touchedAll, tx.rivalsChanged = true, true
		return tx.exec(`UPDATE ledger_events SET standing = 'orphaned' WHERE deployment_id = $1 AND standing IN ('canonical', 'conflicting')`, tx.id)
	}
	events, err := tx.eventsBetween(first, math.MaxInt64)
	if err != nil {
		return err
	}
	for _, event := range events {
		if event.Standing != lineage.Refuted {
			if err := tx.setStanding(event, lineage.Orphaned); err != nil {
				return err
			}
		}
	}
	return nil
}
