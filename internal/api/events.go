package api

import (
	"context"
	"fmt"

	"github.com/danielgtaylor/huma/v2"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/text"
)

// maxEventName is far above any name in an ABI.
const maxEventName = 256

type eventsRequest struct {
	Name      string `query:"name" example:"DatasetRejected" doc:"The event's name, as the ABI spells it."`
	DatasetID string `query:"dataset_id" doc:"Only the events that name this dataset."`
	BountyID  string `query:"bounty_id" doc:"Only the events that name this bounty."`
	Paging
	Choice
}

func (s *server) routeEvents() {
	operation := huma.Operation{OperationID: "list-events", Path: "/v1/events", Summary: "List the registry's logs, in chain order"}
	get(s, operation, func(ctx context.Context, in *eventsRequest) (*reply[Page[lineage.RegistryEvent]], error) {
		var bad badParameters
		query := ledger.EventQuery{
			Name:      orZero(optional(&bad, "name", in.Name, parseEventName)),
			DatasetID: optional(&bad, "dataset_id", in.DatasetID, lineage.FindDatasetID),
			BountyID:  optional(&bad, "bounty_id", in.BountyID, lineage.FindBountyID),
			After:     optional(&bad, "cursor", in.Cursor, ledger.ParseEventCursor),
			Limit:     in.Limit,
		}
		return view(ctx, s, in.Choice, bad, func(snapshot *ledger.Snapshot) (Page[lineage.RegistryEvent], error) {
			events, next, err := snapshot.Events(query)
			page := Page[lineage.RegistryEvent]{Items: events}
			if next != nil {
				page.Next = new(next.String())
			}
			return page, err
		})
	})
}

func parseEventName(name string) (string, error) {
	if name == "" || text.Printable(name, maxEventName) != name {
		return "", fmt.Errorf("%.40q is not the name of an event: give one such as DatasetPaid", name)
	}
	return name, nil
}
