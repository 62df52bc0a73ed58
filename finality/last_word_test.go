package finality

import (
	"testing"
	"time"
)

// A silent endpoint's final block may be newer than its remembered dissent, and on another chain.
func TestARememberedDissentFinalizesNothing(t *testing.T) {
	now := time.Unix(0, 0)
	split := Vote(ballotsOf("a|b a|c a"), Memory{}, 0, now)
	if got, want := summary(split), "1a by endpoints, split at 2"; got != want {
		t.Fatalf("got %q, want %q", got, want)
	}

	// The first endpoint has joined the second, and only the third has block 2b now.
	ballots := ballotsOf("acc acc abb")
	ballots[0].Reply = Silent
	if later := Vote(ballots, split.Memory, 0, now); later.Final != nil && later.Final.Number > 1 {
		t.Errorf("got %q", summary(later))
	}
}
