package indexer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// rangeLogs is how many logs a range should hold: enough to write in bulk, and few enough to keep memory flat.
	rangeLogs = 8000
	// firstSpan is the range asked for before anything is known of the registry's traffic.
	firstSpan = 2000
	// leastSpan takes a pass's first range beyond the overlap, without which the cursor would not move.
	leastSpan = 2 * overlap
	// lastTimestamp is the end of year 9999. A later block time is a node's mistake, and no date for SQL.
	lastTimestamp = 253402300799
)

// reading is one endpoint's events from some block through another.
type reading struct {
	events        []lineage.Log
	from, through uint64
	endpoint      string
}

// fillsCommit reports whether the reading has enough logs for a commit, and has reached the block least.
func (r reading) fillsCommit(least uint64) bool {
	return len(r.events) >= rangeLogs && r.through >= least
}

// readAll reads a whole range, in as many calls as the endpoint needs.
func (ix *Indexer) readAll(ctx context.Context, node *chain.Client, first, last uint64) (reading, error) {
	return ix.readUntil(ctx, node, first, last, func(reading) bool { return false })
}

// readStart reads a range until it has enough logs for a commit, so that a burst of them is never in memory at once.
// It does not stop before the block least.
func (ix *Indexer) readStart(ctx context.Context, node *chain.Client, first, least, last uint64) (reading, error) {
	return ix.readUntil(ctx, node, first, last, func(r reading) bool { return r.fillsCommit(least) })
}

func (ix *Indexer) readUntil(ctx context.Context, node *chain.Client, first, last uint64, enough func(reading) bool) (reading, error) {
	all := reading{from: first, through: last, endpoint: node.Name()}
	for first <= last && !enough(all) {
		part, err := ix.read(ctx, node, first, last)
		if err != nil {
			return reading{}, err
		}
		all.events, all.through = append(all.events, part.events...), part.through
		first = part.through + 1
	}
	return all, nil
}

// readAroundPruned takes what a node still has of a range. The audit reports what that leaves out.
func (ix *Indexer) readAroundPruned(ctx context.Context, node *chain.Client, first, last uint64) (reading, error) {
	kept := reading{from: last + 1, through: last, endpoint: node.Name()}
	// History is pruned from the start, so the search is for the lowest block that is served.
	// It tries the whole range first.
	low, high := first, last+1
	for from := first; low < high; from = low + (high-low)/2 {
		r, err := ix.readAll(ctx, node, from, last)
		switch {
		case err == nil:
			kept, high = r, from
		case !errors.Is(err, chain.ErrHistoryUnavailable):
			return reading{}, err
		case from == first && !ix.servesLogsAt(ctx, node, last):
			return kept, nil
		default:
			low = from + 1
		}
	}
	return kept, nil
}

func (ix *Indexer) servesLogsAt(ctx context.Context, node *chain.Client, height uint64) bool {
	_, err := ix.read(ctx, node, height, height)
	return !errors.Is(err, chain.ErrHistoryUnavailable)
}

// read makes one eth_getLogs call, as far towards the last block as the endpoint takes.
func (ix *Indexer) read(ctx context.Context, node *chain.Client, first, last uint64) (reading, error) {
	logs, err := node.Logs(ctx, ix.Registry.Address, first, last)
	if errors.Is(err, chain.ErrTooManyLogs) {
		return ix.readReceipts(ctx, node, first, err)
	}
	if err != nil {
		return reading{}, fmt.Errorf("read the logs of blocks %d to %d: %w", first, last, err)
	}
	ix.adaptSpan(logs.Through-first+1, len(logs.Items))

	r := reading{events: make([]lineage.Log, 0, len(logs.Items)), from: first, through: logs.Through, endpoint: logs.Endpoint}
	for i := range logs.Items {
		r.events = append(r.events, ix.Registry.Contract.Read(&logs.Items[i]))
	}
	if err := ix.confirmMisfits(ctx, node, &r); err != nil {
		return reading{}, err
	}
	slices.SortStableFunc(r.events, func(a, b lineage.Log) int { return a.Compare(b.Position) })
	return r, nil
}

// confirmMisfits looks into the logs that have the topic of one of our events and do not decode. Either the ABI is wrong or
// the node is, and the block's receipts tell which. Once they have borne out one such log, the others of its topic are believed.
func (ix *Indexer) confirmMisfits(ctx context.Context, node *chain.Client, r *reading) error {
	confirmed, reread := map[common.Hash]bool{}, map[uint64]bool{}
	for _, log := range ix.misfitsAmong(r.events) {
		height := log.Block.Number
		if confirmed[log.Content.Topics[0]] || reread[height] {
			continue
		}
		misfit := ix.Registry.Contract.Misfit(&log)
		receipts, err := ix.readReceipts(ctx, node, height, misfit)
		if errors.Is(err, misfit) {
			// No endpoint has receipts that could be proved, so the node's word must do.
			confirmed[log.Content.Topics[0]] = true
			continue
		}
		if err != nil {
			return err
		}
		reread[height] = true
		r.events = slices.DeleteFunc(r.events, func(e lineage.Log) bool { return e.Block.Number == height })
		r.events = append(r.events, receipts.events...)
		for _, proved := range ix.misfitsAmong(receipts.events) {
			confirmed[proved.Content.Topics[0]] = true
		}
	}
	return nil
}

func (ix *Indexer) misfitsAmong(logs []lineage.Log) (misfits []lineage.Log) {
	for i := range logs {
		if ix.Registry.Contract.Misfit(&logs[i]) != nil {
			misfits = append(misfits, logs[i])
		}
	}
	return misfits
}

// refuseWrongABI stops indexing at a log that does not decode, unless the contract may have changed: it has been upgraded,
// or other logs of that topic have decoded. Then the log is kept for a later ABI, and the audit reports it.
func (ix *Indexer) refuseWrongABI(s *ledger.Snapshot, logs []lineage.Log) error {
	misfits := ix.misfitsAmong(logs)
	if len(misfits) == 0 {
		return nil
	}
	upgrades, err := s.Upgrades()
	if err != nil || len(upgrades) > 0 {
		return err
	}
	hasFitted, err := s.HasEventWithTopicOf(&misfits[0])
	if err != nil || hasFitted {
		return err
	}
	return ix.Registry.Contract.Misfit(&misfits[0])
}

// readReceipts stands in for eth_getLogs on a block where that failed with cause.
// Any endpoint may serve the receipts, but only of the block that this node has.
func (ix *Indexer) readReceipts(ctx context.Context, node *chain.Client, height uint64, cause error) (reading, error) {
	header, err := headerAt(ctx, node, height)
	if err != nil {
		return reading{}, err
	}
	readings, err := ix.Blocks.ReadBlocks(ctx, &header.BlockRef, []uint64{height}, nil)
	switch {
	case err == nil:
		return reading{events: readings[0].Logs, from: height, through: height, endpoint: readings[0].Endpoint}, nil
	case isAny(err, chain.ErrHistoryUnavailable, chain.ErrHeaderHash):
		return reading{}, fmt.Errorf("block %d: %w", height, cause)
	}
	return reading{}, fmt.Errorf("read the receipts of block %d, whose logs were unusable: %w", height, err)
}

// adaptSpan aims the next range at rangeLogs logs, and lets it grow fourfold at most.
func (ix *Indexer) adaptSpan(blocks uint64, logs int) {
	// A short range at the head says little about the next long one.
	if blocks < ix.span.Load()/2 && logs <= rangeLogs {
		return
	}
	fitting := blocks * rangeLogs / uint64(logs+1)
	ix.span.Store(max(1, min(fitting, 4*blocks)))
}

// fillTimes reads the headers of blocks whose logs came with no usable time.
func fillTimes(ctx context.Context, node *chain.Client, events []lineage.Log) error {
	lacksTime := func(e *lineage.Log) bool { return e.Timestamp <= 0 || e.Timestamp > lastTimestamp }
	var heights []uint64
	for i := range events {
		if lacksTime(&events[i]) {
			heights = append(heights, events[i].Block.Number)
		}
	}
	heights = slices.Compact(heights)
	headers, err := node.Headers(ctx, heights)
	if err != nil {
		return err
	}
	for i := range events {
		if at, found := slices.BinarySearch(heights, events[i].Block.Number); found && lacksTime(&events[i]) {
			events[i].Timestamp = min(max(headers[at].Timestamp, 0), lastTimestamp)
		}
	}
	return nil
}
