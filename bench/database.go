package main

import (
	"database/sql"
	"log"
	"os"
	"path/filepath"

	_ "github.com/lib/pq"
	_ "modernc.org/sqlite"
)

// A database is one run's own, and the benchmark's connection to it.
type database struct {
	*sql.DB
	address string // as --db takes it
	ready   func() error
	remove  func() error
}

type freshDatabase func() (*database, error)

func (b *bench) freshPostgres() (*database, error) {
	address, remove, err := b.cluster.CreateDatabase()
	if err != nil {
		return nil, err
	}
	db, err := sql.Open("postgres", address)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	// Writes left over from the run before must not be flushed during this one.
	if _, err := db.Exec("CHECKPOINT"); err != nil {
		return nil, err
	}
	return &database{DB: db, address: address, ready: func() error { return nil }, remove: remove}, nil
}

func (b *bench) freshSQLite() (*database, error) {
	dir, err := os.MkdirTemp(b.scratch, "sqlite-")
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, "arcv.db")
	db, err := sql.Open("sqlite", "file:"+path+"?mode=ro&_pragma=busy_timeout(5000)")
	if err != nil {
		return nil, err
	}
	return &database{
		DB:      db,
		address: path,
		// A reader that came before the switch to WAL would stand in the way of it.
		ready: func() error {
			_, err := os.Stat(path + "-wal")
			return err
		},
		remove: func() error { return os.RemoveAll(dir) },
	}, nil
}

func (db *database) drop() {
	_ = db.Close()
	if err := db.remove(); err != nil {
		log.Print(err)
	}
}
