package indexer

import (
	"context"
	"errors"
	"fmt"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// overlap is how many blocks before the cursor a scan reads again. It catches at once the
	// logs that a lagging backend left off the end of the last one.
	overlap = 8
	// maxTail bounds the headers that one step links.
	maxTail = 256
)

// errUnsteady means that the node's answers did not describe one chain. The next step starts afresh.
var errUnsteady = errors.New("the chain changed during the scan")

// resume describes a scan from the cursor on.
func (p *pass) resume() lineage.Scan {
	scan := lineage.Scan{Scope: p.held.Digest(), Prior: p.held.Cursor, Overlap: overlap, FirstBlock: p.held.FromBlock}
	if cursor := p.held.Cursor; cursor != nil && cursor.Number > overlap {
		scan.FirstBlock = max(scan.FirstBlock, cursor.Number-overlap)
	}
	return scan
}

// indexTail indexes blocks above the final one. Their headers must link by parent hash, and their logs must match those.
func (p *pass) indexTail(ctx context.Context) error {
	base := p.held.Cursor
	floor := p.final
	if p.nodeFinal != nil && p.farBelow(*p.nodeFinal) {
		floor = p.nodeFinal
	}
	if floor != nil && !p.reached(*floor) {
		// Nothing is wanted from before --from-block, which lies above the final block.
		if err := p.cursorStillCanonical(ctx); err != nil {
			return err
		}
		base = &floor.BlockRef
	}
	var first uint64
	if base != nil {
		first = base.Number + 1
	}
	headers, err := p.headers(ctx, first, min(p.head.Number, first+maxTail-1))
	if err != nil {
		return err
	}
	if len(headers) == 0 {
		headers = []chain.Header{p.head}
	} else if err := p.link(base, headers); err != nil {
		return err
	}
	last := headers[len(headers)-1]
	final, err := p.finalUpTo(ctx, last)
	if err != nil {
		return err
	}

	scan := p.resume()
	logs, err := p.readAll(ctx, p.node, scan.FirstBlock, last.Number)
	if err != nil {
		return err
	}
	if err := matchHeaders(logs.events, headers); err != nil {
		return err
	}
	if err := fillTimes(ctx, p.node, logs.events); err != nil {
		return err
	}
	blocks := make([]finality.BlockRef, len(headers))
	for i, header := range headers {
		blocks[i] = header.BlockRef
	}
	return p.commit(ctx, ledger.Advance{Sighting: logs.sighting(scan), Blocks: blocks, Final: final})
}

func (p *pass) link(base *finality.BlockRef, headers []chain.Header) error {
	if base != nil && headers[0].Parent != base.Hash {
		if base == p.held.Cursor {
			return errForked
		}
		return fmt.Errorf("%w: block %d does not follow the final block", errUnsteady, headers[0].Number)
	}
	for i := 1; i < len(headers); i++ {
		if headers[i].Parent != headers[i-1].Hash {
			return fmt.Errorf("%w: block %d does not follow block %s", errUnsteady, headers[i].Number, headers[i-1].BlockRef)
		}
	}
	return nil
}

// matchHeaders also takes each event's time from its header.
func matchHeaders(events []lineage.Event, headers []chain.Header) error {
	for i := range events {
		event := &events[i]
		if event.Block.Number < headers[0].Number {
			continue
		}
		header := headers[event.Block.Number-headers[0].Number]
		if event.Block != header.BlockRef {
			return fmt.Errorf("%w: a log is from block %s, and the header there is %s", errUnsteady, event.Block, header.Hash.Hex())
		}
		event.Timestamp = header.Timestamp
	}
	return nil
}

func (p *pass) cursorStillCanonical(ctx context.Context) error {
	if p.held.Cursor == nil {
		return nil
	}
	headers, err := p.node.Headers(ctx, []uint64{p.held.Cursor.Number})
	if err != nil {
		return err
	}
	return p.agrees(ctx, headers[0].BlockRef)
}

func (r reading) sighting(scan lineage.Scan) ledger.Sighting {
	return ledger.Sighting{Scan: scan, LastBlock: r.through, Events: r.events, Endpoint: r.endpoint}
}

func (p *pass) commit(ctx context.Context, advance ledger.Advance) error {
	run := ledger.FirstReading{Endpoint: p.nodeID, First: p.held.FromBlock, Last: advance.LastBlock}
	if cursor := p.held.Cursor; cursor != nil {
		run.First = cursor.Number + 1
	}
	return p.updateFinal(ctx, advance.Final, func(tx *ledger.Tx) error {
		if err := tx.Advance(advance); err != nil || !p.Poller.Several() {
			return err
		}
		return tx.NoteFirstReading(run)
	})
}

// rescanRange reads one range of the oldest rescan, so that the head is followed between ranges.
func (p *pass) rescanRange(ctx context.Context) error {
	rescan := *p.rescan
	// What a rewind has taken away is read again as the cursor moves on.
	last, through := min(rescan.LastBlock, p.held.Cursor.Number), rescan.LastBlock
	var logs reading
	if rescan.NextBlock <= last {
		var err error
		end := min(last, rescan.NextBlock+p.span.Load()-1)
		if logs, err = p.read(ctx, p.node, rescan.NextBlock, end); errors.Is(err, chain.ErrHistoryUnavailable) {
			// A rescan that waited for pruned history would fail every step from now on.
			logs, err = p.readAroundPruned(ctx, p.Registry.Client, rescan.NextBlock, end)
		}
		if err != nil {
			return err
		}
		if err := fillTimes(ctx, p.node, logs.events); err != nil {
			return err
		}
		if logs.through < last {
			through = logs.through
		}
	}
	return p.update(ctx, func(tx *ledger.Tx) (err error) {
		if rescan.NextBlock <= last {
			if _, err := tx.Reobserve(p.held.Epoch, logs.sighting(lineage.Scan{Scope: tx.Digest(), FirstBlock: rescan.NextBlock})); err != nil {
				return err
			}
		}
		if err := tx.Rescanned(rescan, through); err != nil {
			return err
		}
		p.rescan, err = tx.NextRescan()
		return err
	})
}
