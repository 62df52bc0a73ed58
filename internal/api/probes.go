package api

import (
	"context"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// probeTimeout lets a probe say that the database hangs before its caller gives up.
const probeTimeout = 5 * time.Second

// Probe is the reply of a probe that holds.
type Probe struct {
	Status string `json:"status" enum:"healthy,ready"`
}

func (s *server) routeProbes() {
	open := []map[string][]string{{}}
	get(s, huma.Operation{OperationID: "healthy", Path: "/healthz", Security: open, Summary: "200 if the ledger can be read, else 503"},
		func(ctx context.Context, _ *struct{}) (*reply[Probe], error) {
			ctx, cancel := context.WithTimeout(ctx, probeTimeout)
			defer cancel()
			_, err := s.Store.Deployments(ctx)
			return &reply[Probe]{Probe{"healthy"}}, err
		})
	get(s, huma.Operation{
		OperationID: "ready", Path: "/readyz", Security: open,
		Summary: "200 if indexing is caught up, making progress, able to write and not halted, else 503",
	},
		func(ctx context.Context, _ *struct{}) (*reply[Probe], error) {
			return &reply[Probe]{Probe{"ready"}}, s.ready(ctx)
		})
}

func (s *server) ready(ctx context.Context) error {
	if s.Store.WriteFailure() != nil {
		// The error itself names the database's host, and probes need no token.
		return huma.Error503ServiceUnavailable("the database takes no writes, as when its disk is full: the server's log says why")
	}
	statuses, err := s.statuses(ctx, s.Watched, probeTimeout)
	if err != nil {
		return err
	}
	if len(statuses) == 0 {
		return huma.Error503ServiceUnavailable("nothing has been indexed yet")
	}
	var reasons []string
	for i := range statuses {
		if reason := s.notReady(&statuses[i]); reason != "" {
			deployment := ledger.Deployment{Scope: lineage.Scope{ChainID: statuses[i].ChainID, Registry: statuses[i].Registry}}
			reasons = append(reasons, deployment.String()+": "+reason)
		}
	}
	if reasons != nil {
		return huma.Error503ServiceUnavailable(strings.Join(reasons, "; "))
	}
	return nil
}

func (s *server) notReady(status *ledger.Status) string {
	if reason := status.Progress().NotReady(s.Store.Now(), s.ReadyWithin); reason != "" {
		return reason
	}
	// Later, the time since the last answer says the same.
	startedLately := time.Since(s.NodeMissingAt) <= s.ReadyWithin
	if startedLately && !status.PolledAt.After(s.NodeMissingAt) {
		return "no node has answered since the start"
	}
	return ""
}
