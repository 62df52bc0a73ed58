package scenarios

import (
	"fmt"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/core/types"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/escrow"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var thief = common.Address{0xba, 0xd0}

func coins(n int64) *big.Int { return new(big.Int).Mul(big.NewInt(n), big.NewInt(1e18)) }

func inCoins(amount *lineage.Amount) string {
	if amount == nil {
		return "null"
	}
	return lineage.Coin(1).Decimal(amount.Big())
}

func statementOf(t *testing.T, w *world.Indexer, query ledger.StatementQuery) escrow.Statement {
	t.Helper()
	read := func(s *ledger.Snapshot) (escrow.Statement, error) { return s.Statement(query) }
	return world.Must(ledger.Get(t.Context(), w.Ledger(), read))(t)
}

// sumOf writes a statement as the equation that it is.
func sumOf(s escrow.Statement) string {
	sum := inCoins(s.Opening)
	for _, term := range []struct {
		name   string
		amount lineage.Amount
	}{
		{"funding", s.Funding}, {"payments", s.Payments}, {"fees", s.Fees}, {"refunds", s.Refunds},
		{"unexplained", s.Unexplained}, {"unplaced", s.Unplaced},
	} {
		if term.amount.Sign() != 0 {
			sum += fmt.Sprintf(", %s %s", term.name, inCoins(&term.amount))
		}
	}
	sum += " = " + inCoins(s.Closing)
	if !s.Reconciled {
		sum += ", not reconciled"
	}
	return sum
}

func wantStatement(t *testing.T, w *world.Indexer, want string) escrow.Statement {
	t.Helper()
	statement := statementOf(t, w, ledger.StatementQuery{})
	if got := sumOf(statement); got != want {
		t.Fatalf("the statement is %q, want %q", got, want)
	}
	w.WantConsistent()
	return statement
}

func wantEscrow(t *testing.T, statement escrow.Statement, want string) {
	t.Helper()
	var lines []string
	for _, line := range statement.Bounties {
		lines = append(lines, fmt.Sprintf("%v: %s", line.BountyID, inCoins(line.Closing)))
	}
	if got := strings.Join(lines, ", "); got != want {
		t.Fatalf("the escrow is %q, want %q", got, want)
	}
}

// wantTheft expects the two findings of a theft from the escrow, and returns the evidence of the outflow.
func wantTheft(t *testing.T, w *world.Indexer) map[string]string {
	t.Helper()
	for _, finding := range w.WantFindings(lineage.FindingUnexplainedOutflow, lineage.FindingEscrowShort) {
		if finding.Kind == lineage.FindingUnexplainedOutflow {
			return finding.Evidence
		}
	}
	return nil
}

func wantRecipient(t *testing.T, evidence map[string]string, recipient common.Address) {
	t.Helper()
	if evidence["recipient"] != hexutil.Encode(recipient[:]) || len(evidence["tx_hash"]) != 66 {
		t.Fatalf("the outflow's evidence is %v", evidence)
	}
}

// monthOnAnvil adds 275 to the first bounty's 2500, pays 60 and refunds 90.
func monthOnAnvil(t *testing.T, w *world.World) {
	t.Helper()
	world.Must(w.Registry.TopUp(1, coins(75)))(t)
	w.SubmitAndPay("tides")
	w.SubmitAndPay("winds")
	w.Bounty = world.Must(w.Registry.CreateBounty(coins(10), 10))(t)
	w.SubmitAndPay("rains")
	world.Must(w.Registry.CreateBounty(coins(50), 2))(t)
	world.Must(w.Registry.Refund(w.Bounty))(t)
}

// monthOnArc is the same month, after the first bounty's 25,000,000.
func monthOnArc(w *world.Arc) {
	w.Mine(genchain.TopUp{Bounty: 1, Amount: coins(75)})
	w.SubmitAndPay("tides")
	w.SubmitAndPay("winds")
	submission := w.Submission("rains")
	submission.Bounty = 2
	w.Mine(genchain.CreateBounty{Reward: coins(10), Target: 10}, submission)
	w.Mine(genchain.Pay{Dataset: 3}, genchain.CreateBounty{Reward: coins(50), Target: 2})
	w.Mine(genchain.Refund{Bounty: 2})
}

const (
	anvilMonth = "0, funding 2775, payments 60, refunds 90"
	arcMonth   = "0, funding 25000275, payments 60, refunds 90"
)

func TestAMonthOnAnvilIsReconciledAndItsSweepIsFound(t *testing.T) {
	t.Parallel()
	for name, prepare := range map[string]func(*world.World){
		"plain":     func(*world.World) {},
		"multicall": func(w *world.World) { w.Do(w.Node.InstallMulticall3()); w.Mine(1) },
		"latest":    func(w *world.World) { w.Proxy.Add(proxy.OnlyLatestState()) },
	} {
		t.Run(name, func(t *testing.T) {
			world.OnBoth(t, world.Options{Variant: anvil.Faulty}, func(t *testing.T, w *world.World) {
				prepare(w)
				monthOnAnvil(t, w)
				w.Sync()
				wantEscrow(t, wantStatement(t, w.Indexer, anvilMonth+" = 2625"), "1: 2525, 2: 0, 3: 100")
				wantComplete(t, w.Indexer)

				w.Mine(5)
				sweep := world.Must(w.Registry.SweepSilently(thief, coins(2625)))(t)
				w.Mine(9)
				w.Sync()
				statement := wantStatement(t, w.Indexer, anvilMonth+", unexplained 2625 = 0")
				evidence := wantTheft(t, w.Indexer)
				wantRecipient(t, evidence, thief)
				if evidence["tx_hash"] != sweep.Hex() || !statement.NeedsAttention() {
					t.Fatalf("the sweep %s has the evidence %v, in the statement %+v", sweep, evidence, statement)
				}
			})
		})
	}
}

func TestAMonthOnArcIsReconciledWhateverBecomesOfTheSweepsLog(t *testing.T) {
	t.Parallel()
	asLess := func(log *types.Log) { log.Data = common.BigToHash(coins(1)).Bytes() }
	for name, test := range map[string]struct {
		chain genchain.Config
		fault func(sweep uint64) proxy.Fault
	}{
		"honest":      {fault: func(uint64) proxy.Fault { return proxy.All() }},
		"old format":  {genchain.Config{Transfer: genchain.TransferLegacy}, func(uint64) proxy.Fault { return proxy.All() }},
		"no times":    {genchain.Config{NoLogTimestamp: true}, func(uint64) proxy.Fault { return proxy.CapRange(7) }},
		"omitted":     {fault: func(sweep uint64) proxy.Fault { return proxy.OmitLogs(proxy.SystemLogIn(sweep)) }},
		"all omitted": {fault: func(uint64) proxy.Fault { return proxy.OmitLogs(proxy.SystemLog) }},
		"altered":     {fault: func(sweep uint64) proxy.Fault { return proxy.AlterLogs(proxy.SystemLogIn(sweep), asLess) }},
		"all altered": {fault: func(uint64) proxy.Fault { return proxy.AlterLogs(proxy.SystemLog, asLess) }},
		"omitted, with no old state": {fault: func(uint64) proxy.Fault {
			return proxy.All(proxy.OmitLogs(proxy.SystemLog), proxy.OnlyLatestState())
		}},
		"altered, with no old state or Multicall3": {genchain.Config{NoMulticall: true}, func(uint64) proxy.Fault {
			return proxy.All(proxy.AlterLogs(proxy.SystemLog, asLess), proxy.OnlyLatestState())
		}},
	} {
		t.Run(name, func(t *testing.T) {
			world.EachDatabase(t, func(t *testing.T, database world.Database) {
				w := world.NewArc(t, database, test.chain)
				monthOnArc(w)
				w.Chain.MineEmpty(20)
				sweep := w.Mine(genchain.Sweep{To: thief, Amount: coins(625)})
				w.Chain.MineEmpty(30)
				w.Proxy.Add(test.fault(sweep.Number))
				w.Sync()
				statement := wantStatement(t, w.Indexer, arcMonth+", unexplained 625 = 24999500")
				wantEscrow(t, statement, "1: 25000025, 2: 0, 3: 100")
				wantRecipient(t, wantTheft(t, w.Indexer), thief)
			})
		})
	}
}

func TestEachPeriodsClosingIsTheNextOnesOpening(t *testing.T) {
	world.OnBoth(t, world.Options{Variant: anvil.Faulty}, func(t *testing.T, w *world.World) {
		start := time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, 2)
		day := func(n int) time.Time { return start.AddDate(0, 0, n) }
		w.Do(w.Node.SetNextTimestamp(day(0)))
		monthOnAnvil(t, w)
		w.Do(w.Node.SetNextTimestamp(day(1)))
		world.Must(w.Registry.Sweep(thief, coins(625)))(t)
		w.Do(w.Node.SetNextTimestamp(day(3)))
		w.Mine(1)
		w.Sync()

		for n, want := range []string{
			"2500, funding 275, payments 60, refunds 90 = 2625",
			"2625, unexplained 625 = 2000",
			"2000 = 2000",
			"2000 = 2000, not reconciled",
		} {
			statement := statementOf(t, w.Indexer, ledger.StatementQuery{From: day(n), To: day(n + 1)})
			if got := sumOf(statement); got != want || statement.NeedsAttention() != (n%2 == 1) {
				t.Errorf("day %d is %q, want %q, and needs attention: %t", n, got, want, statement.NeedsAttention())
			}
		}
		wantEscrow(t, statementOf(t, w.Indexer, ledger.StatementQuery{From: day(-9), To: day(0)}), "1: 2500")
		wantEscrow(t, statementOf(t, w.Indexer, ledger.StatementQuery{From: day(1), To: day(2)}), "1: 2525, 2: 0, 3: 100")
	})
}

func TestAnAcknowledgedOutflowKeepsItsNoteOnTheStatement(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		w.Mine(genchain.ForceValue{Amount: coins(7), Logged: true})
		w.Mine(genchain.Sweep{To: thief, Amount: coins(7), WithEvent: true})
		w.Sync()
		finding := w.WantFindings(lineage.FindingUnexplainedOutflow)[0]
		w.CLI("acknowledge", fmt.Sprint(finding.ID), "--reason", "sent back by mistake").Want(0)

		// Reading it all again changes neither the movement nor its finding.
		w.CLI("rescan", "--from", "0", "--to", "99").Want(0)
		w.Mine()
		w.Sync()
		statement := wantStatement(t, w.Indexer, "0, funding 25000007, unexplained 7 = 25000000")
		if statement.NeedsAttention() || len(statement.Outflows) != 1 || *statement.Outflows[0].Note != "sent back by mistake" {
			t.Fatalf("the statement is %+v", statement)
		}
	})
}

func TestValueThatIsForcedOnAnHonestRegistryOpensNoFinding(t *testing.T) {
	t.Parallel()
	t.Run("anvil", func(t *testing.T) {
		world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
			world.Must(w.Node.ForceValue(w.Registry.Address, coins(3)))(t)
			w.SubmitAndPay("tides")
			w.Sync()
			wantEscrow(t, wantStatement(t, w.Indexer, "0, funding 2503, payments 25 = 2478"), "1: 2475, <nil>: 3")
			wantComplete(t, w.Indexer)
		})
	})
	t.Run("Arc", func(t *testing.T) {
		world.EachDatabase(t, func(t *testing.T, database world.Database) {
			w := world.NewArc(t, database, genchain.Config{})
			w.Chain.MineEmpty(10)
			forced := w.Mine(genchain.ForceValue{Amount: coins(3)})
			w.SubmitAndPay("tides")
			w.Sync()
			statement := wantStatement(t, w.Indexer, "0, funding 25000000, payments 25, unplaced 3 = 24999978, not reconciled")
			wantComplete(t, w.Indexer)
			if statement.ExactFromBlock != forced.Number+1 {
				t.Fatalf("it is exact from block %d, and the value came in block %d", statement.ExactFromBlock, forced.Number)
			}
		})
	})
}

func TestWithoutTracesMoneyIsUnplacedUntilAnEndpointHasThem(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		fault    proxy.Fault
		want     string
		outflows int
	}{
		"old state": {proxy.NoTraces(), "0, payments 60, unplaced 2060 = 2000, not reconciled", 2},
		// Without old state, the outflows are lost in the larger inflows of the same range.
		"latest": {proxy.All(proxy.NoTraces(), proxy.OnlyLatestState()), "0, payments 60, unplaced 2060 = 2000, not reconciled", 0},
	} {
		t.Run(name, func(t *testing.T) {
			world.OnBoth(t, world.Options{Variant: anvil.Faulty}, func(t *testing.T, w *world.World) {
				monthOnAnvil(t, w)
				world.Must(w.Registry.SweepSilently(thief, coins(625)))(t)
				heal := w.Proxy.Add(test.fault)
				w.Sync()
				statement := wantStatement(t, w.Indexer, test.want)
				wantEscrow(t, statement, "1: null, 2: null, 3: null")
				if findings := w.Findings(false); len(findings) != test.outflows || len(statement.Outflows) != test.outflows {
					t.Fatalf("the findings are %+v", findings)
				}
				w.WantStatus(1, lineage.StatusFinal)

				heal()
				w.Sync()
				wantStatement(t, w.Indexer, anvilMonth+", unexplained 625 = 2000")
				wantRecipient(t, wantTheft(t, w.Indexer), thief)
			})
		})
	}
}

func TestTheOpeningBalanceIsReadFromStateOrLeftUnplaced(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		w.Config.FromBlock = new(w.Mine().Number)
		w.SubmitAndPay("tides")
		w.Mine(genchain.Refund{Bounty: 1})
		heal := w.Proxy.Add(proxy.OnlyLatestState())
		w.Sync()
		wantStatement(t, w.Indexer, "0, payments 25, refunds 24999975, unplaced 25000000 = 0, not reconciled")
		wantComplete(t, w.Indexer)

		heal()
		w.Sync()
		wantEscrow(t, wantStatement(t, w.Indexer, "25000000, payments 25, refunds 24999975 = 0"), "1: null, <nil>: 25000000")
		wantComplete(t, w.Indexer)
	})
}

func TestOneFalseBalanceLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	for name, state := range map[string]proxy.Fault{"old state": proxy.All(), "latest": proxy.OnlyLatestState()} {
		t.Run(name, func(t *testing.T) {
			world.EachDatabase(t, func(t *testing.T, database world.Database) {
				w := world.NewArc(t, database, genchain.Config{})
				w.Proxy.Add(state)
				w.Sync()
				w.SubmitAndPay("tides")
				heal := w.Proxy.Add(proxy.ShiftBalance(coins(-4)))
				w.Sync()
				if statement := statementOf(t, w.Indexer, ledger.StatementQuery{}); statement.Reconciled {
					t.Fatalf("a false balance was reconciled: %s", sumOf(statement))
				}
				heal()
				w.Mine()
				w.Sync()
				wantStatement(t, w.Indexer, "0, funding 25000000, payments 25 = 24999975")
				wantComplete(t, w.Indexer)
			})
		})
	}
}

func TestMoneyIsBookedOnlyOnceItsBlockIsFinal(t *testing.T) {
	options := world.Options{Variant: anvil.Faulty, Node: anvil.NodeOptions{SlotsInEpoch: 8}}
	world.OnBoth(t, options, func(t *testing.T, w *world.World) {
		w.Finalize()
		fork := w.Snapshot()
		world.Must(w.Registry.Sweep(thief, coins(625)))(t)
		w.Sync()
		wantStatement(t, w.Indexer, "0, funding 2500 = 2500")
		w.ReorgTo(fork)
		world.Must(w.Registry.TopUp(1, coins(5)))(t)
		w.Finalize()
		w.Sync()
		wantStatement(t, w.Indexer, "0, funding 2505 = 2505")
		wantComplete(t, w.Indexer)
	})
}

func TestAnAuditOnArcReadsTheMoneyWithTwoCallsForLogsAndNoneForTheBalance(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	monthOnArc(w)
	w.Sync()
	w.SubmitAndPay("snows")
	w.Proxy.ResetCalls()
	var transferCalls int
	w.Proxy.Add(proxy.Rewrite("eth_getLogs", func(c proxy.Call, next proxy.Next) proxy.Answer {
		if strings.Contains(fmt.Sprintf("%s", c.Params), "topics") {
			transferCalls++
		}
		return next(c)
	}))
	w.Sync()
	wantStatement(t, w.Indexer, "0, funding 25000275, payments 85, refunds 90 = 25000100")
	if calls := w.Proxy.Calls(); transferCalls != 2 || calls["eth_getBalance"]+calls["debug_traceBlockByNumber"] != 0 {
		t.Fatalf("%d calls for transfers, among %v", transferCalls, calls)
	}
}
