package database

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"database/sql"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"
	"github.com/pressly/goose/v3"
)

type postgres struct {
	label   string
	timeout time.Duration
	pool    *pool
	// sockets counts the open connections, also those on which the driver cancels a statement.
	sockets atomic.Int64
}

func openPostgres(config Config) (*DB, error) {
	settings, label, err := parsePostgres(config.Location)
	if err != nil {
		return nil, err
	}
	connector, err := pq.NewConnectorConfig(settings)
	if err != nil {
		return nil, err
	}
	p := &postgres{label: label, timeout: config.Timeout}
	connector.Dialer(deadlineDialer{config.Timeout, &p.sockets})
	p.pool = newPool(sql.OpenDB(connector), config.Connections)
	return &DB{dialect: p, reader: p.pool.DB, writer: p.pool.DB}, nil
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
func (p *postgres) migrations() (goose.Dialect, string) { return goose.DialectPostgres, "postgres" }

// plannerSettings keep the planner on the indexes, since during a backfill its statistics describe far smaller
// tables. In package ledger's BenchmarkPlannerHints, finding the next downloads took 1.2 ms with them and 28 ms without.
const plannerSettings = `SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off; SET LOCAL jit = off`

// begin makes the server give up on a client that vanished, so that its lock is freed.
func (p *postgres) begin(ctx context.Context, _ *sqlx.DB, readOnly bool) (*sqlx.Tx, error) {
	options := &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}
	settings := fmt.Sprintf(`%s; SET LOCAL statement_timeout = %d`, plannerSettings, p.timeout.Milliseconds())
	if !readOnly {
		options = &sql.TxOptions{Isolation: sql.LevelReadCommitted}
		settings += fmt.Sprintf(`; SET LOCAL idle_in_transaction_session_timeout = %d`, p.timeout.Milliseconds())
	}
	tx, err := p.pool.beginInTurn(ctx, options, p.timeout)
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

func (p *postgres) classify(err error) *Error {
	return &Error{Database: p.label, Problem: postgresProblem(err), Cause: err}
}

func postgresProblem(err error) error {
	if errors.Is(err, ErrSharedSession) {
		return ErrSharedSession
	}
	if errors.Is(err, pq.ErrSSLNotSupported) {
		return ErrNoTLS
	}
	if isCertificateError(err) {
		return ErrCertificate
	}
	refusal, answered := errors.AsType[*pq.Error](err)
	if !answered {
		return ErrUnreachable
	}
	switch refusal.Code.Name() {
	case "invalid_password", "invalid_authorization_specification":
		return ErrLogin
	case "invalid_catalog_name":
		return ErrNoDatabase
	case "insufficient_privilege", "read_only_sql_transaction":
		return ErrNotOwner
	case "disk_full":
		return ErrServerFull
	case "too_many_connections":
		return ErrNoConnections
	case "undefined_object", "invalid_parameter_value":
		if refusal.Severity == "FATAL" {
			return ErrUnknownSetting
		}
	}
	return ErrStatement
}

func isDeadlock(err error) bool {
	refusal, answered := errors.AsType[*pq.Error](err)
	return answered && refusal.Code.Name() == "deadlock_detected"
}

func isCertificateError(err error) bool {
	return errors.As(err, new(*tls.CertificateVerificationError)) ||
		errors.As(err, new(x509.UnknownAuthorityError)) || errors.As(err, new(x509.CertificateInvalidError))
}
