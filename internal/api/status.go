package api

import (
	"context"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/arcv-indexer/arcv-indexer/ledger"
)

func (s *server) routeStatus() {
	get(s, huma.Operation{OperationID: "list-deployments", Path: "/v1/deployments", Summary: "List the deployments, each with its status"},
		func(ctx context.Context, _ *struct{}) (*reply[Page[ledger.Status]], error) {
			statuses, err := s.statuses(ctx, ledger.Selector{}, readTimeout)
			return &reply[Page[ledger.Status]]{Page[ledger.Status]{Items: statuses}}, err
		})
	get(s, huma.Operation{OperationID: "get-status", Path: "/v1/status", Summary: "Show how far a deployment has come, with its totals"},
		func(ctx context.Context, in *Choice) (*reply[ledger.Status], error) {
			return view(ctx, s, *in, nil, (*ledger.Snapshot).Status)
		})
}

func (s *server) statuses(ctx context.Context, selector ledger.Selector, timeout time.Duration) ([]ledger.Status, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	all, err := s.Store.Deployments(ctx)
	statuses := []ledger.Status{}
	for i := 0; i < len(all) && err == nil; i++ {
		if selector.Matches(&all[i]) {
			var status ledger.Status
			status, err = ledger.Get(ctx, s.Store.Ledger(&all[i]), (*ledger.Snapshot).Status)
			statuses = append(statuses, status)
		}
	}
	return statuses, err
}
