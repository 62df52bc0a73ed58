package ledger

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"

	"github.com/arcv-indexer/arcv-indexer/migrations"
)

var (
	// ErrBadLocation means that --db names no database that we could use.
	ErrBadLocation = errors.New("unusable database location")
	// ErrNoLedger means that nothing has been indexed into this database.
	ErrNoLedger = errors.New("no ledger")
	// ErrSchemaVersion means that the database belongs to another release.
	ErrSchemaVersion = errors.New("the database is from another release")
)

const versionTable = "ledger_migrations"

// prepareSchema brings the tables, and then what was decided in them, up to this release. Without Migrate it only checks both.
func (s *Store) prepareSchema(ctx context.Context, access Access) error {
	if err := s.prepareTables(ctx, access); err != nil {
		return err
	}
	return s.prepareRules(ctx, access)
}

func (s *Store) prepareTables(ctx context.Context, access Access) error {
	gooseDialect, folder := s.dialect.migrations()
	files, err := fs.Sub(migrations.Files, folder)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(gooseDialect, s.writer.DB, files, goose.WithTableName(versionTable))
	if err != nil {
		return err
	}
	sources := provider.ListSources()
	want := sources[len(sources)-1].Version

	db := s.writer
	if access == Read {
		db = s.reader
	}
	var have int64
	err = s.transact(ctx, db, true, func(session session) error { return session.schemaVersion(&have) })
	switch {
	case err != nil || have == want:
		return err
	case have > want:
		return fmt.Errorf("%w: %s has schema %d, and this release knows only %d: upgrade arcv-indexer", ErrSchemaVersion, s.Name(), have, want)
	case access != Migrate && have == 0:
		return fmt.Errorf("%w in %s: check --db, or create one with `arcv-indexer sync`", ErrNoLedger, s.Name())
	case access != Migrate:
		return fmt.Errorf("%w: %s has schema %d, and this release needs %d: run `arcv-indexer migrate`", ErrSchemaVersion, s.Name(), have, want)
	}
	return s.WhileMigrating(ctx, func(ctx context.Context) error {
		_, err := provider.Up(ctx)
		return s.explain(err)
	})
}

// schemaVersion reads the version without goose, which would create its table to answer.
func (s session) schemaVersion(version *int64) error {
	query := `SELECT count(*) FROM sqlite_master WHERE name = $1`
	if s.store.Postgres() != nil {
		query = `SELECT count(to_regclass($1))`
	}
	var tables int
	if err := s.get(&tables, query, versionTable); err != nil || tables == 0 {
		return err
	}
	return s.get(version, `SELECT coalesce(max(version_id), 0) FROM `+versionTable)
}
