package indexer

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// These bound one audit's search. The next audit takes other gaps and other blocks.
const (
	repairRanges = 16
	repairGaps   = 16
	// narrowParts is how many pieces a range is cut into, for nodes that cut long replies short.
	narrowParts = 8
)

// repair looks for missing logs, the cheapest way first, and reports whether it changed the ledger.
// What it learns of the others is left in their gaps.
func (a *audit) repair(ctx context.Context, gaps []*lineage.Gap) (repaired bool, err error) {
	first, last := gaps[0].FirstBlock, gaps[0].LastBlock
	for _, gap := range gaps {
		first, last = min(first, gap.FirstBlock), max(last, gap.LastBlock)
	}
	first, last = a.searchWindow(first, last, a.logsWidth())
	for _, parts := range [...]uint64{1, narrowParts} {
		if repaired, err := a.askAgain(ctx, first, last, parts); repaired || err != nil {
			return repaired, err
		}
	}
	return a.searchEach(ctx, nextToSearch(gaps, a.memory.Failures), last)
}

// searchEach searches for one gap after another. A block that closes one gap may close others too,
// and those are dropped: a search for a log that the ledger already holds ends only with the last bloom.
func (a *audit) searchEach(ctx context.Context, gaps []*lineage.Gap, askedThrough uint64) (repaired bool, err error) {
	var left *lineage.Discrepancies
	for _, gap := range gaps {
		if repaired && !left.Has(gap) {
			continue
		}
		found, err := a.search(ctx, gap, askedThrough)
		if err != nil {
			return false, err
		}
		if !found {
			continue
		}
		repaired = true
		if left, err = ledger.Get(ctx, a.Ledger, a.compare); err != nil {
			return true, err
		}
	}
	return repaired, nil
}

// bountySearch spaces the searches for one bounty's creation. The wait doubles, since the log may be lost for good.
type bountySearch struct {
	last time.Time
	wait time.Duration
}

const firstBountyWait = time.Hour

// repairBounties does what it can for bounties' logs. No verdict rests on them alone, so a failure is no finding.
func (a *audit) repairBounties(ctx context.Context, found *lineage.Discrepancies) error {
	if _, err := a.takeReceipts(ctx, &a.held, found.AlteredBounties); err != nil {
		return err
	}
	var gaps []*lineage.Gap
	for _, gap := range found.MissingBounties {
		search := a.soughtBounties[gap.ID]
		if time.Since(search.last) >= search.wait && gap.FirstBlock <= gap.LastBlock {
			a.soughtBounties[gap.ID] = bountySearch{last: time.Now(), wait: max(2*search.wait, firstBountyWait)}
			gaps = append(gaps, gap)
		}
	}
	if len(gaps) == 0 {
		return nil
	}
	_, err := a.repair(ctx, gaps)
	return err
}

// nextToSearch picks as many as one audit searches, and others after each failed audit.
func nextToSearch[T any](all []T, failures uint64) []T {
	start := int(failures*repairGaps) % len(all)
	rotated := slices.Concat(all[start:], all[:start])
	return rotated[:min(len(all), repairGaps)]
}

// searchWindow picks at most width blocks of a range, and later ones after each failed audit. It counts from the
// start, since the end moves with the chain. Every other audit leaves out what an earlier one found complete.
func (a *audit) searchWindow(first, last, width uint64) (uint64, uint64) {
	skipComplete := a.memory.Failures%2 == 0
	if complete := a.held.Complete(); skipComplete && complete != nil && *complete < last {
		first = max(first, *complete+1)
	}
	windows := (last-first)/width + 1
	window := (a.memory.Failures / 2) % windows
	first += window * width
	return first, min(last, first+width-1)
}

func (a *audit) logsWidth() uint64 {
	return repairRanges * min(a.span.Load(), a.Registry.Client.LogSpan())
}

// askAgain reads a range from each endpoint, in so many parts. An endpoint's failure is no error: it only finds nothing.
func (a *audit) askAgain(ctx context.Context, first, last, parts uint64) (repaired bool, err error) {
	for _, endpoint := range a.Registry.Client.Endpoints() {
		repaired, err = a.askEndpointAgain(ctx, endpoint, first, last, parts)
		if mustStop(ctx, err) {
			return repaired, err
		}
		if repaired {
			break
		}
	}
	return repaired, nil
}

func (a *audit) askEndpointAgain(ctx context.Context, endpoint *chain.Client, first, last, parts uint64) (repaired bool, err error) {
	// An endpoint on a fork would bring logs from blocks whose hashes the ledger may not hold.
	if _, err := endpoint.HeadersUnder(ctx, *a.held.Horizon.Final, nil); err != nil {
		return false, err
	}
	partWidth := (last-first)/parts + 1
	for from := first; from <= last; {
		width := min(partWidth, a.span.Load())
		logs, err := a.read(ctx, endpoint, from, min(last, from+width-1))
		if err != nil {
			return repaired, err
		}
		changed, err := a.takeLogs(ctx, endpoint, logs)
		repaired = repaired || changed
		if err != nil {
			return repaired, err
		}
		from = logs.through + 1
	}
	return repaired, nil
}

// takeLogs adds a reading of final blocks to the ledger, and reports whether that changed it.
func (a *audit) takeLogs(ctx context.Context, endpoint *chain.Client, logs reading) (changed bool, err error) {
	if len(logs.events) == 0 {
		return false, nil
	}
	if err := fillTimes(ctx, endpoint, logs.events); err != nil {
		return false, err
	}
	err = a.Ledger.Update(ctx, func(tx *ledger.Tx) (err error) {
		scan := lineage.Scan{Scope: tx.Digest(), FirstBlock: logs.from}
		changed, err = tx.Reobserve(a.held.Epoch, logs.sighting(scan))
		return err
	})
	return changed, err
}

// search finds one gap's block by state, and reads its receipts. Logs have just been asked for again up to askedThrough.
func (a *audit) search(ctx context.Context, gap *lineage.Gap, askedThrough uint64) (repaired bool, err error) {
	heights, err := a.locateByState(ctx, gap)
	switch {
	case err == nil:
		repaired, err = a.readCandidates(ctx, gap, heights)
	case !mustStop(ctx, err):
		repaired, err = a.searchKeptBlocks(ctx, gap, askedThrough)
	}
	if mustStop(ctx, err) {
		return repaired, err
	}
	if errors.Is(err, chain.ErrHistoryUnavailable) {
		gap.Pruned = err
	}
	if repaired || gap.PredatesStart || err != nil {
		return repaired, nil //nolint:nilerr // A node's failure leaves the gap open, for the next audit.
	}

	gap.Unlogged = gap.Located != nil
	switch gap.ReasonNotFound() {
	case lineage.GapChangeUnlogged:
		return false, &UnloggedChangeError{Block: *gap.Located, Log: gap.Subject()}
	case lineage.GapNoSubmissions:
		return false, &NoSubmissionsError{FromBlock: a.held.FromBlock}
	case lineage.GapBeforeStart:
		gap.PredatesStart = true
	}
	return false, nil
}

// searchWithoutState tries the gap's own range of logs, then a payment's transfer, and then blooms.
func (a *audit) searchWithoutState(ctx context.Context, gap *lineage.Gap, askedThrough uint64) (repaired bool, err error) {
	first, last := a.searchWindow(gap.FirstBlock, gap.LastBlock, a.logsWidth())
	if first > askedThrough {
		if repaired, err := a.askAgain(ctx, first, last, 1); repaired || err != nil {
			return repaired, err
		}
	}

	heights, err := a.locateByTransfer(ctx, gap, first, last)
	if err == nil {
		repaired, err = a.readCandidates(ctx, gap, heights)
	}
	if repaired || mustStop(ctx, err) {
		return repaired, err
	}

	var obstacle error
	for heights := range a.bloomSteps(gap) {
		candidates, err := a.locateByBloom(ctx, gap, heights)
		if err != nil {
			return false, err
		}
		repaired, err := a.readCandidates(ctx, gap, candidates)
		if repaired || mustStop(ctx, err) {
			return repaired, err
		}
		obstacle = cmp.Or(obstacle, err)
	}
	return false, obstacle
}

// readCandidates reads the blocks that may hold a gap's log. Its error says why one could not be proved.
func (a *audit) readCandidates(ctx context.Context, gap *lineage.Gap, heights []uint64) (repaired bool, err error) {
	if gap.PredatesStart {
		return false, nil
	}
	proof, err := a.takeReceipts(ctx, &a.held, heights)
	if err != nil || proof.corrected || proof.obstacle == nil {
		return proof.corrected, cmp.Or(err, proof.obstacle)
	}
	// The block's logs may be served though its receipts are not.
	for _, height := range heights[:min(len(heights), repairGaps)] {
		if repaired, err := a.askAgain(ctx, height, height, 1); repaired || err != nil {
			return repaired, err
		}
	}
	return false, proof.obstacle
}
