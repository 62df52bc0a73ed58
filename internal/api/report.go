package api

import (
	"context"
	"errors"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/arcv-indexer/arcv-indexer/ledger"
)

type reportRequest struct {
	Period
	AsOf string `query:"as_of" doc:"An earlier report's as_of_cursor, to repeat it. Its bare as_of works too, but names no ledger."`
	Choice
}

func (s *server) routeReport() {
	operation := huma.Operation{
		OperationID: "get-report", Path: "/v1/report", Summary: "Sum what was paid in a period, by bounty and contributor",
		Description: "410 means that this ledger does not hold the change that as_of names.",
		Errors:      []int{http.StatusBadRequest, http.StatusNotFound, http.StatusGone},
	}
	get(s, operation,
		func(ctx context.Context, in *reportRequest) (*reply[ledger.Report], error) {
			var bad badParameters
			earlier := orZero(optional(&bad, "as_of", in.AsOf, ledger.ParseAsOf))
			query := ledger.ReportQuery{AsOf: earlier.Position, AsOfTime: earlier.Time}
			query.From, query.To = in.read(&bad, ledger.Period.Closed)
			l, err := s.ledger(ctx, in.Choice, bad)
			if err != nil {
				return nil, err
			}
			var report reply[ledger.Report]
			err = s.viewAtLength(ctx, l, func(snapshot *ledger.Snapshot) (err error) {
				report.Body, err = snapshot.Report(query)
				return err
			})
			if errors.Is(err, ledger.ErrReportGone) {
				return nil, huma.Error410Gone("as_of: " + explain(err))
			}
			if errors.Is(err, ledger.ErrRefused) {
				bad.add("as_of", explain(err))
				return nil, bad.err()
			}
			return &report, err
		})
}
