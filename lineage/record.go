package lineage

import "github.com/ethereum/go-ethereum/common"

// RecordStatus is a dataset's status in contract state, named as in --status-enum.
type RecordStatus string

// The contract's statuses.
const (
	// RecordNone is an id that the contract has not given out.
	RecordNone     RecordStatus = "none"
	RecordPending  RecordStatus = "pending"
	RecordPaid     RecordStatus = "paid"
	RecordRejected RecordStatus = "rejected"
)

// RecordStatuses lists them all.
var RecordStatuses = [...]RecordStatus{RecordNone, RecordPending, RecordPaid, RecordRejected}

// Record is what the contract's datasets(id) returns.
type Record struct {
	Status      RecordStatus   `json:"status" cbor:"1,keyasint"`
	BountyID    Uint256        `json:"bounty_id" cbor:"2,keyasint"`
	DataSHA256  common.Hash    `json:"data_sha256" cbor:"3,keyasint"`
	ArweaveTxID string         `json:"arweave_tx_id" cbor:"4,keyasint"`
	Contributor common.Address `json:"contributor" cbor:"5,keyasint"`
}

// BountyRecord is what the contract's bounties(id) returns. A field is nil where the ABI lacks it.
type BountyRecord struct {
	Sponsor      *common.Address `json:"sponsor,omitempty"`
	Reward       *Uint256        `json:"reward,omitempty"`
	TargetCount  *Uint256        `json:"target_count,omitempty"`
	PendingCount *Uint256        `json:"pending_count,omitempty"`
	PaidCount    *Uint256        `json:"paid_count,omitempty"`
}

// Agrees reports whether two readings are the same in every field that both have.
func (r BountyRecord) Agrees(other BountyRecord) bool {
	return agree(r.Sponsor, other.Sponsor) && agree(r.Reward, other.Reward) && agree(r.TargetCount, other.TargetCount) &&
		agree(r.PendingCount, other.PendingCount) && agree(r.PaidCount, other.PaidCount)
}

func agree[T comparable](a, b *T) bool { return a == nil || b == nil || *a == *b }
