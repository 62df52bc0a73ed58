package ledger_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/jmoiron/sqlx"

	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// newSource is a closed SQLite ledger of another registry than a test ledger's own. fill writes to it first.
func newSource(t *testing.T, fill func(d *testLedger, db *sqlx.DB)) string {
	d := newTestLedger(t, world.SQLite)
	db := d.sql()
	db.MustExec(`DELETE FROM ledger_bookmarks; DELETE FROM ledger_deployments`)
	d.binding.Scope.Registry = common.Address{2}
	d.Ledger = world.Must(d.Store().Bind(t.Context(), d.binding))(t)
	fill(d, db)
	if err := errors.Join(db.Close(), d.Store().Close()); err != nil {
		t.Fatal(err)
	}
	return d.location
}

func (d *testLedger) copyFrom(ctx context.Context, path string, progress func(table string, rows int64)) error {
	source := world.Must(ledger.OpenSource(ctx, path))(d.t)
	defer source.Close()
	_, err := d.Store().CopyFrom(ctx, source, progress)
	return err
}

func ignoreProgress(string, int64) {}

func columnsOf(t *testing.T, db *sqlx.DB, query string) map[string][]string {
	var rows []struct{ Tbl, Col string }
	if err := db.Select(&rows, query+` ORDER BY 1, 2`); err != nil {
		t.Fatal(err)
	}
	columns := map[string][]string{}
	for _, row := range rows {
		columns[row.Tbl] = append(columns[row.Tbl], row.Col)
		slices.Sort(columns[row.Tbl])
	}
	delete(columns, "ledger_migrations")
	return columns
}

// fillEveryEmptyTable makes up a row from the schema, so that a new table or column is tried with no change here.
func fillEveryEmptyTable(t *testing.T, db *sqlx.DB, tables map[string][]string) {
	for table := range tables {
		var values []string
		err := db.Select(&values, `
			SELECT CASE WHEN name = 'kind' THEN '''payment''' WHEN lower(type) = 'text' THEN '''7'''
			            WHEN name = 'data' THEN 'x''''' WHEN lower(type) = 'blob' THEN 'x''00ff5c0a''' ELSE '1' END
			FROM pragma_table_info($1) ORDER BY cid`, table)
		if err != nil {
			t.Fatal(err)
		}
		db.MustExec(fmt.Sprintf(`INSERT INTO %s SELECT %s WHERE NOT EXISTS (SELECT 1 FROM %[1]s)`, table, strings.Join(values, ", ")))
	}
}

func TestACopyLeavesOutNoTableAndNoColumn(t *testing.T) {
	t.Parallel()
	var tables map[string][]string
	want := map[string]int64{}
	path := newSource(t, func(d *testLedger, db *sqlx.DB) {
		d.advanceFinal(1, submissionAt(1, lineage.NewUint256(7)))
		tables = columnsOf(t, db, `
			SELECT t.name AS tbl, c.name AS col FROM sqlite_master AS t, pragma_table_info(t.name) AS c
			WHERE t.type = 'table' AND t.name NOT GLOB 'sqlite_*'`)
		fillEveryEmptyTable(t, db, tables)
		for table := range tables {
			var rows int64
			world.Must(0, db.Get(&rows, `SELECT count(*) FROM `+table))(t)
			want[table] = rows
		}
	})
	target, got := newTestLedger(t, world.Postgres), map[string]int64{}
	world.Must(0, target.copyFrom(t.Context(), path, func(table string, rows int64) { got[table] = rows }))(t)
	if !maps.Equal(got, want) {
		t.Errorf("package relocate copied\n%v\nand the source has\n%v", got, want)
	}
	inTarget := columnsOf(t, target.sql(), `
		SELECT table_name AS tbl, column_name AS col FROM information_schema.columns WHERE table_name LIKE 'ledger\_%'`)
	if !maps.EqualFunc(inTarget, tables, slices.Equal) {
		t.Errorf("PostgreSQL has\n%v\nand SQLite\n%v", inTarget, tables)
	}
	var empty int
	if err := target.sql().Get(&empty, `SELECT count(*) FROM ledger_download_parts WHERE data = ''`); err != nil || empty != 1 {
		t.Errorf("an empty value arrived %d times: %v", empty, err)
	}
}

func TestACopyThatDiffersOrIsInterruptedLeavesNothing(t *testing.T) {
	t.Parallel()
	path := newSource(t, func(d *testLedger, _ *sqlx.DB) { d.advanceFinal(1, submissionAt(1, lineage.NewUint256(7))) })
	target := newTestLedger(t, world.Postgres)
	db := target.sql()
	wantNothing := func(err error, says string) {
		t.Helper()
		var rows int
		world.Must(0, db.Get(&rows, `SELECT (SELECT count(*) - 1 FROM ledger_deployments) + (SELECT count(*) FROM ledger_events)`))(t)
		if err == nil || !strings.Contains(err.Error(), says) || rows != 0 {
			t.Fatalf("got %v and %d row(s), want %q and none", err, rows, says)
		}
	}

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	wantNothing(target.copyFrom(ctx, path, func(table string, _ int64) {
		if table == "ledger_changes" {
			interrupt()
		}
	}), "canceled")

	wantNothing(target.copyFrom(t.Context(), path, func(table string, _ int64) {
		if table == "ledger_call_audit" {
			writer := sqlx.MustOpen("sqlite", path)
			defer writer.Close()
			writer.MustExec(`INSERT INTO ledger_operators (name) VALUES ('late')`)
		}
	}), "has changed")

	db.MustExec(`
		CREATE FUNCTION spoil() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.changed_at := NEW.changed_at + 1; RETURN NEW; END';
		CREATE TRIGGER spoil BEFORE INSERT ON ledger_changes FOR EACH ROW EXECUTE FUNCTION spoil()`)
	wantNothing(target.copyFrom(t.Context(), path, ignoreProgress), "the copy of ledger_changes differs")

	db.MustExec(`DROP TRIGGER spoil ON ledger_changes`)
	world.Must(0, target.copyFrom(t.Context(), path, ignoreProgress))(t)
}

func TestACopyMergesOperatorsAndNeverRevivesAKey(t *testing.T) {
	t.Parallel()
	ctx, keys := t.Context(), []common.Address{{1}, {2}, {3}}
	const addReceipt = `
		INSERT INTO ledger_call_receipts VALUES ($1, $2, 'on-call', $1, 1, 'reverify', $1, 1, 4000000000000000, '{}')`
	fill := func(d *testLedger, db *sqlx.DB, own, revoked int) {
		for _, key := range keys {
			world.Must(d.Store().Enrol(ctx, "on-call", key))(t)
		}
		world.Must(d.Store().Revoke(ctx, keys[revoked]))(t)
		db.MustExec(addReceipt, keys[2][:], []byte{byte(own)})
		db.MustExec(`UPDATE ledger_operators SET budget_day = 5, spent = 2`)
	}
	path := newSource(t, func(d *testLedger, db *sqlx.DB) { fill(d, db, 1, 0) })
	target := newTestLedger(t, world.Postgres)
	db := target.sql()
	fill(target, db, 2, 1)
	wantConflict := func(says string) {
		t.Helper()
		err := target.copyFrom(ctx, path, ignoreProgress)
		if !errors.Is(err, ledger.ErrCopyConflict) || !strings.Contains(err.Error(), says) {
			t.Fatalf("got %v, want %q", err, says)
		}
	}

	wantConflict("until 2096")
	db.MustExec(`UPDATE ledger_call_receipts SET expires_at = 2; INSERT INTO ledger_operators (name) VALUES ('audit')`)
	db.MustExec(`UPDATE ledger_operator_keys SET operator = 'audit' WHERE address = $1`, keys[0][:])
	wantConflict(`as operator "audit"`)
	db.MustExec(`UPDATE ledger_operator_keys SET operator = 'on-call'`)
	world.Must(0, target.copyFrom(ctx, path, ignoreProgress))(t)

	for _, key := range world.Must(target.Store().OperatorKeys(ctx))(t) {
		if live := key.RevokedAt == nil; live != (key.Address == keys[2]) {
			t.Errorf("%+v", key)
		}
	}
	var spent int
	if err := db.Get(&spent, `SELECT spent FROM ledger_operators WHERE name = 'on-call'`); err != nil || spent != 4 {
		t.Errorf("%d calls are spent, want 4: %v", spent, err)
	}
}

// It is not parallel, since it watches the whole process's heap.
func TestACopyHoldsOnlyABatchInMemory(t *testing.T) {
	const tableMiB, allowedMiB = 96, 48
	path := newSource(t, func(_ *testLedger, db *sqlx.DB) {
		db.MustExec(`
			WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < $1)
			INSERT INTO ledger_download_parts SELECT 1, '01:1', randomblob(32), zeroblob(1 << 18) FROM n`, tableMiB*4)
	})
	target, ended := newTestLedger(t, world.Postgres), make(chan error, 1)
	liveHeap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc >> 20)
	}
	before, peak := liveHeap(), 0
	go func() { ended <- target.copyFrom(t.Context(), path, ignoreProgress) }()
	world.Eventually(t, "the copy has ended", func() bool {
		peak = max(peak, liveHeap()-before)
		return len(ended) > 0
	})
	if err := <-ended; err != nil || peak > allowedMiB {
		t.Fatalf("a table of %d MiB took %d MiB: %v", tableMiB, peak, err)
	}
}
