package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"runtime"
	"strconv"
	"time"

	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/jmoiron/sqlx"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/bench/world"
)

const (
	scaleFactor = 10
	// minScale leaves the smaller ledger more than one page.
	minScale = 10_000
	// requestsPerRoute gives a steady median of requests that take about a millisecond.
	requestsPerRoute = 201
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
	routes    []routeTime
	idleCPU   float64 // percent of a core, with PostgreSQL's share
	idleCalls float64
	// stored is the database's bytes for each dataset.
	stored float64
}

type routeTime struct {
	name   string
	millis float64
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
	grown("Peak memory", megabytes, small.memory, large.memory, min(memoryTarget, flatMemory*small.memory))
	t.note("Database: bytes for each dataset", count, large.stored)
	for i, route := range small.routes {
		grown(route.name, "%.2f ms", route.millis, large.routes[i].millis, 2*route.millis)
	}
	payments := paymentsIn(uint64(b.scaleTo))
	grown(fmt.Sprintf("`/v1/statement` of %d payments", payments), millis, small.statement, large.statement, statementTarget)
	grown("`/v1/statement` of half their time", millis, small.period, large.period, statementTarget)
	grown("`/v1/journal` of all time", seconds, small.journal, large.journal, 12*small.journal)
	grown("Memory while it streams", megabytes, small.journalMemory, large.journalMemory, min(memoryTarget, flatMemory*small.journalMemory))
	grown("Idle: share of a core, with PostgreSQL's", "%.1f%%", small.idleCPU, large.idleCPU, 1.5*small.idleCPU+idleNoise)
	grown("Idle: RPC calls in "+idleWindow.String(), count, small.idleCalls, large.idleCalls, 1.5*small.idleCalls)
}

func (b *bench) scaleRun(ctx context.Context, datasets int) (run scaleRun, err error) {
	s := newStage(world.Options{Datasets: datasets})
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

func (c *contender) timeRoutes(head *genchain.Block) ([]routeTime, error) {
	d := head.Dataset(head.DatasetCount() / 2)
	id, bounty, contributor := strconv.FormatUint(d.ID, 10), strconv.FormatUint(d.Bounty, 10), hexutil.Encode(d.Contributor[:])
	routes := []struct{ path, placeholder, value, want string }{
		{"/v1/datasets", "", "", `"dataset_id"`},
		{"/v1/datasets?cursor=", "MIDDLE", id, `"dataset_id"`},
		{"/v1/datasets?status=final", "", "", `"final"`},
		{"/v1/datasets?status=pending", "", "", `"pending"`},
		{"/v1/datasets?status=disputed", "", "", `"items"`},
		{"/v1/datasets?bounty_id=", "ID", bounty, `"dataset_id"`},
		// The limit makes it a full page at both sizes.
		{"/v1/datasets?limit=5&contributor=", "ADDRESS", contributor, contributor},
		{"/v1/datasets?q=", "DIGEST", d.Digest.Hex(), d.ArweaveID},
		{"/v1/datasets/", "ID", id, d.ArweaveID},
		{"/v1/status", "", "", `"complete_through"`},
		{"/v1/bounties", "", "", `"bounty_id"`},
		{"/v1/contributors", "", "", `"contributor"`},
	}

	// Routes take turns, so that a busy moment on the machine does not fall on one of them.
	took := make([][]float64, len(routes))
	for range requestsPerRoute {
		for i, route := range routes {
			start := time.Now()
			body, err := get(c.api + route.path + url.QueryEscape(route.value))
			if err != nil {
				return nil, err
			}
			took[i] = append(took[i], milliseconds(time.Since(start)))
			if !bytes.Contains(body, []byte(route.want)) {
				return nil, fmt.Errorf("%s%s: no %s in %.300s", route.path, route.value, route.want, body)
			}
		}
	}
	timed := make([]routeTime, len(routes))
	for i, route := range routes {
		timed[i] = routeTime{"`" + route.path + route.placeholder + "`", median(took[i])}
	}
	return timed, nil
}

var apiClient = &http.Client{Timeout: time.Minute}

func get(url string) ([]byte, error) {
	response, err := apiClient.Get(url)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s: %.300s", url, response.Status, body)
	}
	return body, err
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
