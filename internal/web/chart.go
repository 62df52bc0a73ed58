package web

import (
	"fmt"
	"math/big"
	"slices"
	"time"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	chartDays = 30
	// thinnest is the least height of a segment, in percent, so that a small dispute never vanishes beside a large day.
	thinnest = 1.5
)

// kindsOfMoney has a status for each of final, unresolved and disputed money.
var kindsOfMoney = [...]lineage.Status{lineage.StatusFinal, lineage.StatusVerifying, lineage.StatusDisputed}

// chart is payments by day as stacked bars. Positions are percentages, so it fits any width without scaling its text.
type chart struct {
	Bars []bar
	// Top and Middle label the grid. They are empty if nothing was paid.
	Top, Middle string
}

type bar struct {
	lineage.Totals
	Day      time.Time
	X        float64
	Labelled bool
	Segments []segment
}

type segment struct {
	Status    lineage.Status
	Y, Height float64
}

func chartOf(days []lineage.Totals, start time.Time, currency lineage.Currency) chart {
	c := chart{Bars: make([]bar, chartDays)}
	highest := new(big.Int)
	for i := range c.Bars {
		b := &c.Bars[i]
		b.Day, b.X, b.Labelled = start.AddDate(0, 0, i), 100*float64(i)/chartDays, i%7 == 0
		if at := slices.IndexFunc(days, func(day lineage.Totals) bool { return day.Key == b.Day.Format(time.DateOnly) }); at >= 0 {
			b.Totals = days[at]
		}
		if paid := b.Paid(); paid.Big().Cmp(highest) > 0 {
			highest = paid.Big()
		}
	}
	if highest.Sign() == 0 {
		return c
	}
	top := roundUp(highest)
	c.Top, c.Middle = axisLabel(top, currency), axisLabel(new(big.Int).Rsh(top, 1), currency)
	for i := range c.Bars {
		c.Bars[i].stack(top)
	}
	return c
}

func (b *bar) stack(top *big.Int) {
	y := 100.0
	for _, status := range kindsOfMoney {
		if amount := b.Money.Of(status).Big(); amount.Sign() > 0 {
			share, _ := new(big.Rat).SetFrac(amount, top).Float64()
			height := max(100*share, thinnest)
			y -= height
			b.Segments = append(b.Segments, segment{status, y, height})
		}
	}
}

// roundUp is the next number above with one significant digit, and even, so that half of it is exact.
func roundUp(amount *big.Int) *big.Int {
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(len(amount.String())-1)), nil)
	rounded := new(big.Int).Quo(amount, unit)
	rounded.Add(rounded, big.NewInt(1)).Mul(rounded, unit)
	return rounded.Add(rounded, big.NewInt(int64(rounded.Bit(0))))
}

// axisLabel writes a round amount, with an exponent where its zeros would not fit a phone.
func axisLabel(amount *big.Int, currency lineage.Currency) string {
	if label := coins(amount, currency); len(label) <= 24 {
		return label
	}
	digits := amount.String()
	exponent := len(digits) - 1 - int(currency.Decimals)
	digits += "0"
	return fmt.Sprintf("%s.%se%d", digits[:1], digits[1:2], exponent)
}
