// Package api serves the ledger over HTTP. Each reply comes from one consistent state of it, bad
// input gets a 400 that names it, and no client keeps a database connection while it is being written to.
package api

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/arcv-indexer/arcv-indexer/internal/store"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// readTimeout is far above any page's cost, so it ends only requests that queue behind too many others.
	readTimeout = 30 * time.Second
	// longReads is how many exports and reports read at once. It is half of the smaller pool, so pages never queue behind them.
	longReads = 2
	// longReadTimeout bounds the life of a snapshot, which keeps the database from reclaiming space.
	longReadTimeout = 15 * time.Minute
)

type server struct {
	Config
	api                         huma.API
	feed                        *feed
	longReads, streams, exports places
}

// New returns the API with the dashboard and the metrics, behind the checks of access.
func New(config Config) http.Handler {
	s := &server{
		Config: config, feed: newFeed(config.Store),
		longReads: make(places, longReads), streams: make(places, maxStreams), exports: make(places, maxExports),
	}
	routes := http.NewServeMux()
	s.api = humago.New(routes, openAPIConfig(&config))
	s.routes()
	correctSchemas(s.api.OpenAPI().Components.Schemas)
	routes.Handle("GET /metrics", config.Metrics)

	api, all := strictly(routes), http.NewServeMux()
	for _, pattern := range []string{"/v1/", "/openapi.json", "/metrics", "/healthz", "/readyz"} {
		all.Handle(pattern, api)
	}
	all.Handle("/", config.Dashboard)
	return config.guard(all)
}

// reply is a response with a JSON body.
type reply[T any] struct{ Body T }

// get registers a route that reads, and turns its errors into problem details.
func get[In, Out any](s *server, operation huma.Operation, handle func(context.Context, *In) (*Out, error)) {
	operation.Method = http.MethodGet
	huma.Register(s.api, operation, func(ctx context.Context, in *In) (*Out, error) {
		out, err := handle(ctx, in)
		return out, s.problem(err)
	})
}

// Choice is the parameters that choose among deployments.
type Choice struct {
	ChainID  string `query:"chain_id" doc:"The deployment's chain. Needed only if the database holds several."`
	Registry string `query:"registry" doc:"The deployment's registry address. Needed only if the database holds several."`
}

// ledger finds the chosen deployment, unless a parameter was bad.
func (s *server) ledger(ctx context.Context, choice Choice, bad badParameters) (*store.Ledger, error) {
	selector := store.Selector{
		ChainID:  optional(&bad, "chain_id", choice.ChainID, parseNumber),
		Registry: optional(&bad, "registry", choice.Registry, lineage.ParseAddress),
	}
	if err := bad.err(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	return s.Store.Find(ctx, selector)
}

// view replies with what read finds in the chosen deployment.
func view[T any](ctx context.Context, s *server, choice Choice, bad badParameters, read func(*store.Snapshot) (T, error)) (*reply[T], error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	ledger, err := s.ledger(ctx, choice, bad)
	if err != nil {
		return nil, err
	}
	body, err := store.Get(ctx, ledger, read)
	return &reply[T]{body}, err
}

// viewAtLength is for reads whose cost grows with the ledger. They take turns.
func (s *server) viewAtLength(ctx context.Context, ledger *store.Ledger, read func(*store.Snapshot) error) error {
	defer allowWriting(ctx)
	if err := s.longReads.take(ctx, readTimeout, "exports and reports"); err != nil {
		return err
	}
	defer s.longReads.free()
	ctx, cancel := context.WithTimeout(ctx, longReadTimeout)
	defer cancel()
	return ledger.View(ctx, read)
}

// places bounds how many requests do one thing at once.
type places chan struct{}

func (p places) take(ctx context.Context, patience time.Duration, what string) error {
	select {
	case p <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(patience):
		return busy("too many " + what + " are under way: try again shortly")
	}
}

func (p places) free() { <-p }

// strictly answers as problem details what the router would answer in plain text, and refuses
// a query of which it would drop a part: a filter that is ignored gives a wrong answer that looks right.
func strictly(routes *http.ServeMux) http.Handler {
	routed := func(r http.Request, method string) bool {
		r.Method = method
		_, pattern := routes.Handler(&r)
		return pattern != ""
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
		if routed(*r, r.Method) {
			if err := checkQuery(r.URL.RawQuery); err != nil {
				writeProblem(w, err)
			} else {
				routes.ServeHTTP(w, r)
			}
			return
		}
		var allowed []string
		for _, method := range []string{http.MethodGet, http.MethodPost} {
			if routed(*r, method) {
				allowed = append(allowed, method)
			}
		}
		if allowed == nil {
			writeProblem(w, huma.Error404NotFound("there is no such route: /openapi.json lists them"))
			return
		}
		w.Header().Set("Allow", strings.Join(allowed, ", "))
		writeProblem(w, huma.Error405MethodNotAllowed("this route takes "+strings.Join(allowed, " and ")))
	})
}
