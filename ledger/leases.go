package ledger

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
)

// Leases exist on PostgreSQL only, where several machines download.
// They expire by the database's clock, which all of those share.

// Leased is the downloads that are queued or running.
type Leased struct {
	Tickets map[Ticket]bool
	// Queued counts the leases that no worker has taken yet.
	Queued int
}

// Leased reads the leases that have not expired.
func (s *Snapshot) Leased() (Leased, error) {
	leased := Leased{Tickets: map[Ticket]bool{}}
	err := s.db.Each(func(rows *sql.Rows) error {
		var encoded sql.RawBytes
		var taken bool
		var tickets []Ticket
		if err := rows.Scan(&encoded, &taken); err != nil {
			return err
		}
		if !taken {
			leased.Queued++
		}
		err := json.Unmarshal(encoded, &tickets)
		for _, ticket := range tickets {
			leased.Tickets[ticket] = true
		}
		return err
	}, `SELECT tickets, taken FROM ledger_leases WHERE deployment_id = $1 AND expires > now()`, s.id)
	return leased, err
}

// Lease reserves batches of tickets for a term, and returns an id for each.
func (l *Ledger) Lease(ctx context.Context, batches [][]Ticket, term time.Duration) (ids []int64, err error) {
	encoded := make([]string, len(batches))
	for i, batch := range batches {
		encoded[i] = tables.JSON(batch)
	}
	err = l.store.db.Write(ctx, func(db *database.Tx) error {
		if err := db.Exec(`DELETE FROM ledger_leases WHERE deployment_id = $1 AND expires <= now()`, l.id); err != nil {
			return err
		}
		return db.Select(&ids, `
			INSERT INTO ledger_leases (deployment_id, tickets, expires)
			SELECT $1, tickets, now() + make_interval(secs => $3) FROM unnest($2::text[]) AS tickets RETURNING id`,
			l.id, database.List(db, encoded), term.Seconds())
	})
	return ids, err
}

// TakeLease gives a lease's tickets to one worker. It returns none if the lease has expired or is taken.
func (s *Store) TakeLease(ctx context.Context, id int64, term time.Duration) (tickets []Ticket, err error) {
	err = s.db.Write(ctx, func(db *database.Tx) error {
		var encoded []byte
		err := db.Get(&encoded, `
			UPDATE ledger_leases SET taken = true, expires = now() + make_interval(secs => $2)
			WHERE id = $1 AND NOT taken AND expires > now() RETURNING tickets`, id, term.Seconds())
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		}
		if err != nil {
			return err
		}
		return json.Unmarshal(encoded, &tickets)
	})
	return tickets, err
}

// RenewLeases extends each lease for the tickets that it still has, and ends those with none.
func (s *Store) RenewLeases(ctx context.Context, remaining map[int64][]Ticket, term time.Duration) error {
	var ended, renewed []int64
	var encoded []string
	for id, tickets := range remaining {
		if len(tickets) == 0 {
			ended = append(ended, id)
		} else {
			renewed, encoded = append(renewed, id), append(encoded, tables.JSON(tickets))
		}
	}
	return s.db.Write(ctx, func(db *database.Tx) error {
		if err := db.Exec(`DELETE FROM ledger_leases WHERE id = ANY($1)`, database.List(db, ended)); err != nil || len(renewed) == 0 {
			return err
		}
		return db.Exec(`
			UPDATE ledger_leases SET tickets = renewed.tickets, expires = now() + make_interval(secs => $3)
			FROM unnest($1::bigint[], $2::text[]) AS renewed(id, tickets) WHERE ledger_leases.id = renewed.id`,
			database.List(db, renewed), database.List(db, encoded), term.Seconds())
	})
}
