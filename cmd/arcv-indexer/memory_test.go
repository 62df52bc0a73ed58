package main

import (
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/world"
)

func TestTheMemoryLimitStaysAboveWhatIsInUse(t *testing.T) {
	const inUse = 3 * softMemoryLimit
	limitAfterCollection := func() int64 {
		runtime.GC()
		return debug.SetMemoryLimit(-1)
	}
	followMemoryInUse()
	held := make([]byte, inUse)
	world.Eventually(t, "the limit has risen", func() bool { return limitAfterCollection() > inUse })
	runtime.KeepAlive(held)
	world.Eventually(t, "the limit has fallen", func() bool { return limitAfterCollection() < inUse })
}
