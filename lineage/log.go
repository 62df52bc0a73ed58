package lineage

import (
	"bytes"
	"slices"
	"time"

	"github.com/ethereum/go-ethereum/common"
)

// Log is one log of the registry: its bytes, and the event that was read from them.
type Log struct {
	Event
	// Content is nil for a log that a format 1 ledger stored, until it has been read again.
	Content *LogContent
}

// LogContent is what the contract emitted. It is enough to decode the log again under another ABI.
type LogContent struct {
	Topics []common.Hash
	Data   []byte
}

// Agrees reports whether two observations tell the same, as far as both tell anything.
func (l *Log) Agrees(other *Log) bool {
	if l.Event != other.Event {
		return false
	}
	return l.Content == nil || other.Content == nil || l.Content.equal(other.Content)
}

// isReadOtherwiseThan reports whether both are the same bytes, which two ABIs have read as different events.
func (l *Log) isReadOtherwiseThan(other *Log) bool {
	if l.Content == nil || other.Content == nil || l.Event == other.Event {
		return false
	}
	sameOrigin := l.Position == other.Position && l.TxHash == other.TxHash && l.Timestamp == other.Timestamp
	return sameOrigin && l.Content.equal(other.Content)
}

// isSupersededBy reports whether a held log is only an earlier ABI's reading of the true one, and so was never false.
// One that was stored without its bytes is taken for that if a rescope has already set it aside.
func (h *HeldLog) isSupersededBy(truth *Log) bool {
	if h.Content == nil {
		return h.Standing == Orphaned && h.TxHash == truth.TxHash
	}
	return h.isReadOtherwiseThan(truth)
}

func (c *LogContent) equal(other *LogContent) bool {
	return slices.Equal(c.Topics, other.Topics) && bytes.Equal(c.Data, other.Data)
}

// HeldLog is one observation of a log, as the ledger holds it.
type HeldLog struct {
	Log
	Standing Standing
	// Variant tells apart the observations at one position.
	Variant int
	// Scan numbers the scan that first brought it, at SeenAt.
	Scan   int64
	SeenAt time.Time
}

// Observation is what a decision needs of the log.
func (h *HeldLog) Observation() Observation {
	return Observation{Event: h.Event, SeenAt: h.SeenAt}
}

// SortLogs puts observations in chain order, and keeps the order of those at one position.
func SortLogs(logs []*HeldLog) {
	slices.SortStableFunc(logs, func(a, b *HeldLog) int { return a.Compare(b.Position) })
}
