// Package metrics tells Prometheus how the ledger stands and how outside services answer.
// Figures of the ledger are read at each scrape, so they never outlive what they describe.
package metrics

import (
	"context"
	"errors"

	"github.com/prometheus/client_golang/prometheus"
)

// Requests counts what this process asks of nodes and gateways. Their names come without secrets.
type Requests struct {
	rpcCalls, rpcErrors, gatewayRequests, gatewayErrors *prometheus.CounterVec
}

// NewRequests starts at zero.
func NewRequests() *Requests {
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return prometheus.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	return &Requests{
		counter("arcv_rpc_calls_total", "JSON-RPC calls, each one in a batch counted.", "endpoint", "method"),
		counter("arcv_rpc_errors_total", "JSON-RPC calls that failed or were refused.", "endpoint", "method"),
		counter("arcv_gateway_requests_total", "Requests to Arweave gateways.", "gateway"),
		counter("arcv_gateway_errors_total", "Requests to Arweave gateways that failed. A 202 or 404 is an answer.", "gateway"),
	}
}

// ObserveRPC is for chain.Config.Observe.
func (r *Requests) ObserveRPC(endpoint, method string, err error) {
	count(r.rpcCalls, r.rpcErrors, err, endpoint, method)
}

// ObserveGateway is for arweave.Config.Observe.
func (r *Requests) ObserveGateway(gateway string, err error) {
	count(r.gatewayRequests, r.gatewayErrors, err, gateway)
}

// count creates the error series with the first request, so that Prometheus sees the first error as a rise.
func count(all, failed *prometheus.CounterVec, err error, labels ...string) {
	all.WithLabelValues(labels...).Inc()
	if failures := failed.WithLabelValues(labels...); err != nil && !errors.Is(err, context.Canceled) {
		failures.Inc()
	}
}
