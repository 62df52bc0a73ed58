package upgrade

import (
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/world"
)

func TestADashboardsQueryDoesNotFailTheMigration(t *testing.T) {
	onReleased(t, "sound", func(t *testing.T, r *released) {
		reader := r.db.MustBegin()
		defer func() { _ = reader.Rollback() }()
		reader.MustExec(`SELECT * FROM ledger_deployments`)
		migrate := r.start("migrate")

		if r.db.DriverName() == "postgres" {
			world.Eventually(t, "the migration waits for the reader", func() (waits bool) {
				r.do(r.db.Get(&waits, `
					SELECT count(*) > 0 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`))
				return waits
			})
		}
		// Each now waits for the other. The server fails the one that has waited for a second, which may be the reader.
		_, _ = reader.Exec(`SELECT * FROM datasets`)
		r.do(reader.Rollback())
		migrate.Wait().Want(0)
		r.cli("check").Want(0)
	})
}

// A reader that held one table while it waited for another would deadlock with the migration, which costs both a second.
func TestAReaderOfAViewHoldsNoTableWhileItWaitsForTheMigration(t *testing.T) {
	onReleased(t, "sound", func(t *testing.T, r *released) {
		if r.db.DriverName() != "postgres" {
			return // SQLite's readers never wait.
		}
		const waiting = `SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`
		awaitWaiting := func(who string, want int) {
			world.Eventually(t, who+" waits", func() bool {
				var pids []int
				r.do(r.db.Select(&pids, waiting))
				return len(pids) == want
			})
		}
		blocker := r.db.MustBegin()
		defer func() { _ = blocker.Rollback() }()
		blocker.MustExec(`SELECT * FROM ledger_totals`)
		migrate := r.start("migrate")
		awaitWaiting("the migration", 1)
		read := make(chan error, 1)
		go func() { read <- r.db.Get(new(int), `SELECT datasets FROM sync_status`) }()
		awaitWaiting("the reader", 2)

		var held int
		r.do(r.db.Get(&held, `
			SELECT count(*) FROM pg_locks
			WHERE granted AND locktype = 'relation' AND pid IN (`+waiting+` AND query LIKE 'SELECT datasets%')`))
		if held > 0 {
			t.Errorf("the reader holds %d lock(s)", held)
		}
		r.do(blocker.Rollback())
		migrate.Wait().Want(0)
		r.do(<-read)
	})
}

func TestAMigrationThatFailsSaysWhyAndLeavesTheLedgerAsItWas(t *testing.T) {
	onReleased(t, "sound", func(_ *testing.T, r *released) {
		if r.db.DriverName() != "postgres" {
			return // Only PostgreSQL has event triggers, and deadlocks.
		}
		for condition, advice := range map[string]string{"deadlock_detected": "pause the dashboards", "internal_error": "was undone"} {
			r.db.MustExec(`
				CREATE FUNCTION refuse() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN RAISE ` + condition + `; END';
				CREATE EVENT TRIGGER refusal ON ddl_command_start WHEN TAG IN ('CREATE VIEW') EXECUTE FUNCTION refuse()`)
			r.cli("migrate").Want(1, advice, "nothing is lost")
			r.cli("status").Want(1, "has schema 3")
			r.db.MustExec(`DROP FUNCTION refuse CASCADE`)
		}
		r.cli("migrate").Want(0)
		r.cli("check").Want(0)
	})
}
