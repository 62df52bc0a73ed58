package scenarios

import (
	"bytes"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func TestAnUnpaidDownloadShowsItsProgressAndGoesOnOncePaid(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		const size = 4 << 20
		submission := w.Submission(string(bytes.Repeat([]byte("tide"), size/4)))
		id := w.Mine(submission).DatasetCount()
		w.CLI("sync", "--unpaid-budget", "1KiB").Want(0)

		var shown lineage.Dataset
		w.CLI("show", "1", "--json").Want(0).JSON(&shown)
		if p := shown.Download; p == nil || p.Bytes != 1<<20 || *p.TotalBytes != size {
			t.Fatalf("the JSON has %+v", p)
		}
		w.CLI("show", "1").Want(0, "1.0 MiB of 4.0 MiB (25%)")
		w.CLI("export", "--status", "pending").Want(0, "download_total_shards", ",1048576,4194304,0,0")
		inView := func() (count int) {
			w.Do(w.SQL().Get(&count, `SELECT count(*) FROM datasets WHERE download_bytes = 1048576 AND download_total_bytes = 4194304`))
			return count
		}
		if inView() != 1 {
			t.Fatal("the view lacks the progress")
		}
		w.WantConsistent()

		w.Mine(genchain.Pay{Dataset: id})
		w.Sync()
		if p := w.WantStatus(id, lineage.StatusFinal).Download; p != nil || inView() != 0 || w.Gateway.Sent(submission.ArweaveID) != size {
			t.Fatalf("the progress is %+v, after %d bytes", p, w.Gateway.Sent(submission.ArweaveID))
		}
	})
}
