package web

import (
	"math/big"
	"time"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// balanceSamples bounds the chart's cost, however many movements there are. Each is a few look-ups in an index.
const balanceSamples = 60

// balanceChart is the balance at the end of equal spans of time, as steps. Positions are percentages.
type balanceChart struct {
	Steps []step
	Width float64
	// Top and Middle label the grid, and Start and End the time. They are empty if there was never any money.
	Top, Middle, Start, End string
}

type step struct {
	// Until is the last second that Balance includes.
	Until   time.Time
	Balance lineage.Amount
	// Changed is set for the first step, and for one that differs from the step before.
	Changed      bool
	X, Y, Height float64
}

// balanceChartOf samples the time from start until just before end.
func balanceChartOf(
	start, end time.Time, currency lineage.Currency, balanceBefore func(time.Time) (lineage.Amount, error),
) (balanceChart, error) {
	seconds := end.Unix() - start.Unix()
	count := min(seconds, balanceSamples)
	var c balanceChart
	highest := new(big.Int)
	for i := range count {
		at := time.Unix(start.Unix()+seconds*(i+1)/count, 0)
		balance, err := balanceBefore(at)
		if err != nil {
			return balanceChart{}, err
		}
		changed := i == 0 || !balance.Equal(c.Steps[i-1].Balance)
		c.Steps = append(c.Steps, step{Until: at.Add(-time.Second), Balance: balance, Changed: changed})
		if balance.Big().Cmp(highest) > 0 {
			highest = balance.Big()
		}
	}
	if highest.Sign() == 0 {
		return c, nil
	}

	top := roundUp(highest)
	c.Top, c.Middle = axisLabel(top, currency), axisLabel(new(big.Int).Rsh(top, 1), currency)
	c.Start, c.End = timeLabel(start, seconds), timeLabel(end.Add(-time.Second), seconds)
	c.Width = 100 / float64(count)
	for i := range c.Steps {
		s := &c.Steps[i]
		if s.Balance.Sign() > 0 {
			share, _ := new(big.Rat).SetFrac(s.Balance.Big(), top).Float64()
			s.Height = max(100*share, thinnest)
		}
		s.X, s.Y = float64(i)*c.Width, 100-s.Height
	}
	return c, nil
}

// timeLabel is as fine as a chart of so many seconds needs.
func timeLabel(t time.Time, seconds int64) string {
	const threeDays = 3 * 24 * 60 * 60
	if seconds < threeDays {
		return t.UTC().Format("2 Jan, 15:04")
	}
	return t.UTC().Format("2 Jan 2006")
}
