package database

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
	"strings"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/pressly/goose/v3"
	sqlitedriver "modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

const (
	sqliteReaders = 4
	// primaryCode masks the kind of error in an extended result code.
	primaryCode = 0xff
)

type sqlite struct {
	// label is the path as the user gave it.
	label, path string
}

var writerPragmas = []string{
	"journal_mode(wal)", "foreign_keys(on)", "synchronous(full)", "cache_size(-6000)", "wal_autocheckpoint(8000)",
}

func openSQLite(config Config) (*DB, error) {
	if !IsPath(config.Location) {
		return nil, badLocation(LocationForms)
	}
	path, err := filepath.Abs(config.Location)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) && !config.MayMigrate {
		return nil, fmt.Errorf("%w: %s does not exist", ErrNoFile, config.Location)
	}
	file := &sqlite{label: config.Location, path: path}
	if err := file.admitName(config.MayWrite); err != nil {
		return nil, err
	}

	writer := url.Values{"mode": {"ro"}}
	if config.MayWrite {
		// An immediate transaction takes the write lock first, and so waits its turn instead of failing midway.
		writer = url.Values{"_txlock": {"immediate"}, "_pragma": writerPragmas}
	}
	return &DB{
		dialect: file,
		reader:  file.pool(sqliteReaders, config.Timeout, url.Values{"mode": {"ro"}}),
		writer:  file.pool(1, config.Timeout, writer),
	}, nil
}

// OpenImmutable reads a file that has no log and that nobody writes to. SQLite then takes no lock and makes no file beside it.
// It has one connection, which outlasts the file's name, and does not look at the schema.
func OpenImmutable(config Config) (*DB, error) {
	path, err := filepath.Abs(config.Location)
	if err != nil {
		return nil, err
	}
	file := &sqlite{label: config.Location, path: path}
	pool := file.pool(1, config.Timeout, url.Values{"mode": {"ro"}, "immutable": {"1"}})
	return &DB{dialect: file, reader: pool, writer: pool, health: &WriteHealth{}}, nil
}

// Checkpoint moves all of a SQLite file's log into the file itself.
func (db *DB) Checkpoint(ctx context.Context) error {
	var busy, logged, moved int
	if err := db.writer.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, &logged, &moved); err != nil {
		return db.explain(err)
	}
	if busy != 0 {
		return &Error{Database: db.Name(), Problem: ErrBusy, Cause: ErrBusy}
	}
	return nil
}

func (s *sqlite) pool(size int, timeout time.Duration, settings url.Values) *sqlx.DB {
	busyTimeout := fmt.Sprintf("busy_timeout(%d)", timeout.Milliseconds())
	settings["_pragma"] = append([]string{busyTimeout}, settings["_pragma"]...)
	source := url.URL{Scheme: "file", Path: s.path, RawQuery: settings.Encode()}
	// Open fails only for a driver that is not registered.
	db := sqlx.MustOpen("sqlite", source.String())
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(size)
	return db
}

func (s *sqlite) name() string                        { return s.label }
func (s *sqlite) migrations() (goose.Dialect, string) { return goose.DialectSQLite3, "sqlite" }

func (s *sqlite) list(values any) any {
	// Strings and integers always marshal.
	encoded, _ := json.Marshal(values)
	return string(encoded)
}

func (s *sqlite) begin(ctx context.Context, db *sqlx.DB, readOnly bool) (*sqlx.Tx, error) {
	return db.BeginTxx(ctx, &sql.TxOptions{ReadOnly: readOnly})
}

func (s *sqlite) insert(ctx context.Context, tx *sqlx.Tx, into Table, rows Rows) error {
	placeholders := "?" + strings.Repeat(", ?", len(into.Columns)-1)
	query := fmt.Sprintf("INSERT INTO %s (%s) VALUES (%s)", into.Name, strings.Join(into.Columns, ", "), placeholders)
	return repeat(ctx, tx, query, rows)
}

func (s *sqlite) update(ctx context.Context, tx *sqlx.Tx, statement Statement, rows Rows) error {
	return repeat(ctx, tx, statement.SQLite, rows)
}

func repeat(ctx context.Context, tx *sqlx.Tx, query string, rows Rows) error {
	statement, err := tx.PrepareContext(ctx, query)
	if err != nil {
		return err
	}
	defer statement.Close()
	return execEach(ctx, statement, rows)
}

func (s *sqlite) classify(err error) *Error {
	return &Error{Database: s.label, Problem: sqliteProblem(err), Cause: err}
}

func sqliteProblem(err error) error {
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		return ErrUnwritable
	}
	failure, ok := errors.AsType[*sqlitedriver.Error](err)
	if !ok {
		return nil
	}
	switch failure.Code() & primaryCode {
	case sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM:
		return ErrUnwritable
	case sqlite3.SQLITE_NOTADB:
		return ErrNotSQLite
	case sqlite3.SQLITE_CORRUPT:
		return ErrDamaged
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR:
		return ErrDisk
	case sqlite3.SQLITE_BUSY:
		return ErrBusy
	}
	return nil
}
