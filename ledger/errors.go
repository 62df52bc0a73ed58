package ledger

import (
	"errors"
	"fmt"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
)

var (
	// ErrStale means that work was begun on inputs that no longer stand. Nothing of it was written.
	ErrStale = errors.New("the ledger changed while the work was under way")
	// ErrNotFound means that the ledger has no such dataset, finding, webhook or key.
	ErrNotFound = errors.New("not found")
	// ErrRefused means that an operator's action does not fit the ledger as it stands.
	ErrRefused = errors.New("refused")

	// ErrBadLocation means that a location names no database that we could use.
	ErrBadLocation = database.ErrBadLocation
	// ErrNoLedger means that nothing has been indexed into this database.
	ErrNoLedger = database.ErrNoLedger
	// ErrSchemaVersion means that the database belongs to another release.
	ErrSchemaVersion = database.ErrSchemaVersion
	// ErrNameTaken means that a migration would make a table, view or index whose name is in use.
	ErrNameTaken = database.ErrNameTaken
	// ErrLeadLost means that another process may have become the deployment's indexer.
	ErrLeadLost = database.ErrLeadLost
)

// These are cases of ErrNotFound.
var (
	ErrNoFinding = fmt.Errorf("%w", ErrNotFound)
	ErrNoWebhook = fmt.Errorf("%w", ErrNotFound)
	ErrNoKey     = fmt.Errorf("%w", ErrNotFound)
)

// These are cases of ErrRefused.
var (
	ErrNotWaivable      = fmt.Errorf("%w", ErrRefused)
	ErrEndpointsBehind  = fmt.Errorf("%w", ErrRefused)
	ErrBackupOfPostgres = fmt.Errorf("%w", ErrRefused)
)

// These are cases of ErrBadLocation, ErrNoLedger and ErrSchemaVersion.
var (
	ErrMalformedLocation = database.ErrMalformedLocation
	ErrHardLink          = database.ErrHardLink
	ErrUnknownSetting    = database.ErrUnknownSetting
	ErrSharedSession     = database.ErrSharedSession
	ErrNoFile            = database.ErrNoFile
	ErrNoTables          = database.ErrNoTables
	ErrNeedsMigration    = database.ErrNeedsMigration
)

// ErrDatabase matches every failure of the database itself, and each of the others one whose cause is known.
var (
	ErrDatabase      = database.ErrDatabase
	ErrUnreachable   = database.ErrUnreachable
	ErrNoTLS         = database.ErrNoTLS
	ErrCertificate   = database.ErrCertificate
	ErrNoConnections = database.ErrNoConnections
	ErrLogin         = database.ErrLogin
	ErrNoDatabase    = database.ErrNoDatabase
	ErrNotOwner      = database.ErrNotOwner
	ErrServerFull    = database.ErrServerFull
	ErrStatement     = database.ErrStatement
	ErrReadersBlock  = database.ErrReadersBlock
	ErrUnwritable    = database.ErrUnwritable
	ErrNotSQLite     = database.ErrNotSQLite
	ErrDamaged       = database.ErrDamaged
	ErrDisk          = database.ErrDisk
	ErrBusy          = database.ErrBusy
)
