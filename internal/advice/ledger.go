package advice

import (
	"strings"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var ledgerRules = []rule{
	whenType(scopeAdvice),
	when(ledger.ErrNoFinding, "`arcv-indexer findings` lists them"),
	when(ledger.ErrNoWebhook, "`arcv-indexer webhook list` shows their names"),
	when(ledger.ErrNoKey, "`arcv-indexer operator list` shows those that are enrolled"),
	when(ledger.ErrNotWaivable, "leave out --waive to acknowledge it"),
	when(ledger.ErrEndpointsBehind, "let them sync, or add an --rpc that is up to date"),
	when(ledger.ErrBackupOfPostgres, "on PostgreSQL, use `pg_dump --format=custom --file FILE URL`"),
	when(ledger.ErrSourceInUse, "stop every run, serve and other program that uses it, and run this again"),
	when(ledger.ErrBadSource, "nothing was copied; give --from-sqlite a sound ledger, or a backup of it"),
	when(ledger.ErrCopyConflict, "nothing was copied; if an earlier copy brought it, start run on this --db, "+
		"and otherwise give another database"),

	when(ledger.ErrHardLink, "give --db the name that the ledger is written under, or remove the other links"),
	when(ledger.ErrSharedSession, "point --db at the server itself, or set pool_mode = session for this database"),
	when(ledger.ErrNoFile, "give the ledger with --db, or create it with `arcv-indexer sync`"),
	when(ledger.ErrNoTables, "check --db, or create one with `arcv-indexer sync`"),
	when(ledger.ErrNameTaken, "rename your own table, view or index of each such name, and run this again"),
	when(ledger.ErrNeedsMigration, "run `arcv-indexer migrate`"),

	when(ledger.ErrUnreachable, "check that the server is up, and the host and port in --db"),
	when(ledger.ErrNoTLS, "if the server is local or the network is trusted, "+
		"add ?sslmode=disable to --db, or sslmode=disable to its keywords"),
	when(ledger.ErrCertificate, "give its authority's certificate with sslrootcert=FILE in --db, and the host name that it was made for"),
	when(ledger.ErrNoConnections, "lower --db-connections, end other processes that use this role, or raise its connection limit"),
	when(ledger.ErrUnknownSetting, "correct or remove that parameter in --db or PGOPTIONS"),
	when(ledger.ErrLogin, "check the user and password in --db, and the server's pg_hba.conf"),
	when(ledger.ErrNoDatabase, "create it with createdb, or correct --db"),
	when(ledger.ErrNotOwner, "give --db the role that owns the ledger, on the primary server; a role for the views alone is not enough"),
	when(ledger.ErrServerFull, "free some disk space; nothing is lost"),
	when(ledger.ErrStatement, "nothing is lost; see the server's log"),
	when(ledger.ErrReadersBlock, "nothing is lost; pause the dashboards and other programs that read it with SQL, and try again"),
	when(ledger.ErrUnwritable, "make sure that its folder exists and that this user may write to both, or give another --db"),
	when(ledger.ErrNotSQLite, "give --db the path of a ledger, or of a file that does not exist yet"),
	when(ledger.ErrDamaged, "restore a backup, or index again into a new --db"),
	when(ledger.ErrDisk, "check the disk and its free space; nothing is lost"),
	when(ledger.ErrBusy, "another process keeps it locked; end that one, or raise --db-timeout"),
	when(ledger.ErrDatabase, "nothing is lost; try again"),
}

func scopeAdvice(err *lineage.ScopeError) string {
	if err.OtherChain() {
		return "point --rpc at the first chain, use a new --db, or add --rescope to index this one and keep the old events as history"
	}
	var steps []string
	for _, change := range err.Changes() {
		steps = append(steps, restoreSetting(change.Setting, err.Stored.Policy))
	}
	return strings.Join(steps, " and ") + ", or add --rescope to read and decide everything again (history is kept)"
}

// restoreSetting says how to give a setting the value that the ledger was indexed under.
func restoreSetting(setting lineage.ScopeSetting, stored lineage.Policy) string {
	switch setting {
	case lineage.SettingFinality:
		return "use --finality " + stored.Finality
	case lineage.SettingNoInclusion:
		return restoreSwitch("--no-inclusion", stored.NoInclusion)
	case lineage.SettingRequireArchived:
		return restoreSwitch("--require-archived", stored.RequireArchived)
	case lineage.SettingToken:
		return "leave out --token"
	case lineage.SettingStatusEnum:
		return "use --status-enum " + stored.StatusEnum
	default:
		return "use the earlier --abi and --abi-field (after an upgrade, add the new ABI with another --abi)"
	}
}

func restoreSwitch(flag string, wasGiven bool) string {
	if wasGiven {
		return "add " + flag
	}
	return "leave out " + flag
}
