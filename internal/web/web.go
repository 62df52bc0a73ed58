// Package web serves the dashboard. It only reads the ledger, each page from one snapshot, and its
// pages ask for nothing outside their own origin. Every page but the monthly report is drawn from
// totals and one keyset page of rows.
package web

import (
	"context"
	"embed"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/arcv-indexer/arcv-indexer/internal/advice"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/text"
)

//go:embed assets templates
var files embed.FS

// contentPolicy allows no inline script or style, so text that escaped its quoting still could not run.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Config is what the dashboard needs.
type Config struct {
	Store *ledger.Store
	// Gateway is the public base URL, with no slash at its end, for links to artifacts. With "" there are none.
	Gateway string
	Logger  *slog.Logger
	// ReadyWithin is how long indexing may stand still and count as healthy.
	ReadyWithin time.Duration
	// Commands completes those in next steps, for whoever may read.
	Commands advice.Commands
}

type dashboard struct {
	Config
	// templates holds a parsed set for each site.
	templates sync.Map
}

// New returns the dashboard, to be mounted at / beside the API.
func New(config Config) http.Handler {
	d := &dashboard{Config: config}
	mux := http.NewServeMux()
	mux.Handle("GET /assets/{name}", http.FileServerFS(files))
	mux.Handle("GET /{$}", d.serve(overviewPage))
	mux.Handle("GET /search", d.answer(d.search))
	mux.Handle("GET /datasets", d.serve(withForm("Datasets", "wrong-datasets", datasetsPage, "bounty_id", "contributor", "q")))
	mux.Handle("GET /datasets/{id}", d.serve(datasetPage))
	mux.Handle("GET /money", d.serve(withForm("Money", "wrong-money", moneyPage, "month", "from", "to", "tz", "bounty_id")))
	mux.Handle("GET /bounties", d.serve(bountiesPage))
	mux.Handle("GET /bounties/{id}", d.serve(bountyPage))
	mux.Handle("GET /contributors", d.serve(contributorsPage))
	mux.Handle("GET /contributors/{address}", d.serve(contributorPage))
	mux.Handle("GET /findings", d.serve(findingsPage))
	mux.Handle("GET /findings/{id}", d.serve(findingPage))
	mux.Handle("GET /report", inTurn(d.serve(withForm("Report", "wrong-report", reportPage, "month", "tz"))))
	mux.Handle("GET /deployments", d.serve(nil))
	mux.Handle("GET /", d.serve(func(*visit) (page, error) {
		return page{}, &problem{http.StatusNotFound, "No such page", "Nothing is at this address."}
	}))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("Cache-Control", "private, no-cache")
		mux.ServeHTTP(w, r)
	})
}

// page is the part of a reply that differs from one address to the next.
type page struct {
	Title    string
	Template string
	Data     any
	// Still pages are too costly to read again at each change.
	Still bool
	// code is 200 if zero.
	code     int
	redirect string
}

// problem is a failure that is explained to the visitor.
type problem struct {
	code          int
	Title, Detail string
}

func (p *problem) Error() string { return p.Detail }

// serve answers with a page of the deployment that the request names. With no page to read, it offers the choice.
func (d *dashboard) serve(read func(*visit) (page, error)) http.HandlerFunc {
	return d.answer(func(v *visit) (page, error) { return d.read(v, read) })
}

func (d *dashboard) answer(read func(*visit) (page, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		query, err := readQuery(r.URL.RawQuery)
		v := &visit{request: r, query: query, now: d.Store.Now().UTC(), site: site{gateway: d.Gateway}, problems: map[string]string{}}
		var p page
		if err == nil {
			p, err = read(v)
		}
		if err != nil {
			p = d.explain(r.Context(), err)
		}
		if p.redirect != "" {
			http.Redirect(w, r, p.redirect, http.StatusSeeOther)
			return
		}
		if err := d.render(w, v, p); err != nil {
			d.Logger.Error("cannot draw a dashboard page", "page", p.Template, "error", err)
			http.Error(w, "The page could not be drawn. The server's log has the cause.", http.StatusInternalServerError)
		}
	}
}

func (d *dashboard) read(v *visit, read func(*visit) (page, error)) (page, error) {
	ctx := v.request.Context()
	selector := ledger.Selector{ChainID: optional(v, "chain_id", text.ParseNumber), Registry: optional(v, "registry", lineage.FindAddress)}
	if v.err != nil {
		return page{}, v.err
	}
	all, err := d.Store.Deployments(ctx)
	if err != nil {
		return page{}, err
	}
	fitting := slices.DeleteFunc(slices.Clone(all), func(each ledger.Deployment) bool { return !selector.Matches(&each) })
	if read == nil || len(fitting) != 1 {
		return d.deploymentsPage(v, all, len(fitting))
	}
	v.site = d.siteOf(&fitting[0], len(all) > 1)
	v.nameIn(v.query)
	return ledger.Get(ctx, d.Store.Ledger(&fitting[0]), func(s *ledger.Snapshot) (page, error) {
		status, health, err := d.readHealth(s, v.now)
		if err != nil {
			return page{}, err
		}
		end, err := s.FeedEnd()
		if err != nil {
			return page{}, err
		}
		v.snapshot, v.status, v.health = s, &status, health
		v.changes = v.link("/v1/changes", "cursor", end)
		return read(v)
	})
}

func (d *dashboard) explain(ctx context.Context, err error) page {
	p, known := errors.AsType[*problem](err)
	if !known {
		if ctx.Err() == nil {
			d.Logger.Warn("the dashboard cannot read the ledger", "error", err)
		}
		p = &problem{
			http.StatusServiceUnavailable, "The ledger cannot be read", "The database did not answer. The server's log has the cause.",
		}
	}
	return page{Title: p.Title, Template: "problem", Data: p, code: p.code}
}
