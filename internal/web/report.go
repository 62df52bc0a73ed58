package web

import (
	"cmp"
	"errors"
	"net/http"
	"time"

	"github.com/arcv-indexer/arcv-indexer/internal/store"
	"github.com/arcv-indexer/arcv-indexer/internal/text"
)

const (
	monthLayout = "2006-01"
	// reportRows is more than anyone reads in a browser. The page links to the whole report.
	reportRows = 500
)

type report struct {
	store.Report
	Month time.Time
	Zone  string
	// Pinned is set if the request named a feed position.
	Pinned bool
	// Cut is set if some bounties or contributors are not shown.
	Cut                                  bool
	Earlier, Later, Permalink, CSV, JSON string
}

func reportPage(v *visit) (page, error) {
	month, zone := cmp.Or(v.param("month"), lastMonth(v.now).Format(monthLayout)), cmp.Or(v.param("tz"), "UTC")
	from, to, err := store.Period{Month: month, Zone: zone}.Closed()
	if wrong, ok := errors.AsType[*store.PeriodError](err); ok {
		err = badParameter(wrong.Part, errors.New(wrong.Problem))
	}
	asOf := optional(v, "as_of", text.ParseNumber)
	if err := cmp.Or(err, v.err); err != nil {
		return page{}, err
	}
	sums, err := v.snapshot.Report(store.ReportQuery{From: from, To: to, AsOf: asOf})
	if errors.Is(err, store.ErrRefused) {
		return page{}, badParameter("as_of", err)
	}
	first := time.Date(from.Year(), from.Month(), 1, 0, 0, 0, 0, time.UTC)
	r := &report{
		Report: sums, Month: first, Zone: zone, Pinned: asOf != nil, Cut: max(len(sums.Bounties), len(sums.Contributors)) > reportRows,
		Earlier:   v.link("/report", "month", first.AddDate(0, -1, 0).Format(monthLayout), "tz", v.param("tz")),
		Later:     v.link("/report", "month", first.AddDate(0, 1, 0).Format(monthLayout), "tz", v.param("tz")),
		Permalink: v.link("/report", "month", month, "tz", zone, "as_of", sums.AsOf),
		JSON:      v.link("/v1/report", "month", month, "tz", zone, "as_of", sums.AsOf),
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
