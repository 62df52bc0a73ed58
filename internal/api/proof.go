package api

import (
	"context"
	"errors"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/arcv-indexer/arcv-indexer/internal/advice"
	"github.com/arcv-indexer/arcv-indexer/verifier/proof"
)

func (s *server) routeProof() {
	exporter := proof.Exporter{Advise: advice.Add}
	get(s, huma.Operation{
		OperationID: "get-proof", Path: "/v1/datasets/{id}/proof", Summary: "Export a paid dataset's evidence",
		Description: "It comes from the ledger alone. While the submission's receipt is not kept, the proof is not whole: " +
			"submission is null, and submission_omitted says why. 409 means that no payment's receipt is kept.",
		Errors: []int{http.StatusBadRequest, http.StatusNotFound, http.StatusConflict},
	}, func(ctx context.Context, in *OneDataset) (*reply[*proof.File], error) {
		var bad badParameters
		id := in.id(&bad)
		ledger, err := s.ledger(ctx, in.Choice, bad)
		if err != nil {
			return nil, err
		}
		ctx, cancel := context.WithTimeout(ctx, readTimeout)
		defer cancel()
		file, err := exporter.Export(ctx, ledger, id)
		if errors.Is(err, proof.ErrNoProof) {
			err = huma.Error409Conflict(explain(err))
		}
		return &reply[*proof.File]{file}, err
	})
}
