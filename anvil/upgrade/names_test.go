package upgrade

import "testing"

func TestANameOfTheUsersOwnStopsTheUpgradeBeforeAnyChange(t *testing.T) {
	onReleased(t, "sound", func(t *testing.T, r *released) {
		const versions = `SELECT version_id FROM ledger_migrations ORDER BY version_id`
		before := r.queryAsJSON(versions)
		r.db.MustExec(`CREATE TABLE Events (note text); CREATE INDEX events_by_name ON events (note)`)

		r.cli("migrate").Want(1, "already has events, events_by_name, so nothing was changed", "rename")
		if after := r.queryAsJSON(versions); after != before {
			t.Fatalf("the versions were %s, and are %s", before, after)
		}

		r.db.MustExec(`ALTER TABLE events RENAME TO notes; DROP INDEX events_by_name`)
		r.cli("migrate").Want(0)
		r.cli("check").Want(0)
	})
}
