// Package world serves a generated chain and its artifacts from one address.
// The same Options give the same events, so every indexer does the same work.
//
//	/               JSON-RPC, over HTTP or WebSocket
//	/raw/{id}       an artifact
//	/tx/{id}/status always confirmed
//	/clients/{name} the same gateway routes, under that client's own rate limit
//	/calls          counts by JSON-RPC method and gateway route
//	/published      when each live block was published
//	/validators     the validator set, as a file for --validators
package world

import (
	"context"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
)

// The caps of Arc's public endpoint and of its node software.
const (
	DefaultMaxRange = 10_000
	DefaultMaxBatch = 100
)

// quietTail empty blocks end the history. Some indexers read the last 30 blocks
// one by one, and that wait is no part of a backfill's speed.
const quietTail = 40

// maxPrerendered is the most transactions whose replies are worth holding: about 1 GB.
const maxPrerendered = 250_000

// Options describe a world.
type Options struct {
	genchain.Shape
	Datasets     int
	Validators   int           // how many sign each block; with 0, no certificates are served
	Prerender    bool          // trade memory for cheaper replies, unless the chain is too long
	Latency      time.Duration // of each JSON-RPC and gateway request
	MaxRange     uint64
	MaxBatch     int
	DownloadRate float64 // artifacts a second for each client; 0 is no limit
}

// A Publication is a block that was mined live.
type Publication struct {
	Block    uint64    `json:"block"`
	Datasets uint64    `json:"datasets"` // the count after this block
	Time     time.Time `json:"time"`
}

// World is a chain and a gateway. It is an http.Handler.
type World struct {
	http.Handler
	Chain *genchain.Chain

	workload *genchain.Workload
	gateway  *gateway

	mu        sync.Mutex
	published []Publication
}

// New generates a history that ends about now.
func New(options Options) *World {
	var names []string
	for i := range options.Validators {
		names = append(names, strconv.Itoa(i))
	}
	chain := genchain.New(genchain.Config{
		Validators: genchain.Validators(names...),
		Genesis:    time.Now().Add(-time.Duration(options.Datasets+quietTail) * genchain.BlockTime),
		Latency:    options.Latency,
		MaxRange:   options.MaxRange,
		MaxBatch:   options.MaxBatch,
	})
	w := &World{Chain: chain, workload: genchain.NewWorkload(chain, options.Shape), gateway: newGateway(options)}
	w.workload.Grow(options.Datasets)
	chain.MineEmpty(quietTail)
	perRound := genchain.SubmissionsPerRound + genchain.PaymentsPerRound + options.Others
	if options.Prerender && options.Datasets/genchain.SubmissionsPerRound*perRound <= maxPrerendered {
		chain.Prerender()
	}

	mux := http.NewServeMux()
	mux.Handle("/{$}", chain)
	w.gateway.route(mux)
	mux.Handle("GET /calls", asJSON(w.Calls))
	mux.Handle("GET /published", asJSON(w.Published))
	mux.HandleFunc("GET /validators", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(chain.Block(0).ValidatorFile()) })
	w.Handler = mux
	return w
}

func asJSON[T any](value func() T) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(value())
	}
}

// Calls are the requests served so far.
type Calls struct {
	RPC       map[string]int `json:"rpc"`
	Downloads int64          `json:"downloads"`
	Statuses  int64          `json:"statuses"`
}

// TotalRPC counts each item of a batch as a call.
func (c Calls) TotalRPC() (total int) {
	for n := range maps.Values(c.RPC) {
		total += n
	}
	return total
}

// Calls returns the requests served so far.
func (w *World) Calls() Calls {
	return Calls{RPC: w.Chain.Calls(), Downloads: w.gateway.downloads.Load(), Statuses: w.gateway.statuses.Load()}
}

// MineLive publishes a busy block about every interval, until ctx ends. Each
// wait is within a fifth of interval, so that no poller stays in step with it.
func (w *World) MineLive(ctx context.Context, interval time.Duration) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(interval*4/5 + rand.N(interval*2/5+1)):
		}
		w.mu.Lock()
		b := w.workload.MineBusy()
		w.published = append(w.published, Publication{Block: b.Number, Datasets: b.DatasetCount(), Time: time.Now()})
		w.mu.Unlock()
	}
}

// Published returns the blocks that MineLive has mined, oldest first.
func (w *World) Published() []Publication {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.published)
}
