package indexer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// readAgainEvery gathers a few blocks into each call at the head.
	readAgainEvery = 2 * time.Second
	// readAgainCalls spaces readings under a rate limit as if each cost this many calls. One costs two.
	readAgainCalls = 40
	// settleEvery spaces the tries at differences that no endpoint has proved so far.
	settleEvery = time.Minute
	// announceEvery spaces the log lines of a long reading.
	announceEvery = 30 * time.Second
	// maxUnsettled stops the reading while so many blocks wait for proof. Their finding is open by then.
	maxUnsettled = 256
	// settleBatch bounds the blocks whose receipts are taken in one transaction.
	settleBatch = 256
)

// errNotServed means that no second endpoint can serve a range now.
var errNotServed = errors.New("no second endpoint serves the logs")

// refusedLogsError is an errNotServed by an endpoint that is up and has the final block.
type refusedLogsError struct {
	endpoint string
	cause    error
}

func (e *refusedLogsError) Error() string { return fmt.Sprintf("%v: %v", errNotServed, e.cause) }

func (e *refusedLogsError) Unwrap() []error { return []error{errNotServed, e.cause} }

// secondReading compares the ledger's final logs with another endpoint's.
type secondReading struct {
	*Indexer
	held  ledger.Deployment
	state lineage.SecondReading
	// corrected is set once a proof has changed the ledger.
	corrected bool
	// advanced is set once a range has been compared.
	advanced  bool
	announced time.Time
}

// ReadAgain reads the final blocks' logs from a second endpoint, as far as one serves them, and settles
// each difference by proof. With retry it also tries the differences that earlier readings left unsettled.
// It reports whether it changed the ledger. An endpoint's failure is no error: the range is read later,
// and an endpoint that is up and did not serve it is named in a finding until then.
func (ix *Indexer) ReadAgain(ctx context.Context, retry bool) (corrected bool, err error) {
	return ix.readAgain(ctx, retry, 0)
}

// readAgain reports a refusal only once it has lasted for grace.
func (ix *Indexer) readAgain(ctx context.Context, retry bool, grace time.Duration) (corrected bool, err error) {
	ctx = chain.WithPriority(ctx, chain.PriorityAudit)
	r := &secondReading{Indexer: ix}
	more, err := r.step(ctx, retry)
	for more && err == nil {
		more, err = r.step(ctx, false)
	}
	refused, _ := errors.AsType[*refusedLogsError](err)
	if errors.Is(err, errNotServed) {
		ix.Logger.Debug("the second reading of the logs waits", "block", r.state.Next, "error", err)
		err = nil
	}
	if err == nil {
		err = r.reportRefusal(ctx, refused, grace)
	}
	if errors.Is(err, ledger.ErrStale) {
		return r.corrected, nil
	}
	return r.corrected, err
}

// reportRefusal opens the finding for a refusal that has lasted for grace, and resolves it if refused is nil.
func (r *secondReading) reportRefusal(ctx context.Context, refused *refusedLogsError, grace time.Duration) error {
	now := r.Ledger.Store().Now()
	if refused == nil {
		r.refusedSince = time.Time{}
	} else if r.advanced || r.refusedSince.IsZero() {
		r.refusedSince = now
	}

	var refusal lineage.LogRefusal
	if refused != nil {
		refusal = lineage.LogRefusal{Endpoint: refused.endpoint, Error: refused.cause.Error()}
	}
	reported := r.state.Refusal.Endpoint
	if refusal.Endpoint == reported {
		return nil
	}
	if reported == "" {
		if now.Sub(r.refusedSince) < grace {
			return nil
		}
		r.Logger.Warn("the logs are not being compared with a second endpoint's", "block", r.state.Next, "error", refused)
	}
	return r.Ledger.Update(ctx, func(tx *ledger.Tx) error { return tx.NoteLogRefusal(refusal) })
}

// KeepReadingAgain reads again whenever indexing has caught up, until ctx ends or the ledger is lost.
// A refusal is a finding once it has lasted for finality.StuckAfter.
func (ix *Indexer) KeepReadingAgain(ctx context.Context, caughtUp func() bool) error {
	var retried time.Time
	for ctx.Err() == nil {
		if caughtUp() {
			retry := time.Since(retried) >= settleEvery
			if retry {
				retried = time.Now()
			}
			_, err := ix.readAgain(ctx, retry, finality.StuckAfter)
			if LostLedger(err) {
				return err
			}
			if err != nil && ctx.Err() == nil {
				ix.Logger.Warn("the second reading of the logs failed; trying again", "error", err)
			}
		}
		wait := settleEvery
		if ix.Poller.Several() {
			wait = max(readAgainEvery, ix.timeForCalls(readAgainCalls))
		}
		pause(ctx, wait, nil)
	}
	return ctx.Err()
}

// step compares one range, and reports whether more final blocks are left.
func (r *secondReading) step(ctx context.Context, retry bool) (more bool, err error) {
	var rescan *ledger.Rescan
	if err := r.Ledger.View(ctx, func(s *ledger.Snapshot) (err error) {
		r.held = s.Deployment
		if rescan, err = s.NextRescan(); err != nil {
			return err
		}
		r.state, err = s.SecondReading()
		return err
	}); err != nil {
		return false, err
	}
	final := r.held.Horizon.Final
	if final == nil || r.held.Halted() || rescan != nil {
		return false, nil
	}
	if retry && len(r.state.Unsettled) > 0 {
		unsettled, err := r.settle(ctx, r.state.Unsettled)
		if err != nil {
			return false, err
		}
		return true, r.record(ctx, r.state.Next, unsettled)
	}
	upToDate := r.state.Next > final.Number
	if upToDate || !r.Poller.Several() || len(r.state.Unsettled) >= maxUnsettled {
		return false, nil
	}

	last, err := ledger.Get(ctx, r.Ledger, func(s *ledger.Snapshot) (uint64, error) {
		return s.Shorten(r.state.Next, min(final.Number, r.state.Next+r.span.Load()-1), 2*rangeLogs)
	})
	if err != nil {
		return false, err
	}
	differences, err := r.compare(ctx, r.state.Next, last)
	if err != nil {
		return false, err
	}
	r.advanced = true
	if last < final.Number && time.Since(r.announced) >= announceEvery {
		r.announced = time.Now()
		r.Logger.Info("comparing the logs with a second endpoint's", "block", last, "final_block", final.Number)
	}
	unsettled, err := r.settle(ctx, differences)
	if err != nil {
		return false, err
	}
	return last < final.Number, r.record(ctx, last+1, slices.Concat(r.state.Unsettled, unsettled))
}

func (r *secondReading) record(ctx context.Context, next uint64, unsettled []lineage.Difference) error {
	return r.Ledger.Update(ctx, func(tx *ledger.Tx) error { return tx.ReadAgain(r.held.Epoch, r.state, next, unsettled) })
}

// compare reads a range from one node other than the one that served it first. If that is not known, it
// reads it from two. A range that all the others have pruned has no differences.
func (r *secondReading) compare(ctx context.Context, first, last uint64) (differences []lineage.Difference, err error) {
	var held []lineage.Log
	var backlog *finality.Range
	err = r.Ledger.View(ctx, func(s *ledger.Snapshot) (err error) {
		if backlog, err = s.LogBacklog(); err != nil {
			return err
		}
		held, err = s.CanonicalLogs(first, last)
		return err
	})
	if err != nil {
		return nil, err
	}
	// A log that the ledger is still to fill in is no difference between endpoints.
	inBacklog := func(log lineage.Log) bool {
		return backlog != nil && log.Kind == lineage.OtherEvent && log.Block.Number <= backlog.Last
	}
	held = slices.DeleteFunc(held, inBacklog)

	// nodes are those that have served the whole range.
	nodes := map[string]bool{}
	if reader := r.state.FirstReader(first, last); reader != "" {
		nodes[reader] = true
	}
	candidates, postponed := r.candidates(nodes)
	if len(nodes)+len(candidates) < 2 {
		return nil, errNotServed
	}
	for _, endpoint := range candidates {
		if nodes[endpoint.Node] {
			continue
		}
		second, err := r.readSecond(ctx, endpoint.Impatient(), first, last)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			// A refusal is what the operator must hear of, so another endpoint's outage does not replace it.
			if !errors.As(postponed, new(*refusedLogsError)) {
				postponed = err
			}
			continue
		}
		kept := slices.DeleteFunc(slices.Clone(held), func(e lineage.Log) bool { return e.Block.Number < second.from })
		served := slices.DeleteFunc(second.events, inBacklog)
		differences = append(differences, lineage.Differences(kept, served, endpoint.Name())...)
		if second.from == first {
			nodes[endpoint.Node] = true
		}
		if len(nodes) > 1 {
			return differences, nil
		}
	}
	return differences, postponed
}

// candidates lists the endpoints that can be asked now. Its error is set if another may serve later.
func (r *secondReading) candidates(served map[string]bool) (endpoints []chain.Voter, postponed error) {
	for _, endpoint := range r.Registry.Client.Voters() {
		switch {
		case served[endpoint.Node]:
		case endpoint.Forked(), !endpoint.Reachable():
			postponed = errNotServed
		default:
			endpoints = append(endpoints, endpoint)
		}
	}
	return endpoints, postponed
}

// readSecond reads a range from an endpoint that has the final block. Every failure is an errNotServed,
// even a log that does not decode, since that is only this endpoint's word.
func (r *secondReading) readSecond(ctx context.Context, node *chain.Client, first, last uint64) (reading, error) {
	if err := r.checkHasFinal(ctx, node); err != nil {
		return reading{}, fmt.Errorf("%w: %w", errNotServed, err)
	}
	kept, err := r.readKept(ctx, node, first, last)
	if err == nil {
		return kept, nil
	}
	// Asking again tells an endpoint that fails on logs from one that has just gone down.
	if errors.Is(err, chain.ErrHistoryUnavailable) || r.checkHasFinal(ctx, node) != nil {
		return reading{}, fmt.Errorf("%w: %w", errNotServed, err)
	}
	return reading{}, &refusedLogsError{endpoint: node.Name(), cause: err}
}

func (r *secondReading) checkHasFinal(ctx context.Context, node *chain.Client) error {
	final := *r.held.Horizon.Final
	header, err := headerAt(ctx, node, final.Number)
	if err != nil {
		return err
	}
	if header.Contradicts(final) {
		return fmt.Errorf("%s has another block at the final height %d", node.Name(), final.Number)
	}
	return nil
}

// readKept reads what an endpoint still keeps of a range.
func (r *secondReading) readKept(ctx context.Context, node *chain.Client, first, last uint64) (reading, error) {
	if !r.servedLogs[node.ID()] && first < last {
		// An endpoint that hangs on all logs then costs one timeout, and not one for each narrower range.
		if _, err := r.read(ctx, node, last, last); err != nil && !errors.Is(err, chain.ErrHistoryUnavailable) {
			return reading{}, err
		}
	}
	kept, err := r.readAroundPruned(ctx, node, first, last)
	r.servedLogs[node.ID()] = err == nil
	return kept, err
}

// settle corrects the ledger by proof, and returns the differences for which there was none.
func (r *secondReading) settle(ctx context.Context, differences []lineage.Difference) (unsettled []lineage.Difference, err error) {
	for batch := range slices.Chunk(differences, settleBatch) {
		var query receiptQuery
		for _, difference := range batch {
			query.heights = append(query.heights, difference.Height)
			if difference.TxHash {
				query.disputedHashes = append(query.disputedHashes, difference.Height)
			}
		}
		proof, err := r.takeReceiptsOf(ctx, &r.held, query)
		if err != nil {
			return nil, err
		}
		pruned := errors.Is(proof.obstacle, chain.ErrHistoryUnavailable)
		unsettled = append(unsettled, lineage.Unsettled(batch, proof.undecided, pruned)...)
		if proof.corrected {
			r.corrected = true
			r.Logger.Warn("two endpoints gave different logs, and proof has corrected the ledger", "first_block", batch[0].Height)
		}
	}
	return unsettled, nil
}
