// Bench measures arcv-indexer against two floors and against Ponder on one
// generated chain, and prints a Markdown table of targets met and missed.
//
// A figure counts only if the run's rows were right. The exit status is 1 if
// any run failed; a missed target is a result, not a failure. Memory and
// processor time are measured on Linux only.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/postgres"
	"github.com/arcv-indexer/arcv-indexer/anvil/tools"
)

type settings struct {
	only         []string
	skipPonder   bool
	runs         int
	binary       string
	datasets     int
	latencies    []time.Duration
	liveBlocks   int
	scaleTo      int
	artifactSize int64
	slowBodies   int
	timeout      time.Duration
}

// bench is one invocation: its settings, its tools and the figures so far.
type bench struct {
	settings
	root, scratch string
	floor, node   string
	cluster       *postgres.Cluster
	table         table
	failures      int
}

var scenarios = map[string]func(*bench, context.Context){
	"backfill":  (*bench).backfill,
	"busy":      (*bench).busy,
	"live":      (*bench).live,
	"money":     (*bench).money,
	"scale":     (*bench).scale,
	"downloads": (*bench).downloads,
	"artifact":  (*bench).artifact,
	"slow":      (*bench).slow,
}

func main() {
	log.SetFlags(log.Ltime)
	s, err := parseFlags(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	if err := run(s); err != nil {
		log.Fatal(err)
	}
}

func parseFlags(args []string) (s settings, err error) {
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	const all = "backfill,busy,live,money,scale,downloads,artifact,slow"
	only := flags.String("only", all, "scenarios to run")
	latencies := flags.String("latencies", "0,50ms", "backfill, busy, artifact: delays of each RPC and gateway request")
	flags.BoolVar(&s.skipPonder, "skip-ponder", false, "leave Ponder out")
	flags.IntVar(&s.runs, "runs", 5, "backfill, busy, artifact: runs of each contender; the table gives the median")
	flags.StringVar(&s.binary, "binary", "", "the arcv-indexer to measure (default: built from this checkout)")
	flags.IntVar(&s.datasets, "datasets", 20_000, "backfill, money: submissions; four in five are paid. busy has a quarter")
	flags.IntVar(&s.liveBlocks, "live-blocks", 60, "live: blocks to time")
	flags.IntVar(&s.scaleTo, "scale", 1_000_000, "scale: compare this many datasets with a tenth as many")
	flags.Int64Var(&s.artifactSize, "artifact-size", 2<<30, "artifact: its bytes")
	flags.IntVar(&s.slowBodies, "slow-bodies", 1000, "slow: artifacts that arrive slowly")
	flags.DurationVar(&s.timeout, "timeout", 30*time.Minute, "give up on one run after this long")
	_ = flags.Parse(args) // exits on an error

	s.only = strings.Split(*only, ",")
	for _, name := range s.only {
		if scenarios[name] == nil {
			return s, fmt.Errorf("-only: no scenario %q; choose from %s", name, all)
		}
	}
	for text := range strings.SplitSeq(*latencies, ",") {
		latency, err := time.ParseDuration(text)
		if err != nil {
			return s, fmt.Errorf("-latencies: %w", err)
		}
		s.latencies = append(s.latencies, latency)
	}
	if flags.NArg() > 0 {
		return s, fmt.Errorf("unexpected argument %q; choose scenarios with -only", flags.Arg(0))
	}
	if s.runs < 1 || s.liveBlocks < 1 || s.datasets < genchain.SubmissionsPerRound || s.scaleTo < minScale {
		return s, fmt.Errorf("-runs and -live-blocks must be at least 1, -datasets at least %d and -scale at least %d",
			genchain.SubmissionsPerRound, minScale)
	}
	if s.artifactSize < 1 || s.slowBodies < 1 {
		return s, errors.New("-artifact-size and -slow-bodies must be at least 1")
	}
	return s, nil
}

func run(s settings) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	b := &bench{settings: s}
	if b.root, err = tools.Root(); err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "arcv-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	if err := b.prepare(ctx); err != nil {
		return err
	}
	if b.cluster, err = postgres.Start(postgres.Options{}); err != nil {
		return err
	}
	defer b.cluster.Close()

	for _, name := range b.only {
		if ctx.Err() == nil {
			log.Print("scenario: ", name)
			scenarios[name](b, ctx)
		}
	}
	fmt.Printf("%s/%s, %d cores, %s\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	b.table.print(os.Stdout)
	if b.failures > 0 {
		err = fmt.Errorf("%d runs failed", b.failures)
	}
	return errors.Join(err, ctx.Err())
}

// prepare builds and installs the contenders, before anything is timed.
func (b *bench) prepare(ctx context.Context) (err error) {
	log.Print("building")
	if b.binary == "" {
		if b.binary, err = b.build(ctx, "./cmd/arcv-indexer"); err != nil {
			return err
		}
	}
	if b.floor, err = b.build(ctx, "./bench/floor"); err != nil {
		return err
	}
	if !b.skipPonder && (slices.Contains(b.only, "backfill") || slices.Contains(b.only, "live")) {
		return b.installPonder(ctx)
	}
	return nil
}

// build compiles a program as releases are compiled, without cgo.
func (b *bench) build(ctx context.Context, pkg string) (string, error) {
	path := filepath.Join(b.scratch, filepath.Base(pkg))
	cmd := exec.CommandContext(ctx, "go", "build", "-o", path, pkg)
	cmd.Dir, cmd.Env = b.root, append(os.Environ(), "CGO_ENABLED=0")
	return path, tools.RunQuietly(cmd)
}

// attempt makes one run and adds its result to results. A failure is logged
// and counted, so that one broken contender does not cost the others' figures.
func attempt[T any](ctx context.Context, b *bench, name string, results *[]T, measure func(context.Context) (T, error)) {
	if ctx.Err() != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, b.timeout)
	defer cancel()
	result, err := measure(ctx)
	if err != nil {
		b.failures++
		log.Printf("%s failed: %v", name, err)
		return
	}
	log.Printf("%s: %+v", name, result)
	*results = append(*results, result)
}
