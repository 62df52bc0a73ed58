package database

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"

	"github.com/arcv-indexer/arcv-indexer/migrations"
)

// migrationTries is for a reader that takes the tables' locks in another order. The server then undoes the one migration.
const migrationTries = 10

// prepareSchema brings the tables up to this release, or without MayMigrate checks that they are.
func (db *DB) prepareSchema(ctx context.Context, config Config) error {
	gooseDialect, folder := db.dialect.migrations()
	files, err := fs.Sub(migrations.Files, folder)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(gooseDialect, db.writer.DB, files, goose.WithTableName("ledger_migrations"))
	if err != nil {
		return err
	}
	sources := provider.ListSources()
	want := sources[len(sources)-1].Version

	have, err := db.schemaVersion(ctx, config)
	switch {
	case err != nil || have == want:
		return err
	case have > want:
		return fmt.Errorf("%w: %s has schema %d, and this release knows only %d: upgrade arcv-indexer",
			ErrSchemaVersion, db.Name(), have, want)
	case !config.MayMigrate && have == 0:
		return fmt.Errorf("%w in %s", ErrNoTables, db.Name())
	case !config.MayMigrate:
		return fmt.Errorf("%w: %s has schema %d, and this release needs %d", ErrNeedsMigration, db.Name(), have, want)
	}
	return db.WhileMigrating(ctx, func(ctx context.Context) error {
		// Another process may have migrated while this one waited for the lock.
		have, err := db.schemaVersion(ctx, config)
		if err != nil {
			return err
		}
		if err := db.checkNamesAreFree(ctx, files, sources, have); err != nil {
			return err
		}
		_, err = provider.Up(ctx)
		for try := 1; try < migrationTries && isDeadlock(err); try++ {
			_, err = provider.Up(ctx)
		}
		if isDeadlock(err) {
			return &Error{Database: db.Name(), Problem: ErrReadersBlock, Cause: ErrReadersBlock}
		}
		// goose calls a failure partial, although the server has undone all of that migration.
		if failure, ok := errors.AsType[*goose.PartialError](err); ok {
			err = fmt.Errorf("migration %d was undone: %w", failure.Failed.Source.Version, failure.Err)
		}
		return db.explain(err)
	})
}

// CheckSchema refuses a database whose schema is not this release's, and changes nothing.
func (db *DB) CheckSchema(ctx context.Context) error { return db.prepareSchema(ctx, Config{}) }

var countVersionTables = Statement{
	Postgres: `SELECT count(to_regclass('ledger_migrations'))`,
	SQLite:   `SELECT count(*) FROM sqlite_master WHERE name = 'ledger_migrations'`,
}

// schemaVersion reads the version without goose, which would create its table to answer.
func (db *DB) schemaVersion(ctx context.Context, config Config) (version int64, err error) {
	// Only a writer can create a SQLite file.
	pool := db.reader
	if config.MayWrite {
		pool = db.writer
	}
	err = db.transact(ctx, pool, true, func(tx *Tx) error {
		var tables int
		if err := tx.Get(&tables, tx.SQL(countVersionTables)); err != nil || tables == 0 {
			return err
		}
		return tx.Get(&version, `SELECT coalesce(max(version_id), 0) FROM ledger_migrations`)
	})
	return version, err
}
