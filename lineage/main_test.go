package lineage

import (
	"cmp"
	"flag"
	"os"
	"testing"
)

// Property tests are seeded, so that a run repeats. RAPID_SEED or -rapid.seed draws other cases.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", cmp.Or(os.Getenv("RAPID_SEED"), "1")); err != nil {
		panic(err)
	}
	m.Run()
}
