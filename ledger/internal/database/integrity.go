package database

import (
	"context"
	"errors"
	"fmt"

	sqlitedriver "modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/arcv-indexer/arcv-indexer/text"
)

// maxDamageText bounds one line of SQLite's report, which quotes names from the damaged file.
const maxDamageText = 300

// FindDamage reads all of a SQLite file, of any schema version, and lists what is broken in it.
// A file that is too broken to be opened or read is a result too. PostgreSQL's files are the server's to check.
func FindDamage(ctx context.Context, config Config) (damage []string, err error) {
	if IsPostgres(config.Location) {
		return nil, nil
	}
	db, err := openSQLite(config)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	return db.FindDamage(ctx)
}

// FindDamage is that of the package, for a SQLite file that is open.
func (db *DB) FindDamage(ctx context.Context) (damage []string, err error) {
	err = db.Read(ctx, func(tx *Tx) (err error) {
		if damage, err = tx.brokenPages(); err == nil && len(damage) == 0 {
			damage, err = tx.brokenValues()
		}
		return err
	})
	if failure, ok := errors.AsType[*sqlitedriver.Error](err); ok && isDamage(failure) {
		damage, err = append(damage, failure.Error()), nil
	}
	for i, line := range damage {
		damage[i] = "the file is damaged: " + text.Printable(line, maxDamageText)
	}
	return damage, err
}

func isDamage(failure *sqlitedriver.Error) bool {
	switch failure.Code() & primaryCode {
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return true
	case sqlite3.SQLITE_ERROR:
		// The statements here fit every schema, so it is the file that SQLite cannot make sense of.
		return true
	}
	return false
}

// brokenPages walks every table and index and the free list, and compares each index with its table.
func (t *Tx) brokenPages() (damage []string, err error) {
	err = t.Select(&damage, `SELECT * FROM pragma_integrity_check WHERE integrity_check <> 'ok'`)
	if err != nil || len(damage) > 0 {
		return damage, err
	}
	// With some schemas that have views, SQLite's whole check leaves out the free list. That of the schema's own table never does.
	err = t.Select(&damage, `SELECT * FROM pragma_integrity_check('sqlite_schema') WHERE integrity_check <> 'ok'`)
	return damage, err
}

// brokenValues finds what SQLite cannot: the last page of a long value holds nothing but the value, so it may be anything.
func (t *Tx) brokenValues() (damage []string, err error) {
	var columns []struct {
		Table  string `db:"table_name"`
		Column string `db:"column_name"`
		Type   string `db:"column_type"`
	}
	err = t.Select(&columns, `
		SELECT t.name AS table_name, c.name AS column_name, lower(c.type) AS column_type
		FROM sqlite_master AS t, pragma_table_info(t.name) AS c
		WHERE t.type = 'table' AND t.name GLOB 'ledger_*'
		UNION ALL SELECT 'sqlite_master', 'sql', 'text'
		ORDER BY 1, 2`)
	if err != nil {
		return nil, err
	}
	for _, c := range columns {
		condition := brokenValueCondition(c.Table, c.Column, c.Type)
		if condition == "" {
			continue
		}
		var broken int
		if err := t.Get(&broken, fmt.Sprintf(`SELECT count(*) FROM %q WHERE %s`, c.Table, condition)); err != nil {
			return damage, err
		}
		if broken > 0 {
			damage = append(damage, fmt.Sprintf("%d value(s) of %s.%s are overwritten", broken, c.Table, c.Column))
		}
	}
	return damage, nil
}

// brokenValueCondition is SQL that no value which we wrote satisfies, or empty if there is none.
func brokenValueCondition(table, column, columnType string) string {
	// We write no zero byte in text, which PostgreSQL would refuse.
	hasZeroByte := fmt.Sprintf(`instr(CAST(%q AS blob), x'00')`, column)
	switch table + "." + column {
	case "ledger_deployments.scope", "ledger_deployments.settings", "ledger_deployments.abi", "ledger_bookmarks.value",
		"ledger_findings.evidence", "ledger_changes.snapshot", "ledger_call_receipts.answer",
		"ledger_events.fields", "ledger_datasets.waivers":
		return fmt.Sprintf(`%s OR NOT json_valid(CAST(%q AS text))`, hasZeroByte, column)
	case "ledger_evidence.body", "ledger_read_blocks.proof":
		// A value's last page holds over 3,500 bytes of it. Zeros further in can be a contract's own,
		// but evidence ends with its time, and a proof is compressed.
		return fmt.Sprintf(`substr(%q, -3000) = zeroblob(3000)`, column)
	}
	if columnType == "text" {
		return hasZeroByte
	}
	return ""
}
