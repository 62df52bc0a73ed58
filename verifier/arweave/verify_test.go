package arweave

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	local "github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func newClient(t *testing.T, config Config) *Client {
	t.Helper()
	c, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

// onLoopback serves each handler on a port of its own.
func onLoopback(t *testing.T, config Config, handlers ...http.Handler) *Client {
	t.Helper()
	for _, handler := range handlers {
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		config.Gateways = append(config.Gateways, server.URL)
	}
	return newClient(t, config)
}

// inProcess serves the handlers as https://a.test, https://b.test and so on.
func inProcess(t *testing.T, config Config, handlers ...http.Handler) *Client {
	t.Helper()
	hosts := local.Transport{}
	for i, handler := range handlers {
		host := fmt.Sprintf("%c.test", 'a'+i)
		hosts[host] = handler
		config.Gateways = append(config.Gateways, "https://"+host)
	}
	config.Transport = hosts
	return newClient(t, config)
}

type bufferSink struct{ bytes.Buffer }

func (s *bufferSink) MarshalBinary() ([]byte, error) { return bytes.Clone(s.Bytes()), nil }

func (s *bufferSink) UnmarshalBinary(state []byte) error {
	s.Reset()
	_, err := s.Write(state)
	return err
}

// resumes reports whether a request is for a range after the first.
func resumes(r *http.Request) bool {
	asked := r.Header.Get("Range")
	return asked != "" && !strings.HasPrefix(asked, "bytes=0-")
}

func wantOutcome(t *testing.T, c *Client, id string, committed []byte, want lineage.ArtifactOutcome) Result {
	t.Helper()
	var sink bufferSink
	var seen Sink
	if want == lineage.ArtifactVerified && len(committed) > 0 {
		seen = &sink
	}
	result, err := c.Verify(t.Context(), lineage.Artifact{ArweaveTxID: id, DataSHA256: sha256.Sum256(committed)}, c.MaxSize(), seen)
	if err != nil || result.Evidence.Outcome != want {
		t.Fatalf("got %+v, %v; want %s", result.Evidence, err, want)
	}
	if seen != nil && (!bytes.Equal(sink.Bytes(), committed) || result.Evidence.Size != int64(len(committed))) {
		t.Fatalf("the sink saw %d bytes and the size is %d; want the %d committed", sink.Len(), result.Evidence.Size, len(committed))
	}
	return result
}

func TestTwoGatewaysWithFaults(t *testing.T) {
	type fault = local.Fault
	data := noise(300_000)
	hidden, wrong := fault{Hidden: true}, fault{Body: []byte("wrong")}
	for name, tc := range map[string]struct {
		first, second fault
		want          lineage.ArtifactOutcome
		detail        string
	}{
		"cut again and again": {fault{CutAfter: 70_000}, hidden, lineage.ArtifactVerified, ""},
		"false gzip label":    {fault{GzipLabel: true}, hidden, lineage.ArtifactVerified, ""},
		"wrong bytes on one":  {wrong, fault{}, lineage.ArtifactVerified, ""},
		"endless body on one": {fault{Endless: true}, fault{}, lineage.ArtifactVerified, ""},
		"huge length on one":  {fault{Length: 1 << 50}, fault{}, lineage.ArtifactVerified, ""},
		"short length on one": {fault{Length: 100}, fault{}, lineage.ArtifactVerified, ""},
		"long length on one":  {fault{Length: 400_000}, fault{}, lineage.ArtifactVerified, ""},
		"always cut, never resumed": {
			fault{CutAfter: 70_000, IgnoreRange: true}, hidden, lineage.ArtifactInconclusive, "cut the transfer short",
		},
		"a byte for each request": {fault{CutAfter: 1}, hidden, lineage.ArtifactInconclusive, "cut the transfer short"},
		"wrong bytes and a 404":   {wrong, hidden, lineage.ArtifactInconclusive, "served other bytes"},
		"different wrong bytes":   {wrong, fault{Body: []byte("worse")}, lineage.ArtifactInconclusive, "served other bytes"},
		"empty bodies":            {fault{Answer: local.Empty}, fault{Answer: local.Empty}, lineage.ArtifactInconclusive, "empty body"},
		"500 and 402": {
			fault{Answer: local.ServerError}, fault{Answer: local.PaymentRequired}, lineage.ArtifactInconclusive, "status 500",
		},
		"too large against a body":    {fault{Length: 1 << 50}, wrong, lineage.ArtifactInconclusive, "size limit"},
		"the same wrong bytes":        {wrong, wrong, lineage.ArtifactMismatchUnproven, "no signature"},
		"long wrong bytes":            {fault{Body: data[1:]}, fault{Body: data[1:]}, lineage.ArtifactMismatchUnproven, "no signature"},
		"endless and huge, none else": {fault{Endless: true}, fault{Length: 1 << 50}, lineage.ArtifactTooLarge, "--max-artifact-size"},
	} {
		t.Run(name, func(t *testing.T) {
			first := local.New()
			second, id := first.Mirror(), first.Put(data)
			first.SetFault(id, tc.first)
			second.SetFault(id, tc.second)
			c := onLoopback(t, Config{MaxSize: 1 << 20}, first, second)
			got := wantOutcome(t, c, id, data, tc.want).Evidence
			again := wantOutcome(t, c, id, data, tc.want).Evidence
			if !strings.Contains(got.Detail, tc.detail) || again.Detail != got.Detail {
				t.Errorf("details are %q and %q; want both the same, with %q", got.Detail, again.Detail, tc.detail)
			}
		})
	}
}

func TestEndlessBodyEndsLongBeforeTheDefaultLimit(t *testing.T) {
	endless, data := local.New(), noise(1000)
	id := endless.Put(data)
	endless.SetFault(id, local.Fault{Endless: true})
	wantOutcome(t, onLoopback(t, Config{}, endless), id, data, lineage.ArtifactInconclusive)

	honest := endless.Mirror()
	wantOutcome(t, onLoopback(t, Config{}, endless, honest), id, data, lineage.ArtifactVerified)
}

func TestLongClaimIsDownloadedLast(t *testing.T) {
	liar, data := local.New(), noise(1000)
	id := liar.Put(data)
	liar.SetFault(id, local.Fault{Length: 900 << 30, StallAfter: 10})
	wantOutcome(t, onLoopback(t, Config{Stall: time.Hour}, liar, liar.Mirror()), id, data, lineage.ArtifactVerified)
}

func TestLongBodyWithNoLengthPasses(t *testing.T) {
	g := local.New()
	id, digest := g.PutRepeated([]byte("tide\n"), longBlindBody+1)
	g.SetFault(id, local.Fault{IgnoreRange: true})
	c := onLoopback(t, Config{}, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { g.ServeHTTP(noLength{w}, r) }))
	result, err := c.Verify(t.Context(), lineage.Artifact{ArweaveTxID: id, DataSHA256: digest}, c.MaxSize(), nil)
	if err != nil || result.Evidence.Outcome != lineage.ArtifactVerified || g.Downloads(id) != 2 {
		t.Fatalf("got %+v, %v after %d downloads; want a pass on the second", result, err, g.Downloads(id))
	}
}

type noLength struct{ http.ResponseWriter }

func (w noLength) WriteHeader(status int) {
	w.Header().Del("Content-Length")
	w.ResponseWriter.WriteHeader(status)
}

func TestSizeLimitIsInclusive(t *testing.T) {
	g, data := local.New(), noise(1000)
	id := g.Put(data)
	wantOutcome(t, inProcess(t, Config{MaxSize: 1000}, g), id, data, lineage.ArtifactVerified)
	wantOutcome(t, inProcess(t, Config{MaxSize: 999}, g), id, data, lineage.ArtifactTooLarge)
}

func TestResumeAnsweredWithOtherBytes(t *testing.T) {
	data := noise(50_000)
	for name, resumed := range map[string]func(r *http.Request){
		"range ignored": func(r *http.Request) { r.Header.Del("Range") },
		"wrong range":   func(r *http.Request) { r.Header.Set("Range", "bytes=7-") },
		"short range":   func(r *http.Request) { r.Header.Set("Range", "bytes=20000-29999") },
	} {
		t.Run(name, func(t *testing.T) {
			g := local.New()
			id := g.Put(data)
			g.SetFault(id, local.Fault{CutAfter: 20_000})
			var resumptions atomic.Int32
			c := onLoopback(t, Config{}, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if resumes(r) && resumptions.Add(1) == 1 {
					g.Heal(id)
					resumed(r)
				}
				g.ServeHTTP(w, r)
			}))
			if wantOutcome(t, c, id, data, lineage.ArtifactVerified); resumptions.Load() == 0 {
				t.Error("the download was not resumed")
			}
		})
	}
}

func TestBodyEndedOnlyByCloseIsNoMismatch(t *testing.T) {
	c := onLoopback(t, Config{}, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\nhalf of the")
		conn.Close()
	}))
	wantOutcome(t, c, local.ID(nil), []byte("half of the data"), lineage.ArtifactInconclusive)
}

func TestEmptyCommitmentNeedsProof(t *testing.T) {
	g := local.New()
	c := inProcess(t, Config{}, g)
	for _, id := range []string{g.Put(nil), g.PutTransaction(nil)} {
		wantOutcome(t, c, id, nil, lineage.ArtifactVerified)
		wantOutcome(t, c, id, []byte("data"), lineage.ArtifactMismatchProven)
	}
	id := g.Put([]byte("not empty"))
	g.Script(id, local.Empty)
	wantOutcome(t, c, id, nil, lineage.ArtifactInconclusive)
}

func TestRedirectsStayOnTheGateway(t *testing.T) {
	for target, followed := range map[string]bool{
		"https://a.test": true, "https://sandbox.a.test": true, "https://a.test:443": true,
		"http://a.test": false, "http://sandbox.a.test": false, "https://b.test": false,
		"https://nota.test": false, "https://a.test.b.test": false, "https://a.test:8443": false, "https://a.test@b.test": false,
	} {
		t.Run(target, func(t *testing.T) {
			g, data := local.New(), noise(10)
			id := g.Put(data)
			handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Referer() != "" {
					t.Errorf("the redirect carried Referer %s", r.Referer())
				}
				if path, first := strings.CutPrefix(r.URL.Path, "/key"); first {
					http.Redirect(w, r, target+path, http.StatusFound)
				} else {
					g.ServeHTTP(w, r)
				}
			})
			hosts := local.Transport{"a.test": handler, target[strings.LastIndexAny(target, "/@")+1:]: handler}
			want := lineage.ArtifactInconclusive
			if followed {
				want = lineage.ArtifactVerified
			}
			wantOutcome(t, newClient(t, Config{Gateways: []string{"https://a.test/key/"}, Transport: hosts}), id, data, want)
			if reached := g.Requests(id) > 0; reached != followed {
				t.Errorf("target reached: %t, want %t", reached, followed)
			}
		})
	}
}

func TestSecretsAreSentButNeverShown(t *testing.T) {
	for name, handler := range map[string]http.HandlerFunc{
		"cut": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"500": func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, r.URL.String(), http.StatusInternalServerError)
		},
		"loop": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.URL.String(), http.StatusFound) },
	} {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if _, password, _ := r.BasicAuth(); r.URL.Query().Get("key") != "SECRET" || !strings.HasPrefix(r.URL.Path, "/SECRET/") ||
					(password != "SECRET" && name != "loop") {
					t.Errorf("%s lacks a secret", r.URL)
				}
				handler(w, r)
			}))
			defer server.Close()
			var shown strings.Builder
			c := newClient(t, Config{
				Gateways: []string{strings.Replace(server.URL, "//", "//SECRET:SECRET@", 1) + "/SECRET?key=SECRET"},
				Observe:  func(name string, err error) { fmt.Fprintln(&shown, "observed", name, err) },
			})
			result, health := wantOutcome(t, c, local.ID(nil), noise(1), lineage.ArtifactInconclusive), c.Probe(t.Context())
			fmt.Fprint(&shown, result, health)
			if strings.Contains(shown.String(), "SECRET") || !strings.Contains(shown.String(), "observed "+server.URL) {
				t.Error(shown.String())
			}
		})
	}
}

func TestCancellingIsAnErrorAndNotEvidence(t *testing.T) {
	g, data := local.New(), noise(10_000)
	id := g.Put(data)
	hold := g.Hold(id)
	ctx, cancel := context.WithCancel(t.Context())
	go func() { <-hold.Begun; cancel() }()
	c := onLoopback(t, Config{}, g)
	_, err := c.Verify(ctx, lineage.Artifact{ArweaveTxID: id}, c.MaxSize(), nil)
	if !errors.Is(err, context.Canceled) || c.gateways[0].unhealthy() {
		t.Fatalf("got %v, and the gateway was demoted: %t", err, c.gateways[0].unhealthy())
	}
	hold.Release()
	wantOutcome(t, c, id, data, lineage.ArtifactVerified)
}
