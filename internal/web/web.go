// Package web serves the dashboard. It only reads the ledger, and its pages
// ask for nothing outside their own origin.
package web

import (
	"log/slog"
	"net/http"

	"github.com/arcv-indexer/arcv-indexer/internal/store"
)

// Config is what the dashboard needs.
type Config struct {
	Store *store.Store
	// Gateway is the public base URL for links to artifacts. With "" there are none.
	Gateway string
	Logger  *slog.Logger
}

// New returns the dashboard, to be mounted at / beside the API.
func New(Config) http.Handler {
	return http.NewServeMux()
}
