// Package ledger keeps the registry's logs, the evidence about them and what was decided, in SQLite or PostgreSQL.
//
// Every fact goes through Ledger.Update. It locks the deployment's row, stores the facts, and then for each dataset
// that they bear on loads what is known, plans with lineage's rules, and applies the plan. Statuses, findings, totals
// and the change feed commit together with the facts. Logs and evidence are never deleted.
package ledger

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
)

// Access says what a process may do to the database.
type Access int

// The kinds of access. Only Migrate ever creates or upgrades a database.
const (
	Read Access = iota
	Write
	Migrate
)

// DefaultTimeout is far above any one statement, and short enough for a hung connection to be noticed.
const DefaultTimeout = time.Minute

const (
	// DefaultConnections leaves one for a command where a host allows a role ten.
	DefaultConnections = 9
	// FewestConnections is what a migration needs beside the indexer's lock, and two for a server in the same process.
	FewestConnections = 5
)

// LocationForms says what a location may be.
const LocationForms = database.LocationForms

// Config says which database to open, and how.
type Config struct {
	// Location is a SQLite path, a postgres:// URL, or libpq's keywords.
	Location string
	Access   Access
	// Timeout bounds a wait for the database. Zero is DefaultTimeout.
	Timeout time.Duration
	// Connections is the most that are opened to PostgreSQL. Zero is DefaultConnections.
	Connections int
	// Now is the clock. Nil is time.Now.
	Now func() time.Time

	health *database.WriteHealth
}

func (c Config) database() database.Config {
	return database.Config{
		Location:    c.Location,
		MayWrite:    c.Access != Read,
		MayMigrate:  c.Access == Migrate,
		Timeout:     cmp.Or(c.Timeout, DefaultTimeout),
		Connections: cmp.Or(c.Connections, DefaultConnections),
		Health:      c.health,
	}
}

// Split divides the connections between an indexer and a server, so that neither waits for the other.
// Each store knows when the other's writes fail.
func (c Config) Split() (indexing, serving Config) {
	all := c.database().Connections
	c.health = &database.WriteHealth{}
	indexing, serving = c, c
	serving.Connections = all / 2
	indexing.Connections = all - serving.Connections
	return indexing, serving
}

// IsPostgres reports whether a location names a PostgreSQL database, as a URL or in libpq's keywords.
func IsPostgres(location string) bool { return database.IsPostgres(location) }

// IsPath reports whether a location names a SQLite file. A location may be neither that nor PostgreSQL.
func IsPath(location string) bool { return database.IsPath(location) }

// WithoutPassword names the same PostgreSQL database for a command that others will see.
func WithoutPassword(location string) (shown string, hadPassword bool) {
	return database.WithoutPassword(location)
}

// Store is an open database, which any number of deployments share.
type Store struct {
	db  *database.DB
	now func() time.Time
}

// Open connects, and refuses a database whose schema or rules are not this release's.
func Open(ctx context.Context, config Config) (*Store, error) {
	db, err := database.Open(ctx, config.database())
	if err != nil {
		return nil, err
	}
	s := &Store{db: db, now: config.Now}
	if s.now == nil {
		s.now = time.Now
	}
	if err := s.prepareRules(ctx, config.Access); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close ends every connection.
func (s *Store) Close() error { return s.db.Close() }

// Name is the database for people, without its secrets.
func (s *Store) Name() string { return s.db.Name() }

// Now is the store's clock, on which due times are set.
func (s *Store) Now() time.Time { return s.now() }

// Postgres is the connection pool for a job queue beside the ledger, or nil on SQLite.
func (s *Store) Postgres() *sql.DB { return s.db.Postgres() }

// Readers is how many reads can run at once.
func (s *Store) Readers() int { return s.db.Readers() }

// WriteFailure says why this process's writes are failing though it can be read, as on a full disk, or is nil.
func (s *Store) WriteFailure() error { return s.db.WriteFailure() }

// AwaitWritable waits out the pause after such a failure. Work whose result could not be stored calls it first.
func (s *Store) AwaitWritable(ctx context.Context) error { return s.db.AwaitWritable(ctx) }

// CheckSessions returns ErrSharedSession if the database is behind a pooler with which no lock can be taken.
func (s *Store) CheckSessions(ctx context.Context) error { return s.db.CheckSessions(ctx) }

// WhileMigrating runs do while no other process changes the schema.
func (s *Store) WhileMigrating(ctx context.Context, do func(context.Context) error) error {
	return s.db.WhileMigrating(ctx, do)
}

// FindDamage reads all of a SQLite file, of any schema version, and lists what is broken in it.
// A file that is too broken to be opened or read is a result too. PostgreSQL's files are the server's to check.
func FindDamage(ctx context.Context, config Config) ([]string, error) {
	config.Access = Read
	return database.FindDamage(ctx, config.database())
}

// Backup copies a SQLite database as it was at one moment, while others go on writing to it.
// The file appears whole or not at all, and an existing one is ErrRefused. It returns the file's size.
func Backup(ctx context.Context, config Config, path string) (int64, error) {
	if IsPostgres(config.Location) {
		return 0, fmt.Errorf("%w: backup copies a SQLite ledger", ErrBackupOfPostgres)
	}
	config.Access = Read
	s, err := Open(ctx, config)
	if err != nil {
		return 0, err
	}
	defer s.Close()
	size, err := s.db.Backup(ctx, path)
	if errors.Is(err, database.ErrExists) {
		return 0, fmt.Errorf("%w: %w", ErrRefused, err)
	}
	return size, err
}
