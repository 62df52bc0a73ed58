package api

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/arcv-indexer/arcv-indexer/internal/advice"
	"github.com/arcv-indexer/arcv-indexer/ledger"
)

// The library has only this global hook for the errors that it finds itself, which it would answer with a vague 422.
func init() {
	huma.NewErrorWithContext = func(_ huma.Context, status int, message string, causes ...error) huma.StatusError {
		if status == http.StatusUnprocessableEntity {
			return badRequest(causes...)
		}
		return huma.NewError(status, message, causes...)
	}
}

// badRequest names each cause in the detail, where people look, and under errors, where programs do.
func badRequest(causes ...error) huma.StatusError {
	sentences := make([]string, len(causes))
	for i, cause := range causes {
		sentences[i] = cause.Error()
		if detail, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
			name := strings.TrimPrefix(strings.TrimPrefix(detail.Location, "query."), "path.")
			sentences[i] = name + ": " + detail.Message
		}
	}
	slices.Sort(sentences)
	return huma.Error400BadRequest(strings.Join(sentences, "; "), causes...)
}

// explain is an error's text with its next step, for a reply that has no step of its own.
func explain(err error) string { return advice.Add(err).Error() }

// retryAfter is in seconds.
const retryAfter = "5"

func busy(detail string) error {
	return huma.ErrorWithHeaders(huma.Error503ServiceUnavailable(detail), http.Header{"Retry-After": {retryAfter}})
}

// problem chooses the status for an error. The database's own words go to the log only, since they name its host.
func (s *server) problem(err error) error {
	if _, told := errors.AsType[huma.StatusError](err); told || err == nil {
		return err
	}
	if choice, ok := errors.AsType[*ledger.ChoiceError](err); ok {
		if choice.Ambiguous {
			return huma.Error400BadRequest(err.Error() + ": choose one with chain_id and registry")
		}
		return huma.Error404NotFound(explain(err))
	}
	switch {
	case errors.Is(err, ledger.ErrNotFound):
		return huma.Error404NotFound(explain(err))
	case errors.Is(err, ledger.ErrCursorGone):
		return huma.Error410Gone("cursor: " + err.Error() +
			", as after a restore or in another deployment: read the feed again from its start")
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return busy("the request ran out of time: try again shortly")
	}
	s.Logger.Warn("a request failed", "error", err)
	return busy("the ledger could not be read: the server's log says why")
}

// writeProblem is for refusals that are made before a route is reached.
func writeProblem(w http.ResponseWriter, problem huma.StatusError) {
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(problem.GetStatus())
	// It fails only if the client has gone.
	_ = json.NewEncoder(w).Encode(problem)
}
