package api

import (
	"context"
	"errors"

	"github.com/danielgtaylor/huma/v2"

	"github.com/arcv-indexer/arcv-indexer/internal/store"
	"github.com/arcv-indexer/arcv-indexer/internal/text"
)

type reportRequest struct {
	Period
	AsOf string `query:"as_of" doc:"The as_of of an earlier report, to repeat it."`
	Choice
}

func (s *server) routeReport() {
	get(s, huma.Operation{OperationID: "get-report", Path: "/v1/report", Summary: "Sum what was paid in a period, by bounty and contributor"},
		func(ctx context.Context, in *reportRequest) (*reply[store.Report], error) {
			var bad badParameters
			query := store.ReportQuery{AsOf: optional(&bad, "as_of", in.AsOf, text.ParseNumber)}
			query.From, query.To = in.read(&bad, store.Period.Closed)
			ledger, err := s.ledger(ctx, in.Choice, bad)
			if err != nil {
				return nil, err
			}
			var report reply[store.Report]
			err = s.viewAtLength(ctx, ledger, func(snapshot *store.Snapshot) (err error) {
				report.Body, err = snapshot.Report(query)
				return err
			})
			if errors.Is(err, store.ErrRefused) {
				bad.add("as_of", err.Error())
				return nil, bad.err()
			}
			return &report, err
		})
}
