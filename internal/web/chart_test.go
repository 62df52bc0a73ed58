package web

import (
	"math/big"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common/math"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func TestTheChartFitsAnyAmountAndHidesNoDispute(t *testing.T) {
	start := time.Date(2026, 2, 20, 9, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		final       *big.Int
		top, middle string
	}{
		{big.NewInt(1), "0.000000000000000004", "0.000000000000000002"},
		{big.NewInt(45e17), "5", "2.5"},
		{math.MaxBig256, "2.0e59", "1.0e59"},
	} {
		day := lineage.Totals{Key: "2026-03-01"}
		day.FinalAmount.Big().Set(c.final)
		day.DisputedAmount.Big().SetInt64(1)
		drawn := chartOf([]lineage.Totals{day}, start, lineage.Coin(1))
		segments := drawn.Bars[9].Segments
		if drawn.Top != c.top || drawn.Middle != c.middle || len(segments) != 2 || segments[1].Height < thinnest || segments[1].Y < 0 {
			t.Errorf("%s: the axis has %s and %s, and the bar %+v", c.final, drawn.Top, drawn.Middle, segments)
		}
	}
}
