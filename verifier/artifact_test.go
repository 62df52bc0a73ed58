package verifier

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

// artifactsFrom checks against these gateways, each on a loopback port.
func artifactsFrom(t testing.TB, config arweave.Config, gateways ...http.Handler) *Artifacts {
	t.Helper()
	for _, g := range gateways {
		server := httptest.NewServer(g)
		t.Cleanup(server.Close)
		config.Gateways = append(config.Gateways, server.URL)
	}
	client, err := arweave.New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return NewArtifacts(client)
}

func commitment(id string, data []byte) lineage.Artifact {
	return lineage.Artifact{ArweaveTxID: id, DataSHA256: sha256.Sum256(data)}
}

func wantArtifact(
	t testing.TB, a *Artifacts, artifact lineage.Artifact, log ShardLog, want lineage.ArtifactOutcome, detail string,
) lineage.ArtifactEvidence {
	t.Helper()
	got, err := a.Check(t.Context(), artifact, log)
	if err != nil || got.Outcome != want || !strings.Contains(got.Detail, detail) {
		t.Fatalf("got %+v, %v; want %s with %q", got, err, want, detail)
	}
	return got
}

func isArchived(evidence lineage.ArtifactEvidence) bool {
	return evidence.Archived != nil && *evidence.Archived
}

// memoryShardLog has no lock, so that the race detector sees any concurrent call.
type memoryShardLog struct {
	shards   map[int]lineage.ShardEvidence
	err      error
	onRecord func()
}

func newMemoryShardLog() *memoryShardLog {
	return &memoryShardLog{shards: map[int]lineage.ShardEvidence{}, onRecord: func() {}}
}

func (l *memoryShardLog) Verified(context.Context) ([]lineage.ShardEvidence, error) {
	return slices.Collect(maps.Values(l.shards)), nil
}

func (l *memoryShardLog) Record(_ context.Context, shards []lineage.ShardEvidence) error {
	for _, s := range shards {
		l.shards[s.Index] = s
	}
	l.onRecord()
	return l.err
}

func shardFiles(count int) (files [][]byte) {
	for i := range count {
		files = append(files, fmt.Appendf(nil, "{\"row\":%03d}\n", i))
	}
	return files
}

var tideTable = bytes.Repeat([]byte("06:12,high,4.1\n"), 1000)

func TestLateArtifactIsNeverAMismatch(t *testing.T) {
	g := gateway.New()
	a, artifact := artifactsFrom(t, arweave.Config{}, g), commitment(g.Put(tideTable), tideTable)
	g.Script(artifact.ArweaveTxID, gateway.NotFound, gateway.Pending, gateway.Empty)
	for _, detail := range []string{"404", "202", "empty"} {
		wantArtifact(t, a, artifact, nil, lineage.ArtifactInconclusive, detail)
	}
	wantArtifact(t, a, artifact, nil, lineage.ArtifactVerified, "plain file")
}

func TestErrorPageAsDataHeals(t *testing.T) {
	g := gateway.New()
	mirror := g.Mirror()
	a, artifact := artifactsFrom(t, arweave.Config{}, g, mirror), commitment(g.Put(tideTable), tideTable)
	g.SetFault(gateway.All, gateway.Fault{Answer: gateway.HomePage})
	mirror.SetFault(gateway.All, gateway.Fault{Answer: gateway.HomePage})
	wantArtifact(t, a, artifact, nil, lineage.ArtifactMismatchUnproven, "")
	mirror.Heal(gateway.All)
	wantArtifact(t, a, artifact, nil, lineage.ArtifactVerified, "plain file")
}

func TestGzipIsHashedAsStored(t *testing.T) {
	var stored bytes.Buffer
	w := gzip.NewWriter(&stored)
	_, _ = w.Write(tideTable)
	w.Close()
	g := gateway.New()
	a, id := artifactsFrom(t, arweave.Config{}, g), g.Put(stored.Bytes(), gateway.Tag{Name: "Content-Encoding", Value: "gzip"})
	wantArtifact(t, a, commitment(id, stored.Bytes()), nil, lineage.ArtifactVerified, "plain file")
	wantArtifact(t, a, commitment(id, tideTable), nil, lineage.ArtifactMismatchProven, "")
}

func TestItemsAndTransactionsAreArchivedInTwoRequests(t *testing.T) {
	g := gateway.New()
	a, log := artifactsFrom(t, arweave.Config{}, g), struct{ ShardLog }{} // Any call on this log panics.
	for _, id := range []string{g.Put(tideTable), g.PutNested(tideTable), g.PutTransaction(tideTable)} {
		before := g.Requests(gateway.All)
		got := wantArtifact(t, a, commitment(id, tideTable), log, lineage.ArtifactVerified, "plain file")
		if requests := g.Requests(gateway.All) - before; !isArchived(got) || requests != 2 || got.Size != int64(len(tideTable)) {
			t.Errorf("got %+v after %d requests", got, requests)
		}
		if a.Confirmation(t.Context(), id) != lineage.Confirmed {
			t.Error("not archived when asked alone")
		}
	}
}

func TestIgnoredRangeIsNotAppended(t *testing.T) {
	g := gateway.New()
	id, manifest := g.PutManifest(shardFiles(20)...)
	g.SetFault(id, gateway.Fault{CutAfter: 1500})
	a := artifactsFrom(t, arweave.Config{}, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if g.Downloads(id) > 0 {
			g.SetFault(id, gateway.Fault{IgnoreRange: true})
		}
		g.ServeHTTP(w, r)
	}))
	got := wantArtifact(t, a, commitment(id, manifest), nil, lineage.ArtifactVerified, "manifest")
	if got.Shards != 20 || g.Downloads(id) != 2 {
		t.Errorf("got %+v after %d downloads", got, g.Downloads(id))
	}
}

func TestManifestKeepsItsProgress(t *testing.T) {
	g, files, log := gateway.New(), shardFiles(9), newMemoryShardLog()
	id, manifest := g.PutManifest(files...)
	a, artifact := artifactsFrom(t, arweave.Config{}, g), commitment(id, manifest)
	late, unconfirmed, early := gateway.ID(files[2]), gateway.ID(files[5]), gateway.ID(files[8])
	g.Hide(late)
	g.SetFault(unconfirmed, gateway.Fault{Unconfirmed: true})
	wantArtifact(t, a, artifact, log, lineage.ArtifactInconclusive, `shard 3 of 9 ("part-2.jsonl")`)
	asked := g.Requests(early)

	g.Reveal(late)
	got := wantArtifact(t, a, artifact, log, lineage.ArtifactVerified, "manifest")
	if got.Archived == nil || *got.Archived || got.Shards != 9 || got.Size != int64(len(manifest)+9*len(files[0])) {
		t.Errorf("with an unconfirmed shard: %+v", got)
	}
	g.Heal(unconfirmed)
	got = wantArtifact(t, a, artifact, log, lineage.ArtifactVerified, "manifest")
	if !isArchived(got) || !log.shards[5].Archived || g.Downloads(unconfirmed) != 1 || g.Requests(early) != asked {
		t.Errorf("got %+v, log %v, %d downloads, %d requests", got, log.shards, g.Downloads(unconfirmed), g.Requests(early))
	}
	g.SetFault(id, gateway.Fault{Unconfirmed: true})
	if got = wantArtifact(t, a, artifact, nil, lineage.ArtifactVerified, "manifest"); isArchived(got) || g.Downloads(early) != 2 {
		t.Errorf("with no log and an unconfirmed manifest: %+v after %d downloads", got, g.Downloads(early))
	}
}

func TestAManifestIsAsConfirmedAsItsLeastShard(t *testing.T) {
	g, files := gateway.New(), shardFiles(2*maxMissingShards)
	a, artifact := artifactsFrom(t, arweave.Config{}, g), commitment(g.PutManifest(files...))
	last := gateway.ID(files[len(files)-1])
	for name, c := range map[string]struct {
		all, last gateway.Fault
		want      lineage.Confirmation
	}{
		"all confirmed":           {want: lineage.Confirmed},
		"one not mined":           {last: gateway.Fault{Unconfirmed: true}, want: lineage.Unconfirmed},
		"one with no status":      {last: gateway.FileServer, want: lineage.PartlyAnswered},
		"a file server":           {all: gateway.FileServer, want: lineage.FileServerOnly},
		"a file server that errs": {gateway.FileServer, gateway.Fault{Status: gateway.ServerError}, lineage.ConfirmationUnknown},
		"404 for all but one":     {gateway.FileServer, gateway.Fault{Status: gateway.Pending}, lineage.Unconfirmed},
	} {
		g.SetFault(gateway.All, c.all)
		g.SetFault(last, c.last)
		a := artifactsFrom(t, arweave.Config{}, g)
		if got := wantArtifact(t, a, artifact, nil, lineage.ArtifactVerified, "manifest"); got.Confirmation() != c.want {
			t.Errorf("%s: got %d, want %d", name, got.Confirmation(), c.want)
		}
	}

	g.SetFault(gateway.All, gateway.Fault{Status: gateway.Pending})
	g.Hide(last)
	if got := wantArtifact(t, a, artifact, nil, lineage.ArtifactInconclusive, "404"); got.Confirmation() != lineage.Unconfirmed {
		t.Errorf("a missing shard hid that the rest is not mined: %+v", got)
	}
}

func TestShardsAreRecordedWhileAnotherDownloads(t *testing.T) {
	g, files, log := gateway.New(), shardFiles(2), newMemoryShardLog()
	artifact := commitment(g.PutManifest(files...))
	log.onRecord = g.Hold(gateway.ID(files[0])).Release
	wantArtifact(t, artifactsFrom(t, arweave.Config{}, g), artifact, log, lineage.ArtifactVerified, "manifest")
}

func TestShardLogErrorEndsTheAttempt(t *testing.T) {
	g, log := gateway.New(), newMemoryShardLog()
	log.err = errors.New("stale")
	_, err := artifactsFrom(t, arweave.Config{ParallelShards: 1}, g).Check(t.Context(), commitment(g.PutManifest(shardFiles(50)...)), log)
	if !errors.Is(err, log.err) || g.Downloads(gateway.All) != 2 {
		t.Errorf("got %v after %d downloads", err, g.Downloads(gateway.All))
	}
}

func TestMostSevereShardDecides(t *testing.T) {
	g, files := gateway.New(), shardFiles(6)
	_, manifest := g.PutManifest(files...)
	a := artifactsFrom(t, arweave.Config{}, g)
	check := func(shards string, want lineage.ArtifactOutcome, detail string) {
		t.Helper()
		text := []byte(shards)
		wantArtifact(t, a, commitment(g.Put(text), text), nil, want, detail)
	}
	g.Hide(gateway.ID(files[0]))
	g.Hide(gateway.ID(files[1]))
	check(string(manifest), lineage.ArtifactInconclusive, "shard 1 of 6")
	g.SetFault(gateway.ID(files[2]), gateway.Fault{Body: []byte("wrong")})
	check(string(manifest), lineage.ArtifactMismatchUnproven, "shard 3 of 6")
	check(strings.Replace(string(manifest), gateway.ID(files[4]), g.Put([]byte("swapped")), 1),
		lineage.ArtifactMismatchProven, "shard 5 of 6")
	check(strings.ReplaceAll(string(manifest), `"size":12`, `"size":11`), lineage.ArtifactManifestInvalid, "shard 4 of 6")
}

func TestMissingShardsCostFewRequests(t *testing.T) {
	g := gateway.New()
	_, manifest := gateway.New().PutManifest(shardFiles(500)...)
	wantArtifact(t, artifactsFrom(t, arweave.Config{}, g), commitment(g.Put(manifest), manifest),
		nil, lineage.ArtifactInconclusive, "shard 1 of 500")
	if n := g.Requests(gateway.All); n > 2*maxMissingShards {
		t.Errorf("%d requests", n)
	}
}

func TestSizeLimitCoversAllShards(t *testing.T) {
	g := gateway.New()
	_, stated := g.PutManifest(shardFiles(8)...)
	for _, manifest := range [][]byte{stated, bytes.ReplaceAll(stated, []byte(`,"size":12`), nil)} {
		artifact, total := commitment(g.Put(manifest), manifest), int64(len(manifest)+8*12)
		wantArtifact(t, artifactsFrom(t, arweave.Config{MaxSize: total}, g), artifact, nil, lineage.ArtifactVerified, "manifest")
		wantArtifact(t, artifactsFrom(t, arweave.Config{MaxSize: total - 1}, g),
			artifact, nil, lineage.ArtifactTooLarge, "--max-artifact-size")
	}
}

func TestManifestIsReadOnlyAfterItsDigestMatched(t *testing.T) {
	g, files := gateway.New(), shardFiles(2)
	id, _ := g.PutManifest(files...)
	wantArtifact(t, artifactsFrom(t, arweave.Config{}, g), commitment(id, tideTable), nil, lineage.ArtifactMismatchProven, "")
	if g.Requests(gateway.ID(files[0])) != 0 {
		t.Error("a shard was fetched")
	}
}

func TestLongManifestMustMatchAgainWhenReadAgain(t *testing.T) {
	g := gateway.New()
	_, long := g.PutManifest(shardFiles(2)...)
	long = append(long, bytes.Repeat([]byte(" "), 1<<20)...)
	id, a := g.Put(long), artifactsFrom(t, arweave.Config{}, g)
	wantArtifact(t, a, commitment(id, long), nil, lineage.ArtifactVerified, "manifest")
	g.Script(id, gateway.Answer{Status: http.StatusOK, Body: string(long)}, gateway.HomePage)
	wantArtifact(t, a, commitment(id, long), nil, lineage.ArtifactMismatchUnproven, "")
}

// BenchmarkSmallArtifacts includes the local gateway's share of the work.
func BenchmarkSmallArtifacts(b *testing.B) {
	const count, workers = 20_000, 64
	g := gateway.New()
	a, artifacts := artifactsFrom(b, arweave.Config{}, g), make([]lineage.Artifact, count)
	for i := range artifacts {
		data := fmt.Appendf(nil, `{"row":"%04086d"}`, i)
		artifacts[i] = commitment(g.Put(data), data)
	}
	wantArtifact(b, a, artifacts[0], nil, lineage.ArtifactVerified, "")
	for b.Loop() {
		var group sync.WaitGroup
		for share := range slices.Chunk(artifacts, count/workers+1) {
			group.Go(func() {
				for _, artifact := range share {
					if got, err := a.Check(b.Context(), artifact, nil); err != nil || !isArchived(got) {
						b.Errorf("got %+v, %v", got, err)
					}
				}
			})
		}
		group.Wait()
	}
	b.ReportMetric(float64(b.N*count)/b.Elapsed().Seconds(), "artifacts/s")
}
