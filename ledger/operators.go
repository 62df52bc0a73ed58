package ledger

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/ethereum/go-ethereum/common"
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
func (s session) Clock() (time.Time, error) {
	query := `SELECT CAST(unixepoch('subsec') * 1000000 AS integer)`
	if s.store.Postgres() != nil {
		query = `SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint`
	}
	var micros int64
	err := s.get(&micros, query)
	return time.UnixMicro(micros).UTC(), err
}

func (s session) operatorKeys(clause string, args ...any) (keys []OperatorKey, err error) {
	now, err := s.Clock()
	if err != nil {
		return nil, err
	}
	err = s.each(func(rows *sql.Rows) error {
		var key OperatorKey
		var enrolled, day int64
		var revoked sql.NullInt64
		err := rows.Scan(&key.Operator, fixed(key.Address[:]), &enrolled, &revoked, &day, &key.CallsToday)
		if day < dayOf(now) {
			key.CallsToday = 0
		}
		key.EnrolledAt, key.RevokedAt = moment(enrolled), optionalMoment(revoked)
		keys = append(keys, key)
		return err
	}, `SELECT operator, address, enrolled_at, revoked_at, budget_day, spent FROM ledger_operator_keys JOIN ledger_operators ON name = operator `+clause, args...)
	return keys, err
}

// OperatorKey reads an enrolled key, revoked or not, or returns ErrNotFound.
func (s session) OperatorKey(address common.Address) (OperatorKey, error) {
	keys, err := s.operatorKeys(`WHERE address = $1`, address[:])
	if err != nil {
		return OperatorKey{}, err
	}
	if len(keys) == 0 {
		return OperatorKey{}, fmt.Errorf("key %#x %w: `arcv-indexer operator list` shows those that are enrolled", address, ErrNotFound)
	}
	return keys[0], nil
}

// lockOperator reads a key once no other call or revocation of its operator is under way, on any deployment.
func (s session) lockOperator(address common.Address) (OperatorKey, error) {
	var names []string
	if err := s.all(&names, `SELECT name FROM ledger_operators WHERE name = (SELECT operator FROM ledger_operator_keys WHERE address = $1) FOR UPDATE`, address[:]); err != nil {
		return OperatorKey{}, err
	}
	return s.OperatorKey(address)
}

// OperatorKeys lists every key that was ever enrolled.
func (s *Store) OperatorKeys(ctx context.Context) (keys []OperatorKey, err error) {
	err = s.reading(ctx, func(session session) error {
		keys, err = session.operatorKeys(`ORDER BY operator, enrolled_at, address`)
		return err
	})
	return keys, err
}

// Enrol gives an operator a key. Doing it again changes nothing. A key has one operator, and stays revoked once it is.
func (s *Store) Enrol(ctx context.Context, operator string, address common.Address) (key OperatorKey, err error) {
	err = s.writing(ctx, func(session session) error {
		now, err := session.Clock()
		if err == nil {
			err = session.exec(`INSERT INTO ledger_operators (name) VALUES ($1) ON CONFLICT DO NOTHING`, operator)
		}
		if err == nil {
			err = session.exec(`INSERT INTO ledger_operator_keys (address, operator, enrolled_at) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
				address[:], operator, now.UnixMicro())
		}
		if err == nil {
			key, err = session.OperatorKey(address)
		}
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
	err = s.writing(ctx, func(session session) error {
		if key, err = session.lockOperator(address); err != nil || key.RevokedAt != nil {
			return err
		}
		now, err := session.Clock()
		key.RevokedAt = new(moment(now.UnixMicro()))
		return errors.Join(err, session.exec(`UPDATE ledger_operator_keys SET revoked_at = $2 WHERE address = $1`, address[:], now.UnixMicro()))
	})
	return key, err
}
