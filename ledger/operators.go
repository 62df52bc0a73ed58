package ledger

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
)

// OperatorKey is one of an operator's keys.
type OperatorKey struct {
	Operator   string         `json:"operator"`
	Address    common.Address `json:"address"`
	EnrolledAt time.Time      `json:"enrolled_at"`
	RevokedAt  *time.Time     `json:"revoked_at"`
	// CallsToday is what the operator has spent of its budget, with all its keys.
	CallsToday int64 `json:"calls_today"`
}

// dayOf numbers the UTC days, by which budgets run.
func dayOf(t time.Time) int64 { return t.Unix() / (24 * 60 * 60) }

// Clock is the database's time, which all machines share. It moves on within a transaction.
func (s *Snapshot) Clock() (time.Time, error) { return s.db.Clock() }

// OperatorKey reads an enrolled key, revoked or not, or returns ErrNotFound.
func (s *Snapshot) OperatorKey(address common.Address) (OperatorKey, error) {
	return readOperatorKey(s.db.Tx, address)
}

// LockOperator reads a key, and holds off its operator's other calls and revocations until the Tx ends.
func (tx *Tx) LockOperator(address common.Address) (OperatorKey, error) {
	return lockOperator(tx.db.Tx, address)
}

// OperatorKeys lists every key that was ever enrolled.
func (s *Store) OperatorKeys(ctx context.Context) (keys []OperatorKey, err error) {
	err = s.db.Read(ctx, func(db *database.Tx) error {
		keys, err = readOperatorKeys(db, `
			SELECT operator, address, enrolled_at, revoked_at, budget_day, spent
			FROM ledger_operator_keys JOIN ledger_operators ON name = operator ORDER BY operator, enrolled_at, address`)
		return err
	})
	return keys, err
}

// Enrol gives an operator a key. Doing it again changes nothing. A key has one operator, and stays revoked once it is.
func (s *Store) Enrol(ctx context.Context, operator string, address common.Address) (key OperatorKey, err error) {
	err = s.db.Write(ctx, func(db *database.Tx) error {
		if err := insertOperatorKey(db, operator, address); err != nil {
			return err
		}
		key, err = readOperatorKey(db, address)
		switch {
		case err != nil:
			return err
		case key.RevokedAt != nil:
			return fmt.Errorf("%w: key %#x was revoked, which is for good: enrol a new key", ErrRefused, address)
		case key.Operator != operator:
			return fmt.Errorf("%w: key %#x belongs to %s: give %s a key of its own", ErrRefused, address, key.Operator, operator)
		}
		return nil
	})
	return key, err
}

// Revoke ends a key's use: no call of it is accepted after this returns. Doing it again changes nothing.
func (s *Store) Revoke(ctx context.Context, address common.Address) (key OperatorKey, err error) {
	err = s.db.Write(ctx, func(db *database.Tx) error {
		key, err = lockOperator(db, address)
		if err != nil || key.RevokedAt != nil {
			return err
		}
		now, err := db.Clock()
		if err != nil {
			return err
		}
		key.RevokedAt = new(plan.ShownTime(now))
		return db.Exec(`UPDATE ledger_operator_keys SET revoked_at = $2 WHERE address = $1`, address[:], now.UnixMicro())
	})
	return key, err
}

func insertOperatorKey(db *database.Tx, operator string, address common.Address) error {
	now, err := db.Clock()
	if err != nil {
		return err
	}
	if err := db.Exec(`INSERT INTO ledger_operators (name) VALUES ($1) ON CONFLICT DO NOTHING`, operator); err != nil {
		return err
	}
	return db.Exec(`INSERT INTO ledger_operator_keys (address, operator, enrolled_at) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
		address[:], operator, now.UnixMicro())
}

// lockOperator reads a key once no other call or revocation of its operator is under way, on any deployment.
// On SQLite, a writer already holds the whole database.
func lockOperator(db *database.Tx, address common.Address) (OperatorKey, error) {
	if db.IsPostgres() {
		err := db.Exec(`
			SELECT name FROM ledger_operators WHERE name = (SELECT operator FROM ledger_operator_keys WHERE address = $1) FOR UPDATE`,
			address[:])
		if err != nil {
			return OperatorKey{}, err
		}
	}
	return readOperatorKey(db, address)
}

func readOperatorKey(db *database.Tx, address common.Address) (OperatorKey, error) {
	keys, err := readOperatorKeys(db, `
		SELECT operator, address, enrolled_at, revoked_at, budget_day, spent
		FROM ledger_operator_keys JOIN ledger_operators ON name = operator WHERE address = $1`, address[:])
	if err != nil {
		return OperatorKey{}, err
	}
	if len(keys) == 0 {
		return OperatorKey{}, fmt.Errorf("key %#x %w", address, ErrNoKey)
	}
	return keys[0], nil
}

func readOperatorKeys(db *database.Tx, query string, args ...any) (keys []OperatorKey, err error) {
	now, err := db.Clock()
	if err != nil {
		return nil, err
	}
	err = db.Each(func(rows *sql.Rows) error {
		var key OperatorKey
		var enrolled, day int64
		var revoked sql.NullInt64
		err := rows.Scan(&key.Operator, &key.Address, &enrolled, &revoked, &day, &key.CallsToday)
		// Tomorrow counts as today, so that a clock that steps back over midnight grants nothing twice.
		if day != dayOf(now) && day != dayOf(now)+1 {
			key.CallsToday = 0
		}
		key.EnrolledAt, key.RevokedAt = tables.Time(enrolled), tables.OptionalTime(revoked)
		keys = append(keys, key)
		return err
	}, query, args...)
	return keys, err
}
