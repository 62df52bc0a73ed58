package ledger

import (
	"fmt"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Sighting is all that one endpoint reported for a range of blocks, from Scan.FirstBlock to LastBlock.
type Sighting struct {
	Scan      lineage.Scan
	LastBlock uint64
	Logs      []lineage.Log
	Endpoint  string
}

// Reobserve takes a second reading of indexed blocks, made in the given epoch.
// It reports whether any event that settlements rest on came or went.
func (tx *Tx) Reobserve(epoch int64, s Sighting) (bool, error) {
	if err := tx.epochStands(epoch); err != nil {
		return false, err
	}
	if tx.Cursor == nil || s.LastBlock > tx.Cursor.Number {
		return false, fmt.Errorf("%w: the cursor has moved back", ErrStale)
	}
	earlier := len(tx.edits.Logs)
	corrected, err := tx.observe(s)
	if err != nil {
		return false, err
	}
	if slices.ContainsFunc(tx.edits.Logs[earlier:], lineage.LogChange.EscapesAudit) {
		return corrected, tx.returnSecondReadingTo(s.Scan.FirstBlock)
	}
	return corrected, nil
}

func (tx *Tx) observe(s Sighting) (corrected bool, err error) {
	held, err := tx.db.LogsBetween(s.Scan.FirstBlock, s.LastBlock)
	if err != nil {
		return false, err
	}
	known, err := tx.db.KnownBlocks(s.Scan.FirstBlock, s.LastBlock)
	if err != nil {
		return false, err
	}
	changes := lineage.Observe(held, known, s.Logs)
	if err := tx.attributeToScan(changes, s.Scan, s.Endpoint); err != nil {
		return false, err
	}
	return tx.storeLogs(changes)
}

// TakeReceipts corrects the ledger by final blocks that were read in the given epoch, one reading for each height.
// It reports whether any event that settlements rest on came or went.
func (tx *Tx) TakeReceipts(epoch int64, readings []lineage.BlockReading) (bool, error) {
	if err := tx.epochStands(epoch); err != nil || len(readings) == 0 {
		return false, err
	}
	heights := make([]uint64, len(readings))
	for i, reading := range readings {
		if !tx.Horizon.Covers(reading.Block.Number) {
			return false, fmt.Errorf("%w: block %d is not final", ErrStale, reading.Block.Number)
		}
		heights[i] = reading.Block.Number
	}
	known, err := tx.db.KnownBlocksAt(heights)
	if err != nil {
		return false, err
	}
	held, err := tx.logsByHeight(heights)
	if err != nil {
		return false, err
	}

	var changes []lineage.LogChange
	var taken []*lineage.BlockReading
	for i := range readings {
		reading := &readings[i]
		if reading.ShowsStale(known) {
			if err := tx.forgetStaleBlock(reading.Block.Number); err != nil {
				return false, err
			}
			delete(known, reading.Block.Number)
		}
		if !reading.Fits(known) {
			continue
		}
		corrections := lineage.TakeReceipts(held[reading.Block.Number], reading)
		scan := lineage.Scan{Scope: tx.Digest(), FirstBlock: reading.Block.Number}
		if err := tx.attributeToScan(corrections, scan, reading.Endpoint); err != nil {
			return false, err
		}
		changes = append(changes, corrections...)
		taken = append(taken, reading)
	}
	if err := tx.noteReadBlocks(taken, known); err != nil {
		return false, err
	}
	if err := tx.keepTraces(epoch, taken); err != nil {
		return false, err
	}
	return tx.storeLogs(changes)
}

func (s *Snapshot) logsByHeight(heights []uint64) (map[uint64][]*lineage.HeldLog, error) {
	logs, err := s.db.LogsAt(heights)
	byHeight := make(map[uint64][]*lineage.HeldLog, len(heights))
	for _, log := range logs {
		byHeight[log.Block.Number] = append(byHeight[log.Block.Number], log)
	}
	return byHeight, err
}

func (tx *Tx) noteReadBlocks(readings []*lineage.BlockReading, known map[uint64]lineage.KnownBlock) error {
	var unread []*lineage.BlockReading
	for _, reading := range readings {
		block := known[reading.Block.Number]
		// Receipts without proof cannot complete those that had one.
		completes := !block.KeptEveryLog && (reading.Proof != nil || !block.Proved)
		if !block.Read {
			unread = append(unread, reading)
		} else if completes {
			if err := tx.db.CompleteReadBlock(reading); err != nil {
				return err
			}
		}
	}
	return tx.db.InsertReadBlocks(tx.Epoch, unread)
}

// attributeToScan gives the new logs their scan and their time. Most scans bring none, and are not stored.
func (tx *Tx) attributeToScan(changes []lineage.LogChange, scan lineage.Scan, endpoint string) error {
	if !slices.ContainsFunc(changes, lineage.LogChange.IsNew) {
		return nil
	}
	tx.lastScan++
	for _, change := range changes {
		if change.IsNew() {
			change.Log.Scan, change.Log.SeenAt = tx.lastScan, plan.ShownTime(tx.now)
		}
	}
	return tx.db.InsertScan(tx.lastScan, scan, endpoint)
}

// storeLogs writes changes to logs, and reports whether any of them bears on a settlement.
func (tx *Tx) storeLogs(changes []lineage.LogChange) (corrected bool, err error) {
	if len(changes) == 0 {
		return false, nil
	}
	if err := tx.noteNewDatasets(changes); err != nil {
		return false, err
	}
	var added, moved, filled []*lineage.HeldLog
	for _, change := range changes {
		if change.BearsOnSettlements() {
			corrected = true
			// If an audit held at or above this block, it was of another ledger.
			tx.IncompleteFrom(change.Log.Block.Number)
		}
		if change.Alters(lineage.Canonical) || change.GainsContent {
			tx.unbookFrom(change.Log.Block.Number)
		}
		if change.IsNew() {
			added = append(added, change.Log)
			continue
		}
		if change.Log.Standing != change.Was {
			moved = append(moved, change.Log)
		}
		if change.GainsContent {
			filled = append(filled, change.Log)
		}
	}
	tx.edits.Logs = append(tx.edits.Logs, changes...)

	contract, err := tx.logReader()
	if err != nil {
		return false, err
	}
	if err := tx.noteWithoutTwins(added); err != nil {
		return false, err
	}
	if err := tx.db.InsertLogs(describe(contract, added)); err != nil {
		return false, err
	}
	if err := tx.db.UpdateContents(describe(contract, filled)); err != nil {
		return false, err
	}
	return corrected, tx.db.UpdateStandings(moved)
}

func describe(contract *bindings.Contract, logs []*lineage.HeldLog) []tables.DescribedLog {
	described := make([]tables.DescribedLog, len(logs))
	for i, log := range logs {
		described[i].HeldLog = log
		switch {
		case log.Content == nil:
			described[i].Description = contract.DescribeEvent(&log.Event)
		case contract.IsStandard(&log.Log):
			described[i].Description.Name, described[i].Standard = bindings.StandardName(log.Kind), true
		default:
			described[i].Description = contract.At(log.Block.Number).Describe(log.Content.Topics, log.Content.Data)
		}
	}
	return described
}

// noteNewDatasets keeps the events of the datasets above every stored id, so that they need not be read back.
// Ids rise, so in a backfill that is nearly all.
func (tx *Tx) noteNewDatasets(changes []lineage.LogChange) error {
	// What an earlier call kept may be out of date after these changes.
	clear(tx.newDatasets)
	highest, err := tx.db.HighestDatasetID()
	if err != nil {
		return err
	}
	var events []*lineage.HeldLog
	for _, change := range changes {
		log := change.Log
		isAboveAll := highest == nil || log.DatasetID.Compare(*highest) > 0
		if log.Kind.OfDataset() && log.Standing == lineage.Canonical && isAboveAll {
			events = append(events, log)
		}
	}
	lineage.SortLogs(events)
	for _, event := range events {
		tx.newDatasets[event.DatasetID] = append(tx.newDatasets[event.DatasetID], event.Observation())
	}
	return nil
}

// noteWithoutTwins must come before the logs are stored. A twin that the Tx adds later finds its fellow by its own search.
func (tx *Tx) noteWithoutTwins(added []*lineage.HeldLog) error {
	var submissions []*lineage.Event
	for _, log := range added {
		if log.Kind == lineage.DatasetSubmitted {
			submissions = append(submissions, &log.Event)
		}
	}
	unique, err := tx.db.WithoutTwins(submissions)
	for _, submission := range unique {
		tx.withoutTwins[submission] = true
	}
	return err
}

// orphanFrom takes every log and transfer from a height on off the chain.
func (tx *Tx) orphanFrom(first uint64) error {
	if err := tx.forgetMoneyFrom(first); err != nil {
		return err
	}
	if first == 0 {
		clear(tx.newDatasets)
		tx.edits.OrphanedAll = true
		return tx.db.OrphanAll()
	}
	held, err := tx.db.LogsBetween(first, lastHeight)
	if err != nil {
		return err
	}
	_, err = tx.storeLogs(lineage.Orphan(held))
	return err
}

// CanonicalLogs lists the logs that count in a range of blocks, in chain order.
func (s *Snapshot) CanonicalLogs(first, last uint64) (logs []lineage.Log, err error) {
	held, err := s.db.LogsBetween(first, last)
	for _, log := range held {
		if log.Standing == lineage.Canonical {
			logs = append(logs, log.Log)
		}
	}
	return logs, err
}

// Shorten returns the last block of a range, or an earlier one if by then the range has had so many logs.
func (s *Snapshot) Shorten(first, last uint64, logs int) (uint64, error) {
	end, count, err := s.db.EndOfLogs(first, logs)
	if count < logs {
		return last, err
	}
	return min(last, end), err
}

// ConflictedBlocks lists the final heights at which one log was seen with two contents.
func (s *Snapshot) ConflictedBlocks() (heights []uint64, err error) {
	conflicting, err := s.db.ConflictingLogs()
	for _, log := range conflicting {
		if s.Horizon.Covers(log.Block.Number) {
			heights = append(heights, log.Block.Number)
		}
	}
	return slices.Compact(heights), err
}

func (tx *Tx) reportConflicts() error {
	if !tx.edits.ChangeConflicts() {
		return nil
	}
	conflicting, err := tx.db.ConflictingLogs()
	if err != nil {
		return err
	}
	causes := make([]lineage.Cause, len(conflicting))
	for i, log := range conflicting {
		causes[i] = lineage.ConflictCause(log)
	}
	return tx.report(plan.SourceConflict, causes)
}
