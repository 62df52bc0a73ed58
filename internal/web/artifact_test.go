package web_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
)

func TestEverySurfaceSaysWhatAnArtifactIs(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	arweaveID, manifest := w.Gateway.PutManifest([]byte("first"), []byte("second"))
	file, listed := w.SubmitAndPay("tides"), w.SubmitArtifact(arweaveID, sha256.Sum256(manifest))
	w.Pay(listed)
	w.Sync()
	size := len(manifest) + len("first") + len("second")

	pages := newReader(t, w.Indexer)
	pages.want(fmt.Sprint("/datasets/", file), http.StatusOK, "a file, 5 B")
	pages.want(fmt.Sprint("/datasets/", listed), http.StatusOK, fmt.Sprintf("a manifest of 2 shards, %d B", size))
	w.CLI("show", fmt.Sprint(listed)).Want(0, "a manifest of 2 shards")
	inJSON := fmt.Sprintf(`"artifact_kind":"manifest","artifact_size":%d,"artifact_shards":2`, size)
	w.CLI("show", fmt.Sprint(listed), "--json").Want(0, inJSON)
	inCSV := fmt.Sprintf(",manifest,%d,2", size)
	w.CLI("export", "--format", "csv").Want(0, "artifact_kind,artifact_size,artifact_shards", ",file,5,0", inCSV)
	var rows []string
	w.Do(w.SQL().Select(&rows, `SELECT artifact_kind || ' ' || artifact_size || ' ' || artifact_shards FROM final_settlements ORDER BY 1`))
	if got, want := fmt.Sprint(rows), fmt.Sprintf("[file 5 0 manifest %d 2]", size); got != want {
		t.Errorf("the view has %s, want %s", got, want)
	}
}

func TestThePageShowsHowFarALongDownloadHasCome(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	submission := w.Submission(strings.Repeat("tide", 1000))
	w.Gateway.SetFault(submission.ArweaveID, gateway.Fault{CutAfter: 100})
	id := w.Mine(submission).DatasetCount()
	w.Sync()
	newReader(t, w.Indexer).want(fmt.Sprint("/datasets/", id), http.StatusOK, "400 B of 3.9 KiB (10%)")
}
