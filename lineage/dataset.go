package lineage

import (
	"time"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

// Dataset is a dataset as the CLI, the API and webhooks show it.
// The fields that only a submission gives are null while that is missing.
type Dataset struct {
	ChainID     uint64          `json:"chain_id"`
	Registry    common.Address  `json:"registry"`
	DatasetID   Uint256         `json:"dataset_id"`
	BountyID    *Uint256        `json:"bounty_id"`
	Contributor *common.Address `json:"contributor"`
	DataSHA256  *common.Hash    `json:"data_sha256"`
	ArweaveTxID *string         `json:"arweave_tx_id"`
	Status      Status          `json:"status"`
	Reason      Reason          `json:"reason"`
	Amount      *Uint256        `json:"amount"`
	Archived    *bool           `json:"archived"`
	FinalizedAt *time.Time      `json:"finalized_at"`
	Submission  *LogRef         `json:"submission"`
	Payment     *PaymentRef     `json:"payment"`
	// Payable is left out unless the dataset is pending.
	Payable *Payable `json:"payable,omitempty"`
	ArtifactSummary
	// Download is null unless a long download has begun, and has not ended. Webhooks leave it null.
	Download *DownloadProgress `json:"download"`
	// Recipient is who that payment went to.
	Recipient *common.Address `json:"recipient"`
	// ExtraPayments are those after the first, of a dataset that was paid more than once.
	ExtraPayments []ExtraPayment `json:"extra_payments,omitempty"`
	Checks        Checks         `json:"checks"`
	// NextStep says what it waits for, and who acts.
	NextStep string `json:"next_step"`
	// NextTryAt is when an unfinished check is tried again. It is null if none is waiting for its turn.
	NextTryAt *time.Time `json:"next_try_at"`
	// Currency is that of its amounts.
	Currency Currency `json:"currency"`
	// History and Events are filled when one dataset is asked for. Events are all the canonical logs that name it,
	// or the first of them if MoreEvents is set.
	History    []HistoryEntry  `json:"history,omitempty"`
	Events     []RegistryEvent `json:"events,omitempty"`
	MoreEvents bool            `json:"more_events,omitempty"`
	// Elsewhere is filled with them. It has the datasets of other deployments with the same digest or Arweave id.
	Elsewhere []Listing `json:"elsewhere,omitempty"`
}

// PaymentRef says where a payment was made, and who vouched for its block.
type PaymentRef struct {
	LogRef
	// AttestedBy is null while the block is not final.
	AttestedBy *finality.Attester `json:"attested_by"`
}

// Log is where the payment was made, or nil if there is no payment.
func (p *PaymentRef) Log() *LogRef {
	if p == nil {
		return nil
	}
	return &p.LogRef
}

// ExtraPayment is a payment after a dataset's first.
type ExtraPayment struct {
	LogRef
	Recipient common.Address `json:"recipient"`
	Amount    Uint256        `json:"amount"`
}

// LogRef says where and when a log was emitted.
type LogRef struct {
	BlockNumber uint64      `json:"block_number"`
	BlockHash   common.Hash `json:"block_hash"`
	TxHash      common.Hash `json:"tx_hash"`
	TxIndex     uint64      `json:"tx_index"`
	LogIndex    uint64      `json:"log_index"`
	Time        time.Time   `json:"time"`
}

// Ref is where and when the event was emitted.
func (e *Event) Ref() LogRef {
	return LogRef{e.Block.Number, e.Block.Hash, e.TxHash, e.TxIndex, e.LogIndex, e.Time()}
}

// HistoryEntry is one event that was ever observed under a dataset's id.
type HistoryEntry struct {
	Event EventKind `json:"event"`
	LogRef
	// Orphaned is true of every event that the ledger does not count, and Standing says why.
	Orphaned    bool            `json:"orphaned"`
	Standing    Standing        `json:"standing"`
	BountyID    *Uint256        `json:"bounty_id,omitempty"`
	Contributor *common.Address `json:"contributor,omitempty"`
	DataSHA256  *common.Hash    `json:"data_sha256,omitempty"`
	ArweaveTxID string          `json:"arweave_tx_id,omitempty"`
	Amount      *Uint256        `json:"amount,omitempty"`
	// SeenAt, Endpoint and Scan tell of the first time that the event was seen.
	SeenAt   time.Time   `json:"seen_at"`
	Endpoint string      `json:"endpoint"`
	Scan     common.Hash `json:"scan"`
}
