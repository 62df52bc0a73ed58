package indexer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// miscount is a count of the contract's that differs from the ledger's, and that no dataset explains.
type miscount struct {
	// bounty is nil for the number of datasets.
	bounty *lineage.Uint256
	detail string
	// searchedTo is the id at which the search for a misread record stopped, or nil.
	searchedTo *lineage.Uint256
	// reported is set once it has lasted long enough to be a finding.
	reported bool
}

func (m *miscount) key() string {
	if m.bounty == nil {
		return "datasetCount"
	}
	return "counters " + m.bounty.String()
}

func (m *miscount) cause() lineage.Cause {
	cause := lineage.Cause{
		Kind: lineage.FindingLogsMissing, Key: m.key(),
		Detail: m.detail + ", and no dataset explains it: a log is missing, the endpoint's state is wrong, or the contract counts in another way",
	}
	if m.bounty != nil {
		cause.Evidence = map[string]string{"bounty_id": m.bounty.String()}
	}
	return cause
}

// compareCounts checks the count, and each bounty's counters once the statuses that the census found are allowed for.
func (a *audit) compareCounts(c *census, holdings *lineage.Holdings, found *discrepancies) {
	if uint64(holdings.Submissions) > c.Count {
		detail := fmt.Sprintf("the contract counts %d datasets and the ledger %d", c.Count, holdings.Submissions)
		found.miscounts = append(found.miscounts, &miscount{detail: detail})
	}
	rejected := map[lineage.Uint256]int64{}
	for _, unlogged := range found.statuses {
		if unlogged.status == lineage.RecordRejected {
			rejected[unlogged.submission.BountyID]++
		}
	}
	moved := map[lineage.Uint256]int64{}
	for _, event := range holdings.Later {
		if event.Block <= c.CountersThrough {
			moved[event.BountyID]++
		}
	}

	for _, id := range slices.SortedFunc(maps.Keys(holdings.Bounties), lineage.Uint256.Compare) {
		record, read := c.Bounties[id]
		held := holdings.Bounties[id]
		held.Pending -= rejected[id]
		switch slack := holdings.Slack[id] + c.Undated[id] + moved[id]; {
		case !read && a.Registry.Contract.Features().Bounties:
			// It became active after the census was planned.
			found.watched = append(found.watched, id)
		case !record.Fits(held, slack):
			found.watched = append(found.watched, id)
			found.miscounts = append(found.miscounts, &miscount{bounty: &id, detail: describeCounters(id, record, held)})
		case !record.Fits(held, holdings.Slack[id]):
			found.watched = append(found.watched, id)
		}
	}
}

func describeCounters(id lineage.Uint256, record lineage.BountyRecord, held lineage.Counters) string {
	var counted []string
	if record.PendingCount != nil {
		counted = append(counted, record.PendingCount.String()+" pending")
	}
	if record.PaidCount != nil {
		counted = append(counted, record.PaidCount.String()+" paid")
	}
	return fmt.Sprintf("bounty %s counts %s, while the ledger has %d pending and %d paid",
		id, strings.Join(counted, " and "), held.Pending, held.Paid)
}
