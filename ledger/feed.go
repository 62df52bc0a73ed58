package ledger

import (
	"database/sql"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// ErrCursorGone means that a cursor's change is not in this ledger.
var ErrCursorGone = errors.New("this ledger does not hold the change that the cursor names")

// FeedCursor names a change by its position and its time. A restored database uses positions again,
// but not at the same microsecond. The zero value is the start of the feed.
type FeedCursor struct {
	Position  uint64
	changedAt int64
}

// MarshalText writes the cursor for a client to send back.
func (c FeedCursor) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads a cursor. 0 is the start of the feed.
func (c *FeedCursor) UnmarshalText(text []byte) error {
	digits, stamp, _ := strings.Cut(string(text), "-")
	// Text that does not parse is not written back the same.
	c.Position, _ = strconv.ParseUint(digits, 10, 63)
	c.changedAt, _ = strconv.ParseInt(stamp, 36, 64)
	if c.String() != string(text) {
		return fmt.Errorf("%.40q is not a cursor of the change feed", text)
	}
	return nil
}

func (c FeedCursor) String() string {
	if c.Position == 0 {
		return "0"
	}
	return strconv.FormatUint(c.Position, 10) + "-" + strconv.FormatInt(c.changedAt, 36)
}

// Change is an entry of the change feed. It holds what was true then, and fields that do not apply are nil.
type Change struct {
	Cursor      FeedCursor         `json:"cursor"`
	Position    uint64             `json:"position,string"`
	Type        lineage.ChangeType `json:"type"`
	ChangedAt   time.Time          `json:"changed_at"`
	ChainID     uint64             `json:"chain_id"`
	Registry    common.Address     `json:"registry"`
	DatasetID   *lineage.Uint256   `json:"dataset_id"`
	Status      *lineage.Status    `json:"status"`
	Reason      *lineage.Reason    `json:"reason"`
	BountyID    *lineage.Uint256   `json:"bounty_id"`
	Contributor *string            `json:"contributor"`
	// Recipient is who the amount went to.
	Recipient *string          `json:"recipient"`
	Amount    *lineage.Uint256 `json:"amount"`
	// PaymentBlock and PaymentTime are the payment's, or in payment.orphaned those of the one that no longer counts.
	PaymentBlock *uint64              `json:"payment_block_number"`
	PaymentTime  *time.Time           `json:"payment_time"`
	FindingID    *uint64              `json:"finding_id,string"`
	FindingKind  *lineage.FindingKind `json:"finding_kind"`
}

// FeedEnd is the cursor of the latest change.
func (s *Snapshot) FeedEnd() (FeedCursor, error) { return s.feedCursor(s.FeedPosition) }

func (s *Snapshot) feedCursor(position uint64) (cursor FeedCursor, err error) {
	cursor.Position = position
	if position > 0 {
		err = s.db.Get(&cursor.changedAt, `SELECT changed_at FROM ledger_changes WHERE deployment_id = $1 AND position = $2`,
			s.id, position)
	}
	return cursor, err
}

// Feed reads the changes after a cursor, in commit order, or returns ErrCursorGone.
func (s *Snapshot) Feed(after FeedCursor, limit int) ([]Change, error) {
	held, err := s.feedCursor(min(after.Position, s.FeedPosition))
	if err != nil {
		return nil, err
	}
	if held != after {
		return nil, ErrCursorGone
	}
	changes := []Change{}
	err = s.db.Each(func(rows *sql.Rows) error {
		c := Change{ChainID: s.ChainID, Registry: s.Registry}
		var dataset, bounty, amount tables.Number
		var paymentTime *int64
		err := rows.Scan(&c.Position, &c.Type, &c.Cursor.changedAt, &dataset, &c.Status, &c.Reason, &bounty, &c.Contributor, &c.Recipient,
			&amount, &c.PaymentBlock, &paymentTime, &c.FindingID, &c.FindingKind)
		c.Cursor.Position = c.Position
		c.ChangedAt, c.PaymentTime = tables.Time(c.Cursor.changedAt), blockTime(paymentTime)
		c.DatasetID, c.BountyID, c.Amount = dataset.Pointer(), bounty.Pointer(), amount.Pointer()
		changes = append(changes, c)
		return err
	}, `
		SELECT c.position, c.type, c.changed_at, c.dataset_id, c.status, c.reason, c.bounty_id, c.contributor,
		       CASE WHEN c.amount IS NOT NULL THEN coalesce(c.recipient, c.contributor) END,
		       c.amount, c.payment_block, c.payment_time, c.finding_id,
		       (SELECT f.kind FROM ledger_findings f WHERE f.deployment_id = c.deployment_id AND f.id = c.finding_id)
		FROM ledger_changes c WHERE c.deployment_id = $1 AND c.position > $2
		ORDER BY c.position LIMIT $3`, s.id, after.Position, limit)
	return changes, err
}
