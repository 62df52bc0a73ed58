package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// softMemoryLimit is about twice what is live at a backfill's peak. Near it the collector works harder, and nothing fails.
	softMemoryLimit = 80 << 20
	// liveToRoom is the live heap over the least room that is left for garbage.
	liveToRoom = 4
)

// tuneCollector collects seldom while the heap is small and often as it nears the limit, unless the operator has chosen.
func tuneCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(300)
		followMemoryInUse()
	}
}

// followMemoryInUse sets the limit anew after each collection. The budgets for replies, manifests and clients together
// allow more than softMemoryLimit, and under a limit below what is in use the collector would never rest.
func followMemoryInUse() {
	debug.SetMemoryLimit(max(softMemoryLimit, memoryNeeded()))
	runtime.AddCleanup(new(*byte), func(struct{}) { followMemoryInUse() }, struct{}{})
}

// memoryNeeded is the live heap, room for garbage, and all that is not heap, such as stacks.
func memoryNeeded() int64 {
	samples := []metrics.Sample{
		{Name: "/gc/heap/live:bytes"},
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
	}
	metrics.Read(samples)
	live, notHeap := samples[0].Value.Uint64(), samples[1].Value.Uint64()
	for _, heap := range samples[2:] {
		notHeap -= heap.Value.Uint64()
	}
	return int64(live + live/liveToRoom + notHeap)
}
