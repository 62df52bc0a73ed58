package indexer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/core/types"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// AuditResult is how one audit ended.
type AuditResult int

// The results of an audit.
const (
	// AuditWaiting means that nothing could be compared yet, or that a difference must be seen once more.
	AuditWaiting AuditResult = iota
	// AuditHeld means that the ledger is complete at a final block.
	AuditHeld
	// AuditAgain means that the ledger was repaired or has changed, and should be audited again at once.
	AuditAgain
	// AuditShort means that the ledger differs from the contract, and this try could not mend it.
	AuditShort
)

// auditor is what audits remember within a process.
type auditor struct {
	// refusals counts down the audits that skip asking for old state, after a node refused it.
	refusals int
	// soughtBounties are those whose creation has been looked for.
	soughtBounties map[lineage.Uint256]bool
}

// auditVersion marks a ledger on which every rejection and every bounty has been looked at under the present rules.
const auditVersion = 1

// auditMemory is what audits remember across processes.
type auditMemory struct {
	Version int `json:"version,omitempty"`
	// Census was taken at the head, and waits for its blocks to be final.
	Census *census `json:"census,omitempty"`
	// Failures counts the audits in a row that came up short. Each searches other blocks.
	Failures uint64 `json:"failures,omitempty"`
	// Watched lists bounties whose counters are still to be seen to agree, even if nothing more happens in them.
	Watched []lineage.Uint256 `json:"watched,omitempty"`
	// Miscounts has the counts that the last audit could not explain, and where each search stopped.
	Miscounts map[string]*lineage.Uint256 `json:"miscounts,omitempty"`
	// RecheckedTo is how far the reading of old rejections has come.
	RecheckedTo *lineage.Uint256 `json:"rechecked_to,omitempty"`
}

// audit is one comparison of the ledger with the contract, and the repair that follows.
type audit struct {
	*Indexer
	held   ledger.Deployment
	memory auditMemory
	// requested lists the rejections that `reverify` has named.
	requested []lineage.Uint256
	// blooms spares gaps whose ranges overlap from reading a header twice.
	blooms map[uint64]types.Bloom
}

// Audit compares the ledger as of a final block with contract state at that block, and tries to repair what is missing.
func (ix *Indexer) Audit(ctx context.Context) (AuditResult, error) {
	result, err := (&audit{Indexer: ix, blooms: map[uint64]types.Bloom{}}).run(chain.WithPriority(ctx, chain.PriorityAudit))
	switch {
	case errors.Is(err, ledger.ErrStale):
		return AuditWaiting, nil
	case err != nil && !Fatal(err):
		return result, fmt.Errorf("audit: %w", err)
	}
	return result, err
}

func (a *audit) run(ctx context.Context) (AuditResult, error) {
	var conflicted []uint64
	var rescan *ledger.Rescan
	if err := a.Ledger.View(ctx, func(s *ledger.Snapshot) (err error) {
		a.held = s.Deployment
		if conflicted, err = s.ConflictedBlocks(); err != nil {
			return err
		}
		if rescan, err = s.NextRescan(); err != nil {
			return err
		}
		return a.recall(s)
	}); err != nil || a.held.Halted() || a.held.Horizon.Final == nil || rescan != nil {
		return AuditWaiting, err
	}
	if _, err := a.prove(ctx, conflicted); mustStop(ctx, err) {
		return AuditWaiting, err
	}
	if withdrew, err := a.recheckRejections(ctx); err != nil {
		return AuditWaiting, err
	} else if withdrew {
		return AuditAgain, nil
	}
	a.memory.Version = auditVersion

	census, err := a.finalCensus(ctx)
	if err != nil || census == nil {
		return AuditWaiting, err
	}
	found, err := ledger.Get(ctx, a.Ledger, func(s *ledger.Snapshot) (*discrepancies, error) { return a.compare(s, census) })
	if err != nil {
		return AuditWaiting, err
	}
	if err := a.mendBounties(ctx, found); err != nil {
		return AuditWaiting, err
	}
	switch {
	case len(found.gaps) > 0:
		return a.closeGaps(ctx, census, found)
	case len(found.miscounts) > 0:
		return a.reportMiscounts(ctx, census, found)
	}
	return a.conclude(ctx, census)
}

func (a *audit) recall(s *ledger.Snapshot) (err error) {
	if a.requested, err = s.Rechecks(); err != nil {
		return err
	}
	if err := s.Bookmark(ledger.BookmarkAudit, &a.memory); err != nil || a.memory.Version >= auditVersion {
		return err
	}
	a.memory.Census = nil
	a.memory.Watched, err = s.AllBounties()
	return err
}

func (a *audit) remember(tx *ledger.Tx) error { return tx.SetBookmark(ledger.BookmarkAudit, a.memory) }

func (a *audit) closeGaps(ctx context.Context, census *census, found *discrepancies) (AuditResult, error) {
	// The finding is opened before the search, which may be long.
	if a.memory.Failures == 0 {
		if err := a.publish(ctx, census, found); err != nil {
			return AuditWaiting, err
		}
	}
	repaired, unmended := a.repair(ctx, found.gaps)
	if repaired {
		return AuditAgain, unmended
	}
	// The search finds nothing new if a gap was closed meanwhile, as by the verifier's receipts.
	left, err := ledger.Get(ctx, a.Ledger, func(s *ledger.Snapshot) (*discrepancies, error) { return a.compare(s, census) })
	if err != nil || !slices.EqualFunc(left.gaps, found.gaps, func(x, y *gap) bool { return x.subject() == y.subject() }) {
		return AuditAgain, err
	}
	if unmended != nil {
		return AuditAgain, unmended
	}
	a.memory.Census = nil
	a.memory.Failures++
	return AuditShort, a.publish(ctx, census, found)
}

// reportMiscounts looks for the cause of counts that differ. One becomes a finding if the audit before saw it too,
// since the verifier may be just about to report the dataset that explains it.
func (a *audit) reportMiscounts(ctx context.Context, census *census, found *discrepancies) (AuditResult, error) {
	changed, err := a.explainCounters(ctx, census, found.miscounts)
	if err != nil {
		return AuditWaiting, err
	}
	result := AuditWaiting
	if changed {
		result = AuditAgain
	}
	seen := map[string]*lineage.Uint256{}
	for _, m := range found.miscounts {
		if _, twice := a.memory.Miscounts[m.key()]; twice && !changed {
			m.reported, result = true, AuditShort
		}
		seen[m.key()] = m.searchedTo
	}
	if result == AuditShort {
		a.memory.Failures++
	}
	a.memory.Census, a.memory.Miscounts = nil, seen
	return result, a.publish(ctx, census, found)
}

// conclude compares once more under the ledger's lock, so that no correction slips in before the ledger is called complete.
func (a *audit) conclude(ctx context.Context, c *census) (AuditResult, error) {
	result := AuditAgain
	err := a.Ledger.Update(ctx, func(tx *ledger.Tx) error {
		found, err := a.compare(&tx.Snapshot, c)
		if err != nil || len(found.gaps) > 0 || len(found.miscounts) > 0 {
			return err
		}
		a.memory.Census = nil
		if found.held() {
			a.memory.Failures, a.memory.Miscounts, result = 0, nil, AuditHeld
		}
		return a.record(tx, c, found)
	})
	if err != nil {
		return AuditWaiting, err
	}
	return result, nil
}

func (a *audit) publish(ctx context.Context, c *census, found *discrepancies) error {
	return a.Ledger.Update(ctx, func(tx *ledger.Tx) error { return a.record(tx, c, found) })
}

func (a *audit) record(tx *ledger.Tx, c *census, found *discrepancies) error {
	var causes []lineage.Cause
	for _, gap := range found.gaps {
		causes = append(causes, gap.cause(a.held.FromBlock))
		switch {
		case gap.located != nil:
			tx.IncompleteFrom(*gap.located)
		case found.brokenRules:
			// Earlier audits relied on counters, which may have hidden this gap.
			tx.IncompleteFrom(gap.firstBlock)
		default:
			tx.IncompleteFrom(min(gap.lastBlock, c.Block.Number))
		}
	}
	for _, m := range found.miscounts {
		if m.reported {
			causes = append(causes, m.cause())
			tx.IncompleteFrom(c.Block.Number)
		}
	}
	for _, unlogged := range found.statuses {
		tx.PublishAudit(unlogged.submission, lineage.AuditEvidence{Status: unlogged.status, Block: c.Last})
	}
	if err := tx.Audited(a.held.Epoch, c.Block, found.held(), causes); err != nil {
		return err
	}
	a.memory.Watched = found.watched
	return a.remember(tx)
}
