package ledger

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/arcv-indexer/arcv-indexer/lineage"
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
	err = s.all(&webhooks, `SELECT name, position FROM ledger_webhooks WHERE deployment_id = $1 ORDER BY position, name`, s.id)
	if err != nil || len(webhooks) == 0 {
		return nil, err
	}
	var firstKept uint64
	err = s.get(&firstKept, `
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
		err = s.get(&webhook.Undelivered, `
			SELECT count(*) FROM ledger_changes WHERE deployment_id = $1 AND position > $2 AND snapshot IS NOT NULL`,
			s.id, webhook.Position)
		if err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(webhooks, func(a, b Webhook) int { return cmp.Compare(a.Position, b.Position) })
	return webhooks, nil
}

// mendWebhooks moves back each cursor that a failover left beyond messages that it was never sent.
func (tx *Tx) mendWebhooks() error {
	// No cursor may advance between the reading and the mending.
	if err := tx.lockWebhooks(tx.id); err != nil {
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
		err := tx.exec(`UPDATE ledger_webhooks SET position = $3 WHERE deployment_id = $1 AND name = $2 AND position > $3`,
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
	return tx.exec(`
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

func (s session) lockWebhooks(deployment int64) error {
	return s.exec(`SELECT name FROM ledger_webhooks WHERE deployment_id = $1 ORDER BY name FOR UPDATE`, deployment)
}

// RegisterWebhooks gives each name a cursor, and returns the cursors that no name claims.
//
// A new name starts at the feed's end, unless a stored one is missing from names: then a receiver has
// moved, and the new names take over from the one that is furthest behind.
func (tx *Tx) RegisterWebhooks(names []string) (unclaimed []Webhook, err error) {
	if err := tx.mendWebhooks(); err != nil {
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
	if err := tx.mendWebhooks(); err != nil {
		return err
	}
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

// NoticeSettlementWithdrawn is what webhooks call any change but a dispute by which a dataset stops being final.
const NoticeSettlementWithdrawn ChangeType = "settlement.withdrawn"

// removedDataset is the subject of a notice about a dataset of which nothing is left on the canonical chain.
func (s *Snapshot) removedDataset(id lineage.Uint256) any {
	return map[string]any{"chain_id": s.ChainID, "registry": s.Registry, "dataset_id": id, "status": nil}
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
		if !notice.Type.Notifies() {
			notice.Type = NoticeSettlementWithdrawn
		}
		return err
	}, `
		SELECT position, type, changed_at, snapshot FROM ledger_changes
		WHERE deployment_id = $1 AND position > $2 AND snapshot IS NOT NULL ORDER BY position LIMIT 1`, s.id, cursor)
	return notice, cursor, err
}

// AdvanceWebhook moves a cursor forward from where it stood. It changes no fact, so it takes no lock on the deployment.
//
// seen is where the feed ended when the cursor was read. A database that has since gone back to an older state gives
// its positions to other changes, so there the cursor stays, and whatever follows it is sent.
func (l *Ledger) AdvanceWebhook(ctx context.Context, name string, from, to uint64, seen FeedCursor) error {
	return l.store.writing(ctx, func(s session) error {
		// Two that passed a message at once would each leave its copy to the other.
		if err := s.lockWebhooks(l.id); err != nil {
			return err
		}
		var moved []string
		err := s.all(&moved, `
			UPDATE ledger_webhooks SET position = $4
			WHERE deployment_id = $1 AND name = $2 AND position = $3
			  AND EXISTS (SELECT 1 FROM ledger_changes WHERE deployment_id = $1 AND position = $5 AND changed_at = $6)
			RETURNING name`, l.id, name, from, to, seen.Position, seen.changedAt)
		if err != nil || len(moved) == 0 {
			return err
		}
		return s.dropSnapshots(l.id, from, to)
	})
}
