package verifier

import (
	"crypto/sha256"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"runtime/debug"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

// BenchmarkLargeArtifact verifies 2 GiB, and compares that with a bare download and hash. The
// memory is all that the Go runtime holds, the gateway's share included.
func BenchmarkLargeArtifact(b *testing.B) {
	const size = 2 << 30
	const row = `{"station":"Dover","level":4.13,"note":"a very average tide, observed at the harbour's caf\u00e9"}`
	for _, kind := range []struct{ name, pattern string }{
		{"lines", row + "\n"},
		{"object", `{"rows":[` + row + ","}, // It never closes, so it is searched to its end.
	} {
		b.Run(kind.name, func(b *testing.B) {
			g := gateway.New()
			id, digest := g.PutRepeated([]byte(kind.pattern), size)
			a, server := artifactsFrom(b, arweave.Config{}, g), httptest.NewServer(g)
			defer server.Close()
			debug.FreeOSMemory()
			peak := watchMemory()
			var bare time.Duration
			for b.Loop() {
				wantArtifact(b, a, lineage.Artifact{ArweaveTxID: id, DataSHA256: digest}, nil, lineage.ArtifactVerified, "plain file")
				b.StopTimer()
				bare += timeBareDownload(b, server.URL+"/raw/"+id, digest)
				b.StartTimer()
			}
			b.SetBytes(size)
			b.ReportMetric(float64(peak())/(1<<20), "peak-MiB")
			b.ReportMetric(100*bare.Seconds()/b.Elapsed().Seconds(), "%-of-bare")
		})
	}
}

func timeBareDownload(b *testing.B, url string, want common.Hash) time.Duration {
	start, hash := time.Now(), sha256.New()
	response, err := http.Get(url)
	if err != nil {
		b.Fatal(err)
	}
	defer response.Body.Close()
	if _, err := io.Copy(hash, response.Body); err != nil || common.Hash(hash.Sum(nil)) != want {
		b.Fatalf("the bare download failed: %v", err)
	}
	return time.Since(start)
}

// watchMemory samples until the function that it returns is called for the peak.
func watchMemory() func() uint64 {
	result := make(chan uint64)
	go func() {
		var peak uint64
		for stats := new(runtime.MemStats); ; {
			runtime.ReadMemStats(stats)
			peak = max(peak, stats.Sys-stats.HeapReleased)
			select {
			case result <- peak:
				return
			case <-time.After(50 * time.Millisecond):
			}
		}
	}()
	return func() uint64 { return <-result }
}
