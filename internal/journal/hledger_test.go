package journal_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/tools"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/internal/journal"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// tryHledger runs the real hledger, which checks every balance assertion as it reads.
func tryHledger(t *testing.T, input string, args ...string) (string, error) {
	t.Helper()
	cmd := exec.Command(world.Must(tools.Hledger())(t), args...)
	cmd.Stdin, cmd.Env = strings.NewReader(input), []string{"LC_ALL=C.UTF-8", "HOME=" + t.TempDir()}
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func hledger(t *testing.T, input string, args ...string) string {
	t.Helper()
	output, err := tryHledger(t, input, args...)
	if err != nil {
		t.Fatalf("hledger %q: %v\n%s\n%s", args, err, output, input)
	}
	return output
}

func wantBalance(t *testing.T, books, account, coins string) {
	t.Helper()
	output := hledger(t, books, "-f", "-", "balance", "--no-total", "--format", "%(total)", "^"+account+"$")
	got, isUSDC := strings.CutSuffix(strings.TrimSpace(output), " USDC")
	if !isUSDC || baseUnits(got).Cmp(baseUnits(coins)) != 0 {
		t.Errorf("hledger says that %s has %q, want %s USDC, in\n%s", account, output, coins, books)
	}
}

func wantWholeQuarter(t *testing.T, books string) {
	t.Helper()
	wantBalance(t, books, "Assets:Registry", quarterClosing)
	wantBalance(t, books, "Equity:Opening", "-7")
	wantBalance(t, books, "Income:Funding", "-1000000000000000000000000011.001")
	wantBalance(t, books, "Expenses:Unexplained", "12.000000000000000001")
	wantBalance(t, books, "Expenses:Unplaced", "-0.5")
}

func TestHledgerReadsEveryPeriodAlone(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		b := quarter(t, database)
		wantWholeQuarter(t, b.journal(journal.Options{Format: journal.Hledger}))
		for _, period := range []struct{ from, to, closing string }{
			{"01-01", "01-02", "7"},
			{"01-01", "02-01", "8.001"},
			{"02-01", "03-01", "1000000000000000000000000007.000999999999999999"},
			{"03-01", "04-01", quarterClosing},
			{"04-01", "05-01", quarterClosing},
		} {
			wantBalance(t, b.between(journal.Hledger, period.from, period.to), "Assets:Registry", period.closing)
		}
	})
}

func TestHledgerNoticesALostOrDoubledBaseUnit(t *testing.T) {
	t.Parallel()
	february := quarter(t, world.SQLite).between(journal.Hledger, "02-01", "03-01")
	least := strings.Split(february, "\n\n")[2] + "\n\n"
	if !strings.Contains(least, "-0.000000000000000001 USDC") {
		t.Fatalf("another entry was expected than %s", least)
	}
	for _, instead := range []string{"", least + least} {
		output, err := tryHledger(t, strings.Replace(february, least, instead, 1), "-f", "-", "check")
		if err == nil || !strings.Contains(strings.ToLower(output), "balance assertion") {
			t.Errorf("with %q for the entry, hledger says %v: %s", instead, err, output)
		}
	}
}

func TestAdjoiningPeriodsBookOneOpening(t *testing.T) {
	t.Parallel()
	b := quarter(t, world.SQLite)
	wantWholeQuarter(t, b.between(journal.Hledger, "01-01", "02-01")+
		b.between(journal.Hledger, "02-01", "03-01")+
		b.between(journal.Hledger, "03-01", "04-01"))
}

// overlapping periods start with an empty one, adjoin, overlap, and repeat.
var overlapping = [][2]string{
	{"01-01", "01-05"}, {"01-05", "02-01"}, {"02-01", "02-15"},
	{"01-15", "03-01"}, {"01-15", "03-01"}, {"02-05", "04-01"}, {"04-01", "05-01"},
}

func TestOverlappingPeriodsMergeByTheirIDs(t *testing.T) {
	t.Parallel()
	b := quarter(t, world.SQLite)
	code := regexp.MustCompile(`^\S+ \* \((\S+)\)`)
	var merged strings.Builder
	seen := map[string]string{}
	for _, period := range overlapping {
		for _, entry := range strings.Split(strings.TrimSpace(b.between(journal.Hledger, period[0], period[1])), "\n\n")[1:] {
			switch id := code.FindStringSubmatch(entry)[1]; seen[id] {
			case "":
				seen[id] = entry
				merged.WriteString(entry + "\n\n")
			case entry:
			default:
				t.Errorf("one id has two entries:\n%s\n%s", seen[id], entry)
			}
		}
	}
	wantWholeQuarter(t, merged.String())
}

func TestHledgerImportBooksNothingTwice(t *testing.T) {
	t.Parallel()
	b := quarter(t, world.SQLite)
	folder := t.TempDir()
	main, download := filepath.Join(folder, "main.journal"), filepath.Join(folder, "registry.journal")
	save := func(path, content string) {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	save(main, "")
	for _, period := range overlapping {
		save(download, b.between(journal.Hledger, period[0], period[1]))
		hledger(t, "", "-f", main, "import", download)
	}
	imported := string(world.Must(os.ReadFile(main))(t))
	wantWholeQuarter(t, imported)

	got := hledger(t, imported, "-f", "-", "codes")
	want := hledger(t, b.journal(journal.Options{Format: journal.Hledger}), "-f", "-", "codes")
	if got != want {
		t.Errorf("the imported ids are\n%swant\n%s", got, want)
	}
}

func TestAmountsKeepTheirValueInBooksWithADecimalComma(t *testing.T) {
	t.Parallel()
	january := quarter(t, world.SQLite).between(journal.Hledger, "01-01", "01-15")
	wantBalance(t, "decimal-mark ,\ncommodity 1.000,000 USDC\n"+january, "Income:Funding", "-1.001")
}

func TestHledgerReadsAnAcceptedNameAsItIs(t *testing.T) {
	t.Parallel()
	b := quarter(t, world.SQLite)
	for _, name := range []string{"1200 - Escrow (USDC)", "Aktiva:Treuhandkonto für Prämien", "資産:預託金", "R&D, Arc #1 @ [x] 5%"} {
		books := b.journal(journal.Options{Format: journal.Hledger, Accounts: journal.Accounts{Registry: name}})
		if accounts := hledger(t, books, "-f", "-", "accounts"); !strings.Contains("\n"+accounts, "\n"+name+"\n") {
			t.Errorf("%q is not among\n%s", name, accounts)
		}
	}
}

func TestHledgerReadsAJournalInAnyToken(t *testing.T) {
	t.Parallel()
	for want, token := range map[string]lineage.Currency{
		`2000000000000.000000 "USD₮0"`:         lineage.Token(outsider, "USD₮0", new(uint8(6))),
		`2000000000000000000 "OLD-base-units"`: lineage.Token(outsider, "OLD", nil),
	} {
		b := openBooksIn(t, token, world.SQLite, "0")
		b.move("2026-01-05T00:00:00Z", "3", "-1")
		b.audit("2026-01-06T00:00:00Z", "2")
		if got := hledger(t, b.journal(journal.Options{Format: journal.Hledger}), "-f", "-", "balance"); !strings.Contains(got, want) {
			t.Errorf("the balances lack %s:\n%s", want, got)
		}
	}
}
