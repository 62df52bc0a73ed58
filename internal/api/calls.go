package api

import (
	"context"
	"errors"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"
	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/internal/operator"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// SignedCall is an operator's call as it is posted.
type SignedCall struct {
	Action    string `json:"action" doc:"reverify, rescan, acknowledge or rewind."`
	Params    string `json:"params" doc:"JSON text." example:"{\"dataset_id\":\"42\"}"`
	CallID    string `json:"call_id,omitempty" doc:"32 bytes in hex, the same for every retry. Signed as zero if it is left out."`
	Nonce     string `json:"nonce" doc:"32 bytes in hex, new for each signing."`
	IssuedAt  uint64 `json:"issued_at" doc:"Unix seconds."`
	Signature string `json:"signature" doc:"The EIP-712 signature: 0x and 65 bytes in hex."`
}

func (in *SignedCall) read(bad *badParameters) *operator.Call {
	call := &operator.Call{
		Action: in.Action, Params: in.Params, IssuedAt: in.IssuedAt,
		CallID:    orZero(optional(bad, "call_id", in.CallID, lineage.ParseHash)),
		Signature: orZero(optional(bad, "signature", in.Signature, hexutil.Decode)),
	}
	var err error
	if call.Nonce, err = lineage.ParseHash(in.Nonce); err != nil {
		*bad = append(*bad, &huma.ErrorDetail{Location: "nonce", Message: err.Error()})
	}
	return call
}

type callRequest struct {
	Choice
	Body SignedCall
}

// refusedCall is problem details with the refusal's code.
type refusedCall struct {
	huma.ErrorModel
	Code operator.Code `json:"code,omitempty" doc:"Why the call was refused, if it got as far as being judged."`
}

func (s *server) routeCalls() {
	huma.Register(s.api, huma.Operation{
		OperationID: "make-call", Method: http.MethodPost, Path: "/v1/calls", Summary: "Act on the ledger, as an enrolled operator",
		Description:  "A retry with the same call_id gets the first answer again. A refusal's problem details have a code.",
		MaxBodyBytes: operator.MaxCall,
		Errors: []int{
			http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound,
			http.StatusConflict, http.StatusUnprocessableEntity, http.StatusTooManyRequests,
		},
	}, func(ctx context.Context, in *callRequest) (*reply[*operator.Done], error) {
		done, err := s.judge(ctx, in)
		if refusal, ok := errors.AsType[*operator.Refusal](err); ok {
			return nil, &refusedCall{
				huma.ErrorModel{Title: http.StatusText(refusal.Status), Status: refusal.Status, Detail: refusal.Detail}, refusal.Code,
			}
		}
		return &reply[*operator.Done]{done}, s.problem(err)
	})
	// The library describes every error by its own model, which has no code.
	document := s.api.OpenAPI()
	for _, response := range document.Paths["/v1/calls"].Post.Responses {
		if problem := response.Content["application/problem+json"]; problem != nil {
			problem.Schema = document.Components.Schemas.Schema(reflect.TypeFor[refusedCall](), true, "")
		}
	}
}

func (s *server) judge(ctx context.Context, in *callRequest) (*operator.Done, error) {
	var bad badParameters
	call := in.Body.read(&bad)
	ledger, err := s.ledger(ctx, in.Choice, bad)
	if err != nil {
		return nil, err
	}
	return operator.Judge(ctx, ledger, call, s.Calls)
}
