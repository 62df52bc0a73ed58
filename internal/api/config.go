package api

import (
	"log/slog"
	"net/http"
	"time"

	"github.com/arcv-indexer/arcv-indexer/internal/operator"
	"github.com/arcv-indexer/arcv-indexer/internal/proof"
	"github.com/arcv-indexer/arcv-indexer/internal/store"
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
	Version     string
	Calls       operator.Limits

	// Store is the API's own, so that its clients never hold a connection that indexing waits for.
	Store *store.Store
	// Proofs is nil to export only what the ledger kept.
	Proofs *proof.Exporter
	// Watched chooses the deployments that /readyz speaks for.
	Watched            store.Selector
	Dashboard, Metrics http.Handler
	Logger             *slog.Logger
}
