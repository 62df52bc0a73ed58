package main

import (
	"os"
	"runtime/debug"
)

// softMemoryLimit is about twice what is live at a backfill's peak. Past it the collector works harder, and nothing fails.
const softMemoryLimit = 80 << 20

// tuneCollector collects seldom while the heap is small and often as it nears the limit, unless the operator has chosen.
func tuneCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(300)
		debug.SetMemoryLimit(softMemoryLimit)
	}
}
