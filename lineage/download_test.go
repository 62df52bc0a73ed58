package lineage

import (
	"math"
	"testing"
	"time"
)

func TestOnlyASlowDownloadWithFarToGoCrawls(t *testing.T) {
	for name, c := range map[string]struct {
		perSecond int64
		lacking   float64
		want      bool
	}{
		"a drip":                       {100, 1 << 20, true},
		"a drip of unknown length":     {100, math.Inf(1), true},
		"a drip that is nearly over":   {100, 2000, false},
		"the end of ar.io's allowance": {20 << 10, 2400 << 10, false},
		"a terabyte at a fair pace":    {1 << 20, 1 << 40, false},
		"a wait for the first byte":    {0, 1 << 20, false},
	} {
		if got := Crawls(20*c.perSecond, 20*time.Second, c.lacking); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestTheUnpaidBudgetComesBackOverADay(t *testing.T) {
	const budget = 24_000
	spent := time.Unix(1_000_000, 0)
	use := UnpaidUse{}.Add(budget+500, budget, spent)
	for _, c := range []struct {
		after, wait time.Duration
		room        int64
	}{
		{-time.Hour, 31 * time.Minute, -500},
		{0, 31 * time.Minute, -500},
		{time.Hour, 0, 500},
		{100 * time.Hour, 0, budget},
	} {
		now := spent.Add(c.after)
		if room, wait := use.Room(budget, now), use.Wait(budget, now).Round(time.Second); room != c.room || wait != c.wait {
			t.Errorf("after %s there is room for %d, and the wait is %s", c.after, room, wait)
		}
	}
}
