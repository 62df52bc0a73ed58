package finality

import (
	"slices"
	"testing"
	"time"
)

func verdictOf(endpoints string) Verdict { return Vote(ballotsOf(endpoints), Memory{}, 0, time.Time{}) }

func TestWhichEndpointsAreIndexedFrom(t *testing.T) {
	for name, c := range map[string]struct {
		endpoints string
		cursor    uint64
		followed  int
		want      []int
		allowed   bool
	}{
		"a fallback that is ahead waits":     {"aa|a aa|aa", 2, 0, []int{0, 1}, true},
		"unless the first has nothing new":   {"aa|a aa|aa", 3, 0, []int{1, 0}, true},
		"never a minority fork":              {"ab aa aa", 1, 0, []int{1, 2}, true},
		"nor one without the final block":    {"a aa aa", 1, 0, []int{1, 2}, true},
		"but one that has pruned it":         {"__|a aa aa", 1, 0, []int{0, 1, 2}, true},
		"a split keeps the side":             {"abb ac", 2, 1, []int{1, 0}, true},
		"unless it falls behind the cursor":  {"abb ac", 3, 1, []int{0, 1}, true},
		"nobody answers":                     {"down silent", 1, 0, nil, false},
		"nobody has the tag":                 {"?aa ?aa", 1, 0, []int{0, 1}, false},
		"only a fork has it":                 {"?aa ?aa ab", 1, 0, []int{0, 1}, true},
		"the only one has just failed on it": {"!aa", 1, 0, []int{0}, false},
		"a voter may have it":                {"?aa silent", 1, 0, []int{0}, true},
	} {
		verdict := verdictOf(c.endpoints)
		got := verdict.Sources(&BlockRef{Number: c.cursor}, c.followed)
		if !slices.Equal(got, c.want) || verdict.AllowsIndexing() != c.allowed {
			t.Errorf("%s: got %v, allowed %t", name, got, verdict.AllowsIndexing())
		}
	}
}

func TestWhetherAnyEndpointMayHaveTheThirdBlock(t *testing.T) {
	for endpoints, want := range map[string]bool{"aa aa": false, "aa aaa": true, "aa silent": true, "aa down": false, "aa aa abb": false} {
		if got := verdictOf(endpoints).MayReach(3); got != want {
			t.Errorf("%s: got %t", endpoints, got)
		}
	}
}

func TestWhatIsKnownOfTheFirstEndpoint(t *testing.T) {
	for name, c := range map[string]struct {
		endpoints      string
		head, forkedAt uint64
		behind         bool
	}{
		"in step":                  {"aa aa aa", 2, 0, false},
		"short of the final block": {"a aa aa", 2, 0, true},
		"silent":                   {"silent aa aa", 2, 0, false},
		"on a fork":                {"ab aa aa", 2, 2, false},
		"on a fork above the head": {"ab aa aa", 1, 0, false},
	} {
		verdict := verdictOf(c.endpoints)
		forkedAt, forked := verdict.MinorityFork(0, c.head)
		if forkedAt != c.forkedAt || forked != (c.forkedAt > 0) || verdict.IsBehind(0) != c.behind {
			t.Errorf("%s: forked at %d (%t), behind %t", name, forkedAt, forked, verdict.IsBehind(0))
		}
	}
}

func TestWhenNothingIsFinalYet(t *testing.T) {
	// Only an endpoint with three blocks has finalized any.
	for endpoints, want := range map[string]bool{"a": true, "a aaa": true, "a aaa silent": false, "down": false, "?a": false, "!a": false} {
		ballots := ballotsOf(endpoints)
		for i := range ballots {
			if ballots[i].Head < 3 {
				ballots[i].Final = nil
			}
		}
		if got := Vote(ballots, Memory{}, 0, time.Time{}).NothingIsFinalYet(); got != want {
			t.Errorf("%s: got %t", endpoints, got)
		}
	}
}

func TestWhenASplitMayLieLower(t *testing.T) {
	for endpoints, want := range map[string]bool{"aaa aaa": false, "aab aac": false, "aab a_c": true} {
		if got := verdictOf(endpoints).SplitMayLieLower(); got != want {
			t.Errorf("%s: got %t", endpoints, got)
		}
	}
}
