package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"
)

// Webhook is a receiver's cursor over the change feed.
type Webhook struct {
	Name string `json:"name" db:"name"`
	// Position is that of the last change that needs no more sending.
	Position uint64 `json:"position,string" db:"position"`
	// Undelivered counts the messages after it.
	Undelivered int64 `json:"undelivered" db:"undelivered"`
}

// Webhooks lists the deployment's cursors, the one furthest behind first.
func (s *Snapshot) Webhooks() (webhooks []Webhook, err error) {
	err = s.all(&webhooks, `
		SELECT name, position, (
			SELECT count(*) FROM ledger_changes AS c WHERE c.deployment_id = w.deployment_id AND c.position > w.position AND c.snapshot IS NOT NULL
		) AS undelivered
		FROM ledger_webhooks AS w WHERE deployment_id = $1 ORDER BY position, name`, s.id)
	return webhooks, err
}

// RegisterWebhooks gives each name a cursor, and returns the cursors that no name claims.
//
// A new name starts at the feed's end, unless a stored one is missing from names: then a receiver has
// moved, and the new names take over from the one that is furthest behind.
func (tx *Tx) RegisterWebhooks(names []string) (unclaimed []Webhook, err error) {
	stored, err := tx.Webhooks()
	if err != nil {
		return nil, err
	}
	fresh := slices.Clone(names)
	for _, webhook := range stored {
		if i := slices.Index(fresh, webhook.Name); i >= 0 {
			fresh = slices.Delete(fresh, i, i+1)
		} else {
			unclaimed = append(unclaimed, webhook)
		}
	}
	start := tx.FeedPosition
	if len(unclaimed) > 0 {
		start = unclaimed[0].Position
	}
	for _, name := range fresh {
		err = tx.exec(`INSERT INTO ledger_webhooks (deployment_id, name, position) VALUES ($1, $2, $3)`, tx.id, name, start)
		if err == nil && len(unclaimed) > 0 {
			err, unclaimed = tx.ForgetWebhook(unclaimed[0].Name), unclaimed[1:]
		}
		if err != nil {
			return nil, err
		}
	}
	return unclaimed, nil
}

// ForgetWebhook drops a cursor, and with it whatever was still to be sent there.
func (tx *Tx) ForgetWebhook(name string) error {
	var cursor uint64
	if err := tx.get(&cursor, `DELETE FROM ledger_webhooks WHERE deployment_id = $1 AND name = $2 RETURNING position`, tx.id, name); err != nil {
		return webhookError(name, err)
	}
	return tx.dropSnapshots(tx.id, cursor, tx.FeedPosition)
}

// dropSnapshots frees the copies between two positions that no webhook is still to be sent. The changes themselves stay.
func (s session) dropSnapshots(deployment int64, after, upTo uint64) error {
	return s.exec(`
		UPDATE ledger_changes SET snapshot = NULL
		WHERE deployment_id = $1 AND position > $2 AND position <= $3 AND snapshot IS NOT NULL
		  AND position <= coalesce((SELECT min(position) FROM ledger_webhooks WHERE deployment_id = $1), $3)`, deployment, after, upTo)
}

func webhookError(name string, err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return fmt.Errorf("webhook %.40q %w: `arcv-indexer webhook list` shows their names", name, ErrNotFound)
	}
	return err
}

// Notice is a change that webhooks are sent for.
type Notice struct {
	Position  uint64
	Type      ChangeType
	ChangedAt time.Time
	// Subject is the dataset or finding as it was then.
	Subject json.RawMessage
}

// NextNotice is the first that a webhook has not been sent, or nil. cursor is where the webhook stands.
func (s *Snapshot) NextNotice(name string) (notice *Notice, cursor uint64, err error) {
	err = s.get(&cursor, `SELECT position FROM ledger_webhooks WHERE deployment_id = $1 AND name = $2`, s.id, name)
	if err != nil || cursor == s.FeedPosition {
		return nil, cursor, webhookError(name, err)
	}
	err = s.each(func(rows *sql.Rows) error {
		var changedAt int64
		notice = &Notice{}
		err := rows.Scan(&notice.Position, &notice.Type, &changedAt, (*[]byte)(&notice.Subject))
		notice.ChangedAt = time.UnixMicro(changedAt).UTC()
		return err
	}, `
		SELECT position, type, changed_at, snapshot FROM ledger_changes
		WHERE deployment_id = $1 AND position > $2 AND snapshot IS NOT NULL ORDER BY position LIMIT 1`, s.id, cursor)
	return notice, cursor, err
}

// AdvanceWebhook moves a cursor forward from where it stood. It changes no fact, so it takes no lock on the deployment.
func (l *Ledger) AdvanceWebhook(ctx context.Context, name string, from, to uint64) error {
	return l.store.writing(ctx, func(s session) error {
		// Two that passed a message at once would each leave its copy to the other.
		if err := s.exec(`SELECT name FROM ledger_webhooks WHERE deployment_id = $1 ORDER BY name FOR UPDATE`, l.id); err != nil {
			return err
		}
		if err := s.exec(`UPDATE ledger_webhooks SET position = $3 WHERE deployment_id = $1 AND name = $2 AND position < $3`, l.id, name, to); err != nil {
			return err
		}
		return s.dropSnapshots(l.id, from, to)
	})
}
