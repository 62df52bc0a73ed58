package api

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/arcv-indexer/arcv-indexer/escrow"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

type statementRequest struct {
	Period
	Bounty   string `query:"bounty" doc:"Only this bounty's money."`
	BountyID string `query:"bounty_id" doc:"The same as bounty, under the name that the lists use."`
	Choice
}

func (s *server) routeStatement() {
	operation := huma.Operation{
		OperationID: "get-statement", Path: "/v1/statement", Summary: "Account for the registry's money over a period",
		Description: "opening + funding - payments - fees - refunds - unexplained + unplaced = closing. " +
			"With no period it is all time, up to the last audited block.",
		Errors: []int{http.StatusBadRequest, http.StatusNotFound},
	}
	get(s, operation, func(ctx context.Context, in *statementRequest) (*reply[escrow.Statement], error) {
		var bad badParameters
		var query ledger.StatementQuery
		query.From, query.To = in.read(&bad, ledger.Period.ClosedOrAllTime)
		query.BountyID = cmp.Or(
			optional(&bad, "bounty", in.Bounty, lineage.FindBountyID),
			optional(&bad, "bounty_id", in.BountyID, lineage.FindBountyID),
		)
		if in.Bounty != "" && in.BountyID != "" {
			bad.add("bounty_id", "give it or bounty, not both")
		}
		return view(ctx, s, in.Choice, bad, func(snapshot *ledger.Snapshot) (escrow.Statement, error) {
			return snapshot.Statement(query)
		})
	})
}

type movementsRequest struct {
	Kind      string `query:"kind" doc:"funding, payment, fee, refund, unexplained or unplaced."`
	BountyID  string `query:"bounty_id" doc:"Only this bounty's movements."`
	DatasetID string `query:"dataset_id" doc:"Only the payments for this dataset."`
	Order     string `query:"order" enum:"asc,desc" default:"asc" doc:"In chain order. desc gives the newest first."`
	Period
	Paging
	Choice
}

func (s *server) routeMovements() {
	operation := huma.Operation{
		OperationID: "list-movements", Path: "/v1/movements", Summary: "List the value that entered and left the registry",
		Description: "410 means that the cursor's movement has left the books, so the list must be read again.",
		Errors:      []int{http.StatusBadRequest, http.StatusNotFound, http.StatusGone},
	}
	get(s, operation, func(ctx context.Context, in *movementsRequest) (*reply[Page[escrow.Movement]], error) {
		var bad badParameters
		query := ledger.MovementQuery{
			Kind:       orZero(optional(&bad, "kind", in.Kind, escrow.ParseKind)),
			BountyID:   optional(&bad, "bounty_id", in.BountyID, lineage.FindBountyID),
			DatasetID:  optional(&bad, "dataset_id", in.DatasetID, lineage.FindDatasetID),
			Descending: in.Order == "desc",
			Limit:      in.Limit + 1,
		}
		query.From, query.To = in.read(&bad, ledger.Period.Bounds)
		cursor := optional(&bad, "cursor", in.Cursor, ledger.ParseMovementCursor)
		return view(ctx, s, in.Choice, bad, func(snapshot *ledger.Snapshot) (Page[escrow.Movement], error) {
			movements, err := snapshot.MovementsAfter(cursor, query)
			if errors.Is(err, ledger.ErrMovementGone) {
				err = huma.Error410Gone("cursor: " + err.Error() + ", as after a repair: read the list again from its start")
			}
			return pageOf(movements, in.Limit, func(m *escrow.Movement) string { return ledger.CursorOf(m).String() }), err
		})
	})
}
