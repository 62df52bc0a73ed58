package api

import (
	"context"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

func (s *server) routes() {
	s.routeStatus()
	s.routeDatasets()
	s.routeProof()
	s.routePayable()
	s.routeBounties()
	s.routeContributors()
	s.routeFindings()
	s.routeEvents()
	s.routeChanges()
	s.routeReport()
	s.routeExport()
	s.routeStatement()
	s.routeMovements()
	s.routeJournal()
	s.routeCalls()
	s.routeProbes()
}

// reply is a response with a JSON body.
type reply[T any] struct{ Body T }

// get registers a route that reads, and turns its errors into problem details.
func get[In, Out any](s *server, operation huma.Operation, handle func(context.Context, *In) (*Out, error)) {
	operation.Method = http.MethodGet
	huma.Register(s.api, operation, func(ctx context.Context, in *In) (*Out, error) {
		out, err := handle(ctx, in)
		return out, s.problem(err)
	})
}

// strictly answers as problem details what the router would answer in plain text, and refuses
// a query of which it would drop a part: a filter that is ignored gives a wrong answer that looks right.
func strictly(routes *http.ServeMux) http.Handler {
	routed := func(r http.Request, method string) bool {
		r.Method = method
		_, pattern := routes.Handler(&r)
		return pattern != ""
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
		if routed(*r, r.Method) {
			if err := checkQuery(r.URL.RawQuery); err != nil {
				writeProblem(w, err)
			} else {
				dropEmptyStatuses(r.URL)
				routes.ServeHTTP(w, r)
			}
			return
		}
		var allowed []string
		for _, method := range []string{http.MethodGet, http.MethodPost} {
			if routed(*r, method) {
				allowed = append(allowed, method)
			}
		}
		if allowed == nil {
			writeProblem(w, huma.Error404NotFound("there is no such route: /openapi.json lists them"))
			return
		}
		w.Header().Set("Allow", strings.Join(allowed, ", "))
		writeProblem(w, huma.Error405MethodNotAllowed("this route takes "+strings.Join(allowed, " and ")))
	})
}
