package escrow

import (
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Kind is what a movement was for.
type Kind string

// The kinds of movement.
const (
	// Funding is any inflow.
	Funding Kind = "funding"
	// Payment is an outflow that matches a DatasetPaid of its transaction.
	Payment Kind = "payment"
	// Fee is an outflow of what was withheld from payments, in their transaction or later.
	Fee Kind = "fee"
	// Refund is an outflow to a bounty's sponsor, within its escrow, in a transaction whose events name that bounty.
	Refund Kind = "refund"
	// Unexplained is every other outflow.
	Unexplained Kind = "unexplained"
	// Unplaced is a difference in the balance that no transfer accounts for.
	Unplaced Kind = "unplaced"
)

// Kinds lists them all.
var Kinds = [...]Kind{Funding, Payment, Fee, Refund, Unexplained, Unplaced}

// Direction is "in" or "out", as the registry sees it.
type Direction string

// The directions.
const (
	In  Direction = "in"
	Out Direction = "out"
)

// Directions lists them all.
var Directions = [...]Direction{In, Out}

// Source is what a movement is known from.
type Source string

// The sources.
const (
	// FromLog is a Transfer log as a node served it, and FromReceipt one from its block's receipts.
	FromLog     Source = "log"
	FromReceipt Source = "receipt"
	FromTrace   Source = "trace"
	// FromEvent is a DatasetPaid whose transfer was not read. The balance shows whether that much left.
	FromEvent   Source = "event"
	FromBalance Source = "balance"
)

// Sources lists them all.
var Sources = [...]Source{FromLog, FromReceipt, FromTrace, FromEvent, FromBalance}

// Movement is value that entered or left the registry in a final block, as the CLI and the API show it.
type Movement struct {
	// ID is the same on every ledger of the deployment, whatever the movement's kind and source turn out to be.
	ID string `json:"id"`
	// Number counts the movements in chain order. It changes if an earlier one is found.
	Number    uint64    `json:"-"`
	Kind      Kind      `json:"kind"`
	Direction Direction `json:"direction"`
	// Amount is above zero, and Balance is the registry's after the movement.
	Amount  lineage.Amount `json:"amount"`
	Balance lineage.Amount `json:"balance"`
	// Counterparty and TxHash are null for an unplaced movement, which lies anywhere from FirstBlock to BlockNumber.
	Counterparty *common.Address  `json:"counterparty"`
	BountyID     *lineage.Uint256 `json:"bounty_id"`
	DatasetID    *lineage.Uint256 `json:"dataset_id"`
	FirstBlock   uint64           `json:"first_block"`
	BlockNumber  uint64           `json:"block_number"`
	Time         time.Time        `json:"time"`
	TxHash       *common.Hash     `json:"tx_hash"`
	Source       Source           `json:"source"`

	// These tell of its open unexplained_outflow finding, if it has one.
	FindingID      *uint64 `json:"finding_id,string"`
	AcknowledgedBy *string `json:"acknowledged_by"`
	Note           *string `json:"note"`
}

// Signed is the amount, and negative for an outflow.
func (m *Movement) Signed() lineage.Amount {
	if m.Direction == Out {
		return lineage.Amount{}.Minus(m.Amount)
	}
	return m.Amount
}

// NeedsExplaining reports whether money left for no reason that we know.
func (m *Movement) NeedsExplaining() bool {
	return m.Kind == Unexplained || m.Kind == Unplaced && m.Direction == Out
}

// Entry is a movement with the running totals after it, from which any period's statement follows by subtraction.
type Entry struct {
	Movement
	// FirstTime is the earliest time at which it may have been made, in Unix seconds.
	FirstTime int64
	Totals    Totals
	// Bounty is the account of the movement's bounty, if it has one.
	Bounty Flows
}

// idLength has 100 bits, and fits the 21 characters that some accounting tools allow for a journal's number.
const idLength = 20

// idOf hashes what tells a movement from every other.
func (b *Books) idOf(parts ...any) string {
	text := fmt.Appendln(nil, b.ChainID, hexutil.Encode(b.Registry[:]), parts)
	digest := sha256.Sum256(text)
	return base32.StdEncoding.EncodeToString(digest[:])[:idLength]
}
