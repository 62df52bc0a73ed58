package ledger

import (
	"encoding/hex"
	"fmt"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// maxPageBytes bounds the JSON of a page of events, unless its first is larger. One log can hold megabytes.
	maxPageBytes = 8 << 20
	// eventOverhead is more than an event's JSON takes besides its fields and data.
	eventOverhead = 1024
)

// EventQuery chooses a page of the canonical logs, in chain order. Zero fields do not filter.
type EventQuery struct {
	Name                string
	DatasetID, BountyID *lineage.Uint256
	// After is the place of the last log of the page before.
	After *EventCursor
	// Limit must be at least 1.
	Limit int
}

// EventCursor is a log's place in chain order.
type EventCursor struct {
	Block, TxIndex, LogIndex int64
}

func (c EventCursor) String() string { return fmt.Sprintf("%d-%d-%d", c.Block, c.TxIndex, c.LogIndex) }

// ParseEventCursor reads what String writes.
func ParseEventCursor(text string) (c EventCursor, err error) {
	_, err = fmt.Sscanf(text, "%d-%d-%d", &c.Block, &c.TxIndex, &c.LogIndex)
	if err != nil || c.String() != text || min(c.Block, c.TxIndex, c.LogIndex) < 0 {
		return EventCursor{}, fmt.Errorf("%.60q is not a cursor of the events", text)
	}
	return c, nil
}

// Events reads a page of the registry's logs. next is where the page after it begins, or nil if there is none.
func (s *Snapshot) Events(q EventQuery) (events []lineage.RegistryEvent, next *EventCursor, err error) {
	query := s.selectFrom(`SELECT ` + tables.DescribedLogColumns + ` FROM ledger_events`)
	query.where("standing = 'canonical'")
	s.filterEvents(query, q)
	if after := q.After; after != nil {
		query.where("block_number >= ? AND (block_number, tx_index, log_index) > (?, ?, ?)",
			after.Block, after.Block, after.TxIndex, after.LogIndex)
	}
	query.add("ORDER BY block_number, tx_index, log_index LIMIT ?", q.Limit+1)

	events = []lineage.RegistryEvent{}
	var size int
	err = s.db.EachDescribedLog(func(log tables.DescribedLog) {
		if next != nil {
			return
		}
		event := s.showEvent(log)
		size += jsonSize(&event)
		tooLarge := size > maxPageBytes && len(events) > 0
		if len(events) == q.Limit || tooLarge {
			last := &events[len(events)-1]
			next = &EventCursor{int64(last.BlockNumber), int64(last.TxIndex), int64(last.LogIndex)}
			return
		}
		events = append(events, event)
	}, query.sql, query.args...)
	return events, next, err
}

func jsonSize(event *lineage.RegistryEvent) int {
	size := eventOverhead + len(event.Fields)
	if event.Data != nil {
		size += hex.EncodedLen(len(*event.Data))
	}
	return size
}

func (s *Snapshot) filterEvents(query *query, q EventQuery) {
	if q.DatasetID != nil {
		query.where("dataset_id = ?", s.db.Key(*q.DatasetID))
		// A dataset has few events, and no index serves text that is made from a column.
		// In BenchmarkPlannerHints, that took a query from 33 ms to 1.8 ms on PostgreSQL.
		if q.BountyID != nil {
			query.where("bounty_id || '' = ?", s.db.Key(*q.BountyID))
		}
		if q.Name != "" {
			query.where("name || '' = ?", q.Name)
		}
		return
	}
	if q.BountyID != nil {
		query.where("bounty_id = ? AND name IS NOT NULL", s.db.Key(*q.BountyID))
	}
	if q.Name != "" {
		query.where("name = ?", q.Name)
	}
}

func (s *Snapshot) showEvent(log tables.DescribedLog) lineage.RegistryEvent {
	event := lineage.RegistryEvent{
		ChainID: s.ChainID, Registry: s.Registry,
		Fields: log.Description.Fields, DatasetID: log.Description.DatasetID, BountyID: log.Description.BountyID,
		Final: s.Horizon.Covers(log.Block.Number) && !s.Horizon.Revoked(log.Block.Number),
	}
	event.BlockNumber, event.BlockHash, event.Time = log.Block.Number, log.Block.Hash, log.Time()
	event.TxHash, event.TxIndex, event.LogIndex = log.TxHash, log.TxIndex, log.LogIndex
	if name := log.Description.Name; name != "" {
		event.Name = &name
	}
	if log.Content != nil {
		event.Topics = append([]common.Hash{}, log.Content.Topics...)
		event.Data = new(hexutil.Bytes(log.Content.Data))
	}
	return event
}
