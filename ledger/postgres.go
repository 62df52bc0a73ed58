package ledger

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"
	"github.com/pressly/goose/v3"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// postgresConnections bounds each of a store's two pools. Writers queue on one row, so more would only wait.
const postgresConnections = 8

type postgres struct {
	label   string
	timeout time.Duration
	pool    *sqlx.DB
	// sockets counts the open connections, also those on which the driver cancels a statement.
	sockets atomic.Int64
}

func openPostgres(config Config) (*Store, error) {
	settings, label, err := parsePostgres(config.Location)
	if err != nil {
		return nil, err
	}
	connector, err := pq.NewConnectorConfig(settings)
	if err != nil {
		return nil, err
	}
	p := &postgres{label: label, timeout: config.Timeout}
	connector.Dialer(impatientDialer{config.Timeout, &p.sockets})
	pool := func() *sqlx.DB {
		db := sqlx.NewDb(sql.OpenDB(connector), "postgres")
		db.SetMaxOpenConns(postgresConnections)
		db.SetMaxIdleConns(postgresConnections)
		db.SetConnMaxIdleTime(5 * time.Minute)
		return db
	}
	p.pool = pool()
	return &Store{dialect: p, reader: pool(), writer: p.pool}, nil
}

// awaitCancellations gives the driver a moment to finish cancelling statements, which it does in the background.
// PgBouncer 1.18 crashes if a process exits in the middle of that.
func (p *postgres) awaitCancellations() {
	for deadline := time.Now().Add(time.Second); p.sockets.Load() > 0 && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
}

func (p *postgres) name() string                        { return p.label }
func (p *postgres) list(values any) any                 { return pq.Array(values) }
func (p *postgres) key(id lineage.Uint256) string       { return id.String() }
func (p *postgres) migrations() (goose.Dialect, string) { return goose.DialectPostgres, "postgres" }

var (
	keyList  = regexp.MustCompile(`= ANY\((\$\d+::\w+\[\])\)`)
	deletion = regexp.MustCompile(`^DELETE FROM (\w+) (WHERE .*)$`)
)

// adapt turns a list with a cast, as in "= ANY($2::numeric[])", into one index look-up for each of its
// distinct values. Left to itself, the planner scans the whole deployment until it has fresh statistics.
func (p *postgres) adapt(query string) string {
	list := keyList.FindStringSubmatch(query)
	if list == nil {
		return query
	}
	if parts := deletion.FindStringSubmatch(query); parts != nil {
		return fmt.Sprintf("DELETE FROM %s WHERE ctid = ANY(ARRAY(%s))", parts[1], p.adapt("SELECT ctid FROM "+parts[1]+" "+parts[2]))
	}
	return fmt.Sprintf("SELECT found.* FROM unnest(%s) AS wanted(value), LATERAL (%s OFFSET 0) AS found", list[1], keyList.ReplaceAllString(query, "= wanted.value"))
}

// begin makes the server give up on a client that vanished, so that its lock is freed. It also keeps
// the planner on the indexes: during a backfill the statistics describe far smaller tables.
func (p *postgres) begin(ctx context.Context, db *sqlx.DB, readOnly bool) (*sqlx.Tx, error) {
	options := &sql.TxOptions{Isolation: sql.LevelReadCommitted}
	settings := fmt.Sprintf(`SET LOCAL statement_timeout = %d; SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off; SET LOCAL jit = off`, p.timeout.Milliseconds())
	if readOnly {
		options = &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}
	} else {
		settings += fmt.Sprintf(`; SET LOCAL idle_in_transaction_session_timeout = %d`, p.timeout.Milliseconds())
	}
	tx, err := db.BeginTxx(ctx, options)
	if err != nil {
		return nil, err
	}
	_, err = tx.ExecContext(ctx, settings)
	if err == nil && !readOnly {
		err = confirmLock(ctx, tx)
	}
	if err != nil {
		_ = tx.Rollback()
		return nil, err
	}
	return tx, nil
}

func (p *postgres) insert(ctx context.Context, tx *sqlx.Tx, into table, rows rowSource) error {
	statement, err := tx.PrepareContext(ctx, fmt.Sprintf("COPY %s (%s) FROM STDIN", into.name, strings.Join(into.columns, ", ")))
	if err != nil {
		return err
	}
	defer statement.Close()
	if err := execEach(ctx, statement, rows); err != nil {
		return err
	}
	_, err = statement.ExecContext(ctx)
	return err
}

// update sends each column as one array.
func (p *postgres) update(ctx context.Context, tx *sqlx.Tx, in table, rows rowSource) error {
	columns := make([][]any, len(in.columns))
	var row []any
	for i := range rows.count {
		row = rows.values(i, row[:0])
		for c, value := range row {
			columns[c] = append(columns[c], value)
		}
	}
	var arrays, matches, assignments []string
	args := make([]any, len(columns))
	for c, name := range in.columns {
		args[c] = pq.Array(columns[c])
		arrays = append(arrays, "$"+strconv.Itoa(c+1)+"::"+in.types[c]+"[]")
		if c < in.keyColumns {
			matches = append(matches, name+" = changed."+name)
		} else {
			assignments = append(assignments, name+" = changed."+name)
		}
	}
	// The lateral subquery makes this one index look-up for each row, whatever the statistics say.
	_, err := tx.ExecContext(ctx, fmt.Sprintf(`
		UPDATE %[1]s SET %[2]s
		FROM unnest(%[3]s) AS changed(%[4]s), LATERAL (SELECT ctid FROM %[1]s WHERE %[5]s OFFSET 0) AS found
		WHERE %[1]s.ctid = found.ctid`,
		in.name, strings.Join(assignments, ", "), strings.Join(arrays, ", "), strings.Join(in.columns, ", "), strings.Join(matches, " AND ")), args...)
	return err
}

func (p *postgres) explain(err error) error {
	advice := "check that the server is up, and the host and port in --db"
	if errors.Is(err, pq.ErrSSLNotSupported) {
		advice = "if the server is local or the network is trusted, add ?sslmode=disable to --db, or sslmode=disable to its keywords"
	}
	if errors.Is(err, ErrSharedSession) {
		advice = "connect to the server itself, or set pool_mode = session for this database"
	}
	if refusal, ok := errors.AsType[*pq.Error](err); ok {
		switch refusal.Code {
		case "28P01", "28000":
			// The server's message repeats the user name, which is part of the URL's secret.
			return fmt.Errorf("database %s refused the login: check the user and password in --db, and the server's pg_hba.conf", p.label)
		case "3D000":
			advice = "create it with createdb, or correct --db"
		case "42501", "25006":
			advice = "give --db the role that owns the ledger, on the primary server; a role for the views alone is not enough"
		case "53100":
			advice = "free some disk space; nothing is lost"
		default:
			advice = "nothing is lost; see the server's log"
		}
	}
	return fmt.Errorf("database %s: %w: %s", p.label, err, advice)
}

// impatientDialer makes connections that fail when the server goes silent. The driver's own
// cancellation needs an answer from the server, so it would wait for ever.
type impatientDialer struct {
	timeout time.Duration
	sockets *atomic.Int64
}

func (d impatientDialer) Dial(network, address string) (net.Conn, error) {
	return d.DialTimeout(network, address, min(d.timeout, 10*time.Second))
}

func (d impatientDialer) DialTimeout(network, address string, timeout time.Duration) (net.Conn, error) {
	d.sockets.Add(1)
	closed := sync.OnceFunc(func() { d.sockets.Add(-1) })
	conn, err := net.DialTimeout(network, address, timeout)
	if err != nil {
		closed()
		return nil, err
	}
	return impatientConn{conn, d.timeout, closed}, nil
}

type impatientConn struct {
	net.Conn
	timeout time.Duration
	closed  func()
}

func (c impatientConn) Close() error {
	defer c.closed()
	return c.Conn.Close()
}

func (c impatientConn) Read(b []byte) (int, error) {
	if err := c.SetDeadline(time.Now().Add(c.timeout)); err != nil {
		return 0, err
	}
	return c.Conn.Read(b)
}

// Write extends the deadline of a read too: during a COPY the driver reads all along, and the server is rightly silent.
func (c impatientConn) Write(b []byte) (int, error) {
	if err := c.SetDeadline(time.Now().Add(c.timeout)); err != nil {
		return 0, err
	}
	return c.Conn.Write(b)
}
