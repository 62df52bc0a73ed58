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
