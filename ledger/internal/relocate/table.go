package relocate

import (
	"cmp"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
)

// A batch ends at either bound. Rows range from a few bytes to a proof of megabytes.
const (
	batchRows  = 2000
	batchBytes = 4 << 20
)

// table is one of the target's. Its columns come from the catalog, so that a new one is copied with no change here.
type table struct {
	name string
	// owner is the column with the deployment's id, and is not among columns.
	owner   string
	columns []column
	// serial is a column that the target fills itself, or empty. Only its order means anything.
	serial string
}

type column struct {
	Name     string `db:"name"`
	Type     string `db:"type"`
	IsSerial bool   `db:"is_serial"`
}

func describe(target *database.Tx, name, owner string) (*table, error) {
	var all []column
	err := target.Select(&all, `
		SELECT attname AS name, atttypid::regtype::text AS type, attidentity <> '' AS is_serial FROM pg_attribute
		WHERE attrelid = $1::text::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum`, name)
	t := &table{name: name, owner: owner}
	for _, c := range all {
		switch {
		case c.Name == owner:
		case c.IsSerial:
			t.serial = c.Name
		default:
			t.columns = append(t.columns, c)
		}
	}
	return t, err
}

func (t *table) names() (names []string) {
	for _, c := range t.columns {
		names = append(names, c.Name)
	}
	return names
}

func (t *table) selectAll() string {
	return fmt.Sprintf("SELECT %s FROM %s", strings.Join(t.names(), ", "), t.name)
}

func (t *table) insertOne() string {
	places := make([]string, len(t.columns))
	for i := range places {
		places[i] = "$" + strconv.Itoa(i+1)
	}
	return fmt.Sprintf("INSERT INTO %s (%s) VALUES (%s)", t.name, strings.Join(t.names(), ", "), strings.Join(places, ", "))
}

// scan visits rows with their values as PostgreSQL takes them. visit may keep a row.
func (t *table) scan(db *database.Tx, visit func(row []any) error, query string, args ...any) error {
	places := make([]any, len(t.columns))
	var failed error
	err := db.Each(func(rows *sql.Rows) error {
		row := make([]any, len(t.columns))
		for i := range row {
			places[i] = &row[i]
		}
		if err := rows.Scan(places...); err != nil {
			return err
		}
		for i, c := range t.columns {
			row[i] = c.convert(row[i])
		}
		failed = visit(row)
		return failed
	}, query, args...)
	// Each would report a failure of the target as one of the source.
	return cmp.Or(failed, err)
}

// convert gives a value one form, whichever database it came from.
func (c column) convert(value any) any {
	switch v := value.(type) {
	case int64:
		if c.Type == "boolean" {
			return v != 0
		}
	case []byte:
		if c.Type != "bytea" {
			return c.convert(string(v))
		}
		if v == nil {
			// SQLite's driver gives this for an empty value, and PostgreSQL's would write NULL.
			return []byte{}
		}
	case string:
		if c.Type == "numeric" {
			return tables.DigitsOf(v)
		}
	}
	return value
}

// digest stands for a set of rows in any order: it is the sum of their hashes, word by word.
type digest struct {
	rows int64
	sum  [sha256.Size / 8]uint64
}

// add returns the row's size.
func (d *digest) add(row []any) (size int) {
	var encoded []byte
	for _, value := range row {
		switch v := value.(type) {
		case []byte:
			encoded = append(binary.AppendUvarint(append(encoded, 'b'), uint64(len(v))), v...)
		case string:
			encoded = append(binary.AppendUvarint(append(encoded, 's'), uint64(len(v))), v...)
		case int64:
			encoded = binary.AppendVarint(append(encoded, 'i'), v)
		default:
			encoded = fmt.Appendf(encoded, "(%v)", v)
		}
	}
	hash := sha256.Sum256(encoded)
	for i := range d.sum {
		d.sum[i] += binary.BigEndian.Uint64(hash[8*i:])
	}
	d.rows++
	return len(encoded)
}

// read visits one deployment's rows, and gives their digest.
func (t *table) read(db *database.Tx, id int64, visit func(row []any) error) (d digest, err error) {
	query := t.selectAll() + " WHERE " + t.owner + " = $1"
	err = t.scan(db, func(row []any) error {
		d.add(row)
		return visit(row)
	}, query, id)
	return d, err
}

func (t *table) check(target *database.Tx, id int64, want digest) error {
	got, err := t.read(target, id, func([]any) error { return nil })
	if err == nil && got != want {
		return fmt.Errorf("the copy of %s differs from its source: %d row(s) were read back, for %d that were written",
			t.name, got.rows, want.rows)
	}
	return err
}

// move rewrites all in a row that depends on its deployment's id, which is its last value.
func (t *table) move(row []any, ids idPair) {
	for i, c := range t.columns {
		if tag, isSet := row[i].(int64); isSet && slices.Contains(tables.SearchTagColumns, c.Name) {
			row[i] = tables.MoveSearchTag(tag, ids.from, ids.to)
		}
	}
	row[len(row)-1] = ids.to
}

// copy goes through the source once, in the order of any serial column, and then reads each deployment's rows back.
func (t *table) copy(from, to *database.Tx, deployments []idPair) (rows int64, err error) {
	owned := &table{name: t.name, columns: append(slices.Clone(t.columns), column{Name: t.owner})}
	into := database.Table{Name: t.name, Columns: owned.names()}
	query := owned.selectAll()
	if t.serial != "" {
		query += " ORDER BY " + t.serial
	}

	var batch [][]any
	var size int
	flush := func() error {
		err := to.Insert(into, database.RowsOf(batch, func(row, values []any) []any { return append(row, values...) }))
		batch, size = nil, 0
		return err
	}
	written := make([]digest, len(deployments))
	last := len(t.columns)
	err = owned.scan(from, func(row []any) error {
		at := slices.IndexFunc(deployments, func(ids idPair) bool { return row[last] == ids.from })
		if at < 0 {
			return fmt.Errorf("a row belongs to deployment %v, which the file does not have", row[last])
		}
		owned.move(row, deployments[at])
		size += written[at].add(row[:last])
		if batch = append(batch, row); len(batch) >= batchRows || size >= batchBytes {
			return flush()
		}
		return nil
	}, query)
	if err != nil {
		return 0, err
	}
	if err := flush(); err != nil {
		return 0, err
	}

	for i, ids := range deployments {
		if err := t.check(to, ids.to, written[i]); err != nil {
			return 0, err
		}
		rows += written[i].rows
	}
	return rows, nil
}
