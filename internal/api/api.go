// Package api serves the ledger over HTTP. Each reply comes from one consistent state of it, bad
// input gets a 400 that names it, and no client keeps a database connection while it is being written to.
package api

import (
	"log/slog"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"golang.org/x/sync/semaphore"

	"github.com/arcv-indexer/arcv-indexer/internal/advice"
	"github.com/arcv-indexer/arcv-indexer/internal/operator"
	"github.com/arcv-indexer/arcv-indexer/internal/payable"
	"github.com/arcv-indexer/arcv-indexer/ledger"
)

// Config is what the API needs.
type Config struct {
	// Listen is a host and port. Any host but loopback needs Token or Public.
	Listen string
	// Token, if set, is asked of every request but the probes.
	Token string
	// Public lets anyone read who can reach the port, under any host name.
	Public bool
	// CORSOrigins are the web origins whose scripts may use the API.
	CORSOrigins []string
	// ReadyWithin is how long indexing may stand still and count as ready.
	ReadyWithin time.Duration
	// NodeMissingAt is when this process started without a node, or zero. It is not ready until a node has answered since.
	NodeMissingAt time.Time
	Version       string
	Calls         operator.Limits
	// Commands completes those in next steps, for whoever may read.
	Commands advice.Commands

	// Store is the API's own, so that its clients never hold a connection that indexing waits for.
	Store *ledger.Store
	// Payable answers whether datasets may be paid. It is nil if there is no node to ask.
	Payable *payable.Queue
	// Watched chooses the deployments that /readyz speaks for.
	Watched            ledger.Selector
	Dashboard, Metrics http.Handler
	Logger             *slog.Logger
}

type server struct {
	Config
	api                                     huma.API
	feed                                    *feed
	longReads, streams, exports, replyFiles places
	replyMemory                             *semaphore.Weighted
}

// New returns the API with the dashboard and the metrics, behind the checks of access.
func New(config Config) http.Handler {
	s := &server{
		Config: config, feed: newFeed(config.Store),
		longReads: make(places, min(longReads, config.Store.Readers()/2)),
		streams:   make(places, maxStreams), exports: make(places, maxExports),
		replyFiles: make(places, maxReplyFiles), replyMemory: semaphore.NewWeighted(replyMemory),
	}
	routes := http.NewServeMux()
	s.describe(routes)
	routes.Handle("GET /metrics", config.Metrics)

	api, all := strictly(routes), http.NewServeMux()
	// These have limits of their own, or need none. Some wait for long, and must not hold a page's turn meanwhile.
	for _, pattern := range []string{
		"/v1/calls", "/v1/changes", "/v1/export", "/v1/journal", "/v1/datasets/{id}/payable",
		"/openapi.json", "/metrics", "/healthz", "/readyz",
	} {
		all.Handle(pattern, api)
	}
	// A page is encoded after its connection is given back, so the pool alone does not bound how many are in memory.
	all.Handle("/v1/", inTurn(config.Store.Readers(), "pages", api))
	all.Handle("/v1/report", inTurn(1, "reports", api))
	all.Handle("/", config.Dashboard)
	return config.guard(s.holdReplies(all))
}
