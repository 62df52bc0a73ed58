package arweave

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	local "github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// inSlices makes an attempt one range at a time. Each slice has another client, and nothing of the last but its JSON.
func inSlices(t *testing.T, upload Upload, clientFor func(slice int) *Client) (result Result, seen []byte, slices int) {
	t.Helper()
	for saved := []byte("{}"); slices < 100; slices++ {
		var attempt Attempt
		if err := json.Unmarshal(saved, &attempt); err != nil {
			t.Fatal(err)
		}
		c, sink := clientFor(slices), new(bufferSink)
		upload.Sink, upload.Limit = sink, c.MaxSize()
		result, err := c.Continue(t.Context(), &attempt, upload, &Slice{Bounds: Bounds{MostBytes: 1}})
		if err == nil {
			return result, sink.Bytes(), slices + 1
		}
		if !errors.Is(err, ErrSliceOver) {
			t.Fatal(err)
		}
		if saved, err = json.Marshal(attempt); err != nil {
			t.Fatal(err)
		}
	}
	t.Fatal("the attempt does not end")
	return Result{}, nil, 0
}

// withShortRanges asks these hosts for the shortest ranges.
func withShortRanges(t *testing.T, hosts local.Transport, names ...string) *Client {
	config := Config{Transport: hosts}
	for _, name := range names {
		config.Gateways = append(config.Gateways, "https://"+name)
	}
	c := newClient(t, config)
	for _, g := range c.gateways {
		g.rangeSize.lowerTo(shortestRange)
	}
	return c
}

func commitment(id string, data []byte) Upload {
	return Upload{Artifact: lineage.Artifact{ArweaveTxID: id, DataSHA256: sha256.Sum256(data)}}
}

func TestAnyProcessGoesOnWithAnAttempt(t *testing.T) {
	a, data := local.New(), noise(5*shortestRange+7)
	b, id := a.Mirror(), a.PutTransaction(data)
	hosts := local.Transport{"a.test": a, "b.test": b}
	inTurn := func(slice int) *Client { return withShortRanges(t, hosts, []string{"a.test", "b.test"}[slice%2]) }

	result, seen, slices := inSlices(t, commitment(id, data), inTurn)
	if result.Evidence.Outcome != lineage.ArtifactVerified || !bytes.Equal(seen, data) || len(result.Evidence.Gateways) != 2 {
		t.Errorf("got %+v, and the sink saw %d bytes", result.Evidence, len(seen))
	}
	if sent := a.Sent(id) + b.Sent(id); slices != 6 || sent != int64(len(data)) {
		t.Errorf("%d slices fetched %d bytes", slices, sent)
	}

	result, _, _ = inSlices(t, commitment(id, nil), inTurn)
	if result.Evidence.Outcome != lineage.ArtifactMismatchProven || *result.Evidence.Served != sha256.Sum256(data) {
		t.Errorf("with another digest: %+v", result.Evidence)
	}
}

func TestBytesFromSeveralGatewaysAreNeverAMismatch(t *testing.T) {
	liar, data := local.New(), noise(3*shortestRange)
	id := liar.Put(data)
	liar.SetFault(id, local.Fault{Body: make([]byte, len(data))})
	hosts := local.Transport{"liar.test": liar, "honest.test": liar.Mirror()}
	result, seen, _ := inSlices(t, commitment(id, data), func(slice int) *Client {
		if slice == 0 {
			return withShortRanges(t, hosts, "liar.test")
		}
		return withShortRanges(t, hosts, "honest.test")
	})
	got := result.Evidence
	if got.Outcome != lineage.ArtifactVerified || !bytes.Equal(seen, data) || fmt.Sprint(got.Gateways) != "[https://honest.test]" {
		t.Errorf("got %+v", got)
	}
}

func TestAnUploadWithNoDigest(t *testing.T) {
	type fault = local.Fault
	data := noise(2*shortestRange + 1)
	forged, noHeader := fault{Body: make([]byte, len(data))}, fault{NoOffsets: true, GraphQL: local.NotFound}
	hidden, indexOut := fault{Hidden: true}, fault{NoOffsets: true, GraphQL: local.ServerError}
	for name, c := range map[string]struct {
		first, second fault
		want          lineage.ArtifactOutcome
		unproven      int
	}{
		"signed":                      {second: hidden, want: lineage.ArtifactVerified},
		"forged on one":               {first: forged, want: lineage.ArtifactVerified},
		"forged on both":              {first: forged, second: forged, want: lineage.ArtifactInconclusive},
		"with no header to be had":    {noHeader, hidden, lineage.ArtifactVerified, 1},
		"with the header's route out": {first: indexOut, second: hidden, want: lineage.ArtifactInconclusive},
		"an empty answer":             {first: fault{Answer: local.Empty}, second: hidden, want: lineage.ArtifactInconclusive},
		"missing":                     {first: hidden, second: hidden, want: lineage.ArtifactInconclusive},
	} {
		first := local.New()
		second, id := first.Mirror(), first.Put(data)
		first.SetFault(id, c.first)
		second.SetFault(id, c.second)
		hosts := local.Transport{"a.test": first, "b.test": second}
		upload := Upload{Artifact: lineage.Artifact{ArweaveTxID: id}, NoDigest: true}
		result, _, _ := inSlices(t, upload, func(int) *Client { return withShortRanges(t, hosts, "a.test", "b.test") })
		if got := result.Evidence; got.Outcome != c.want || got.UnprovenShards != c.unproven {
			t.Errorf("%s: got %+v", name, got)
		}
		if sent := first.Sent(id); sent > int64(len(data)) {
			t.Errorf("%s: one gateway sent %d bytes", name, sent)
		}
	}
}

func TestRangesAreBoundedAndAskedForAheadOfTheirTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const latency = 50 * time.Millisecond
		g, data := local.New(), noise(32*shortestRange)
		id := g.Put(data)
		g.SetFault(id, local.Fault{Latency: latency})
		var mu sync.Mutex
		var asked []string
		c := overPipes(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			mu.Lock()
			asked = append(asked, r.Header.Get("Range"))
			mu.Unlock()
			g.ServeHTTP(w, r)
		}))
		c.gateways[0].rangeSize.lowerTo(shortestRange)
		began := time.Now()
		wantOutcome(t, c, id, data, lineage.ArtifactVerified)
		synctest.Wait() // The gateway counts bytes only after the client has them.
		if waits := int(time.Since(began) / latency); waits >= len(asked)-1 || g.Sent(id) != int64(len(data)) {
			t.Errorf("%d requests took %d waits, and %d bytes", len(asked), waits, g.Sent(id))
		}
		for _, r := range asked {
			if r == "" || strings.HasSuffix(r, "-") {
				t.Errorf("a request asked for %q", r)
			}
		}
		if !c.gateways[0].rangesAhead.TryAcquire(allRangesAhead) {
			t.Error("a range that was asked for ahead still counts")
		}
	})
}

func TestUploadsThatAlwaysFailDoNotMakeAGatewayDead(t *testing.T) {
	g, data := local.New(), noise(10)
	c, sound, failing := inProcess(t, Config{}, g), g.Put(data), g.Put(noise(11))
	g.SetFault(failing, local.Fault{Answer: local.ServerError})
	for range deadAfter + 5 {
		wantOutcome(t, c, failing, data, lineage.ArtifactInconclusive)
	}
	wantOutcome(t, c, sound, data, lineage.ArtifactVerified)
}

func TestASilentGatewayDelaysOnlyTheFirstUploadWithNoHeader(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, asked := local.New(), 0
		g.SetFault(local.All, local.FileServer)
		c := inProcess(t, Config{}, g, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			asked++
			<-r.Context().Done()
		}))
		for size := range 5 {
			upload := Upload{Artifact: lineage.Artifact{ArweaveTxID: g.Put(noise(size + 1))}, NoDigest: true}
			if result, _, _ := inSlices(t, upload, func(int) *Client { return c }); result.Evidence.UnprovenShards != 1 {
				t.Fatalf("got %+v", result.Evidence)
			}
		}
		if asked != 1 {
			t.Errorf("the silent gateway was asked %d times", asked)
		}
	})
}

func TestASliceWhoseBytesAreLostHasNotAdvanced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow, data := local.New(), noise(firstRange)
		id := slow.Put(data)
		slow.SetFault(id, local.Fault{IgnoreRange: true, BytesPerSecond: 10 << 10})
		pipes := local.NewPipes(map[string]http.Handler{"empty.test": local.New(), "slow.test": slow})
		t.Cleanup(pipes.Close)
		c := newClient(t, Config{Gateways: []string{"http://empty.test", "http://slow.test"}, Transport: pipes})
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
		defer cancel()
		upload, slice := commitment(id, data), new(Slice)
		upload.Limit = c.MaxSize()
		if _, err := c.Continue(ctx, new(Attempt), upload, slice); !errors.Is(err, context.DeadlineExceeded) || slice.Advanced() {
			t.Errorf("got %v; advanced is %t", err, slice.Advanced())
		}
	})
}

func TestAGatewayThatRefusesRangesIsAskedForTheWhole(t *testing.T) {
	for _, status := range []int{http.StatusBadRequest, http.StatusRequestedRangeNotSatisfiable, http.StatusNotImplemented} {
		g, data := local.New(), noise(firstRange+1)
		c := inProcess(t, Config{}, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Range") != "" {
				w.WriteHeader(status)
				return
			}
			g.ServeHTTP(w, r)
		}))
		wantOutcome(t, c, g.Put(data), data, lineage.ArtifactVerified)
	}
}

func FuzzContentRange(f *testing.F) {
	for _, seed := range []string{"bytes 0-9/10", "bytes 5-4/10", "bytes 0-9/*", "bytes -1-9/10", "bytes 0-9223372036854775807/1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		sent, length, ok := contentRange(http.Header{"Content-Range": {text}})
		if ok && (sent.start < 0 || sent.size() <= 0 || sent.end > length) {
			t.Errorf("accepted %+v of %d", sent, length)
		}
	})
}
