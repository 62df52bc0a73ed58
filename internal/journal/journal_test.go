package journal_test

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/internal/journal"
	"github.com/arcv-indexer/arcv-indexer/ledger"
)

func rowsOf(t *testing.T, file string) [][]string {
	t.Helper()
	header, rows, _ := strings.Cut(file, "\n")
	if header != "JournalNo,JournalDate,AccountName,Debits,Credits,Description,Name" {
		t.Fatalf("the header is %s", header)
	}
	return world.Must(csv.NewReader(strings.NewReader(rows)).ReadAll())(t)
}

func TestCSVHasADebitAndACreditForEachMovement(t *testing.T) {
	t.Parallel()
	rows := rowsOf(t, quarter(t, world.SQLite).between(journal.CSV, "02-10", "04-01"))
	sweep := "Unexplained outflow in transaction 0x06" + strings.Repeat("0", 62)
	recipient := "0xbb" + strings.Repeat("0", 38)
	want := [][]string{
		{rows[0][0], "2026-02-10", "Assets:Registry", "1", "", "Unplaced inflow in blocks 0 to 5", ""},
		{rows[0][0], "2026-02-10", "Expenses:Unplaced", "", "1", "Unplaced inflow in blocks 0 to 5", ""},
		{rows[2][0], "2026-02-28", "Expenses:Unexplained", "2", "", sweep, recipient},
		{rows[2][0], "2026-02-28", "Assets:Registry", "", "2", sweep, recipient},
		{rows[4][0], "2026-03-05", "Expenses:Unplaced", "0.5", "", "Unplaced outflow in blocks 6 to 7", ""},
		{rows[4][0], "2026-03-05", "Assets:Registry", "", "0.5", "Unplaced outflow in blocks 6 to 7", ""},
	}
	if diff := cmp.Diff(want, rows); diff != "" {
		t.Error(diff)
	}
}

func TestOverlappingCSVsMergeByTheirIDs(t *testing.T) {
	t.Parallel()
	b := quarter(t, world.SQLite)
	var merged [][]string
	seen := map[string]bool{}
	for _, period := range overlapping {
		for entry := range slices.Chunk(rowsOf(t, b.between(journal.CSV, period[0], period[1])), 2) {
			if id := entry[0][0]; !seen[id] {
				seen[id] = true
				merged = append(merged, entry...)
			}
		}
	}
	if diff := cmp.Diff(rowsOf(t, b.journal(journal.Options{})), merged); diff != "" || len(seen) != 10 {
		t.Errorf("%d entries: %s", len(seen), diff)
	}
}

func TestEntriesAreDatedInTheZone(t *testing.T) {
	t.Parallel()
	b := quarter(t, world.SQLite)
	from, to, err := ledger.Period{Month: "2026-01", Zone: "America/New_York"}.Closed()
	if err != nil {
		t.Fatal(err)
	}
	for zone, want := range map[*time.Location]string{nil: "2026-01-31", time.UTC: "2026-02-01"} {
		if rows := rowsOf(t, b.journal(journal.Options{From: from, To: to, Zone: zone})); rows[len(rows)-1][1] != want {
			t.Errorf("the last row is %q, want it on %s", rows[len(rows)-1], want)
		}
	}
}

func TestAllTimeEndsAtTheLastAudit(t *testing.T) {
	t.Parallel()
	b := openBooks(t, world.SQLite, "0")
	const overTwoPages = 2001
	b.move("2026-01-10T00:00:00Z", slices.Repeat([]string{"1"}, overTwoPages)...)
	if rows := rowsOf(t, b.journal(journal.Options{})); len(rows) != 0 {
		t.Errorf("%d rows before any audit", len(rows))
	}
	b.audit("2026-01-11T00:00:00Z", "2001")
	b.move("2026-01-12T00:00:00Z", "1")
	if rows := rowsOf(t, b.journal(journal.Options{})); len(rows) != 2*overTwoPages {
		t.Errorf("%d rows, want %d", len(rows), 2*overTwoPages)
	}
}

func TestAFailedWriteIsAnError(t *testing.T) {
	t.Parallel()
	b := quarter(t, world.SQLite)
	reader, closed := io.Pipe()
	_ = reader.Close()
	for _, format := range []journal.Format{journal.CSV, journal.Hledger} {
		options := journal.Options{Format: format}
		err := b.ledger.View(t.Context(), func(s *ledger.Snapshot) error { return journal.Write(closed, s, options) })
		if !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s gives %v", format, err)
		}
	}
}

func TestANameThatWouldNotStayTextIsRefused(t *testing.T) {
	t.Parallel()
	b := openBooks(t, world.SQLite, "0")
	for _, name := range []string{
		"=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "a;=1", "a,=1", `a"b`,
		"a\n2026-01-01 more", "a\rb", "a\tb", "a  1 USDC", "a\u00a0\u00a0b", "a ; note", "(virtual)", "[virtual]", "* cleared",
		" a", "a ", "a::b", "a:", "a: b", "a\xff", "a\u202eb", strings.Repeat("a", 201),
		"assets:registry",
	} {
		var out strings.Builder
		err := b.ledger.View(t.Context(), func(s *ledger.Snapshot) error {
			return journal.Write(&out, s, journal.Options{Accounts: journal.Accounts{Refunds: name}})
		})
		if err == nil || out.Len() > 0 {
			t.Errorf("%q gives %v, after %q", name, err, &out)
		}
	}
}
