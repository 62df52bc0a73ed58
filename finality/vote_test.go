package finality

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"
)

// ballotsOf reads endpoints such as "aab|b". Each letter is the branch of the block at the next height, from 1.
// Blocks before the bar are final, and with no bar all are. "_" is a pruned block, and "?" before the
// blocks an endpoint without the tag, or "!" one that has just failed on it. "down" and "silent" give no blocks.
func ballotsOf(endpoints string) (ballots []Ballot) {
	for i, chain := range strings.Fields(endpoints) {
		name := fmt.Sprint(i)
		ballot := Ballot{Endpoint: name, Node: name, Hashes: map[uint64]common.Hash{}, Pruned: map[uint64]bool{}}
		switch chain {
		case "down":
			ballot.Reply = Down
		case "silent":
		default:
			chain, ballot.LacksTag = strings.CutPrefix(chain, "?")
			chain, ballot.TagFailed = strings.CutPrefix(chain, "!")
			final, rest, _ := strings.Cut(chain, "|")
			ballot.Reply, ballot.Head = Answered, uint64(len(final+rest))
			if !ballot.withoutTag() {
				ballot.Final = new(uint64(len(final)))
			}
			for j, branch := range []byte(final + rest) {
				if branch == '_' {
					ballot.Pruned[uint64(j+1)] = true
				} else {
					ballot.Hashes[uint64(j+1)] = common.Hash{branch, byte(j)}
				}
			}
		}
		ballots = append(ballots, ballot)
	}
	return ballots
}

// summary is the final block, who attests it, any split, and each endpoint that does not vote.
func summary(v Verdict) string {
	words := []string{"none"}
	if v.Final != nil {
		attester := Horizon{Final: v.Final, Agreed: v.Agreed}.AttestedBy(v.Final.Number)
		words = []string{fmt.Sprintf("%d%c by %s", v.Final.Number, v.Final.Hash[0], *attester)}
	}
	if v.Split != nil {
		words = append(words, fmt.Sprint("split at ", *v.Split))
	}
	if v.Overdue {
		words = append(words, "overdue")
	}
	for i, standing := range v.Standings {
		if standing != Voting {
			words = append(words, fmt.Sprintf("%d is %s", i, standing))
		}
	}
	return strings.Join(words, ", ")
}

const twoWithoutTag = "1 is without the block tag, 2 is without the block tag"

func TestVote(t *testing.T) {
	for _, c := range []struct {
		name, endpoints string
		quorum          int
		want            string
	}{
		{"one endpoint", "aa|a", 0, "2a by node"},
		{"all in step", "aaa aaa aaa", 0, "3a by endpoints"},
		{"one ahead of two", "aa aa aabb", 0, "2a by endpoints"},
		{"one behind two", "a aaa aaaa", 0, "3a by endpoints"},
		{"one of two is behind", "aa aaaa", 0, "2a by endpoints"},
		{"having a block is not finalizing it", "a|aa aaa", 0, "1a by endpoints"},
		{"half is no majority", "a a aaa aaa", 0, "1a by endpoints"},
		{"a silent one has not agreed", "aaa silent", 0, "none"},
		{"two of three suffice", "aaa silent aaa", 0, "3a by endpoints"},
		{"one that is down abstains", "aaa down", 0, "3a by node, 1 is down"},
		{"one without the tag abstains", "aaa ?aaa", 0, "3a by node, 1 is without the block tag"},
		{"two without the tag hold nothing back", "aaa ?aaaa ?aaa", 0, "3a by node, " + twoWithoutTag},
		{"two without the tag outvote a fork", "abb ?aaaa ?aaaa", 0, "none, 0 is on a minority fork, " + twoWithoutTag},
		{"also under a quorum", "abb ?aaaa ?aaaa", 1, "none, 0 is on a minority fork, " + twoWithoutTag},
		{"two without the tag lack the block", "abb ?a ?a", 0, "1a by node, " + twoWithoutTag},
		{"one without the tag makes a split", "abb ?aaa", 0, "1a by node, split at 2, 1 is without the block tag"},
		{"one without the tag breaks a tie", "abb ?aaa aaa", 0, "3a by node, 0 is on a minority fork, 1 is without the block tag"},
		{"a fork without the tag", "aaa aaa ?abb", 0, "3a by endpoints, 2 is on a minority fork"},
		{"one that has just failed on the tag has not agreed", "aaa !aaa", 0, "none"},
		{"and shows its chain", "abb !aaa !aaa", 0, "none, 0 is on a minority fork"},
		{"a split may lie where one side has pruned", "abb __a", 0, "none, split at 3"},
		{"one that pruned the block abstains", "aa __aaa", 0, "2a by node"},
		{"a minority fork", "aaa aaa abbbb", 0, "3a by endpoints, 2 is on a minority fork"},
		{"a minority fork above the final block", "a|aa a|aa a|bb", 0, "1a by endpoints, 2 is on a minority fork"},
		{"a fork's vote is lost at once", "aaaa aa|a aab", 0, "2a by endpoints, 2 is on a minority fork"},
		{"two that differ", "aaa aabbb", 0, "2a by endpoints, split at 3"},
		{"two that differ, and one behind", "aa aaa aab", 0, "2a by endpoints, split at 3"},
		{"three that differ", "ab ac ad", 0, "1a by endpoints, split at 2"},
		{"a quorum of all", "aa aaa aaa", 3, "2a by endpoints"},
		{"a quorum does not shrink", "aaa down", 2, "none, 1 is down"},
		{"a quorum of one", "aa aaaa", 1, "4a by node"},
		{"a quorum of one decides no split", "aaa aabbb", 1, "2a by endpoints, split at 3"},
		{"a quorum of one is not a fork's", "aaa aaa abbbb", 1, "3a by endpoints, 2 is on a minority fork"},
	} {
		t.Run(c.name, func(t *testing.T) {
			ballots := ballotsOf(c.endpoints)
			verdict := Vote(ballots, Memory{}, c.quorum, time.Time{})
			if got := summary(verdict); got != c.want {
				t.Fatalf("got %q, want %q", got, c.want)
			}
			slices.Reverse(ballots)
			reversed := Vote(ballots, Memory{}, c.quorum, time.Time{})
			if slices.Reverse(reversed.Standings); summary(reversed) != c.want {
				t.Fatalf("in reverse order: got %q, want %q", summary(reversed), c.want)
			}
		})
	}
}

func TestTwoWaysToOneNodeShareAVote(t *testing.T) {
	for endpoints, want := range map[string]string{
		"aabb aabb aa":   "2a by endpoints, 1 is the same node as another",
		"silent aaa aaa": "3a by endpoints, 0 is the same node as another",
		"aaa aaa down":   "3a by node, 1 is the same node as another, 2 is down",
	} {
		ballots := ballotsOf(endpoints)
		ballots[1].Node = ballots[0].Node
		if got := summary(Vote(ballots, Memory{}, 0, time.Time{})); got != want {
			t.Errorf("%s: got %q, want %q", endpoints, got, want)
		}
	}
}

func TestVotesOverTime(t *testing.T) {
	type round struct {
		minute          int
		endpoints, want string
	}
	for name, rounds := range map[string][]round{
		"one that stands still abstains after five minutes, until it moves": {
			{0, "aa aaa", "2a by endpoints"},
			{4, "aa aaaa", "2a by endpoints"},
			{5, "aa aaaaa", "5a by node, 0 is stuck"},
			{6, "down aaaaa", "5a by node, 0 is down"},
			{7, "aa aaaaa", "5a by node, 0 is stuck"},
			{8, "aaa aaaaa", "3a by endpoints"},
		},
		"a clock that was a year fast makes it wait five minutes more": {
			{525_600, "aa aaa", "2a by endpoints"},
			{0, "aa aaaa", "2a by endpoints"},
			{5, "aa aaaaa", "5a by node, 0 is stuck"},
		},
		"an idle chain makes nobody stuck": {
			{0, "aa aa", "2a by endpoints"},
			{60, "aa aab", "2a by endpoints"},
		},
		"one that trails but moves is waited for, and reported": {
			{0, "a aaaaa", "1a by endpoints"},
			{4, "aa aaaaa", "2a by endpoints"},
			{8, "aaa aaaaa", "3a by endpoints, overdue"},
			{9, "aaaaa aaaaaa", "5a by endpoints"},
		},
		"a majority that stands still is never outvoted": {
			{0, "aa aa aab", "2a by endpoints"},
			{600, "aa aa aabbb", "2a by endpoints, overdue"},
		},
		"a fork has no vote until it rejoins": {
			{0, "aaa aaa abb", "3a by endpoints, 2 is on a minority fork"},
			{1, "down down abbb", "none, 0 is down, 1 is down, 2 is on a minority fork"},
			{2, "aaaa down abbb", "4a by node, 1 is down, 2 is on a minority fork"},
			{3, "aaaa aaaa a", "4a by endpoints, 2 is on a minority fork"},
			{4, "aaaa aaaa aa", "4a by endpoints"},
		},
		"a fork rejoins if the others come to it": {
			{0, "a|a a|a a|b", "1a by endpoints, 2 is on a minority fork"},
			{1, "abb abb abb", "3b by endpoints"},
		},
		"a fork rejoins when it makes a majority with another": {
			{0, "a|a a|a a|b", "1a by endpoints, 2 is on a minority fork"},
			{1, "aaa abb abb", "1a by endpoints, split at 2"},
			{2, "aaa abb abb", "3b by endpoints, 0 is on a minority fork"},
		},
		"a fork that is left alone is believed": {
			{0, "abb aaa aaa", "3a by endpoints, 0 is on a minority fork"},
			{1, "abb", "3b by node"},
		},
		"a short outage decides no split": {
			{0, "aa abb", "1a by endpoints, split at 2"},
			{1, "down abbb", "none, split at 2"},
			{5, "down abbb", "none, split at 2, overdue, 0 is stuck"},
			{6, "down abbb", "4b by node, 0 is down"},
		},
		"one that is stuck still shows its chain": {
			{0, "aa abb", "1a by endpoints, split at 2"},
			{60, "aa abbb", "1a by node, split at 2, overdue, 0 is stuck"},
			{61, "down abbb", "none, split at 2, overdue, 0 is stuck"},
		},
		"one without the tag that stands still is not waited for": {
			{0, "?a aa", "1a by node, 0 is without the block tag"},
			{5, "?a aaa", "3a by node, 0 is stuck"},
		},
		"most without the tag that stand still are": {
			{0, "ab ?a ?a", "1a by node, " + twoWithoutTag},
			{60, "abb ?a ?a", "1a by node, overdue, " + twoWithoutTag},
			{61, "abb down down", "none, overdue, " + twoWithoutTag},
		},
		"a majority that was behind objects for five minutes of an outage": {
			{0, "a a abb", "1a by endpoints"},
			{60, "a a abb", "1a by endpoints, overdue"},
			{61, "down down abb", "none, overdue"},
			{65, "down down abb", "none, overdue"},
			{66, "down down abb", "3b by node, 0 is down, 1 is down"},
		},
		"an objection outlasts the absence of the one that was ahead": {
			{0, "a a abb", "1a by endpoints"},
			{1, "a a down", "1a by endpoints, 2 is down"},
			{2, "down down abb", "none"},
		},
		"a majority that had not finalized objects when it loses the tag": {
			{0, "aa a|a a|a", "1a by endpoints"},
			{1, "aa !aa !aa", "none"},
			{2, "aa ?aa ?aa", "none"},
			{7, "aa ?aa ?aa", "2a by node, " + twoWithoutTag},
		},
		"an objection ends when a majority has the block": {
			{0, "a a aa", "1a by endpoints"},
			{1, "down aa aa", "2a by endpoints"},
			{2, "down down aaa", "3a by node, 0 is down, 1 is down"},
		},
		"one of two that trailed for a moment fails over at once": {
			{0, "a aa", "1a by endpoints"},
			{1, "silent aa", "none"},
			{2, "down aaa", "3a by node, 0 is down"},
		},
		"one of two that stood still objects until it would be stuck": {
			{0, "a ab", "1a by endpoints"},
			{1, "a ab", "1a by endpoints"},
			{2, "down ab", "none"},
			{5, "down ab", "2b by node, 0 is stuck"},
		},
		"those that were never seen behind leave no objection": {
			{0, "a a a", "1a by endpoints"},
			{1, "silent silent aa", "none"},
			{2, "down down aa", "2a by node, 0 is down, 1 is down"},
		},
		"a split ends when one side gives way": {
			{0, "aa ab", "1a by endpoints, split at 2"},
			{1, "aaa aaa", "3a by endpoints"},
			{2, "aaaa down", "4a by node, 1 is down"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var memory Memory
			for _, r := range rounds {
				verdict := Vote(ballotsOf(r.endpoints), memory, 0, time.Unix(int64(60*r.minute), 0))
				if got := summary(verdict); got != r.want {
					t.Fatalf("minute %d: got %q, want %q", r.minute, got, r.want)
				}
				memory = verdict.Memory
			}
		})
	}
}

func TestDecisive(t *testing.T) {
	a, b := new(blockOn('a', 2)), new(blockOn('b', 2))
	for name, c := range map[string]struct {
		finals map[string]*BlockRef
		quorum int
		want   bool
	}{
		"two of three":      {map[string]*BlockRef{"0": a, "1": a, "2": nil}, 0, true},
		"one of two":        {map[string]*BlockRef{"0": a, "1": nil}, 0, false},
		"two that differ":   {map[string]*BlockRef{"0": a, "1": b, "2": nil}, 0, false},
		"short of a quorum": {map[string]*BlockRef{"0": a, "1": a, "2": nil}, 3, false},
	} {
		if got := Decisive(c.finals, c.quorum); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestFateOf(t *testing.T) {
	ours, other := common.Hash{1}, common.Hash{2}
	calm, split := verdictOf("a a a"), verdictOf("a b")
	for name, c := range map[string]struct {
		verdict Verdict
		hashes  []common.Hash
		want    Fate
	}{
		"no answer":                 {calm, nil, Undecided},
		"the only answer":           {calm, []common.Hash{other}, Replaced},
		"most have it":              {calm, []common.Hash{ours, other, ours}, Upheld},
		"most have another":         {calm, []common.Hash{other, other, ours}, Replaced},
		"a tie":                     {split, []common.Hash{ours, other}, Upheld},
		"one side of a split":       {split, []common.Hash{other}, Undecided},
		"neither side still has it": {split, []common.Hash{other, {3}}, Replaced},
	} {
		if got := c.verdict.FateOf(BlockRef{Hash: ours}, c.hashes); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestAttestedBy(t *testing.T) {
	horizon := Horizon{Final: &BlockRef{Number: 20}, Agreed: new(uint64(10)), Violation: &Violation{FirstSuspect: 18}}
	for height, want := range map[uint64]Attester{10: ByEndpoints, 11: ByNode, 18: "", 21: ""} {
		var got Attester
		if attester := horizon.AttestedBy(height); attester != nil {
			got = *attester
		}
		if got != want {
			t.Errorf("block %d: got %q, want %q", height, got, want)
		}
	}
}

func TestLead(t *testing.T) {
	for name, c := range map[string]struct {
		lead                      Lead
		impossible, needsOperator bool
	}{
		"a node that lags":           {Lead{Final: 200, FinalTime: 50, Head: 100, HeadTime: 50}, false, false},
		"a node that syncs":          {Lead{Final: 1_000_000, FinalTime: 90, Head: 100, HeadTime: 50}, false, true},
		"an unknown time":            {Lead{Final: 200, Head: 100, HeadTime: 50}, false, false},
		"a backend that has it":      {Lead{Final: 200, Head: 100, NodeHeight: new(uint64(200))}, false, false},
		"the hash at another height": {Lead{Final: 200, Head: 100, NodeHeight: new(uint64(90))}, true, true},
		"older than the head":        {Lead{Final: 200, FinalTime: 49, Head: 100, HeadTime: 50}, true, true},
		"below the head":             {Lead{Final: 90, FinalTime: 49, Head: 100, HeadTime: 50}, false, false},
	} {
		if c.lead.Impossible() != c.impossible || c.lead.NeedsOperator() != c.needsOperator {
			t.Errorf("%s: impossible %t, needs the operator %t", name, c.lead.Impossible(), c.lead.NeedsOperator())
		}
	}
}
