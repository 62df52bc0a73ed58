package api_test

import (
	"encoding/base64"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/internal/api"
	"github.com/arcv-indexer/arcv-indexer/internal/app"
	"github.com/arcv-indexer/arcv-indexer/ledger"
)

func emptyLedger(t *testing.T) api.Config {
	t.Helper()
	location := world.SQLite.Location(t)
	world.Must(app.Migrate(t.Context(), ledger.Config{Location: location}))(t)
	return configFor(t, location)
}

func basic(credentials string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(credentials))
}

func TestATokenGuardsAllButTheProbes(t *testing.T) {
	t.Parallel()
	config := emptyLedger(t)
	config.Token, config.Public = "s3cret:token", true
	c := serveWith(t, config)
	for _, path := range []string{"/", "/v1/deployments", "/metrics", "/openapi.json"} {
		for _, wrong := range []string{
			"", "Bearer", "Bearer s3cret", "Bearer s3cret:token2", "s3cret:token", basic("s3cret:token"), basic(":"),
		} {
			refusal := c.get(path, "Authorization", wrong).want(http.StatusUnauthorized)
			isBasic := func(challenge string) bool { return strings.HasPrefix(challenge, "Basic ") }
			if !slices.ContainsFunc(refusal.header.Values("WWW-Authenticate"), isBasic) {
				t.Fatalf("a browser would not ask for the token: %v", refusal.header)
			}
		}
		for _, right := range []string{"Bearer s3cret:token", "bearer s3cret:token", basic("anyone:s3cret:token")} {
			c.get(path, "Authorization", right, "Host", "ledger.example").want(http.StatusOK)
		}
	}
	c.get("/healthz/../metrics").want(http.StatusUnauthorized)
	c.get("/healthz").want(http.StatusOK)
	c.get("/readyz").want(http.StatusServiceUnavailable, "nothing has been indexed")
}

func TestAnOpenLoopbackServerAnswersOnlyToLocalNames(t *testing.T) {
	t.Parallel()
	config := emptyLedger(t)
	c := serveWith(t, config)
	for _, host := range []string{"localhost:8080", "LOCALHOST", "arcv.localhost", "127.0.0.1:1", "[::1]:8080"} {
		c.get("/", "Host", host).want(http.StatusOK)
	}
	for _, host := range []string{"rebound.example:8080", "localhost.example", "127.0.0.1.example", "notlocalhost"} {
		c.get("/", "Host", host).want(http.StatusForbidden, "--public")
	}
	config.Public = true
	serveWith(t, config).get("/", "Host", "ledger.example").want(http.StatusOK)
}

func TestOnlyNamedOriginsMayRead(t *testing.T) {
	t.Parallel()
	const allow, app = "Access-Control-Allow-Origin", "https://app.example"
	config := emptyLedger(t)
	if got := serveWith(t, config).get("/v1/deployments", "Origin", app).header.Get(allow); got != "" {
		t.Errorf("by default, %q may read", got)
	}
	config.Token, config.CORSOrigins = "token", []string{app}
	c := serveWith(t, config)
	for origin, want := range map[string]string{app: app, "https://app.example.other": "", "null": ""} {
		preflight := c.do(http.MethodOptions, "/v1/changes", "Origin", origin,
			"Access-Control-Request-Method", "GET",
			"Access-Control-Request-Headers", "authorization,last-event-id").want(http.StatusNoContent)
		reply := c.get("/v1/deployments", "Origin", origin, "Authorization", "Bearer token").want(http.StatusOK)
		if preflight.header.Get(allow) != want || reply.header.Get(allow) != want {
			t.Errorf("%s got %v, then %v", origin, preflight.header, reply.header)
		}
	}
}

func TestABadAddressIsRefusedBeforeAnythingIsIndexed(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	taken := world.Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer taken.Close()
	w.CLI("run", "--listen", taken.Addr().String()).Want(1, taken.Addr().String(), "--listen")
	w.CLI("run", "--listen", ":0").Want(2, "--api-token", "--public")
	w.CLI("serve", "--listen", "0.0.0.0:0").Want(2, "--api-token", "--public")
	w.CLI("run", "--listen", "8080").Want(2, "--listen", "host and port")
	w.CLI("serve", "--cors-origin", "https://app.example/page").Want(2, "--cors-origin")
	w.CLI("serve").Want(1, "does not exist")
	if _, err := os.Stat(w.Config.Store.Location); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a database was made: %v", err)
	}
}
