package web

import (
	"testing"
	"time"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func TestTheBalanceChartTakesFewSamplesAndEndsAtTheEnd(t *testing.T) {
	start := time.Unix(1_000, 0)
	for seconds, want := range map[int64]int{-5: 0, 0: 0, 1: 1, 59: 59, 61: balanceSamples, 1e10: balanceSamples} {
		end, samples := time.Unix(start.Unix()+seconds, 0), 0
		c, err := balanceChartOf(start, end, lineage.Coin(1), func(at time.Time) (lineage.Amount, error) {
			samples++
			return lineage.NewUint256(uint64(at.Unix())).Amount(), nil
		})
		if err != nil || samples != want || len(c.Steps) != want {
			t.Fatalf("%d seconds took %d samples, want %d: %v", seconds, samples, want, err)
		}
		if want == 0 {
			continue
		}
		last := c.Steps[want-1]
		if last.Balance.Big().Int64() != end.Unix() || last.Height <= 0 || last.Y < 0 {
			t.Errorf("%d seconds end with %+v", seconds, last)
		}
	}
}
