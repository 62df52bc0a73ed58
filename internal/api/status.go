package api

import (
	"context"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/arcv-indexer/arcv-indexer/internal/store"
)

func (s *server) routeStatus() {
	get(s, huma.Operation{OperationID: "list-deployments", Path: "/v1/deployments", Summary: "List the deployments, each with its status"},
		func(ctx context.Context, _ *struct{}) (*reply[Page[store.Status]], error) {
			statuses, err := s.statuses(ctx, store.Selector{}, readTimeout)
			return &reply[Page[store.Status]]{Page[store.Status]{Items: statuses}}, err
		})
	get(s, huma.Operation{OperationID: "get-status", Path: "/v1/status", Summary: "Show how far a deployment has come, with its totals"},
		func(ctx context.Context, in *Choice) (*reply[store.Status], error) {
			return view(ctx, s, *in, nil, (*store.Snapshot).Status)
		})
}

func (s *server) statuses(ctx context.Context, selector store.Selector, timeout time.Duration) ([]store.Status, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	all, err := s.Store.Deployments(ctx)
	statuses := []store.Status{}
	for i := 0; i < len(all) && err == nil; i++ {
		if selector.Matches(&all[i]) {
			var status store.Status
			status, err = store.Get(ctx, s.Store.Ledger(&all[i]), (*store.Snapshot).Status)
			statuses = append(statuses, status)
		}
	}
	return statuses, err
}
