package scenarios

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func TestAPathManifestSettlesOnceEachFileIsItsOwn(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	tides, winds := w.Gateway.Put([]byte("tides")), w.Gateway.PutTransaction([]byte("winds"))
	manifest := fmt.Sprintf(`{"manifest":"arweave/paths","version":"0.2.0","fallback":{"id":%q},"paths":{"tides.csv":{"id":%q}}}`,
		winds, tides)
	arweaveID, digest := w.Upload(manifest)
	preflight := []string{
		"preflight", "--bounty", "1", "--contributor", w.Contributor.Hex(), "--arweave-id", arweaveID, "--sha256", digest.Hex(),
	}
	w.CLI(preflight...).Want(0)
	w.Gateway.Hide(winds)
	w.CLI(preflight...).Want(1)

	id := w.SubmitArtifact(arweaveID, digest)
	w.Pay(id)
	for _, fault := range []gateway.Fault{{Hidden: true}, {Body: []byte("waves")}} {
		w.Gateway.Reveal(winds)
		w.Gateway.SetFault(winds, fault)
		w.Sync()
		held := w.WantHeldBack(id, lineage.StatusVerifying, lineage.ReasonArtifactUnavailable)
		if detail := held.Checks.Artifact.Detail; !strings.Contains(detail, `"fallback"`) {
			t.Errorf("the file is not named: %s", detail)
		}
	}
	w.Gateway.Heal(winds)
	w.Sync()
	settled := w.WantStatus(id, lineage.StatusFinal)
	if *settled.ArtifactShards != 2 || strings.Contains(settled.Checks.Artifact.Detail, "no signature") {
		t.Errorf("got %d shards: %s", *settled.ArtifactShards, settled.Checks.Artifact.Detail)
	}
	w.WantConsistent()
}

func TestAWorkerReadsByTheLedgersMapping(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{Database: world.Postgres})
	shard := w.Gateway.Put([]byte("tides"))
	manifest := fmt.Sprintf(`{"format":"batch/2","shards":[{"tx":"ar://%s","sha256":"%x"}]}`, shard, sha256.Sum256([]byte("tides")))
	id := w.Submit(manifest)
	w.Gateway.SetFault(gateway.All, gateway.Fault{StallAfter: 1})
	w.Config.AdjustRules = func(rules *lineage.Rules) {
		w.Do(rules.Mapping.AddFormat("batch/2"))
		w.Do(rules.Mapping.AddKey("arweaveTxId=tx"))
	}
	stop := w.Follow()
	world.Eventually(t, "the download is handed out", func() bool { return w.Gateway.Downloads(gateway.All) > 0 })
	stop()

	w.Gateway.Heal(gateway.All)
	w.Start("work")
	world.Eventually(t, "the worker has read it", func() bool { return w.Dataset(id).ArtifactKind != nil })
	if read := w.Dataset(id); read.Checks.Artifact.Result != lineage.Pass || *read.ArtifactShards != 1 {
		t.Errorf("it was read as %s: %s", read.DescribeArtifact(), read.Checks.Artifact.Detail)
	}
}
