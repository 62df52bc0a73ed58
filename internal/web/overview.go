package web

import (
	"slices"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// previewSize is how many findings and datasets the overview shows.
const previewSize = 5

type overview struct {
	Status *ledger.Status
	Health health
	// Counts are those of the tabs that they lead to.
	Counts *lineage.Counts
	// LastMonth sums the payments of the month that begins at LastMonthStart, in UTC.
	LastMonth      lineage.Totals
	LastMonthStart time.Time
	Chart          chart
	Findings       []lineage.Finding
	Latest         []lineage.Dataset
}

func overviewPage(v *visit) (page, error) {
	o := &overview{Status: v.status, Health: v.health, LastMonthStart: monthBefore(v.now, 1)}
	chartStart := v.now.AddDate(0, 0, 1-chartDays)
	// Two months hold 62 days at most, and the chart may begin two days before a February.
	before := slices.MinFunc([]time.Time{o.LastMonthStart, chartStart}, time.Time.Compare).AddDate(0, 0, -1)
	days, err := v.snapshot.Totals(lineage.ByDay, before.Format(time.DateOnly), 64)
	if err != nil {
		return page{}, err
	}
	o.LastMonth, o.Chart = sumOfMonth(days, o.LastMonthStart), chartOf(days, chartStart, v.Currency)
	if o.Findings, err = v.snapshot.Findings(ledger.FindingQuery{Unacknowledged: true, Descending: true, Limit: previewSize}); err != nil {
		return page{}, err
	}
	disputed, err := v.snapshot.CountDatasets(ledger.DatasetQuery{Statuses: []lineage.Status{lineage.StatusDisputed}, PaidRejections: true})
	if err != nil {
		return page{}, err
	}
	o.Counts = new(v.status.Counts)
	o.Counts.Disputed = disputed.Datasets
	o.Latest, err = v.snapshot.Datasets(ledger.DatasetQuery{Descending: true, Limit: previewSize})
	return page{Title: "Overview", Template: "overview", Data: o}, err
}

func sumOfMonth(days []lineage.Totals, month time.Time) (sum lineage.Totals) {
	for _, day := range days {
		if day.Key[:len(monthLayout)] != month.Format(monthLayout) {
			continue
		}
		sum.Payments += day.Payments
		for _, status := range kindsOfMoney {
			sum.Money.Of(status).Add(day.Money.Of(status).Big())
		}
	}
	return sum
}
