package lineage

import (
	"cmp"
	"time"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

// EventKind is what a registry log announces.
type EventKind string

// The registry's events.
const (
	BountyCreated    EventKind = "bounty_created"
	DatasetSubmitted EventKind = "submitted"
	DatasetPaid      EventKind = "paid"
	DatasetRejected  EventKind = "rejected"
	// OtherEvent is any other log of the registry. It is kept and shown, and bears on no settlement.
	OtherEvent EventKind = "other"
)

// EventKinds lists them all.
var EventKinds = [...]EventKind{BountyCreated, DatasetSubmitted, DatasetPaid, DatasetRejected, OtherEvent}

// OfDataset reports whether events of this kind decide a dataset's status.
func (k EventKind) OfDataset() bool {
	return k == DatasetSubmitted || k == DatasetPaid || k == DatasetRejected
}

// OfBounty reports whether events of this kind have a bounty's id.
func (k EventKind) OfBounty() bool { return k == BountyCreated || k == DatasetSubmitted }

// Position is a log's identity, and its place in the chain.
type Position struct {
	Block    finality.BlockRef
	TxIndex  uint64
	LogIndex uint64
}

// Compare orders by block number, then by index: never by arrival or timestamp.
func (p Position) Compare(other Position) int {
	return cmp.Or(
		cmp.Compare(p.Block.Number, other.Block.Number),
		cmp.Compare(p.TxIndex, other.TxIndex),
		cmp.Compare(p.LogIndex, other.LogIndex),
		p.Block.Hash.Cmp(other.Block.Hash),
	)
}

// Event is one decoded registry log. Fields that its kind lacks are zero.
// Two observations of a log agree exactly when their events are ==.
type Event struct {
	Position
	Kind   EventKind
	TxHash common.Hash
	// Timestamp is the block's, in Unix seconds.
	Timestamp int64

	DatasetID Uint256
	BountyID  Uint256
	// Account is the contributor, or a bounty's sponsor.
	Account common.Address
	// Amount is what was paid, or a bounty's reward.
	Amount      Uint256
	TargetCount Uint256

	DataSHA256 common.Hash
	// ArweaveTxID holds the log's bytes as they are, which need not be UTF-8.
	ArweaveTxID string
	// ArweaveTxIDHash stands in for the id where the ABI indexes it, so that the log holds only its Keccak-256.
	ArweaveTxIDHash common.Hash
}

// Time is when the event's block was made.
func (e Event) Time() time.Time { return time.Unix(e.Timestamp, 0).UTC() }
