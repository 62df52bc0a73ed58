package upgrade

import (
	"fmt"
	"slices"
	"testing"

	"github.com/ethereum/go-ethereum/common/hexutil"
)

func TestMigratingFindsWhatTwoRegistriesHavePaidFor(t *testing.T) {
	onReleased(t, "file-server", func(t *testing.T, r *released) {
		// The copy's payments are at the same moments as the original's, so the higher address is the later.
		const later = "0xffffffffffffffffffffffffffffffffffffffff"
		var id int
		r.do(r.db.Get(&id, `
			INSERT INTO ledger_deployments (chain_id, registry, scope, settings, abi, from_block)
			SELECT chain_id, $1, replace(scope, $2, $1), settings, abi, from_block FROM ledger_deployments RETURNING id`,
			later, hexutil.Encode(registry[:])))
		for _, table := range []string{"ledger_events", "ledger_datasets", "ledger_totals"} {
			r.db.MustExec(fmt.Sprintf(`CREATE TABLE copied AS SELECT * FROM %s; UPDATE copied SET deployment_id = %d;
				INSERT INTO %[1]s SELECT * FROM copied; DROP TABLE copied`, table, id))
		}
		// A tag is XORed with its deployment's id, which was 1. SQLite has no operator for that.
		r.db.MustExec(`
			UPDATE ledger_events
			SET digest_tag = (digest_tag | $1) - (digest_tag & $1), arweave_tag = (arweave_tag | $1) - (arweave_tag & $1)
			WHERE deployment_id = $2`, 1^id, id)

		r.cli("migrate").Want(0)
		var paid int
		var registries []string
		r.do(r.db.Get(&paid, `SELECT count(*) FROM datasets WHERE amount IS NOT NULL AND registry = $1`, later))
		r.do(r.db.Select(&registries, `SELECT registry FROM findings WHERE kind = 'duplicate_elsewhere' AND resolved_at IS NULL`))
		if paid == 0 || !slices.Equal(registries, slices.Repeat([]string{later}, paid)) {
			t.Fatalf("%d datasets were paid again, and the findings are on %v", paid, registries)
		}
	})
}
