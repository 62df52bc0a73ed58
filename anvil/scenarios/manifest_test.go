package scenarios

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/internal/app"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func wantAnnounced(t *testing.T, w *world.World, kind lineage.ChangeType, want int) {
	t.Helper()
	var count int
	w.Do(w.SQL().Get(&count, `SELECT count(*) FROM ledger_changes WHERE type = $1`, string(kind)))
	if count != want {
		t.Fatalf("%s was announced %d times, want %d", kind, count, want)
	}
}

func TestABrokenManifestIsDisputedAndAMentionSettles(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		_, manifest := gateway.New().PutManifest([]byte("never uploaded"))
		put := func(content []byte) uint64 { return payFor(w, w.Gateway.Put(content), content) }
		broken := []uint64{
			put(bytes.Replace(manifest, []byte("}]"), []byte("},]"), 1)),
			put(append([]byte("// batch 7\n"), manifest...)),
		}
		mention := put([]byte("name,format\nbatch 7,arcv-manifest\n"))
		w.Config.Manifests = &app.ManifestFormats{ListsArePlain: true}
		w.Sync()
		for _, id := range broken {
			w.WantHeldBack(id, lineage.StatusDisputed, lineage.Reason(lineage.FindingManifestInvalid))
		}
		w.WantStatus(mention, lineage.StatusFinal)
		w.WantFindings(lineage.FindingManifestInvalid, lineage.FindingManifestInvalid)
		wantAnnounced(t, w, lineage.ChangeArtifactVerified, 1)
	})
}

func TestAListInAnotherFormatWaitsUntilListsAreSaidToBePlain(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		uploads := fmt.Appendf(nil, "%s %x\n", gateway.ID([]byte("tides")), sha256.Sum256([]byte("tides")))
		sums := fmt.Appendf(nil, "%x  tides.csv\n", sha256.Sum256([]byte("tides")))
		ids := []uint64{payFor(w, w.Gateway.Put(uploads), uploads), payFor(w, w.Gateway.Put(sums), sums)}
		wantUnsupported := func() {
			t.Helper()
			w.Sync()
			for _, id := range ids {
				w.WantHeldBack(id, lineage.StatusVerifying, lineage.ReasonManifestUnsupported)
			}
			w.WantFindings(lineage.FindingManifestUnsupported, lineage.FindingManifestUnsupported)
		}
		wantUnsupported()
		wantUnsupported()
		wantAnnounced(t, w, lineage.ChangeArtifactVerified, 0)

		w.CLI("sync", "--manifest-format", "none").Want(0, "2 final")
		w.WantFindings()
		w.WantConsistent()
		wantAnnounced(t, w, lineage.ChangeArtifactVerified, 2)

		w.CLI("sync", "--manifest-format", "arcv-manifest").Want(3)
		wantUnsupported()
		if downloads := w.Gateway.Downloads(gateway.All); downloads != len(ids) {
			t.Fatalf("there were %d downloads", downloads)
		}
	})
}

func TestAWaivedManifestStillWaitsForArweave(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		sums := fmt.Appendf(nil, "%x  tides.csv\n", sha256.Sum256([]byte("tides")))
		newer := []byte(`{"format": "arcv-manifest", "version": 2}`)
		ids := []uint64{payFor(w, w.Gateway.Put(sums), sums), payFor(w, w.Gateway.Put(newer), newer)}
		w.Gateway.SetFault(gateway.All, gateway.Fault{Unconfirmed: true})
		w.Sync()
		for _, finding := range w.WantFindings(lineage.FindingManifestUnsupported, lineage.FindingManifestUnsupported) {
			w.CLI("acknowledge", fmt.Sprint(finding.ID), "--waive", "--reason", "fetched them all", "--by", "operations").Want(0)
		}
		for _, id := range ids {
			w.WantHeldBack(id, lineage.StatusVerifying, lineage.ReasonNotArchived)
		}

		w.Gateway.Heal(gateway.All)
		w.Sync()
		for _, id := range ids {
			check := w.WantStatus(id, lineage.StatusFinal).Checks.Artifact
			if check.Result != lineage.Skipped || check.Waiver.By != "operations" {
				t.Fatalf("%+v", check)
			}
		}
		wantAnnounced(t, w, lineage.ChangeArtifactVerified, 0)
		if downloads := w.Gateway.Downloads(gateway.All); downloads != len(ids) {
			t.Fatalf("there were %d downloads", downloads)
		}
	})
}
