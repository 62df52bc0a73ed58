package verifier

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
	"github.com/arcv-indexer/arcv-indexer/verifier/manifest"
)

// maxState is far below a manifest's size: hundreds of states may be in memory at once.
const maxState = 200 << 10

// inSlices goes on one range or one shard at a time, and calls between after each.
func inSlices(t *testing.T, a *Artifacts, slice Slice, between func(*Slice, SliceResult)) lineage.ArtifactEvidence {
	t.Helper()
	slice.Bounds.MostBytes = 1
	for range 1000 {
		result, err := a.Continue(t.Context(), slice)
		if err != nil || len(result.State) > maxState {
			t.Fatalf("a state of %d bytes, %v", len(result.State), err)
		}
		if result.Evidence != nil {
			return *result.Evidence
		}
		slice.State = result.State
		between(&slice, result)
	}
	t.Fatal("the check does not end")
	return lineage.ArtifactEvidence{}
}

func sliceOf(artifact lineage.Artifact) Slice {
	return Slice{ArtifactTask: lineage.ArtifactTask{Artifact: artifact}, Store: newMemoryStore(nil)}
}

func padded(text []byte, size int) []byte {
	return append([]byte(`{"a":"`+strings.Repeat("x", size)+`",`), text[1:]...)
}

func TestSlicesGiveWhatOneAttemptGives(t *testing.T) {
	g, files := gateway.New(), shardFiles(shardsPerPage+3)
	_, listing := g.PutManifest(files...)
	misstated := bytes.Replace(listing, []byte(`"size":12}]`), []byte(`"size":11}]`), 1)
	_, paths := g.PutPathManifest(tideTable)
	a := artifactsFrom(t, arweave.Config{}, g)
	for name, c := range map[string]struct {
		data []byte
		want lineage.ArtifactOutcome
	}{
		"a file":                     {bytes.Repeat(tideTable, 100), lineage.ArtifactVerified},
		"JSON that names the format": {padded([]byte(`{"about":"arcv-manifest"}`), 1<<20), lineage.ArtifactVerified},
		"a long manifest":            {padded(listing, 1<<20), lineage.ArtifactVerified},
		"a manifest over the limit":  {padded(listing, manifest.MaxSize), lineage.ArtifactManifestUnsupported},
		"a path manifest":            {paths, lineage.ArtifactVerified},
		"a misstated size":           {misstated, lineage.ArtifactManifestInvalid},
	} {
		artifact := commitment(g.Put(c.data), c.data)
		got := inSlices(t, a, sliceOf(artifact), func(_ *Slice, result SliceResult) {
			if p := result.Progress; p.TotalBytes != nil && p.Bytes > *p.TotalBytes || p.Shards > p.TotalShards {
				t.Errorf("%s: the progress is %+v", name, p)
			}
		})
		if len(c.data) > manifest.MaxSize && got.Outcome == c.want {
			continue // It has cost enough.
		}
		whole := wantArtifact(t, a, artifact, nil, c.want, got.Detail)
		if got.Outcome != c.want || got.Size != whole.Size || got.Shards != whole.Shards || got.IsArchived() != whole.IsArchived() {
			t.Errorf("%s: in slices %+v, and in one %+v", name, got, whole)
		}
	}
}

func TestACheckBeginsAgainIfItsProgressIsDamaged(t *testing.T) {
	g := gateway.New()
	_, listing := g.PutManifest(tideTable)
	long := padded(listing, 1<<20)
	for name, damage := range map[string]func(*Slice){
		"the state": func(s *Slice) { s.State = s.State[:len(s.State)/2] },
		"the parts": func(s *Slice) { s.Store = newMemoryStore(nil) },
	} {
		slices := 0
		got := inSlices(t, artifactsFrom(t, arweave.Config{}, g), sliceOf(commitment(g.Put(long), long)), func(s *Slice, _ SliceResult) {
			if slices++; slices == 2 {
				damage(s)
			}
		})
		if got.Outcome != lineage.ArtifactVerified || got.Shards != 1 || slices < 4 {
			t.Errorf("%s: got %+v after %d slices", name, got, slices)
		}
	}
}

func TestOnlyALongManifestWaitsForMemory(t *testing.T) {
	g := gateway.New()
	a := artifactsFrom(t, arweave.Config{}, g)
	put := func(data []byte) lineage.Artifact { return commitment(g.Put(data), data) }
	_, short := g.PutManifest(tideTable)
	a.parsing.TryAcquire(parsingMemory)
	wantArtifact(t, a, put(short), nil, lineage.ArtifactVerified, "manifest and")
	wantArtifact(t, a, put(padded([]byte(`{"b":1}`), 100_000)), nil, lineage.ArtifactVerified, "plain file")

	long := put(padded(short, 100_000))
	slice := sliceOf(long)
	for !bytes.Contains(slice.State, fmt.Appendf(nil, "%q", stageParse)) {
		slice.Deadline = time.Now().Add(100 * time.Millisecond)
		result, err := a.Continue(t.Context(), slice)
		if err != nil || result.Evidence != nil {
			t.Fatalf("it did not wait: %+v, %v", result.Evidence, err)
		}
		slice.State = result.State
	}
	a.parsing.Release(parsingMemory)
	slice.Deadline = time.Time{}
	downloads := g.Downloads(long.ArweaveTxID)
	if got := inSlices(t, a, slice, func(*Slice, SliceResult) {}); got.Shards != 1 || g.Downloads(long.ArweaveTxID) != downloads {
		t.Errorf("after the wait: %+v", got)
	}
	if !a.parsing.TryAcquire(parsingMemory) {
		t.Error("memory was not given back")
	}
}

func TestARepeatedShardMustHaveEverySizeThatIsStated(t *testing.T) {
	g := gateway.New()
	_, listing := g.PutManifest(tideTable, tideTable, tideTable)
	root := listing[bytes.Index(listing, []byte(`"merkleRoot"`)):bytes.Index(listing, []byte(`"shards"`))]
	listing = bytes.Replace(listing, root, nil, 1)
	right := fmt.Appendf(nil, `,"size":%d`, len(tideTable))
	a := artifactsFrom(t, arweave.Config{}, g)
	for sizes, want := range map[[3]string]lineage.ArtifactOutcome{
		{"", string(right), ""}:          lineage.ArtifactVerified,
		{"", "", `,"size":1`}:            lineage.ArtifactManifestInvalid,
		{string(right), "", `,"size":1`}: lineage.ArtifactManifestInvalid,
	} {
		parts := strings.Split(string(listing), string(right))
		text := []byte(parts[0] + sizes[0] + parts[1] + sizes[1] + parts[2] + sizes[2] + parts[3])
		got := wantArtifact(t, a, commitment(g.Put(text), text), nil, want, "")
		if want == lineage.ArtifactVerified && (got.Shards != 3 || got.Size != int64(len(text)+3*len(tideTable))) {
			t.Errorf("got %+v", got)
		}
	}
}
