package jobs

import (
	"encoding/json"
	"math"
	"slices"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func TestTheLeaseIsAJobsTimeLimit(t *testing.T) {
	if timeout := (job{Turn: turnFor(DefaultLease, 0)}).timeout(); timeout != DefaultLease {
		t.Errorf("got %s", timeout)
	}
}

// FuzzTickets requires that whatever is read as tickets is the same after it has been written again.
func FuzzTickets(f *testing.F) {
	seed, _ := tickets{{Dataset: lineage.NewUint256(math.MaxUint64), ArtifactTag: math.MinInt64}, {}}.MarshalText()
	f.Add(string(seed))
	f.Add("")
	f.Fuzz(func(t *testing.T, text string) {
		var first, second job
		if first.Tickets.UnmarshalText([]byte(text)) != nil {
			return
		}
		encoded, err := json.Marshal(first)
		if err == nil {
			err = json.Unmarshal(encoded, &second)
		}
		if err != nil || !slices.Equal(first.Tickets, second.Tickets) {
			t.Errorf("%v became %v, %v", first.Tickets, second.Tickets, err)
		}
	})
}
