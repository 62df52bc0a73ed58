package indexer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/core/types"

	"github.com/arcv-indexer/arcv-indexer/internal/chain"
	"github.com/arcv-indexer/arcv-indexer/internal/store"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// AuditResult is how one audit ended.
type AuditResult int

// The results of an audit.
const (
	// AuditWaiting means that nothing could be compared yet.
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

// auditMemory is what audits remember across processes.
type auditMemory struct {
	// Census was taken at the head, and waits for that block to be final.
	Census *census `json:"census,omitempty"`
	// Failures counts the audits in a row that came up short. Each searches other blocks.
	Failures uint64 `json:"failures,omitempty"`
}

// audit is one comparison of the ledger with the contract, and the repair that follows.
type audit struct {
	*Indexer
	held   store.Deployment
	memory auditMemory
	// brokenRules is set while the contract stands accused of a log that its state does not bear out.
	// Such a log can make up for a missing one in a bounty's counters, so they are not relied on.
	brokenRules bool
	// blooms spares gaps whose ranges overlap from reading a header twice.
	blooms map[uint64]types.Bloom
}

// Audit compares the ledger as of a final block with contract state at that block, and tries to repair what is missing.
func (ix *Indexer) Audit(ctx context.Context) (AuditResult, error) {
	result, err := (&audit{Indexer: ix, blooms: map[uint64]types.Bloom{}}).run(chain.WithPriority(ctx, chain.PriorityAudit))
	switch {
	case errors.Is(err, store.ErrStale):
		return AuditWaiting, nil
	case err != nil && !Fatal(err):
		return result, fmt.Errorf("audit: %w", err)
	}
	return result, err
}

func (a *audit) run(ctx context.Context) (AuditResult, error) {
	var conflicted []uint64
	var rescan *store.Rescan
	if err := a.Ledger.View(ctx, func(s *store.Snapshot) (err error) {
		a.held = s.Deployment
		if conflicted, err = s.ConflictedBlocks(); err != nil {
			return err
		}
		if rescan, err = s.NextRescan(); err != nil {
			return err
		}
		if a.brokenRules, err = rulesAreBroken(s); err != nil {
			return err
		}
		return s.Bookmark(store.BookmarkAudit, &a.memory)
	}); err != nil || a.held.Halted() || a.held.Horizon.Final == nil || rescan != nil {
		return AuditWaiting, err
	}
	if _, err := a.prove(ctx, conflicted); mustStop(ctx, err) {
		return AuditWaiting, err
	}

	census, err := a.finalCensus(ctx)
	if err != nil || census == nil {
		return AuditWaiting, err
	}
	found, err := store.Get(ctx, a.Ledger, func(s *store.Snapshot) (*discrepancies, error) { return a.compare(s, census) })
	if err != nil {
		return AuditWaiting, err
	}
	if err := a.mendBounties(ctx, found); err != nil {
		return AuditWaiting, err
	}
	if len(found.gaps) == 0 {
		return a.conclude(ctx, census)
	}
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
	left, err := store.Get(ctx, a.Ledger, func(s *store.Snapshot) (*discrepancies, error) { return a.compare(s, census) })
	if err != nil || !slices.EqualFunc(left.gaps, found.gaps, func(x, y *gap) bool { return x.subject() == y.subject() }) {
		return AuditAgain, err
	}
	if unmended != nil {
		return AuditAgain, unmended
	}
	a.memory = auditMemory{Failures: a.memory.Failures + 1}
	return AuditShort, a.publish(ctx, census, found)
}

func rulesAreBroken(s *store.Snapshot) (bool, error) {
	for _, kind := range [...]lineage.FindingKind{lineage.FindingStateMismatch, lineage.FindingLineageConflict} {
		if open, err := s.Findings(store.FindingQuery{Kind: kind, Limit: 1}); err != nil || len(open) > 0 {
			return true, err
		}
	}
	return false, nil
}

// conclude compares once more under the ledger's lock, so that no correction slips in before the ledger is called complete.
func (a *audit) conclude(ctx context.Context, c *census) (AuditResult, error) {
	var found *discrepancies
	err := a.Ledger.Update(ctx, func(tx *store.Tx) (err error) {
		if found, err = a.compare(&tx.Snapshot, c); err != nil || len(found.gaps) > 0 {
			return err
		}
		a.memory = auditMemory{}
		return a.record(tx, c, found)
	})
	switch {
	case err != nil:
		return AuditWaiting, err
	case found.held():
		return AuditHeld, nil
	case found.unread || len(found.gaps) > 0:
		return AuditAgain, nil
	}
	// The ledger has a submission too many. The verifier refutes it, or reports it.
	return AuditShort, nil
}

func (a *audit) publish(ctx context.Context, c *census, found *discrepancies) error {
	return a.Ledger.Update(ctx, func(tx *store.Tx) error { return a.record(tx, c, found) })
}

func (a *audit) record(tx *store.Tx, c *census, found *discrepancies) error {
	causes := make([]lineage.Cause, len(found.gaps))
	for i, gap := range found.gaps {
		causes[i] = gap.cause(a.held.FromBlock)
		switch {
		case gap.located != nil:
			tx.IncompleteFrom(*gap.located)
		case a.brokenRules:
			// Earlier audits relied on counters, which may have hidden this gap.
			tx.IncompleteFrom(gap.firstBlock)
		default:
			tx.IncompleteFrom(min(gap.lastBlock, c.Block.Number))
		}
	}
	for _, unlogged := range found.statuses {
		tx.PublishAudit(unlogged.submission, lineage.AuditEvidence{Status: unlogged.status, Block: c.Block.BlockRef})
	}
	if err := tx.Audited(a.held.Epoch, c.Block, found.held(), causes); err != nil {
		return err
	}
	return tx.SetBookmark(store.BookmarkAudit, a.memory)
}

// mustStop tells the errors that end a repair from a node's failures, after which it tries another way.
func mustStop(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || Fatal(err) || errors.Is(err, store.ErrStale))
}
