package indexer

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// gap is a log that state shows there must be, and the ledger lacks.
type gap struct {
	kind lineage.EventKind
	// id is the dataset or bounty. Missing submissions come in runs, of which this is the first and more follow.
	id   lineage.Uint256
	more uint64
	// contributor is who a missing payment should have gone to.
	contributor common.Address
	// The log lies in these blocks, unless it is older than --from-block.
	firstBlock, lastBlock uint64
	// firstOfKind is set if the ledger holds no event of this kind at all, as when the ABI is wrong.
	firstOfKind bool
	// mayPredateStart is set if nothing that the ledger holds must come before the log.
	mayPredateStart bool

	// What the search has found out.
	predatesStart bool
	pruned        error
	located       *uint64
}

// discrepancies is how the ledger differs from a census.
type discrepancies struct {
	gaps []*gap
	// statuses are what final state says of datasets whose logs do not say it.
	statuses []unloggedStatus
	// miscounts is empty while there are gaps or unread records, which would explain them.
	miscounts []*miscount
	// watched lists the bounties whose counters were not seen to agree.
	watched []lineage.Uint256
	// brokenRules is set if some dataset is reported for a fault that bears on the counters.
	brokenRules bool
	// unread is set if the census lacks a record that the comparison needs.
	unread bool
	// Bounties do not bear on completeness. These lack their creation, or have one that state contradicts.
	missingBounties []*gap
	alteredBounties []uint64
}

type unloggedStatus struct {
	submission *lineage.Event
	status     lineage.RecordStatus
}

func (d *discrepancies) held() bool { return len(d.gaps) == 0 && len(d.miscounts) == 0 && !d.unread }

func (a *audit) compare(s *ledger.Snapshot, c *census) (*discrepancies, error) {
	holdings, err := s.Holdings(c.Block.Number, a.memory.Watched)
	if err != nil {
		return nil, err
	}
	found := &discrepancies{}
	for _, slack := range holdings.Slack {
		found.brokenRules = found.brokenRules || slack > 0
	}
	if held := submissionsCounted(c, holdings); held < c.Count {
		if found.gaps, err = missingSubmissions(s, c, held); err != nil {
			return nil, err
		}
	}
	if err := a.compareOpenDatasets(s, c, holdings, found); err != nil {
		return nil, err
	}
	a.compareCounts(c, holdings, found)
	if len(found.gaps) > 0 || found.unread {
		found.miscounts = nil
	}
	return found, a.compareBounties(s, c, found)
}

// submissionsCounted is how many of the ledger's submissions the census should have counted.
func submissionsCounted(c *census, holdings *lineage.Holdings) uint64 {
	held := uint64(holdings.Submissions)
	end := lineage.NewUint256(c.FirstID + c.Count)
	for _, event := range holdings.Later {
		if event.Kind == lineage.DatasetSubmitted && event.Block <= c.Last.Number && event.DatasetID.Compare(end) < 0 {
			held++
		}
	}
	return held
}

// missingSubmissions finds the runs of ids that the ledger lacks. Ids rise with blocks, so a run lies between its neighbours.
// It stops once the runs make up the count, so history that is lost for good costs each audit only the first page.
func missingSubmissions(s *ledger.Snapshot, c *census, held uint64) (gaps []*gap, err error) {
	next, end, after, missing := c.FirstID, c.FirstID+c.Count, s.FromBlock, uint64(0)
	missingUpTo := func(id, block uint64) {
		if id > next {
			missing += id - next
			gaps = append(gaps, &gap{
				kind: lineage.DatasetSubmitted, id: lineage.NewUint256(next), more: id - next - 1,
				firstBlock: min(after, block), lastBlock: block, firstOfKind: held == 0, mayPredateStart: next == c.FirstID && s.FromBlock > 0,
			})
		}
	}
	err = s.EachSubmitted(c.Last.Number, func(dataset lineage.Uint256, block uint64) bool {
		if id, fits := dataset.Uint64(); fits && id >= next && id < end {
			missingUpTo(id, block)
			next, after = id+1, block
		}
		return held+missing < c.Count
	})
	if held+missing < c.Count {
		missingUpTo(end, c.Last.Number)
	}
	return gaps, err
}

func (a *audit) compareOpenDatasets(s *ledger.Snapshot, c *census, holdings *lineage.Holdings, found *discrepancies) error {
	open, err := s.OpenDatasets(holdings, differs(c, holdings))
	if err != nil {
		return err
	}
	closedMeanwhile := map[lineage.Uint256]bool{}
	for _, event := range holdings.Later {
		if event.Kind != lineage.DatasetSubmitted && event.Block <= c.Last.Number {
			closedMeanwhile[event.DatasetID] = true
		}
	}
	totals, err := s.Overall()
	for _, dataset := range open {
		submission := dataset.Submission
		status, read := c.Statuses[submission.DatasetID]
		missing := &gap{id: submission.DatasetID, contributor: submission.Account, firstBlock: submission.Block.Number, lastBlock: c.Last.Number}
		switch {
		case closedMeanwhile[submission.DatasetID]:
			continue
		case !read:
			found.unread = true
			continue
		case status == lineage.RecordPaid:
			missing.kind, missing.firstOfKind = lineage.DatasetPaid, totals.Payments == 0
			found.gaps = append(found.gaps, missing)
		case status == lineage.RecordRejected && a.Registry.Contract.Features().RejectionEvent:
			missing.kind, missing.firstOfKind = lineage.DatasetRejected, totals.Rejected == 0
			found.gaps = append(found.gaps, missing)
			status = lineage.RecordPending
		}
		if status == lineage.RecordPaid || status == lineage.RecordRejected || dataset.CalledPaid {
			found.statuses = append(found.statuses, unloggedStatus{submission, status})
		}
	}
	return err
}

func (a *audit) compareBounties(s *ledger.Snapshot, c *census, found *discrepancies) error {
	if !a.Registry.Contract.Features().BountyEvent {
		return nil
	}
	ids := slices.SortedFunc(maps.Keys(c.Bounties), lineage.Uint256.Compare)
	created, err := s.Bounties(ids)
	for _, id := range ids {
		record, event := c.Bounties[id], created[id]
		switch {
		case event == nil:
			found.missingBounties = append(found.missingBounties, &gap{kind: lineage.BountyCreated, id: id, firstBlock: s.FromBlock, lastBlock: c.Last.Number})
		case differsFrom(record.Reward, event.Amount), differsFrom(record.Sponsor, event.Account), differsFrom(record.TargetCount, event.TargetCount):
			found.alteredBounties = append(found.alteredBounties, event.Block.Number)
		}
	}
	return err
}

func differsFrom[T comparable](known *T, value T) bool { return known != nil && *known != value }

var eventNames = map[lineage.EventKind]string{
	lineage.BountyCreated: "BountyCreated", lineage.DatasetSubmitted: "DatasetSubmitted",
	lineage.DatasetPaid: "DatasetPaid", lineage.DatasetRejected: "DatasetRejected",
}

func (g *gap) subject() string {
	if g.more == 0 {
		return fmt.Sprintf("the %s log of dataset %s", eventNames[g.kind], g.id)
	}
	first, _ := g.id.Uint64()
	return fmt.Sprintf("the %s logs of datasets %d to %d", eventNames[g.kind], first, first+g.more)
}

func (g *gap) cause(fromBlock uint64) lineage.Cause {
	cause := lineage.Cause{
		Kind: lineage.FindingLogsMissing, Key: fmt.Sprintf("%s %s+%d", g.kind, g.id, g.more),
		Detail:   "contract state calls for " + g.subject() + ", which no endpoint has served",
		Evidence: map[string]string{"first_block": strconv.FormatUint(g.firstBlock, 10), "last_block": strconv.FormatUint(g.lastBlock, 10)},
	}
	if g.more == 0 {
		cause.Dataset = &g.id
	}
	switch {
	case g.predatesStart:
		cause.Kind = lineage.FindingHistoryUnavailable
		cause.Detail = fmt.Sprintf("%s cannot be found from block %d on: --from-block is too late, so lower it", g.subject(), fromBlock)
	case g.pruned != nil:
		cause.Kind = lineage.FindingHistoryUnavailable
		cause.Detail = fmt.Sprintf("no endpoint keeps %s: %v", g.subject(), g.pruned)
	case g.located != nil:
		cause.Detail += fmt.Sprintf("; the state changed in block %d", *g.located)
	}
	return cause
}
