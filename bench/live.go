package main

import (
	"context"
	"strings"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/bench/world"
)

const (
	// liveHistory is small, so that counting Ponder's rows stays cheap.
	liveHistory = 100
	// warmUpBlocks go unmeasured, while an indexer learns the block time.
	warmUpBlocks = 6
	// liveLook is the pause between looks, and so the error of each delay.
	liveLook = 2 * time.Millisecond
)

// live measures the time from a block's publication until its rows can be read.
func (b *bench) live(ctx context.Context) {
	measure := func(name string, ours bool, start func(*stage) (*contender, error)) float64 {
		var medians []float64
		attempt(ctx, b, name, &medians, func(ctx context.Context) (float64, error) { return b.blockToRow(ctx, ours, start) })
		return median(medians)
	}
	ponder := unmeasured
	if !b.skipPonder {
		ponder = measure("Ponder", false, b.startPonder)
	}
	polling := measure("polling", true, func(s *stage) (*contender, error) {
		return b.startOurs(b.freshPostgres, s, s.url, s.url)
	})
	socket := measure("WebSocket", true, func(s *stage) (*contender, error) {
		return b.startOurs(b.freshPostgres, s, strings.Replace(s.url, "http", "ws", 1), s.url)
	})

	b.table.section("Block to row, median of %d blocks", b.liveBlocks)
	b.table.note("Ponder, polling", millis, ponder)
	b.table.atMost("Polling (half of Ponder's)", millis, polling, ponder/2)
	b.table.atMost("WebSocket (a tenth of Ponder's)", millis, socket, ponder/10)
}

func (b *bench) blockToRow(ctx context.Context, finalizes bool, start func(*stage) (*contender, error)) (float64, error) {
	s := newStage(world.Options{Datasets: liveHistory})
	defer s.close()
	c, err := start(s)
	if err != nil {
		return 0, err
	}
	defer c.close()
	if _, err := c.awaitRows(ctx, liveHistory); err != nil {
		return 0, err
	}

	stopMining := inBackground(ctx, func(ctx context.Context) { s.MineLive(ctx, genchain.BlockTime) })
	seen, err := c.watchBlocks(ctx, warmUpBlocks+b.liveBlocks)
	stopMining()
	if err != nil {
		return 0, err
	}
	var delays []float64
	for i, block := range s.Published()[:len(seen)] {
		delays = append(delays, milliseconds(seen[i].Sub(block.Time)))
	}

	head, settle := s.Chain.Head(), c.awaitRows
	if finalizes {
		settle = c.awaitFinal
	}
	if _, err := settle(ctx, head.DatasetCount()); err != nil {
		return 0, err
	}
	return median(delays[warmUpBlocks:]), c.checkRows(head)
}

// watchBlocks returns when the rows of each of the next n live blocks were first seen.
func (c *contender) watchBlocks(ctx context.Context, n int) (seen []time.Time, err error) {
	for len(seen) < n {
		p, err := c.progress()
		if err != nil {
			return nil, c.failure(err)
		}
		for p.shows(liveHistory + uint64(len(seen)+1)*genchain.SubmissionsPerRound) {
			seen = append(seen, time.Now())
		}
		if err := c.pause(ctx, liveLook); err != nil {
			return nil, err
		}
	}
	return seen[:n], nil
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// inBackground runs task until stop is called, which waits for it.
func inBackground(ctx context.Context, task func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		task(ctx)
	}()
	return func() {
		cancel()
		<-done
	}
}
