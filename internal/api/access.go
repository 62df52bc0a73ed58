package api

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/rs/cors"
)

// guard decides who may read. Probes are open to all, since whatever runs the process has no token.
func (c *Config) guard(next http.Handler) http.Handler {
	var guarded http.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("X-Frame-Options", "DENY")
		header.Set("Referrer-Policy", "no-referrer")
		probe := r.URL.Path == "/healthz" || r.URL.Path == "/readyz"
		switch {
		case !probe && c.Token != "" && !hasToken(r, c.Token):
			header["Www-Authenticate"] = []string{`Bearer realm="arcv-indexer"`, `Basic realm="arcv-indexer", charset="UTF-8"`}
			writeProblem(w, huma.Error401Unauthorized("send the API token as Authorization: Bearer TOKEN, "+
				"or as the password with any user name"))
		case !probe && c.Token == "" && !c.Public && !cannotBeRebound(r.Host):
			writeProblem(w, huma.Error403Forbidden("this server answers only to localhost and IP addresses: "+
				"to serve another Host, start it with --api-token or --public"))
		default:
			next.ServeHTTP(w, withController(w, r))
		}
	})
	if len(c.CORSOrigins) == 0 {
		return guarded
	}
	return cors.New(cors.Options{
		AllowedOrigins: c.CORSOrigins,
		AllowedHeaders: []string{"Authorization", "Content-Type", "Last-Event-ID"},
		ExposedHeaders: []string{"Content-Disposition", "Retry-After"},
	}).Handler(guarded)
}

// hasToken compares digests, so that the time taken tells nothing of the token, not even its length.
func hasToken(r *http.Request, token string) bool {
	_, given, isBasic := r.BasicAuth()
	if scheme, rest, _ := strings.Cut(r.Header.Get("Authorization"), " "); !isBasic && strings.EqualFold(scheme, "Bearer") {
		given = strings.TrimSpace(rest)
	}
	got, want := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(token))
	return subtle.ConstantTimeCompare(got[:], want[:]) == 1
}

// cannotBeRebound is false of a name that a web page's owner could point at this machine, to read it through a visitor's browser.
func cannotBeRebound(host string) bool {
	name := strings.ToLower((&url.URL{Host: host}).Hostname())
	_, err := netip.ParseAddr(name)
	return err == nil || name == "localhost" || strings.HasSuffix(name, ".localhost")
}
