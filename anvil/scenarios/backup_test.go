package scenarios

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/tools"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func TestABackupTakenUnderLoadRestoresAndPassesCheck(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		run := w.Start("run")
		w.AwaitStatus(w.SubmitAndPay("first"), lineage.StatusFinal)

		file, restored, paid := filepath.Join(t.TempDir(), "ledger's copy"), database.Location(t), int64(1)
		backup := exec.Command(world.Must(tools.Binary())(t), "backup", "--db", w.Config.Store.Location, file)
		restore := exec.Command("cp", file, restored)
		if database == world.Postgres {
			programs := world.Must(tools.Postgres())(t)
			backup = exec.Command(filepath.Join(programs, "pg_dump"), "--format=custom", "--file", file, w.Config.Store.Location)
			restore = exec.Command(filepath.Join(programs, "pg_restore"), "--no-owner", "--single-transaction", "--dbname", restored, file)
		}
		backup.Stderr, restore.Stderr = t.Output(), t.Output()
		for ; paid < 100; paid++ {
			w.SubmitAndPay(fmt.Sprint("file ", paid))
		}
		copied := make(chan error, 1)
		go func() { copied <- backup.Run() }()
		world.Eventually(t, "the backup is done", func() bool {
			paid++
			w.SubmitAndPay(fmt.Sprint("file ", paid))
			return len(copied) > 0
		})
		w.Do(<-copied)
		run.Stop().Want(0)

		w.Do(restore.Run())
		w.CLI("check", "--db", restored).Want(0, "follow from")
		w.CLI("show", "1", "--db", restored).Want(0, "final")
		w.CLI("sync", "--db", restored).Want(0)
		var status ledger.Status
		if w.CLI("status", "--db", restored, "--json").Want(0).JSON(&status); status.Counts.Final != paid {
			t.Fatalf("the restored ledger caught up to %+v, want %d final", status.Counts, paid)
		}
	})
}

func TestABackupNeverOverwritesAndLeavesNothingWhenItFails(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	folder := t.TempDir()
	file := filepath.Join(folder, "copy.db")
	w.CLI("backup", file).Want(1, "does not exist")
	w.Sync()
	w.Do(os.WriteFile(file, []byte("precious"), 0o600))
	w.CLI("backup", file).Want(2, "already exists")
	w.CLI("backup", w.Config.Store.Location).Want(2, "already exists")
	w.CLI("backup", filepath.Join(folder, "missing", "copy.db")).Want(1, "folder that exists")
	w.CLI("backup", file+"2", "--db", world.Postgres.Location(t)).Want(2, "pg_dump")
	w.CLI("backup", file+"3").Want(0, "Copied")
	if kept, files := world.Must(os.ReadFile(file))(t), world.Must(os.ReadDir(folder))(t); string(kept) != "precious" || len(files) != 2 {
		t.Fatalf("the file holds %q, and the folder %v", kept, files)
	}
}
