package main

import (
	"context"
	"fmt"
	"runtime"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/bench/world"
)

const (
	scaleFactor = 10
	// minScale leaves the smaller ledger more than one page.
	minScale = 10_000
	// A million datasets have 100,000 contributors and 10,000 bounties.
	datasetsPerContributor, datasetsPerBounty = 10, 100
	// storedTarget is in bytes for each dataset.
	storedTarget = 4100
	// idleWindow takes in one round of the upkeep.
	idleWindow = time.Minute
	// idleNoise, in percent of a core, covers the 10 ms steps in which processor time is counted.
	idleNoise = 0.5
	// flatMemory is how much more memory still counts as flat: a garbage-collected peak varies.
	flatMemory = 1.25
)

// A scaleRun is a backfill, and how the full ledger then behaves.
type scaleRun struct {
	backfillRun
	booksRun
	reportsRun
	routes    []routeTime
	idleCPU   float64 // percent of a core, with PostgreSQL's share
	idleCalls float64
	// stored is the database's bytes for each dataset.
	stored float64
}

// scale compares a ledger with one ten times its size. Replies are not
// prerendered at either size, so the server's cost for each block is the same.
func (b *bench) scale(ctx context.Context) {
	var runs []scaleRun
	for _, datasets := range []int{b.scaleTo / scaleFactor, b.scaleTo} {
		attempt(ctx, b, fmt.Sprint(datasets, " datasets"), &runs, func(ctx context.Context) (scaleRun, error) {
			return b.scaleRun(ctx, datasets)
		})
	}
	if len(runs) < 2 {
		return
	}
	small, large, t := runs[0], runs[1], &b.table
	t.section("From %d to %d datasets, PostgreSQL", b.scaleTo/scaleFactor, b.scaleTo)
	grown := func(measure, format string, small, large, limit float64) {
		t.atMost(fmt.Sprintf("%s (from %s)", measure, figure(format, small)), format, large, limit)
	}
	grown("Rows visible", seconds, small.visible, large.visible, 12*small.visible)
	grown("All final", seconds, small.final, large.final, 12*small.final)
	grown("Peak memory, the reports included", megabytes, small.memory, large.memory, memoryTarget)
	grown("Database: bytes for each dataset", count, small.stored, large.stored, storedTarget)
	for i, route := range small.routes {
		grown(route.name, "%.2f ms", route.millis, large.routes[i].millis, 2*route.millis)
	}
	payments := paymentsIn(uint64(b.scaleTo))
	grown(fmt.Sprintf("`/v1/statement` of %d payments", payments), millis, small.statement, large.statement, 2*small.statement)
	grown("`/v1/statement` of half their time", millis, small.period, large.period, 2*small.period)
	grown("`/v1/report` of a twelfth of their time", millis, small.twelfth, large.twelfth, reportTarget)
	grown("`/v1/report` of them all", millis, small.whole, large.whole, reportTarget)
	grown("`/v1/journal` of all time", seconds, small.journal, large.journal, 12*small.journal)
	grown("Memory while it streams", megabytes, small.journalMemory, large.journalMemory, min(memoryTarget, flatMemory*small.journalMemory))
	grown("Idle: share of a core, with PostgreSQL's", "%.1f%%", small.idleCPU, large.idleCPU, 1.5*small.idleCPU+idleNoise)
	grown("Idle: RPC calls in "+idleWindow.String(), count, small.idleCalls, large.idleCalls, 1.5*small.idleCalls)
}

func (b *bench) scaleRun(ctx context.Context, datasets int) (run scaleRun, err error) {
	s := newStage(world.Options{
		Datasets: datasets,
		Shape:    genchain.Shape{Contributors: datasets / datasetsPerContributor, DatasetsPerBounty: datasetsPerBounty},
	})
	defer s.close()
	run.backfillRun, err = b.backfillOurs(ctx, b.freshPostgres, s, func(c *contender) (err error) {
		if err := c.awaitRest(ctx, s); err != nil {
			return err
		}
		if err := c.db.QueryRow(`SELECT pg_database_size(current_database()) / $1`, datasets).Scan(&run.stored); err != nil {
			return err
		}
		runtime.GC() // collecting a large chain would slow the requests
		if run.routes, err = c.timeRoutes(s.Chain.Head()); err != nil {
			return err
		}
		if run.booksRun, err = c.measureBooks(ctx, s.Chain); err != nil {
			return err
		}
		if run.reportsRun, err = c.timeReports(s.Chain); err != nil {
			return err
		}
		run.idleCPU, run.idleCalls, err = c.measureIdle(ctx, s)
		return err
	})
	return run, err
}

// awaitRest waits for the work that outlasts the last settlement: the audit,
// and the artifacts of the datasets that are still pending.
func (c *contender) awaitRest(ctx context.Context, s *stage) error {
	head := s.Chain.Head()
	_, err := c.await(ctx, func() (bool, error) {
		var audited uint64
		err := c.db.QueryRow(`SELECT complete_through FROM sync_status`).Scan(&audited)
		return audited >= head.Number && uint64(s.Calls().Downloads) >= head.DatasetCount(), err
	})
	if err != nil {
		return fmt.Errorf("wait for the audit and the last downloads: %w", err)
	}
	return c.pause(ctx, 3*time.Second) // for the last results to be written
}

// measureIdle watches the indexer and its database connections follow a chain of empty blocks.
func (c *contender) measureIdle(ctx context.Context, s *stage) (percent, calls float64, err error) {
	before, err := c.cpuWithBackends()
	if err != nil {
		return 0, 0, err
	}
	callsBefore := s.Calls()
	for range idleWindow / genchain.BlockTime {
		s.Chain.Mine()
		if err := c.pause(ctx, genchain.BlockTime); err != nil {
			return 0, 0, err
		}
	}
	after, err := c.cpuWithBackends()
	if len(after) == 0 {
		percent = unmeasured // no /proc
	}
	for pid, used := range after {
		percent += 100 * (used - before[pid]) / idleWindow.Seconds()
	}
	return percent, s.callsSince(callsBefore), err
}

func (c *contender) cpuWithBackends() (map[int]float64, error) {
	var pids []int
	err := sqlx.NewDb(c.db.DB, "postgres").Select(&pids, `SELECT pid FROM pg_stat_activity
		WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()`)
	return cpuSeconds(append(pids, c.cmd.Process.Pid)), err
}
