package upgrade

import (
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/world"
)

func TestDownloadsInFlightAreFinishedAfterTheUpgrade(t *testing.T) {
	onReleased(t, "sound", func(t *testing.T, r *released) {
		r.startChain()
		r.startGateway()
		const downloaded = `SELECT count(DISTINCT dataset_id) FROM ledger_evidence WHERE kind = 'artifact'`
		count := func(query string) (n int) {
			r.do(r.db.Get(&n, query))
			return n
		}
		// The release was killed before any download had ended.
		r.db.MustExec(`DELETE FROM ledger_evidence WHERE kind = 'artifact'`)
		r.db.MustExec(`UPDATE ledger_datasets SET artifact_due = -1 - submission_block`)
		hasRiver := r.db.DriverName() == "postgres"
		if hasRiver {
			r.db.MustExec(`
				INSERT INTO ledger_leases (id, deployment_id, tickets, taken, expires) OVERRIDING SYSTEM VALUE
				SELECT 1 + dataset_id, 1, json_build_array(json_build_object('dataset', dataset_id::text, 'artifact', artifact_tag::text)),
				       dataset_id % 2 = 0, now() + interval '1 hour'
				FROM ledger_datasets`)
			r.db.MustExec(`
				INSERT INTO river_job (state, attempt, attempted_at, max_attempts, args, kind, queue)
				SELECT CASE WHEN taken THEN 'running' ELSE 'available' END::river_job_state, taken::integer,
				       CASE WHEN taken THEN now() - interval '1 hour' END,
				       1, json_build_object('lease', id, 'ledger', 1), 'download', 'downloads_1'
				FROM ledger_leases`)
		}
		r.cli("migrate").Want(0)

		run := r.start("run")
		world.Eventually(t, "every artifact has been downloaded", func() bool {
			return count(`SELECT count(*) FROM ledger_datasets WHERE artifact_priority IS NOT NULL`) == 0 && count(downloaded) > 0
		})
		if hasRiver {
			world.Eventually(t, "the release's jobs have ended", func() bool {
				return count(`SELECT count(*) FROM river_job WHERE args ->> 'lease' IS NOT NULL AND finalized_at IS NULL`) == 0
			})
		}
		run.Stop().Want(0)
		r.cli("check").Want(0)
	})
}
