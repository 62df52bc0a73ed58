package indexer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/ethereum/go-ethereum/core/types"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// auditor is what audits remember within a process.
type auditor struct {
	// refusals counts down the audits that skip asking for old state, after a node refused it.
	refusals int
	// soughtBounties are those whose creation has been looked for.
	soughtBounties map[lineage.Uint256]bountySearch
	// doubts is what is left to settle in the books.
	doubts        doubts
	warnOfBalance sync.Once
}

// auditVersion marks a ledger on which every rejection and every bounty has been looked at under the present rules.
const auditVersion = 1

// auditMemory is what audits remember across processes.
type auditMemory struct {
	Version int `json:"version,omitempty"`
	// HeadState was read at the head, and waits for its blocks to be final.
	HeadState *lineage.ContractState `json:"census,omitempty"`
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
	held       ledger.Deployment
	rescanning bool
	// conflicted lists the final blocks for which nodes have given different logs.
	conflicted []uint64
	// requested lists the rejections that an operator has asked to have read again.
	requested []lineage.Uint256
	memory    auditMemory
	upgrades  lineage.Upgrades
	// misfit is why state cannot be read, in an audit that goes on without it. Otherwise it is nil.
	misfit error
	// state is what the ledger is compared with, once it is read.
	state *lineage.ContractState
	// blooms spares gaps whose ranges overlap from reading a header twice.
	blooms map[uint64]types.Bloom
}

// Audit compares the ledger as of a final block with contract state at that block, and tries to repair what is missing.
// It then books the registry's money up to that block, and compares the books with its balance.
func (ix *Indexer) Audit(ctx context.Context) (lineage.AuditResult, error) {
	ctx = chain.WithPriority(ctx, chain.PriorityAudit)
	result, err := (&audit{Indexer: ix, blooms: map[uint64]types.Bloom{}}).run(ctx)
	var unexplained error
	if misfit := err; isStateMisfit(misfit) {
		if err = ix.Fit().Excuse(ctx, misfit); err == nil {
			without := &audit{Indexer: ix, misfit: misfit}
			result, err = without.run(ctx)
			// With no upgrade to explain it, the nodes are as likely to be wrong as the ABI.
			if len(without.upgrades) == 0 && result != lineage.AuditWaiting {
				unexplained = misfit
			}
		}
	}
	ix.Obstacles.Note("audit", cmp.Or(unexplained, err))
	switch {
	case errors.Is(err, ledger.ErrStale):
		return lineage.AuditWaiting, nil
	case err != nil && !Fatal(err):
		return result, fmt.Errorf("audit: %w", err)
	}
	return result, err
}

func (a *audit) run(ctx context.Context) (lineage.AuditResult, error) {
	if err := a.Ledger.View(ctx, a.load); err != nil {
		return lineage.AuditWaiting, err
	}
	if a.held.Horizon.Final == nil || a.held.Halted() || a.rescanning {
		return lineage.AuditWaiting, nil
	}

	if _, err := a.takeReceipts(ctx, &a.held, a.conflicted); err != nil {
		return lineage.AuditWaiting, err
	}
	if a.misfit != nil {
		return a.runWithoutRecords(ctx)
	}
	if err := a.checkFit(ctx); err != nil {
		return lineage.AuditWaiting, err
	}
	withdrew, err := a.recheckRejections(ctx)
	if err != nil {
		return lineage.AuditWaiting, err
	}
	if withdrew {
		return lineage.AuditAgain, nil
	}
	a.memory.Version = auditVersion

	a.state, err = a.finalState(ctx)
	if err != nil || a.state == nil {
		return lineage.AuditWaiting, err
	}
	result, err := a.auditLogs(ctx)
	if err != nil || result == lineage.AuditAgain {
		return result, err
	}
	again, err := a.keepBooks(ctx)
	if again {
		result = lineage.AuditAgain
	}
	return result, err
}

func (a *audit) auditLogs(ctx context.Context) (lineage.AuditResult, error) {
	found, err := ledger.Get(ctx, a.Ledger, a.compare)
	if err != nil {
		return lineage.AuditWaiting, err
	}
	if err := a.repairBounties(ctx, found); err != nil {
		return lineage.AuditWaiting, err
	}
	switch {
	case len(found.Gaps) > 0:
		return a.closeGaps(ctx, found)
	case len(found.Miscounts) > 0:
		return a.reportMiscounts(ctx, found)
	case found.Misfit() != nil:
		a.memory.HeadState = nil
		return lineage.AuditShort, a.publish(ctx, found)
	}
	return a.conclude(ctx)
}

func (a *audit) load(s *ledger.Snapshot) error {
	a.held = s.Deployment
	rescan, err := s.NextRescan()
	if err != nil {
		return err
	}
	a.rescanning = rescan != nil
	if a.conflicted, err = s.ConflictedBlocks(); err != nil {
		return err
	}
	if a.requested, err = s.Rechecks(); err != nil {
		return err
	}
	if a.upgrades, err = s.Upgrades(); err != nil {
		return err
	}
	if err := s.Bookmark(ledger.BookmarkAudit, &a.memory); err != nil {
		return err
	}
	if a.misfit != nil {
		return nil //nolint:nilerr // A misfit is something to report, and no failure of the audit.
	}
	if kept := a.memory.HeadState; kept != nil && kept.BalanceOnly {
		a.memory.HeadState = nil
	}
	if a.memory.Version < auditVersion {
		a.memory.HeadState = nil
		a.memory.Watched, err = s.AllBounties()
	}
	return err
}

func (a *audit) saveMemory(tx *ledger.Tx) error {
	return tx.SetBookmark(ledger.BookmarkAudit, a.memory)
}

func (a *audit) features() lineage.AuditFeatures {
	features := a.Registry.Contract.Features()
	return lineage.AuditFeatures{
		BountyEvent:    features.BountyEvent,
		RejectionEvent: a.Registry.Contract.LogsEveryRejection(),
		BountyGetter:   features.Bounties,
	}
}

// compare loads the ledger's side of the audit, and has lineage compare it with the state.
func (a *audit) compare(s *ledger.Snapshot) (*lineage.Discrepancies, error) {
	holdings, err := s.Holdings(a.state.Block.Number, a.memory.Watched)
	if err != nil {
		return nil, err
	}
	facts := &lineage.AuditFacts{
		Features: a.features(), FromBlock: s.FromBlock, Complete: s.Complete(), Upgrades: a.upgrades, State: a.state, Holdings: holdings,
	}
	if facts.MissingSubmissions, err = missingSubmissions(s, a.state, holdings); err != nil {
		return nil, err
	}
	if facts.Open, err = openDatasets(s, a.state, holdings); err != nil {
		return nil, err
	}
	totals, err := s.Overall()
	if err != nil {
		return nil, err
	}
	facts.HasPayments, facts.HasRejections = totals.Payments > 0, totals.Rejected > 0
	if facts.Features.BountyEvent {
		if facts.Created, err = s.Bounties(sortedIDs(a.state.Bounties)); err != nil {
			return nil, err
		}
	}
	found := lineage.Audit(facts)
	return found, a.examineOtherLogs(s, found)
}

func (a *audit) closeGaps(ctx context.Context, found *lineage.Discrepancies) (lineage.AuditResult, error) {
	// The finding is opened before the search, which may be long.
	if a.memory.Failures == 0 {
		if err := a.publish(ctx, found); err != nil {
			return lineage.AuditWaiting, err
		}
	}
	repaired, searchErr := a.repair(ctx, found.Gaps)
	if repaired {
		return lineage.AuditAgain, searchErr
	}

	// The search finds nothing new if a gap was closed meanwhile, as by the verifier's receipts. Then its error is void.
	left, err := ledger.Get(ctx, a.Ledger, a.compare)
	if err != nil {
		return lineage.AuditAgain, err
	}
	if !left.SameGaps(found) {
		return lineage.AuditAgain, nil
	}
	if searchErr != nil {
		return lineage.AuditAgain, searchErr
	}
	a.memory.HeadState = nil
	a.memory.Failures++
	return lineage.AuditShort, a.publish(ctx, found)
}

// reportMiscounts looks for the cause of counts that differ, and reports those that have lasted.
func (a *audit) reportMiscounts(ctx context.Context, found *lineage.Discrepancies) (lineage.AuditResult, error) {
	ids, searchedTo, err := a.datasetsBehind(ctx, found.Miscounts)
	if err != nil {
		return lineage.AuditWaiting, err
	}
	changed, err := a.explainMiscounts(ctx, ids)
	if err != nil {
		return lineage.AuditWaiting, err
	}

	result := lineage.AuditWaiting
	if changed {
		result = lineage.AuditAgain
	} else if found.ReportRepeatedMiscounts(slices.Collect(maps.Keys(a.memory.Miscounts))) {
		result = lineage.AuditShort
		a.memory.Failures++
	}
	a.memory.HeadState = nil
	a.memory.Miscounts = searchedTo
	return result, a.publish(ctx, found)
}

// conclude compares once more under the ledger's lock, so that no correction slips in before the ledger is called complete.
func (a *audit) conclude(ctx context.Context) (lineage.AuditResult, error) {
	result := lineage.AuditAgain
	err := a.Ledger.Update(ctx, func(tx *ledger.Tx) error {
		found, err := a.compare(&tx.Snapshot)
		if err != nil {
			return err
		}
		if found.Differs() {
			return nil
		}
		a.memory.HeadState = nil
		if found.Holds() {
			result = lineage.AuditHeld
			a.memory.Failures = 0
			a.memory.Miscounts = nil
		}
		return a.record(tx, found)
	})
	if err != nil {
		return lineage.AuditWaiting, err
	}
	return result, nil
}

func (a *audit) publish(ctx context.Context, found *lineage.Discrepancies) error {
	return a.Ledger.Update(ctx, func(tx *ledger.Tx) error { return a.record(tx, found) })
}

func (a *audit) record(tx *ledger.Tx, found *lineage.Discrepancies) error {
	if height, incomplete := found.IncompleteFrom(); incomplete {
		tx.IncompleteFrom(height)
	}
	if misfit := found.Misfit(); misfit != nil {
		tx.IncompleteBy(misfit)
	}
	for _, unlogged := range found.Statuses {
		tx.PublishAudit(unlogged.Submission, lineage.AuditEvidence{Status: unlogged.Status, Block: a.state.Last})
	}
	if err := tx.Audited(a.held.Epoch, a.state.Block, found.Holds(), found.Causes()); err != nil {
		return err
	}
	a.memory.Watched = found.Watched
	return a.saveMemory(tx)
}
