package web

import (
	"cmp"
	"errors"
	"net/http"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger"
)

const (
	// reportRows is more than anyone reads in a browser. The page links to the whole report.
	reportRows = 500
	reportGone = "This ledger does not hold the change at which the report was made. It is another deployment's, " +
		"or this one was indexed again or restored since. Use a backup that holds the change, or make a new report."
)

type report struct {
	ledger.Report
	Month time.Time
	Zone  string
	Form  form
	// Pinned is set if the request named an earlier report, and Bare if it did so by a position alone.
	Pinned, Bare bool
	// Cut is set if some bounties or contributors are not shown.
	Cut                                           bool
	Earlier, Later, Present, Permalink, CSV, JSON string
	// Statement is the same month on the Money page.
	Statement string
}

func reportPage(v *visit) (page, error) {
	if shortcut := v.shortcut(); shortcut != "" {
		return page{redirect: shortcut}, nil
	}
	month, zone := cmp.Or(v.param("month"), monthBefore(v.now.In(v.zone()), 1).Format(monthLayout)), v.zone().String()
	from, to := v.bounds(ledger.Period{Month: month})
	asOf := cmp.Or(optional(v, "as_of", ledger.ParseAsOf), &ledger.AsOf{})
	if v.err != nil {
		return page{}, v.err
	}
	sums, err := v.snapshot.Report(ledger.ReportQuery{From: from, To: to, AsOf: asOf.Position, AsOfTime: asOf.Time})
	if errors.Is(err, ledger.ErrReportGone) {
		return page{}, &problem{http.StatusGone, "That report cannot be repeated here", reportGone}
	}
	if errors.Is(err, ledger.ErrRefused) {
		return page{}, badParameter("as_of", err)
	}
	first := time.Date(from.Year(), from.Month(), 1, 0, 0, 0, 0, time.UTC)
	r := &report{
		Report: sums, Month: first, Zone: zone, Form: v.form().with("month", month),
		Pinned: asOf.Position != nil, Bare: asOf.Time == nil && sums.AsOf > 0 && asOf.Position != nil,
		Cut:       max(len(sums.Bounties), len(sums.Contributors)) > reportRows,
		Earlier:   v.link("/report", "month", first.AddDate(0, -1, 0).Format(monthLayout), "tz", v.param("tz")),
		Later:     v.link("/report", "month", first.AddDate(0, 1, 0).Format(monthLayout), "tz", v.param("tz")),
		Present:   v.link("/report", "month", month, "tz", zone),
		Permalink: v.link("/report", "month", month, "tz", zone, "as_of", sums.AsOfCursor),
		JSON:      v.link("/v1/report", "month", month, "tz", zone, "as_of", sums.AsOfCursor),
		Statement: v.link("/money", "month", month, "tz", zone),
		CSV:       v.link("/v1/export", "month", month, "tz", zone),
	}
	r.Bounties, r.Contributors = r.Bounties[:min(len(r.Bounties), reportRows)], r.Contributors[:min(len(r.Contributors), reportRows)]
	return page{Title: "Report for " + first.Format("January 2006"), Template: "report", Data: r, Still: true}, err
}

// inTurn serves one request at a time. A report reads a month of payments, and other pages must not wait for a connection behind several.
func inTurn(next http.Handler) http.HandlerFunc {
	turn := make(chan struct{}, 1)
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case turn <- struct{}{}:
			defer func() { <-turn }()
			next.ServeHTTP(w, r)
		case <-r.Context().Done():
		}
	}
}
