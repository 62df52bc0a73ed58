package ledger

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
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
// One that has passed messages which were never sent is listed before them, where RegisterWebhooks puts it.
func (s *Snapshot) Webhooks() (webhooks []Webhook, err error) {
	err = s.db.Select(&webhooks, `SELECT name, position FROM ledger_webhooks WHERE deployment_id = $1 ORDER BY position, name`, s.id)
	if err != nil || len(webhooks) == 0 {
		return nil, err
	}
	var firstKept uint64
	err = s.db.Get(&firstKept, `
		SELECT coalesce(min(position), $2) FROM ledger_changes WHERE deployment_id = $1 AND snapshot IS NOT NULL`,
		s.id, s.FeedPosition+1)
	if err != nil {
		return nil, err
	}
	// A message is dropped as the last cursor passes it. One that is kept behind them all was jumped over.
	jumpedOver := firstKept <= webhooks[0].Position
	for i := range webhooks {
		webhook := &webhooks[i]
		if jumpedOver || webhook.Position > s.FeedPosition {
			webhook.Position = firstKept - 1
		}
		err = s.db.Get(&webhook.Undelivered, `
			SELECT count(*) FROM ledger_changes WHERE deployment_id = $1 AND position > $2 AND snapshot IS NOT NULL`,
			s.id, webhook.Position)
		if err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(webhooks, func(a, b Webhook) int { return cmp.Compare(a.Position, b.Position) })
	return webhooks, nil
}

// repairWebhooks moves back each cursor that a failover left beyond messages that it was never sent.
func (tx *Tx) repairWebhooks() error {
	// No cursor may advance between the reading and the repair.
	if err := lockWebhooks(tx.db); err != nil {
		return err
	}
	webhooks, err := tx.Webhooks()
	if err != nil || len(webhooks) == 0 {
		return err
	}
	if err := tx.dropOvertakenMessages(); err != nil {
		return err
	}
	for _, webhook := range webhooks {
		err := tx.db.Exec(`UPDATE ledger_webhooks SET position = $3 WHERE deployment_id = $1 AND name = $2 AND position > $3`,
			tx.id, webhook.Name, webhook.Position)
		if err != nil {
			return err
		}
	}
	return nil
}

// dropOvertakenMessages drops each message that was jumped over if a later one on its subject has been sent.
// It would arrive last, and leave the receiver with the past.
func (tx *Tx) dropOvertakenMessages() error {
	return tx.db.Exec(`
		UPDATE ledger_changes AS missed SET snapshot = NULL
		WHERE deployment_id = $1 AND snapshot IS NOT NULL AND type <> 'artifact.verified'
		  AND position <= (SELECT min(position) FROM ledger_webhooks WHERE deployment_id = $1)
		  AND EXISTS (
			SELECT 1 FROM ledger_changes AS sent
			WHERE sent.deployment_id = $1 AND sent.position > missed.position AND sent.snapshot IS NULL
			  AND CASE WHEN missed.finding_id IS NULL
			           THEN sent.dataset_id = missed.dataset_id AND sent.type IN ('settlement.final', 'settlement.disputed')
			           ELSE sent.finding_id = missed.finding_id AND sent.type = 'finding.resolved' END)`, tx.id)
}

// lockWebhooks has nothing to do on SQLite, where a writer holds the whole database.
func lockWebhooks(db tables.Tables) error {
	if !db.IsPostgres() {
		return nil
	}
	return db.Exec(`SELECT name FROM ledger_webhooks WHERE deployment_id = $1 ORDER BY name FOR UPDATE`, db.ID)
}

// RegisterWebhooks gives each name a cursor, and returns the cursors that no name claims.
//
// A new name starts at the feed's end, unless a stored one is missing from names: then a receiver has
// moved, and the new names take over from the one that is furthest behind.
func (tx *Tx) RegisterWebhooks(names []string) (unclaimed []Webhook, err error) {
	if err := tx.repairWebhooks(); err != nil {
		return nil, err
	}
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
		err := tx.db.Exec(`INSERT INTO ledger_webhooks (deployment_id, name, position) VALUES ($1, $2, $3)`, tx.id, name, start)
		if err != nil {
			return nil, err
		}
		if len(unclaimed) == 0 {
			continue
		}
		if err := tx.ForgetWebhook(unclaimed[0].Name); err != nil {
			return nil, err
		}
		unclaimed = unclaimed[1:]
	}
	return unclaimed, nil
}

// ForgetWebhook drops a cursor, and with it whatever was still to be sent there.
func (tx *Tx) ForgetWebhook(name string) error {
	if err := tx.repairWebhooks(); err != nil {
		return err
	}
	var cursor uint64
	err := tx.db.Get(&cursor, `DELETE FROM ledger_webhooks WHERE deployment_id = $1 AND name = $2 RETURNING position`, tx.id, name)
	if err != nil {
		return webhookError(name, err)
	}
	return dropMessages(tx.db, cursor, tx.FeedPosition)
}

// dropMessages frees the copies between two positions that no webhook is still to be sent. The changes themselves stay.
func dropMessages(db tables.Tables, after, upTo uint64) error {
	return db.Exec(`
		UPDATE ledger_changes SET snapshot = NULL
		WHERE deployment_id = $1 AND position > $2 AND position <= $3 AND snapshot IS NOT NULL
		  AND position <= coalesce((SELECT min(position) FROM ledger_webhooks WHERE deployment_id = $1), $3)`, db.ID, after, upTo)
}

func webhookError(name string, err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return fmt.Errorf("webhook %.40q %w", name, ErrNoWebhook)
	}
	return err
}
