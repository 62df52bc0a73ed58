package upgrade

import (
	"fmt"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
)

// events reads what the view has of each canonical log, besides its bytes.
func (r *released) events(condition string) (lines []string) {
	r.t.Helper()
	r.do(r.db.Select(&lines, `
		SELECT block_number || ' ' || name || ' ' || CAST(fields AS text) FROM events
		WHERE `+condition+` ORDER BY block_number, log_index`))
	return lines
}

func TestAnOldLedgerFillsInEveryLog(t *testing.T) {
	onReleased(t, "sound", func(t *testing.T, r *released) {
		r.cli("migrate").Want(0)
		settlementEvents := r.events("data IS NULL")
		if all := r.events("true"); len(all) != 17 || !slices.Equal(all, settlementEvents) {
			t.Fatalf("after migrating: %q", all)
		}

		r.startChain()
		r.startGateway()
		r.cli("sync")
		if unfilled := r.events("data IS NULL"); len(unfilled) > 0 {
			t.Errorf("these still lack their bytes: %q", unfilled)
		}
		// The reference's events have no field that format 1 left out, so they read the same from their bytes.
		if filled := r.events("name <> 'RoleGranted'"); !slices.Equal(filled, settlementEvents) {
			t.Errorf("the events were %q, and are %q", settlementEvents, filled)
		}
		if grants := r.events("name = 'RoleGranted'"); len(grants) != 3 {
			t.Errorf("the grants of roles are %q", grants)
		}
		r.cli("check").Want(0)
	})
}

func TestAnOldLedgerStaysWholeWhereTheNodeHasPrunedItsLogs(t *testing.T) {
	const firstKept = 14
	for name, pruning := range map[string]proxy.Fault{
		"with an error": proxy.PruneHistory(firstKept),
		"in silence":    proxy.PruneLogsSilently(firstKept),
	} {
		t.Run(name, func(t *testing.T) {
			onReleased(t, "sound", func(t *testing.T, r *released) {
				r.cli("migrate").Want(0)
				before := r.events("true")
				const settlements = `SELECT dataset_id, finalized_at FROM final_settlements ORDER BY dataset_id`
				settled := r.queryAsJSON(settlements)

				pruned := httptest.NewServer(proxy.To(r.startChain().HTTP, pruning))
				t.Cleanup(pruned.Close)
				r.env["ARCV_RPC"] = pruned.URL
				r.startGateway()
				r.cli("sync")

				if after := r.events("true"); !slices.Equal(after, before) {
					t.Errorf("the events were %q, and are %q", before, after)
				}
				if wrong := r.events(fmt.Sprintf("(data IS NULL) <> (block_number < %d)", firstKept)); len(wrong) > 0 {
					t.Errorf("these have bytes that were pruned, or lack some that were served: %q", wrong)
				}
				if now := r.queryAsJSON(settlements); now != settled {
					t.Errorf("the settlements were %s, and are %s", settled, now)
				}
				r.cli("report", "--month", "2026-01", "--json").Want(0, `"complete":true`)
			})
		})
	}
}
