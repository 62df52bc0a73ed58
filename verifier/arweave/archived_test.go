package arweave

import (
	"net/http"
	"testing"

	local "github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	unknown, unconfirmed = lineage.ConfirmationUnknown, lineage.Unconfirmed
	confirmed, noRoutes  = lineage.Confirmed, lineage.FileServerOnly
	partly, unlisted     = lineage.PartlyAnswered, lineage.Unlisted
)

func TestConfirmationFromOneGateway(t *testing.T) {
	g, data := local.New(), noise(10)
	ids := map[string]string{"transaction": g.PutTransaction(data), "item": g.Put(data), "nested item": g.PutNested(data)}
	says := func(body string) local.Answer { return local.Answer{Status: http.StatusOK, Body: body} }
	routes := func(status, graphQL local.Answer) local.Fault { return local.Fault{Status: status, GraphQL: graphQL} }
	for _, tc := range []struct {
		fault local.Fault
		want  lineage.Confirmation
	}{
		{local.Fault{}, confirmed},
		{local.Fault{NoOffsets: true}, confirmed},
		{local.Fault{Confirmations: 18}, confirmed},
		{local.Fault{GraphQL: local.ServerError}, confirmed},
		{local.Fault{Confirmations: 17}, unconfirmed},
		{local.Fault{Confirmations: 17, NoOffsets: true}, unconfirmed},
		{local.Fault{Unconfirmed: true}, unconfirmed},
		{local.Fault{Unconfirmed: true, Status: local.NotFound}, unconfirmed},
		{routes(local.Pending, local.NotFound), unconfirmed},
		{local.Fault{Hidden: true}, unlisted},
		{local.Fault{Answer: local.HomePage}, unknown},
		{local.Fault{Status: local.NotFound}, partly},
		{routes(says(`{"status":"CONFIRMED"}`), local.NotFound), unknown},
		{routes(local.ServerError, local.NotFound), unknown},
		{routes(local.TooManyRequests, local.NotFound), unknown},
		{routes(local.Empty, local.NotFound), unknown},
		{routes(local.Answer{Status: http.StatusForbidden}, local.NotFound), unknown},
		{routes(local.NotFound, local.ServerError), unknown},
		{routes(local.NotFound, local.HomePage), unknown},
		{routes(local.NotFound, says(`{"errors":[{"message":"timeout"}]}`)), unknown},
		{routes(local.NotFound, says(`{"data":{"transaction":null}}`)), unlisted},
		{routes(local.NotFound, says(`{"data":{"transaction":null},"errors":[{}]}`)), unknown},
		{routes(local.NotFound, says(`{}`)), unknown},
		{routes(local.ServerError, says(`{"data":{"transaction":null}}`)), partly},
		{routes(local.NotFound, local.NotFound), noRoutes},
		{local.FileServer, noRoutes},
	} {
		g.SetFault(local.All, tc.fault)
		for kind, id := range ids {
			if got := inProcess(t, Config{}, g).Confirmation(t.Context(), id, ""); got != tc.want {
				t.Errorf("%s with %+v: got %d, want %d", kind, tc.fault, got, tc.want)
			}
		}
	}
}

func TestAGatewayThatHasShownItsRoutesIsNoFileServer(t *testing.T) {
	g := local.New()
	mined, dropped := g.Put(noise(10)), g.Put(noise(11))
	g.SetFault(dropped, local.FileServer)
	c := inProcess(t, Config{}, g)
	if c.Confirmation(t.Context(), mined, "") != confirmed || c.Confirmation(t.Context(), dropped, "") != partly {
		t.Error("it was taken for a file server after it confirmed another upload")
	}
	for answer, want := range map[local.Answer]lineage.Confirmation{
		{Status: http.StatusOK, Body: `{"number_of_confirmations":50}`}: partly,
		local.ServerError: unknown,
		local.NotFound:    noRoutes,
	} {
		g.SetFault(knownTransaction, local.Fault{Status: answer})
		if got := inProcess(t, Config{}, g).Confirmation(t.Context(), dropped, ""); got != want {
			t.Errorf("with %+v for a known transaction: got %d, want %d", answer, got, want)
		}
	}
}

// staticServer has no files, and gives these statuses to a POST and to a GET of /graphql.
func staticServer(post, getGraphQL int) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method == http.MethodPost:
			w.WriteHeader(post)
		case r.URL.Path == "/graphql":
			w.WriteHeader(getGraphQL)
		default:
			w.WriteHeader(http.StatusNotFound)
		}
	})
}

func TestConfirmationFromGatewaysOfMixedKinds(t *testing.T) {
	g := local.New()
	id := g.Put(noise(10))
	with := func(fault local.Fault) http.Handler {
		mirror := g.Mirror()
		mirror.SetFault(local.All, fault)
		return mirror
	}
	files, lagging := with(local.FileServer), with(local.Fault{Unconfirmed: true})
	failing, ignorant := with(local.Fault{Answer: local.ServerError}), with(local.Fault{Hidden: true})
	for name, tc := range map[string]struct {
		first, second http.Handler
		want          lineage.Confirmation
	}{
		"one lags":                   {lagging, g, confirmed},
		"one fails":                  {failing, g, confirmed},
		"files and a gateway":        {files, g, confirmed},
		"files and one that lags":    {files, lagging, unconfirmed},
		"one fails and one lags":     {failing, lagging, unconfirmed},
		"files and one that fails":   {files, failing, unknown},
		"files and one without it":   {files, ignorant, unlisted},
		"one fails and one lacks it": {failing, ignorant, partly},
		"a POST is not allowed":      {files, staticServer(http.StatusMethodNotAllowed, http.StatusNotFound), noRoutes},
		"a POST is not implemented":  {files, staticServer(http.StatusNotImplemented, http.StatusNotFound), noRoutes},
		"a POST fails":               {files, staticServer(http.StatusBadGateway, http.StatusNotFound), unknown},
		"GraphQL is there for a GET": {files, staticServer(http.StatusMethodNotAllowed, http.StatusBadRequest), unknown},
	} {
		for _, order := range [][]http.Handler{{tc.first, tc.second}, {tc.second, tc.first}} {
			if got := inProcess(t, Config{}, order...).Confirmation(t.Context(), id, ""); got != tc.want {
				t.Errorf("%s: got %d, want %d", name, got, tc.want)
			}
		}
	}
}
