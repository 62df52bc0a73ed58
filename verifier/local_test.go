package verifier

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func writeLocal(t *testing.T, folder, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantLocal(t *testing.T, data []byte, shardDir string, want lineage.ArtifactOutcome, detail string) {
	t.Helper()
	got, err := CheckLocal(t.Context(), writeLocal(t, t.TempDir(), "artifact", data), sha256.Sum256(data), shardDir, lineage.Mapping{})
	if err != nil || got.Outcome != want || !strings.Contains(got.Detail, detail) {
		t.Errorf("got %+v, %v; want %s with %q", got, err, want, detail)
	}
}

func TestLocalPlainFile(t *testing.T) {
	wantLocal(t, tideTable, "", lineage.ArtifactVerified, "plain file")
	wantLocal(t, nil, "", lineage.ArtifactVerified, "plain file")

	path, other := writeLocal(t, t.TempDir(), "tides.csv", tideTable), sha256.Sum256(nil)
	got, err := CheckLocal(t.Context(), path, other, "", lineage.Mapping{})
	if err != nil || got.Outcome != lineage.ArtifactMismatchProven || *got.Served != sha256.Sum256(tideTable) {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := CheckLocal(t.Context(), path+".missing", other, "", lineage.Mapping{}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := CheckLocal(ctx, path, other, "", lineage.Mapping{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled check gave %v", err)
	}
}

func TestLocalShardsByPathOrID(t *testing.T) {
	files, folder := shardFiles(2), t.TempDir()
	_, manifest := gateway.New().PutManifest(files...)
	writeLocal(t, folder, "part-0.jsonl", files[0])
	wantLocal(t, manifest, folder, lineage.ArtifactInconclusive, "shard 2 of 2")
	writeLocal(t, folder, "part-1.jsonl", files[0])
	wantLocal(t, manifest, folder, lineage.ArtifactMismatchProven, "shard 2 of 2")
	writeLocal(t, folder, gateway.ID(files[1]), files[1])
	wantLocal(t, manifest, folder, lineage.ArtifactVerified, "manifest")
}

func TestLocalFilesOfAPathManifestProveNothing(t *testing.T) {
	folder := t.TempDir()
	writeLocal(t, folder, "index.html", []byte("anything"))
	_, paths := gateway.New().PutPathManifest(tideTable)
	wantLocal(t, paths, folder, lineage.ArtifactInconclusive, "gives none for its 1 file(s)")
}

func TestLocalShardsStayInTheirFolder(t *testing.T) {
	outside := t.TempDir()
	folder, target := filepath.Join(outside, "shards"), writeLocal(t, outside, "tides.csv", tideTable)
	if err := errors.Join(os.Mkdir(folder, 0o700), os.Symlink(target, filepath.Join(folder, "link"))); err != nil {
		t.Fatal(err)
	}
	_, manifest := gateway.New().PutManifest(tideTable)
	for _, path := range []string{"../tides.csv", filepath.ToSlash(target), "link", "."} {
		wantLocal(t, bytes.Replace(manifest, []byte("part-0.jsonl"), []byte(path), 1), folder, lineage.ArtifactInconclusive, "no file")
	}
}
