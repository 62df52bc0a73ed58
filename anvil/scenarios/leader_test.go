package scenarios

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/postgres"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// awaitRole returns once a run has become the indexer or a standby, and says which.
func awaitRole(run *world.Process) (leads bool) {
	return run.AwaitLog("msg=indexing|standing by")[0] == "msg=indexing"
}

func TestAPoolerInTransactionModeIsRefused(t *testing.T) {
	t.Parallel()
	for name, order := range map[string]string{"last used session": "0", "sessions in turn": "1"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := world.NewArc(t, world.Postgres, genchain.Config{})
			pooled := postgres.Pooler(t, w.Config.Store.Location, "pool_mode = transaction", "server_round_robin = "+order)
			wantRefused := func(command string) {
				t.Helper()
				// Each is also the other's load on the pooler.
				for _, p := range []*world.Process{w.Start(command, "--db", pooled), w.Start(command, "--db", pooled)} {
					if logs := p.Wait().Want(2, "PgBouncer", "pool_mode = session").Stderr; strings.Contains(logs, "msg=indexing") {
						t.Errorf("%s indexed before it refused:\n%s", command, logs)
					}
				}
			}
			wantRefused("migrate")
			wantRefused("sync")
			w.CLI("status").Want(1, "no ledger")

			w.SubmitAndPay("tides")
			w.CLI("migrate").Want(0)
			w.Sync()
			wantRefused("run")
			wantRefused("work")
			w.CLI("doctor", "--db", pooled).Want(3, "PgBouncer")
			w.CLI("status", "--db", pooled).Want(0, "1 final")

			var locks int
			w.Do(w.SQL().Get(&locks, `
				SELECT count(*) FROM pg_locks
				WHERE locktype = 'advisory' AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`))
			if locks != 0 {
				t.Errorf("%d locks were left on the pooler's sessions", locks)
			}
		})
	}
}

func TestAPoolerInSessionModeHasOneIndexerAndAStandby(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.Postgres, genchain.Config{})
	pooled := postgres.Pooler(t, w.Config.Store.Location, "pool_mode = session")
	// Both find the database empty, so the lock for migrating is tried too.
	leader, standby := w.Start("run", "--db", pooled), w.Start("run", "--db", pooled)
	if awaitRole(leader) == awaitRole(standby) {
		t.Fatal("both have the same role")
	}
	if awaitRole(standby) {
		leader, standby = standby, leader
	}
	w.AwaitStatus(w.SubmitAndPay("before"), lineage.StatusFinal)
	leader.Kill()
	w.AwaitStatus(w.SubmitAndPay("after"), lineage.StatusFinal)
	standby.Stop().Want(0)
}

func TestAnIndexerWritesNothingOnceItsLockIsGone(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.Postgres, genchain.Config{})
	w.Sync()
	failOver := postgres.Replica(t, w.Config.Store.Location)
	// This replaces the connection that the copying ended.
	w.Update(func(*ledger.Tx) error { return nil })
	err := w.Ledger().Lead(t.Context(), func() {}, func(ctx context.Context) error {
		w.Do(w.Ledger().Update(ctx, func(*ledger.Tx) error { return nil }))
		w.Do(failOver())
		return w.Ledger().Update(ctx, func(*ledger.Tx) error {
			t.Error("a write began on the other server")
			return nil
		})
	})
	if !errors.Is(err, ledger.ErrLeadLost) {
		t.Fatalf("leading ended with %v", err)
	}
}

func TestEveryNameOfASQLiteFileHasTheSameIndexer(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	file, elsewhere := w.Config.Store.Location, t.TempDir()
	linkedFile, linkedFolder := filepath.Join(elsewhere, "link.db"), filepath.Join(elsewhere, "folder")
	w.Do(os.Symlink(file, linkedFile))
	w.Do(os.Symlink(filepath.Dir(file), linkedFolder))
	// The ledger is created through a link that leads nowhere yet.
	leader := w.Start("run", "--db", linkedFile)
	leader.AwaitLog("msg=indexing")

	// Each process starts in a folder beside this test's others.
	relative := filepath.Join("..", filepath.Base(filepath.Dir(file)), filepath.Base(file))
	for _, name := range []string{file, relative, filepath.Join(linkedFolder, filepath.Base(file))} {
		second := w.Start("run", "--db", name)
		if awaitRole(second) {
			t.Errorf("a second indexer runs on %s", name)
		}
		second.Stop().Want(0)
	}

	hardLink := filepath.Join(elsewhere, "hard.db")
	w.Do(os.Link(file, hardLink))
	for _, command := range []string{"run", "sync", "status", "check"} {
		w.CLI(command, "--db", hardLink).Want(2, "2 hard links")
	}
	standby := w.Start("run")
	standby.AwaitLog("standing by")
	leader.Kill()
	// What the dead process committed last is beside the first name only.
	w.CLI("sync", "--db", hardLink).Want(2, "2 hard links")
	w.AwaitStatus(w.SubmitAndPay("tides"), lineage.StatusFinal)
	standby.Stop().Want(0)
	w.CLI("check").Want(0)
}
