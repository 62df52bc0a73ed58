package arweave

import (
	"crypto/sha256"
	"net/http"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	local "github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// overPipes serves a handler inside a synctest bubble, where hours pass at once.
func overPipes(t *testing.T, handler http.Handler) *Client {
	pipes := local.NewPipes(map[string]http.Handler{"a.test": handler})
	t.Cleanup(pipes.Close)
	return newClient(t, Config{Gateways: []string{"http://a.test"}, Transport: pipes})
}

func TestStalls(t *testing.T) {
	data := noise(2 << 20)
	for name, tc := range map[string]struct {
		fault    local.Fault
		want     lineage.ArtifactOutcome
		from, to time.Duration
	}{
		"a slow download may take an hour": {local.Fault{BytesPerSecond: 500}, lineage.ArtifactVerified, time.Hour, 2 * time.Hour},
		"a stall midway is resumed":        {local.Fault{StallAfter: 700 << 10}, lineage.ArtifactVerified, DefaultStall, 2 * DefaultStall},
		"a stall at the start":             {local.Fault{StallAfter: 1}, lineage.ArtifactInconclusive, DefaultStall, DefaultStall},
		"a drip":                           {local.Fault{BytesPerSecond: 2}, lineage.ArtifactInconclusive, DefaultStall, DefaultStall},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				g, start := local.New(), time.Now()
				id := g.Put(data)
				g.SetFault(id, tc.fault)
				wantOutcome(t, overPipes(t, g), id, data, tc.want)
				if took := time.Since(start); took < tc.from || took > tc.to {
					t.Errorf("took %s of simulated time; want %s to %s", took, tc.from, tc.to)
				}
			})
		})
	}
}

func TestSilentGatewayGoesLast(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, data, asked := local.New(), noise(10), 0
		id := g.Put(data)
		c := inProcess(t, Config{}, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			asked++
			<-r.Context().Done()
		}), g)
		for range 20 {
			wantOutcome(t, c, id, data, lineage.ArtifactVerified)
		}
		time.Sleep(longestCooldown)
		if wantOutcome(t, c, id, data, lineage.ArtifactVerified); asked != 2 {
			t.Errorf("the silent gateway was asked %d times; want once, and once more after its cooldown", asked)
		}
	})
}

func TestRetryAfterIsRespected(t *testing.T) {
	for _, retryAfter := range []string{"120", "Sat, 01 Jan 2000 00:02:00 GMT"} {
		synctest.Test(t, func(t *testing.T) {
			g, data := local.New(), noise(10)
			id, c := g.Put(data), inProcess(t, Config{}, g)
			g.Script(id, local.Answer{Status: http.StatusTooManyRequests, RetryAfter: retryAfter})
			wantOutcome(t, c, id, data, lineage.ArtifactInconclusive)
			time.Sleep(time.Minute)
			wantOutcome(t, c, id, data, lineage.ArtifactInconclusive)
			time.Sleep(55 * time.Second)
			start := time.Now()
			if wantOutcome(t, c, id, data, lineage.ArtifactVerified); g.Downloads(id) != 2 || time.Since(start) != 5*time.Second {
				t.Errorf("%d downloads, the last after waiting %s; want 2 and 5s", g.Downloads(id), time.Since(start))
			}
		})
	}
}

func TestRateStaysUnderTheGateways(t *testing.T) {
	const workers, each, limit = 20, 50, 15
	for _, tc := range []struct {
		rate        float64
		maxRefusals int
	}{{rate: 14}, {rate: 0, maxRefusals: 100}} {
		synctest.Test(t, func(t *testing.T) {
			g, data, start := local.New(), noise(10), time.Now()
			artifact := lineage.Artifact{ArweaveTxID: g.Put(data), DataSHA256: sha256.Sum256(data)}
			g.Throttle(limit)
			c := inProcess(t, Config{Rate: tc.rate}, g)
			var group sync.WaitGroup
			for range workers {
				group.Go(func() {
					for passed := 0; passed < each; {
						if result, _ := c.Verify(t.Context(), artifact, 10, nil); result.Evidence.Outcome == lineage.ArtifactVerified {
							passed++
						}
					}
				})
			}
			group.Wait()
			refusals, reached := g.Requests(local.All)-workers*each, workers*each/time.Since(start).Seconds()
			if refusals > tc.maxRefusals || reached < limit/2 {
				t.Errorf("rate %v: %d refusals at %.1f passes a second", tc.rate, refusals, reached)
			}
		})
	}
}
