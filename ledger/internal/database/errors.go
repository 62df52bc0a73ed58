package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
)

var (
	// ErrBadLocation means that a location names no database that we could use.
	ErrBadLocation = errors.New("unusable database location")
	// ErrNoLedger means that nothing has been indexed into this database.
	ErrNoLedger = errors.New("no ledger")
	// ErrSchemaVersion means that the database belongs to another release.
	ErrSchemaVersion = errors.New("the database is from another release")
	// ErrNameTaken means that a migration would make a table, view or index whose name is in use.
	ErrNameTaken = errors.New("a name that the ledger needs is taken")

	// ErrNeedsMigration is the ErrSchemaVersion of an older release.
	ErrNeedsMigration = fmt.Errorf("%w", ErrSchemaVersion)
	// ErrNoFile is the ErrNoLedger of a SQLite file that does not exist.
	ErrNoFile = fmt.Errorf("%w", ErrNoLedger)
	// ErrNoTables is the ErrNoLedger of a database that exists.
	ErrNoTables = fmt.Errorf("%w", ErrNoLedger)
	// ErrMalformedLocation is the ErrBadLocation of a text that cannot be read as one.
	ErrMalformedLocation = fmt.Errorf("%w", ErrBadLocation)
	// ErrUnknownSetting is the ErrBadLocation of a parameter that neither the driver nor the server takes.
	ErrUnknownSetting = fmt.Errorf("%w", ErrBadLocation)
	// ErrHardLink is the ErrBadLocation of a SQLite file that is opened under a second name.
	ErrHardLink = fmt.Errorf("%w", ErrBadLocation)
)

// The problems that a database can have. Every Error matches the first with errors.Is, and one more if its cause is known.
var (
	ErrDatabase      = errors.New("the database failed")
	ErrUnreachable   = errors.New("the server does not answer")
	ErrNoTLS         = errors.New("the server has no TLS")
	ErrCertificate   = errors.New("the server's certificate is not trusted")
	ErrNoConnections = errors.New("the server allows no more connections")
	ErrLogin         = errors.New("the login was refused")
	ErrNoDatabase    = errors.New("the server has no such database")
	ErrNotOwner      = errors.New("the role may not write to the ledger")
	ErrServerFull    = errors.New("the server's disk is full")
	ErrStatement     = errors.New("the server refused a statement")
	ErrReadersBlock  = errors.New("other sessions keep the migration from its locks")
	ErrUnwritable    = errors.New("the file cannot be opened or written")
	ErrNotSQLite     = errors.New("the file is not a database")
	ErrDamaged       = errors.New("the file is damaged")
	ErrDisk          = errors.New("the disk is full or failing")
	ErrBusy          = errors.New("another process keeps the file locked")
)

// Error is a failure of the database. It holds no user name or password.
type Error struct {
	Database string
	// Problem is one of the errors above, or nil.
	Problem error
	// Cause is the driver's error.
	Cause error
}

func (e *Error) Error() string {
	// The server's message for these two repeats the user name, which is part of the location's secret.
	if errors.Is(e.Problem, ErrLogin) {
		return fmt.Sprintf("database %s refused the login", e.Database)
	}
	if errors.Is(e.Problem, ErrNoConnections) {
		return fmt.Sprintf("database %s allows no more connections", e.Database)
	}
	return fmt.Sprintf("database %s: %s", e.Database, e.Cause)
}

func (e *Error) Unwrap() error { return e.Cause }

// Is matches the problem.
func (e *Error) Is(target error) bool { return target == ErrDatabase || errors.Is(e.Problem, target) }

func (db *DB) explain(err error) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, sql.ErrNoRows) {
		return err
	}
	return db.dialect.classify(err)
}
