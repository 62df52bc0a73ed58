package indexer

import (
	"context"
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
	base, err := p.tailBase(ctx)
	if err != nil {
		return err
	}
	headers, err := p.tailHeaders(ctx, base)
	if err != nil {
		return err
	}
	last := headers[len(headers)-1]
	final, err := p.nextFinal(ctx, last)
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

// tailBase is the block that the tail must follow, or nil.
func (p *pass) tailBase(ctx context.Context) (*finality.BlockRef, error) {
	finalized := p.final
	if p.nodeFinal != nil && p.farBelow(*p.nodeFinal) {
		finalized = p.nodeFinal
	}
	if finalized == nil || p.reached(*finalized) {
		return p.held.Cursor, nil
	}
	// The deployment's first block lies above the finalized one, and nothing is wanted from before it.
	if err := p.checkCursorIsCanonical(ctx); err != nil {
		return nil, err
	}
	return &finalized.BlockRef, nil
}

// tailHeaders reads and links the headers that follow a block. If that is the head, it returns the head alone.
func (p *pass) tailHeaders(ctx context.Context, base *finality.BlockRef) ([]chain.Header, error) {
	var first uint64
	if base != nil {
		first = base.Number + 1
	}
	if first > p.head.Number {
		return []chain.Header{p.head}, nil
	}
	last := min(p.head.Number, first+maxTail-1)

	// The head's own header is at hand.
	var heights []uint64
	for height := first; height <= last && height < p.head.Number; height++ {
		heights = append(heights, height)
	}
	headers, err := p.node.Headers(ctx, heights)
	if err != nil {
		return nil, err
	}
	if last == p.head.Number {
		headers = append(headers, p.head)
	}
	return headers, p.checkLinks(base, headers)
}

func (p *pass) checkLinks(base *finality.BlockRef, headers []chain.Header) error {
	if base != nil && headers[0].Parent != base.Hash {
		if base == p.held.Cursor {
			return errForked
		}
		return fmt.Errorf("%w: block %d does not follow the final block", errChainChanged, headers[0].Number)
	}
	for i := 1; i < len(headers); i++ {
		if headers[i].Parent != headers[i-1].Hash {
			return fmt.Errorf("%w: block %d does not follow block %s", errChainChanged, headers[i].Number, headers[i-1].BlockRef)
		}
	}
	return nil
}

// matchHeaders also takes each event's time from its header.
func matchHeaders(events []lineage.Log, headers []chain.Header) error {
	for i := range events {
		event := &events[i]
		if event.Block.Number < headers[0].Number {
			continue
		}
		header := headers[event.Block.Number-headers[0].Number]
		if event.Block != header.BlockRef {
			return fmt.Errorf("%w: a log is from block %s, and the header there is %s", errChainChanged, event.Block, header.Hash.Hex())
		}
		event.Timestamp = header.Timestamp
	}
	return nil
}

func (p *pass) checkCursorIsCanonical(ctx context.Context) error {
	if p.held.Cursor == nil {
		return nil
	}
	header, err := headerAt(ctx, p.node, p.held.Cursor.Number)
	if err != nil {
		return err
	}
	return p.checkNotForked(ctx, header.BlockRef)
}

func (r reading) sighting(scan lineage.Scan) ledger.Sighting {
	return ledger.Sighting{Scan: scan, LastBlock: r.through, Logs: r.events, Endpoint: r.endpoint}
}

func (p *pass) commit(ctx context.Context, advance ledger.Advance) error {
	run := lineage.FirstReading{Endpoint: p.nodeID, First: p.held.FromBlock, Last: advance.LastBlock}
	if cursor := p.held.Cursor; cursor != nil {
		run.First = cursor.Number + 1
	}
	return p.updateFinal(ctx, advance.Final, func(tx *ledger.Tx) error {
		if err := tx.Advance(advance); err != nil {
			return err
		}
		if err := p.refuseWrongABI(&tx.Snapshot, advance.Logs); err != nil {
			return err
		}
		if !p.Poller.Several() {
			return nil
		}
		return tx.NoteFirstReading(run)
	})
}
