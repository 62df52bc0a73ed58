package manifest_test

import (
	"crypto/sha256"
	"maps"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
	"github.com/arcv-indexer/arcv-indexer/verifier/manifest"
)

// copies keeps each file both on a gateway and in a folder.
type copies struct {
	gateway   *gateway.Gateway
	artifacts *verifier.Artifacts
	folder    string
	mapping   lineage.Mapping
}

func newCopies(t *testing.T, mapping lineage.Mapping) *copies {
	g := gateway.New()
	server := httptest.NewServer(g)
	t.Cleanup(server.Close)
	client, err := arweave.New(arweave.Config{Gateways: []string{server.URL}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return &copies{g, verifier.NewArtifacts(client).WithMapping(mapping), t.TempDir(), mapping}
}

// check stores a file, and returns its evidence, which must be the same for both copies.
func (c *copies) check(t *testing.T, file []byte) lineage.ArtifactEvidence {
	t.Helper()
	artifact := lineage.Artifact{ArweaveTxID: c.gateway.Put(file), DataSHA256: sha256.Sum256(file)}
	path := filepath.Join(c.folder, artifact.ArweaveTxID)
	if err := os.WriteFile(path, file, 0o600); err != nil {
		t.Fatal(err)
	}
	remote, err := c.artifacts.Check(t.Context(), artifact, nil)
	if err != nil {
		t.Fatal(err)
	}
	local, err := verifier.CheckLocal(t.Context(), path, artifact.DataSHA256, "", c.mapping)
	if err != nil {
		t.Fatal(err)
	}
	sameDetail := local.Detail == remote.Detail || local.Outcome == lineage.ArtifactMismatchProven
	sameKind := local.List == remote.List && local.Format == remote.Format
	if local.Outcome != remote.Outcome || !sameDetail || !sameKind || local.Size != remote.Size {
		t.Errorf("locally got %+v, want %+v", local, remote)
	}
	return remote
}

func TestManifestsRemoteAndLocalAgree(t *testing.T) {
	cases := manifest.Cases()
	maps.Copy(cases, manifest.LargeCases())
	for name, tc := range manifest.MappedCases() {
		cases["mapped, "+name] = tc
	}
	both := newCopies(t, manifest.Batch)
	both.check(t, manifest.TideTable)
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			got := both.check(t, []byte(tc.Text))
			if got.Outcome != tc.Want || !strings.Contains(got.Detail, tc.Detail) {
				t.Errorf("got %+v, want %s with %q", got, tc.Want, tc.Detail)
			}
			manifest.WantPrintable(t, got.Detail)
		})
	}
}

func TestListsInOtherFormats(t *testing.T) {
	both := newCopies(t, lineage.Mapping{})
	for name, tc := range manifest.ListCases() {
		t.Run(name, func(t *testing.T) {
			want := lineage.ArtifactManifestUnsupported
			if tc.Want == "" {
				want = lineage.ArtifactVerified
			}
			before := both.gateway.Requests(gateway.All)
			got := both.check(t, []byte(tc.Text))
			if got.Outcome != want || got.List != tc.Want || !strings.Contains(got.Detail, "committed digest") {
				t.Errorf("got %+v, want %s of the kind %q", got, want, tc.Want)
			}
			if !got.IsArchived() || got.Size != int64(len(tc.Text)) || got.Outdated() {
				t.Errorf("the evidence is incomplete: %+v", got)
			}
			if requests := both.gateway.Requests(gateway.All) - before; requests != 2 {
				t.Errorf("it took %d requests", requests)
			}
		})
	}
}
