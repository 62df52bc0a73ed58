package api

import (
	"context"
	"errors"
	"net/http"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"github.com/arcv-indexer/arcv-indexer/internal/payable"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

type payableRequest struct {
	OneDataset
	Sender string `query:"sender" doc:"The validator's address. With it, the payment itself is simulated."`
}

// Payability is what the payable command prints.
type Payability payable.Result

func (s *server) routePayable() {
	get(s, huma.Operation{
		OperationID: "get-payable", Path: "/v1/datasets/{id}/payable", Summary: "Say whether a dataset may be paid now",
		Description: "It answers from the ledger and from contract state that is read after the request came, and downloads nothing. " +
			"Pay only on yes. On unknown, 429 or 503, ask again later, and do not reject.",
		Errors: []int{http.StatusBadRequest, http.StatusNotFound, http.StatusTooManyRequests, http.StatusServiceUnavailable},
	}, func(ctx context.Context, in *payableRequest) (*reply[Payability], error) {
		var bad badParameters
		question := payable.NewQuestion(in.id(&bad), optional(&bad, "sender", in.Sender, lineage.ParseAddress))
		l, err := s.ledger(ctx, in.Choice, bad)
		if err != nil {
			return nil, err
		}
		if s.Payable == nil {
			return nil, busy("this server has no node to read the contract's state from: start it with --rpc or --network")
		}
		ctx, cancel := context.WithTimeout(ctx, readTimeout)
		defer cancel()
		result, err := s.Payable.Ask(ctx, l, question)
		return &reply[Payability]{Payability(result)}, payableProblem(err)
	})
}

func payableProblem(err error) error {
	if tooMany, ok := errors.AsType[*payable.BusyError](err); ok {
		seconds := strconv.Itoa(int(tooMany.RetryAfter.Seconds()))
		return huma.ErrorWithHeaders(huma.Error429TooManyRequests(err.Error()), http.Header{"Retry-After": {seconds}})
	}
	switch {
	case errors.Is(err, payable.ErrNoSimulation):
		return badRequest(&huma.ErrorDetail{Location: "query.sender", Message: explain(err)})
	case errors.Is(err, payable.ErrOtherChain):
		return busy(err.Error() + ": ask a server whose --rpc is on that chain")
	case errors.Is(err, payable.ErrNoNode), errors.Is(err, payable.ErrUnread):
		return busy(err.Error() + ": try again shortly; the server's log says why")
	}
	return err
}
