package main_test

import (
	"encoding/csv"
	"fmt"
	"math/big"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/tools"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/escrow"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var thief = common.Address{0xba, 0xd0}

func coins(n int64) *big.Int { return new(big.Int).Mul(big.NewInt(n), big.NewInt(1e18)) }

// monthEnd is a chain that starts ten seconds before February 2026. A world's bounty is funded with 25,000,000.
func monthEnd(t *testing.T, database world.Database) *world.Arc {
	return world.NewArc(t, database, genchain.Config{Genesis: time.Date(2026, 1, 31, 23, 59, 50, 0, time.UTC)})
}

// sweptInFebruary has an honest January, with a second bounty, a payment and a refund. In February 625 is swept.
func sweptInFebruary(t *testing.T, database world.Database) *world.Arc {
	w := monthEnd(t, database)
	w.Mine(genchain.CreateBounty{Reward: coins(10), Target: 9})
	w.SubmitAndPay("tides")
	w.Mine(genchain.Refund{Bounty: 2})
	w.Chain.MineEmpty(20)
	w.SubmitAndPay("winds")
	w.Mine(genchain.Sweep{To: thief, Amount: coins(625)})
	w.Sync()
	return w
}

// wantLines looks for whole lines, however their columns are padded.
func wantLines(t *testing.T, output string, lines ...string) {
	t.Helper()
	unpadded := "\n" + regexp.MustCompile(` +`).ReplaceAllString(output, " ")
	for _, line := range lines {
		if !strings.Contains(unpadded, "\n"+line+"\n") {
			t.Errorf("no line %q in\n%s", line, output)
		}
	}
}

func wantStderr(t *testing.T, result world.Result, phrase string) {
	t.Helper()
	if !strings.Contains(result.Stderr, phrase) || phrase == "" && result.Stderr != "" {
		t.Errorf("want %q, got %q", phrase, result.Stderr)
	}
}

func TestStatementNeedsAttentionUntilEachOutflowHasANote(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := sweptInFebruary(t, database)
		january := w.CLI("statement", "--month", "2026-01").Want(0, "reconciled: the books equal")
		wantStderr(t, january, "")
		wantLines(t, january.Stdout, "Opening 0 USDC", "+ funding 25000090 USDC", "- payments 25 USDC", "- refunds 90 USDC",
			"- unexplained 0 USDC", "Closing 24999975 USDC", "2 0 USDC 90 USDC 0 USDC 0 USDC 90 USDC 0 USDC")

		february := w.CLI("statement", "--month", "2026-02").Want(3, "NOT RECONCILED")
		wantStderr(t, february, "has seen was made at 2026-02-01T00:00:0")
		wantLines(t, february.Stdout, "Opening 24999975 USDC", "- unexplained 625 USDC", "Closing 24999325 USDC")

		allTime := w.CLI("statement").Want(3, "reconciled: the books equal", "625 USDC to "+hexutil.Encode(thief[:]))
		wantStderr(t, allTime, "1 unexplained outflow or questioned payment is not acknowledged")
		wantLines(t, w.CLI("statement", "--bounty", "1").Want(0).Stdout, "Bounty 1", "- payments 50 USDC", "Closing 24999950 USDC")
		w.CLI("statement", "--bounty", "3").Want(1, "bounty 3", "leave out --bounty")

		var statement escrow.Statement
		w.CLI("statement", "--json").Want(3).JSON(&statement)
		if balance := w.Chain.Head().Balance(); statement.Closing.Big().Cmp(balance) != 0 {
			t.Errorf("the closing balance is %s, and the chain's %s", statement.Closing, balance)
		}
		finding := fmt.Sprint(*statement.Outflows[0].FindingID)
		w.CLI("acknowledge", finding, "--by", "ann", "--reason", "moved to the new registry").Want(0)
		wantLines(t, w.CLI("statement").Want(0).Stdout,
			"- unexplained 625 USDC", " finding "+finding+" was acknowledged by ann: moved to the new registry")
	})
}

func TestUnplacedMoneyIsNamedWhereverItCounts(t *testing.T) {
	t.Parallel()
	w := monthEnd(t, world.SQLite)
	w.Sync()
	forced := w.Mine(genchain.ForceValue{Amount: coins(3)})
	w.Chain.MineEmpty(20)
	w.Sync()
	w.WantFindings()

	statement := w.CLI("statement").Want(3, "NOT RECONCILED")
	wantStderr(t, statement, "no endpoint could place")
	wantLines(t, statement.Stdout, "+ unplaced 3 USDC",
		fmt.Sprintf("Exact from block %d: some earlier movements could not be read", forced.Number+1))
	wantStderr(t, w.CLI("journal").Want(0, "Unplaced inflow"), "not reconciled")
	w.CLI("status").Want(0, "a net inflow of 3 USDC")
	w.CLI("report", "--month", "2026-01").Want(0, "a net inflow of 3 USDC is unplaced")
}

func TestADisputedPaymentHoldsTheStatementBack(t *testing.T) {
	t.Parallel()
	w := monthEnd(t, world.SQLite)
	submission := w.Submission("tides")
	submission.Digest = common.Hash{1}
	w.Mine(submission, genchain.Pay{Dataset: 1})
	w.Sync()
	wantLines(t, w.CLI("statement").Want(3).Stdout, "- payments 25 USDC, of which 25 USDC is disputed")
	finding := w.WantFindings(lineage.FindingArtifactMismatch)[0]
	w.CLI("acknowledge", fmt.Sprint(finding.ID), "--reason", "the sponsor knows").Want(0)
	w.CLI("statement").Want(0, "is disputed")
}

func TestReportAndStatusPointToUnexplainedMoney(t *testing.T) {
	t.Parallel()
	w := sweptInFebruary(t, world.SQLite)
	if january := w.CLI("report", "--month", "2026-01").Want(0); strings.Contains(january.Stdout, "nexplained") {
		t.Errorf("January has none:\n%s", january.Stdout)
	}
	w.CLI("report", "--month", "2026-01", "--format", "json").Want(0, `"has_unexplained":false,"unexplained":"0"`)

	w.Chain.MineEmpty(20)
	w.Sync()
	period := []string{"report", "--from", "2026-02-01", "--to", "2026-02-01T00:00:10Z"}
	w.CLI(period...).Want(0, "complete: no payment is missing", "625 USDC left the registry")
	w.CLI(append(period, "--json")...).Want(0, `"has_unexplained":true,"unexplained":"625000000000000000000"`)

	table := w.CLI(append(period, "--json", "--format", "csv")...).Want(0).Stdout
	rows := world.Must(csv.NewReader(strings.NewReader(table)).ReadAll())(t)
	sums := "1,25000000000000000000,25000000000000000000,0,0,25,25,0,0,USDC,5042,"
	for i, start := range []string{"total,,,", "bounty,1,,", "contributor,," + hexutil.Encode(w.Contributor[:]) + ","} {
		if row := strings.Join(rows[i+1], ","); !strings.HasPrefix(row, start+sums) || !strings.HasSuffix(row, ",true,true") {
			t.Errorf("row %d is %s", i+1, row)
		}
	}

	w.CLI("status").Want(3, fmt.Sprint("24999325 USDC at block ", w.Chain.Head().Number), "625 USDC left the registry")
	w.CLI("status", "--json").Want(3, `"balance":"24999325000000000000000000"`, `"unexplained":"625000000000000000000"`)
}

func TestHledgerAgreesWithTheStatement(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := sweptInFebruary(t, database)
		config := saveFile(t, t.TempDir(), "arcv.toml", `registry_account = "Assets:ARCV escrow"`)
		w.Env["ARCV_PAYMENTS_ACCOUNT"] = "Expenses:Data"
		balances := func(months ...string) string {
			var books string
			for _, month := range months {
				journal := w.CLI("journal", "--format", "hledger", "--month", month, "--config", config, "--refunds-account", "Back")
				books += journal.Want(0).Stdout
			}
			hledger := exec.Command(world.Must(tools.Hledger())(t), "-f", "-", "balance", "--format", "%(account) %(total)")
			hledger.Stdin = strings.NewReader(books)
			output, err := hledger.CombinedOutput()
			if err != nil {
				t.Fatalf("%v: %s\n%s", err, output, books)
			}
			return strings.ReplaceAll(string(output), ".000000000000000000", "")
		}
		wantLines(t, balances("2026-02"), "Assets:ARCV escrow 24999325 USDC", "Equity:Opening -24999975 USDC", "Expenses:Data 25 USDC")
		wantLines(t, balances("2026-01", "2026-02"), "Assets:ARCV escrow 24999325 USDC",
			"Income:Funding -25000090 USDC", "Expenses:Data 50 USDC", "Back 90 USDC", "Expenses:Unexplained 625 USDC")

		january := w.CLI("journal", "--month", "2026-01").Want(0, ",2026-01-31,Expenses:Data,25,,Payment for dataset 1 of bounty 1 in ")
		wantStderr(t, january, "")
		w.CLI("journal", "--tz", "America/New_York").Want(0, ",2026-01-31,Expenses:Unexplained,625,,")
		wantStderr(t, w.CLI("journal", "--from", "2026-02-01").Want(0, ",2026-02-01,Expenses:Unexplained,625,,"), "")
	})
}
