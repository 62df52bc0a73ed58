package main

import (
	"strings"
	"testing"
)

func TestTheBarCountsThisRunsWorkAndLeavesAtAStandstill(t *testing.T) {
	var terminal strings.Builder
	bar := &progressBar{to: &terminal}
	bar.show(phase{"verifying payments", 900, 1000})
	halfway := phase{"verifying payments", 950, 1000}
	if bar.show(halfway); !strings.Contains(terminal.String(), "50/100)") {
		t.Fatalf("it drew %q", &terminal)
	}
	bar.movedAt = bar.movedAt.Add(-2 * standstill)
	if bar.show(halfway); bar.bar != nil {
		t.Fatal("the bar is still there")
	}
}
