package scenarios

import (
	"net/http"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func TestAFileThatCannotGrowShowsAndIsOutlasted(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	run := w.Start("run")
	w.AwaitStatus(w.SubmitAndPay("tides"), lineage.StatusFinal)
	limitFiles := func(size uint64) {
		w.Do(unix.Prlimit(run.PID(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil))
	}

	limitFiles(1)
	id := w.SubmitAndPay("winds")
	world.Eventually(t, "the metric shows it", func() bool {
		return strings.Contains(getPage(t, run.URL()+"/metrics"), "arcv_database_up 0")
	})
	if ready, read := statusOf(run.URL()+"/readyz"), statusOf(run.URL()+"/v1/datasets/1"); ready != 503 || read != http.StatusOK {
		t.Errorf("/readyz answers %d, and a read %d", ready, read)
	}

	limitFiles(unix.RLIM_INFINITY)
	w.AwaitStatus(id, lineage.StatusFinal)
	run.Stop().Want(0)
	w.WantConsistent()
}
