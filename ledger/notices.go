package ledger

import (
	"context"
	"database/sql"
	"encoding/json"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// NoticeSettlementWithdrawn is what webhooks call any change but a dispute by which a dataset stops being final.
const NoticeSettlementWithdrawn lineage.ChangeType = "settlement.withdrawn"

// Notice is a change that webhooks are sent for.
type Notice struct {
	Position  uint64
	Type      lineage.ChangeType
	ChangedAt time.Time
	// Subject is the dataset or finding as it was then.
	Subject json.RawMessage
}

// noticeTypes has the types of change that are sent under their own names. Any other with a message is a withdrawal.
const noticeTypes = `'artifact.verified', 'settlement.final', 'settlement.disputed', 'finding.opened', 'finding.resolved'`

const selectNotices = `
	SELECT position, type, changed_at, snapshot FROM (
		SELECT position, CASE WHEN type IN (` + noticeTypes + `) THEN type ELSE 'settlement.withdrawn' END AS type, changed_at, snapshot
		FROM ledger_changes WHERE deployment_id = $1 AND position > $2 AND snapshot IS NOT NULL
	) AS notices`

var selectNextNotice = database.Statement{
	Postgres: selectNotices + ` WHERE type = ANY($3::text[]) ORDER BY position LIMIT 1`,
	SQLite:   selectNotices + ` WHERE type IN (SELECT value FROM json_each($3)) ORDER BY position LIMIT 1`,
}

// NextNotice is the first of some types that a webhook has not been sent, or nil. cursor is where the webhook stands.
func (s *Snapshot) NextNotice(name string, types []lineage.ChangeType) (notice *Notice, cursor uint64, err error) {
	err = s.db.Get(&cursor, `SELECT position FROM ledger_webhooks WHERE deployment_id = $1 AND name = $2`, s.id, name)
	if err != nil || cursor == s.FeedPosition {
		return nil, cursor, webhookError(name, err)
	}
	wanted := make([]string, len(types))
	for i, name := range types {
		wanted[i] = string(name)
	}
	err = s.db.Each(func(rows *sql.Rows) error {
		var changedAt int64
		notice = &Notice{}
		err := rows.Scan(&notice.Position, &notice.Type, &changedAt, (*[]byte)(&notice.Subject))
		notice.ChangedAt = time.UnixMicro(changedAt).UTC()
		return err
	}, s.db.SQL(selectNextNotice), s.id, cursor, database.List(s.db.Tx, wanted))
	return notice, cursor, err
}

// AdvanceWebhook moves a cursor forward from where it stood. It changes no fact, so it takes no lock on the deployment.
//
// seen is where the feed ended when the cursor was read. A database that has since gone back to an older state gives
// its positions to other changes, so there the cursor stays, and whatever follows it is sent.
func (l *Ledger) AdvanceWebhook(ctx context.Context, name string, from, to uint64, seen FeedCursor) error {
	return l.store.db.Write(ctx, func(tx *database.Tx) error {
		db := tables.Tables{Tx: tx, ID: l.id}
		// Two that passed a message at once would each leave its copy to the other.
		if err := lockWebhooks(db); err != nil {
			return err
		}
		var moved []string
		err := db.Select(&moved, `
			UPDATE ledger_webhooks SET position = $4
			WHERE deployment_id = $1 AND name = $2 AND position = $3
			  AND EXISTS (SELECT 1 FROM ledger_changes WHERE deployment_id = $1 AND position = $5 AND changed_at = $6)
			RETURNING name`, l.id, name, from, to, seen.Position, seen.changedAt)
		if err != nil || len(moved) == 0 {
			return err
		}
		return dropMessages(db, from, to)
	})
}
