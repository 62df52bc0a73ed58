package world

import (
	"io"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
)

const confirmed = `{"block_height":1800000,` +
	`"block_indep_hash":"AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA",` +
	`"number_of_confirmations":1000}`

// gateway serves the artifact of any canonical id. A client over its rate is
// kept waiting rather than refused, as on a full link.
type gateway struct {
	latency  time.Duration
	rate     rate.Limit
	limiters sync.Map // client name to *rate.Limiter

	downloads, statuses atomic.Int64
}

func newGateway(options Options) *gateway {
	return &gateway{latency: options.Latency, rate: rate.Limit(options.DownloadRate)}
}

func (g *gateway) route(mux *http.ServeMux) {
	for _, prefix := range []string{"", "/clients/{client}"} {
		mux.HandleFunc("GET "+prefix+"/raw/{id}", g.serveArtifact)
		mux.HandleFunc("GET "+prefix+"/tx/{id}/status", g.serveStatus)
	}
}

func (g *gateway) serveArtifact(w http.ResponseWriter, r *http.Request) {
	if g.rate > 0 {
		limiter, _ := g.limiters.LoadOrStore(r.PathValue("client"), rate.NewLimiter(g.rate, 1))
		if limiter.(*rate.Limiter).Wait(r.Context()) != nil {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
	}
	time.Sleep(g.latency)
	content, found := genchain.Artifact(r.PathValue("id"))
	if !found {
		http.NotFound(w, r)
		return
	}
	g.downloads.Add(1)
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Length", strconv.Itoa(len(content)))
	_, _ = w.Write(content)
}

func (g *gateway) serveStatus(w http.ResponseWriter, _ *http.Request) {
	time.Sleep(g.latency)
	g.statuses.Add(1)
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(w, confirmed)
}
