package main

import (
	"context"
	"log"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/bench/world"
)

const (
	seconds   = "%.2f s"
	millis    = "%.1f ms"
	megabytes = "%.0f MB"
	times     = "%.2f×"
	count     = "%.0f"

	memoryTarget = 150 // MB
	// rowsTarget is in times the floor, and finalTarget in times the verifying floor.
	rowsTarget, finalTarget = 2.2, 2
)

// A backfillRun is one contender's way from an empty database to the head.
type backfillRun struct {
	visible, final float64 // seconds from the start of the process
	memory, calls  float64
}

func medianRun(runs []backfillRun) backfillRun {
	return backfillRun{
		visible: medianOf(runs, func(r backfillRun) float64 { return r.visible }),
		final:   medianOf(runs, func(r backfillRun) float64 { return r.final }),
		memory:  medianOf(runs, func(r backfillRun) float64 { return r.memory }),
		calls:   medianOf(runs, func(r backfillRun) float64 { return r.calls }),
	}
}

func (b *bench) backfill(ctx context.Context) {
	for _, latency := range b.latencies {
		b.backfillAt(ctx, latency)
	}
}

func (b *bench) backfillAt(ctx context.Context, latency time.Duration) {
	s := newStage(world.Options{Datasets: b.datasets, Latency: latency, Prerender: true})
	defer s.close()

	// Contenders take turns, so that a slow minute on the machine falls on all of them.
	var verifyingFloors []float64
	var floors, ponders, postgreses, sqlites []backfillRun
	for range b.runs {
		attempt(ctx, b, "floor", &floors, func(ctx context.Context) (backfillRun, error) { return b.backfillFloor(ctx, s) })
		attempt(ctx, b, "verifying floor", &verifyingFloors, func(ctx context.Context) (float64, error) { return b.verifyingFloor(ctx, s) })
		if !b.skipPonder {
			attempt(ctx, b, "Ponder", &ponders, func(ctx context.Context) (backfillRun, error) { return b.backfillPonder(ctx, s) })
		}
		attempt(ctx, b, "PostgreSQL", &postgreses, func(ctx context.Context) (backfillRun, error) {
			return b.backfillOurs(ctx, b.freshPostgres, s, nil)
		})
		attempt(ctx, b, "SQLite", &sqlites, func(ctx context.Context) (backfillRun, error) {
			return b.backfillOurs(ctx, b.freshSQLite, s, nil)
		})
	}
	floor, ponder, postgres, sqlite := medianRun(floors), medianRun(ponders), medianRun(postgreses), medianRun(sqlites)

	t, head := &b.table, s.Chain.Head()
	t.section("Backfill of %d submissions and %d payments, %s latency", head.DatasetCount(), paymentsIn(head.DatasetCount()), latency)
	t.note("Floor: rows visible", seconds, floor.visible)
	t.note("Verifying floor", seconds, median(verifyingFloors))
	t.note("Ponder: rows visible", seconds, ponder.visible)
	t.note("Ponder: peak memory", megabytes, ponder.memory)
	t.note("Ponder: RPC calls", count, ponder.calls)
	t.note("PostgreSQL: rows visible", seconds, postgres.visible)
	t.atMost("PostgreSQL: rows visible, against the floor", times, postgres.visible/floor.visible, rowsTarget)
	t.atLeast("PostgreSQL: rows visible, faster than Ponder", times, ponder.visible/postgres.visible, 15)
	t.note("PostgreSQL: all final", seconds, postgres.final)
	t.atMost("PostgreSQL: all final, against the verifying floor", times, postgres.final/median(verifyingFloors), finalTarget)
	t.atMost("PostgreSQL: all final, against Ponder's rows", times, postgres.final/ponder.visible, 0.5)
	t.atMost("PostgreSQL: peak memory", megabytes, postgres.memory, memoryTarget)
	t.atMost("PostgreSQL: RPC calls", count, postgres.calls, callBudget(head))
	t.atMost("SQLite: rows visible (twice PostgreSQL's)", seconds, sqlite.visible, 2*postgres.visible)
	t.atMost("SQLite: all final (twice PostgreSQL's)", seconds, sqlite.final, 2*postgres.final)
	t.atMost("SQLite: peak memory", megabytes, sqlite.memory, memoryTarget)
	t.atMost("SQLite: RPC calls", count, sqlite.calls, callBudget(head))
}

// callBudget allows 2 calls for each paying block, 3 for each log range and 1
// for each 200 payments' state, and 10% more.
func callBudget(head *genchain.Block) float64 {
	payingBlocks := head.DatasetCount() / genchain.SubmissionsPerRound
	ranges := head.Number/world.DefaultMaxRange + 1
	stateCalls := (paymentsIn(head.DatasetCount()) + 199) / 200
	return 1.1 * float64(2*payingBlocks+3*ranges+stateCalls)
}

func (b *bench) backfillPonder(ctx context.Context, s *stage) (run backfillRun, err error) {
	head, before := s.Chain.Head(), s.Calls()
	c, err := b.startPonder(s)
	if err != nil {
		return run, err
	}
	defer c.close()
	if run.visible, err = c.awaitRows(ctx, head.DatasetCount()); err != nil {
		return run, err
	}
	run.memory, run.calls = c.peakMegabytes(), s.callsSince(before)
	return run, c.checkRows(head)
}

// backfillOurs runs our binary until every payment is final. If the rows are
// right and then is not nil, it hands over the still running contender.
func (b *bench) backfillOurs(ctx context.Context, fresh freshDatabase, s *stage, then func(*contender) error) (run backfillRun, err error) {
	head, before := s.Chain.Head(), s.Calls()
	c, err := b.startOurs(fresh, s, s.url, s.url)
	if err != nil {
		return run, err
	}
	defer c.close()
	if run.visible, err = c.awaitRows(ctx, head.DatasetCount()); err != nil {
		return run, err
	}
	if run.final, err = c.awaitFinal(ctx, head.DatasetCount()); err != nil {
		return run, err
	}
	run.memory, run.calls = c.peakMegabytes(), s.callsSince(before)
	if err := c.checkRows(head); err != nil || then == nil {
		return run, err
	}
	err = then(c)
	run.memory = c.peakMegabytes()
	return run, err
}

// callsSince returns the number of RPC calls, and logs what they were.
func (s *stage) callsSince(before world.Calls) float64 {
	made := s.Calls()
	for method, n := range before.RPC {
		if made.RPC[method] -= n; made.RPC[method] == 0 {
			delete(made.RPC, method)
		}
	}
	log.Printf("  calls: %v, %d downloads, %d statuses", made.RPC, made.Downloads-before.Downloads, made.Statuses-before.Statuses)
	return float64(made.TotalRPC())
}
