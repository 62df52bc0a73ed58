package simulation

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/arcv-indexer/arcv-indexer/indexer"
	"github.com/arcv-indexer/arcv-indexer/internal/app"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// part is one of the engine's loops, a step at a time.
type part struct {
	name string
	step func(ctx context.Context, e *app.Engine) (outcome any, err error)
}

var (
	indexing = part{"index", func(ctx context.Context, e *app.Engine) (any, error) {
		progress, err := e.Indexer.Step(ctx)
		return fmt.Sprintf("at %d, halted %t", progress.Indexed, progress.Halted), err
	}}
	auditing = part{"audit", func(ctx context.Context, e *app.Engine) (any, error) {
		result, err := e.Indexer.Audit(ctx)
		return [...]string{"waiting", "held", "again", "short"}[result], err
	}}
	checking = part{"check the chain", func(ctx context.Context, e *app.Engine) (any, error) {
		return e.ChainChecks.Step(ctx, e.Ledger.Store().Now())
	}}
	downloading = part{"download", func(ctx context.Context, e *app.Engine) (any, error) {
		return "done", e.Downloads.Drain(ctx, e.Ledger)
	}}
	// Drain leaves retries alone, so this makes them due first, as sync does.
	retrying = part{"retry downloads", func(ctx context.Context, e *app.Engine) (any, error) {
		if err := e.Ledger.Update(ctx, (*ledger.Tx).RetryNow); err != nil {
			return nil, err
		}
		return downloading.step(ctx, e)
	}}
	proving = part{"prove submissions", func(ctx context.Context, e *app.Engine) (any, error) {
		return e.Indexer.ProveSubmissions(ctx, true)
	}}
	upkeep = part{"upkeep", func(ctx context.Context, e *app.Engine) (any, error) { return "done", e.Upkeep.Step(ctx) }}
)

// interruption is something that happens in the middle of a step, just before a request to a node is served.
type interruption struct {
	after  int
	happen func()
}

func (s *simulation) countRequest() {
	s.requests++
	if i := s.interruption; i != nil {
		if i.after--; i.after < 0 {
			s.interruption = nil
			s.tell("in the middle of the step:")
			i.happen()
		}
	}
}

func (s *simulation) open(location string) *app.Engine {
	s.connecting = true
	defer func() { s.connecting = false }()
	config := s.config
	config.Store.Location = location
	engine, err := app.Open(s.ctx, config)
	s.must(err)
	return engine
}

func (s *simulation) restart() {
	s.tell("restart")
	s.engine.Close()
	s.engine = s.open(s.config.Store.Location)
}

// run makes a step. Any failure is in order under faults, except one that would stop the process.
func (s *simulation) run(ctx context.Context, p part) error {
	outcome, err := p.step(ctx, s.engine)
	s.tell("> %s: %v, error %v (%d requests so far)", p.name, outcome, err, s.requests)
	// A log that does not decode, in a block whose receipts are gone, is just what a wrong ABI looks like.
	// So is a first submission that a stale block hides, beside an event that the ABI lacks.
	hidden := s.staleBlocks && errors.As(err, new(*indexer.NoSubmissionsError))
	if excused := hidden || (s.garbledLogs && s.prunedHistory); indexer.Fatal(err) && !excused {
		s.failf(gaveUp, "%s: %v", p.name, err)
	}
	return err
}

// step makes a step, and then holds the ledger against the model.
func (s *simulation) step(p part) { s.stepWith(s.ctx, p, nil) }

func (s *simulation) stepWith(ctx context.Context, p part, i *interruption) {
	s.clock.Add(int64(s.between(1, 3000)) * int64(time.Millisecond))
	waitForNextMinute()
	clean := i == nil && s.endpoints[0].healthy() && s.endpoints[1].healthy()
	s.stepping, s.interruption = true, i
	err := s.run(ctx, p)
	s.stepping, s.interruption = false, nil
	if s.failure != nil {
		runtime.Goexit()
	}
	s.inspect(chainView{
		clear:   clean && err == nil && p.name == indexing.name,
		dubious: s.forkMayWin(i != nil),
	})
}

// waitForNextMinute lets the endpoints' cooldowns run out between steps, and hides the few milliseconds
// for which the last step may have waited to publish its downloads together.
func waitForNextMinute() {
	next := time.Now().Truncate(time.Minute).Add(time.Minute)
	time.Sleep(time.Until(next))
}

// forkMayWin reports whether an endpoint on a fork faces no healthy one with a higher head.
func (s *simulation) forkMayWin(interrupted bool) bool {
	for i, e := range s.endpoints {
		if e.stuckAt == nil {
			continue
		}
		onFork := !s.head.Includes(e.stuckAt)
		outrun := s.endpoints[1-i].healthy() && e.stuckAt.Number < s.head.Number
		if interrupted || (onFork && !outrun) {
			return true
		}
	}
	return false
}

func (s *simulation) somePart() part {
	return pick(s, indexing, indexing, indexing, checking, checking, auditing, auditing, downloading, retrying, proving)
}

// work makes a few steps: in any order, or in the one that gets most done.
func (s *simulation) work() {
	if s.chance(40) {
		s.step(indexing)
		s.step(checking)
		s.step(downloading)
	}
	s.step(s.somePart())
}

func (s *simulation) auditFinal() {
	s.advanceFinality()
	s.steps(indexing, auditing)
}

func (s *simulation) interrupt(ctx context.Context, p part, happen func()) {
	s.stepWith(ctx, p, &interruption{after: s.random.IntN(5), happen: happen})
}

func (s *simulation) crash() {
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	s.interrupt(ctx, pick(s, indexing, indexing, checking, auditing), cancel)
	s.restart()
}

func (s *simulation) reorgMidStep() {
	s.mineSomething()
	s.interrupt(s.ctx, pick(s, indexing, indexing, checking, auditing), pick(s, s.reorg, s.reorg, s.returnToBranch, s.mineSomething))
}

func (s *simulation) violateMidStep() {
	s.interrupt(s.ctx, pick(s, indexing, checking, auditing), s.violateFinality)
}

// overlap runs one loop while another waits for a node, as they do in a real process.
func (s *simulation) overlap() {
	parts := []part{indexing, checking, auditing}
	s.random.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
	s.interrupt(s.ctx, parts[0], func() {
		pick(s, s.mineSomething, s.reorg, s.advanceFinality)()
		_ = s.run(s.ctx, parts[1])
	})
}

func (s *simulation) letTimePass() {
	s.clock.Add(int64(pick(s, time.Minute, time.Hour, 25*time.Hour)))
	s.step(upkeep)
}

// operate is an operator's command, which the ledger may refuse.
func (s *simulation) operate(name string, command func(*ledger.Tx) error) {
	s.step(part{name, func(ctx context.Context, e *app.Engine) (any, error) {
		err := e.Ledger.Update(ctx, command)
		if err != nil && !errors.Is(err, ledger.ErrRefused) && !errors.Is(err, ledger.ErrNotFound) {
			s.must(err)
		}
		return "done", err
	}})
}

func (s *simulation) rescan(first, last uint64) {
	s.operate(fmt.Sprintf("rescan %d to %d", first, last), func(tx *ledger.Tx) error {
		_, err := tx.RequestRescan(first, last)
		return err
	})
}

func (s *simulation) askAgain() {
	if id := s.between(1, 6); s.chance(50) {
		s.operate(fmt.Sprint("reverify ", id), func(tx *ledger.Tx) error { return tx.Reverify(lineage.NewUint256(id)) })
	} else {
		s.rescan(s.between(0, s.head.Number), s.head.Number)
	}
}

// rewind does as the finding advises, but only after a real violation: a false alarm must clear by itself.
func (s *simulation) rewind() {
	if violation := s.ledger.Horizon.Violation; violation != nil && s.violated {
		s.operate(fmt.Sprint("rewind to ", violation.LastAgreed()), func(tx *ledger.Tx) error { return tx.Rewind(violation.LastAgreed()) })
	}
}
