package ledger

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/jmoiron/sqlx"
	"github.com/pressly/goose/v3"
	sqlitedriver "modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	sqliteReaders = 4
	// primaryCode masks the kind of error in an extended result code.
	primaryCode = 0xff
)

type sqlite struct {
	// label is the path as the user gave it.
	label, path string
	adapted     sync.Map
}

func openSQLite(config Config) (*Store, error) {
	if !IsPath(config.Location) {
		return nil, badLocation(LocationAdvice)
	}
	path, err := filepath.Abs(config.Location)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) && config.Access != Migrate {
		return nil, fmt.Errorf("%w: %s does not exist: give the ledger with --db, or create it with `arcv-indexer sync`", ErrNoLedger, config.Location)
	}
	file := &sqlite{label: config.Location, path: path}
	if err := file.admitName(config.Access); err != nil {
		return nil, err
	}
	pool := func(size int, settings url.Values) *sqlx.DB {
		settings["_pragma"] = append([]string{fmt.Sprintf("busy_timeout(%d)", config.Timeout.Milliseconds())}, settings["_pragma"]...)
		// Open fails only for a driver that is not registered.
		db := sqlx.MustOpen("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: settings.Encode()}).String())
		db.SetMaxOpenConns(size)
		db.SetMaxIdleConns(size)
		return db
	}
	writer := url.Values{"mode": {"ro"}}
	if config.Access != Read {
		// An immediate transaction takes the write lock first, and so waits its turn instead of failing midway.
		writer = url.Values{"_txlock": {"immediate"}, "_pragma": {"journal_mode(wal)", "foreign_keys(on)", "synchronous(full)", "cache_size(-6000)", "wal_autocheckpoint(8000)"}}
	}
	return &Store{
		dialect: file,
		reader:  pool(sqliteReaders, url.Values{"mode": {"ro"}}),
		writer:  pool(1, writer),
	}, nil
}

func (s *sqlite) name() string                        { return s.label }
func (s *sqlite) key(id lineage.Uint256) string       { return sortableKey(id) }
func (s *sqlite) migrations() (goose.Dialect, string) { return goose.DialectSQLite3, "sqlite" }

var anyOf = regexp.MustCompile(`= ANY\((\$\d+)(?:::\w+\[\])?\)`)

var rowLock = regexp.MustCompile(` FOR (NO KEY )?UPDATE$`)

// adapt drops row locks, since a writer already holds the whole database.
func (s *sqlite) adapt(query string) string {
	if adapted, ok := s.adapted.Load(query); ok {
		return adapted.(string)
	}
	adapted := rowLock.ReplaceAllString(anyOf.ReplaceAllString(query, "IN (SELECT value FROM json_each($1))"), "")
	s.adapted.Store(query, adapted)
	return adapted
}

func (s *sqlite) list(values any) any {
	// Strings and integers always marshal.
	encoded, _ := json.Marshal(values)
	return string(encoded)
}

func (s *sqlite) begin(ctx context.Context, db *sqlx.DB, readOnly bool) (*sqlx.Tx, error) {
	return db.BeginTxx(ctx, &sql.TxOptions{ReadOnly: readOnly})
}

func (s *sqlite) insert(ctx context.Context, tx *sqlx.Tx, into table, rows rowSource) error {
	placeholders := strings.Repeat(", ?", len(into.columns))[2:]
	return s.repeat(ctx, tx, fmt.Sprintf("INSERT INTO %s (%s) VALUES (%s)", into.name, strings.Join(into.columns, ", "), placeholders), rows)
}

func (s *sqlite) update(ctx context.Context, tx *sqlx.Tx, in table, rows rowSource) error {
	terms := make([]string, len(in.columns))
	for i, name := range in.columns {
		terms[i] = fmt.Sprintf("%s = ?%d", name, i+1)
	}
	assignments, matches := strings.Join(terms[in.keyColumns:], ", "), strings.Join(terms[:in.keyColumns], " AND ")
	return s.repeat(ctx, tx, fmt.Sprintf("UPDATE %s SET %s WHERE %s", in.name, assignments, matches), rows)
}

func (s *sqlite) repeat(ctx context.Context, tx *sqlx.Tx, query string, rows rowSource) error {
	statement, err := tx.PrepareContext(ctx, query)
	if err != nil {
		return err
	}
	defer statement.Close()
	return execEach(ctx, statement, rows)
}

func (s *sqlite) explain(err error) error {
	const unwritable = "make sure that its folder exists and that this user may write to both, or give another --db"
	advice := "nothing is lost; try again"
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		advice = unwritable
	}
	if failure, ok := errors.AsType[*sqlitedriver.Error](err); ok {
		switch failure.Code() & primaryCode {
		case sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM:
			advice = unwritable
		case sqlite3.SQLITE_NOTADB:
			advice = "give --db the path of a ledger, or of a file that does not exist yet"
		case sqlite3.SQLITE_CORRUPT:
			advice = "restore a backup, or index again into a new --db"
		case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR:
			advice = "check the disk and its free space; nothing is lost"
		case sqlite3.SQLITE_BUSY:
			advice = "another process keeps it locked; end that one, or raise --db-timeout"
		}
	}
	return fmt.Errorf("database %s: %w: %s", s.label, err, advice)
}
