package upgrade

import (
	"fmt"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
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
		"in silence":    proxy.All(proxy.PruneLogsSilently(firstKept), proxy.PruneReceipts(firstKept)),
	} {
		t.Run(name, func(t *testing.T) {
			onReleased(t, "sound", func(t *testing.T, r *released) {
				r.cli("migrate").Want(0)
				before := r.events("true")
				const settlements = `SELECT dataset_id, finalized_at FROM final_settlements ORDER BY dataset_id`
				settled := r.queryAsJSON(settlements)

				node := r.startChain()
				r.env["ARCV_RPC"] = r.through(node, pruning)
				r.startGateway()
				if log := r.cli("sync").Stderr; !strings.Contains(log, "arcv-indexer rescan") {
					t.Errorf("no warning names rescan: %s", log)
				}
				r.cli("status").Want(3, "only settlement events through block 13")
				r.cli("status", "--json").Want(3, `"logs_missing_through":13`)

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

				r.env["ARCV_RPC"] += "," + node.HTTP
				r.cli("sync")
				r.wantEveryLog()
			})
		})
	}
}

var (
	roleGranted = crypto.Keccak256Hash([]byte("RoleGranted(bytes32,address,address)"))
	invented    = common.Hash{0xbb}
)

// through is the URL of the node behind a fault.
func (r *released) through(node *anvil.Node, fault proxy.Fault) string {
	server := httptest.NewServer(proxy.To(node.HTTP, fault))
	r.t.Cleanup(server.Close)
	return server.URL
}

// hasEveryLog reports whether the sound story's 17 settlement events and 3 grants of roles count, with their bytes, and no other log.
func (r *released) hasEveryLog() bool {
	r.t.Helper()
	var all, right int
	r.do(r.db.Get(&all, `SELECT count(*) FROM events`))
	r.do(r.db.Get(&right, `SELECT count(*) FROM events WHERE name IS NOT NULL AND data IS NOT NULL`))
	return all == 20 && right == 20
}

func (r *released) wantEveryLog() {
	r.t.Helper()
	if !r.hasEveryLog() {
		r.t.Errorf("the logs with bytes are %q", r.events("name IS NOT NULL AND data IS NOT NULL"))
	}
	r.cli("status", "--json").Want(3, `"logs_missing_through":null`)
	r.cli("check").Want(0)
}

func TestFilledLogsGetTheSecondReadingThoughItHasPassed(t *testing.T) {
	for name, lie := range map[string]proxy.Fault{
		"omitted":  proxy.OmitLogs(proxy.WithTopics(roleGranted)),
		"altered":  proxy.AlterLogs(proxy.WithTopics(roleGranted), func(log *types.Log) { log.Topics[0] = invented }),
		"invented": proxy.InventLogs(proxy.WithTopics(roleGranted), invented),
	} {
		t.Run(name, func(t *testing.T) {
			onReleased(t, "sound", func(t *testing.T, r *released) {
				node := r.startChain()
				r.startGateway()
				// The second reading passes over the oldest blocks while they are not filled in.
				r.env["ARCV_RPC"] = r.through(node, proxy.PruneHistory(14)) + "," + r.through(node, proxy.PruneHistory(14))
				r.cli("sync")

				r.env["ARCV_RPC"] = r.through(node, lie) + "," + node.HTTP
				run := r.start("run")
				world.Eventually(t, "the ledger has the true logs", r.hasEveryLog)
				run.Stop().Want(0)
				r.wantEveryLog()
			})
		})
	}
}

func TestFilledLogsAreComparedWithTheReceiptsOfVerifiedPayments(t *testing.T) {
	const paymentBlock = 4
	onReleased(t, "sound", func(t *testing.T, r *released) {
		r.cli("migrate").Want(0)
		const settlements = `SELECT dataset_id, finalized_at FROM final_settlements WHERE dataset_id = '1'`
		const changes = `SELECT count(*) AS changes FROM ledger_changes WHERE dataset_id = (SELECT min(dataset_id) FROM ledger_datasets)`
		before := r.queryAsJSON(settlements) + r.queryAsJSON(changes)

		// Receipts do not prove a transaction's hash, so a false one must not get in with them.
		renamed := proxy.AlterReceipts(func(receipt *types.Receipt) {
			if receipt.BlockNumber.Uint64() == paymentBlock {
				receipt.TxHash = invented
				for _, log := range receipt.Logs {
					log.TxHash = invented
				}
			}
		})
		r.env["ARCV_RPC"] = r.through(r.startChain(), proxy.All(proxy.InventLogs(proxy.InBlock(paymentBlock), invented), renamed))
		r.startGateway()
		r.cli("sync")

		r.wantEveryLog()
		if after := r.queryAsJSON(settlements) + r.queryAsJSON(changes); after != before {
			t.Errorf("the settlement and its changes were %s, and are %s", before, after)
		}
	})
}

func TestANodeThatServesReceiptsAndNoOldLogsDoesNotEndTheFill(t *testing.T) {
	onReleased(t, "sound", func(_ *testing.T, r *released) {
		node := r.startChain()
		r.startGateway()
		// Blocks 18 to 21 hold no log, so nothing shows that this node has them.
		r.env["ARCV_RPC"] = r.through(node, proxy.PruneLogsSilently(20))
		for range 2 {
			r.cli("sync", "--json").Want(3, `"logs_missing_through":21`)
		}
		r.env["ARCV_RPC"] = node.HTTP
		r.cli("sync")
		r.wantEveryLog()
	})
}
