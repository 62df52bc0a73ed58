package anvil

import (
	"math/big"

	"github.com/ethereum/go-ethereum/common"
)

// The methods in this file work on the Faulty variant only.

// Mispayment is a payment with any recipient and amount, and any of its three effects. To pay
// twice, follow Pay with one that has Send and Announce.
type Mispayment struct {
	DatasetID uint64
	Recipient common.Address
	// Amount may be up to 2^256-1 unless it is sent.
	Amount *big.Int
	// MarkPaid changes the record, Send moves the value, and Announce emits DatasetPaid.
	MarkPaid, Send, Announce bool
}

// Mispay makes the payment and returns the transaction's hash. Value that it sends comes from the
// caller, so bounties stay funded.
func (r *Registry) Mispay(p Mispayment) (common.Hash, error) {
	var value *big.Int
	if p.Send {
		value = p.Amount
	}
	return r.Transact(value, "mispay", bigID(p.DatasetID), p.Recipient, p.Amount, p.MarkPaid, p.Send, p.Announce)
}

// SubmitUnchecked registers anything, such as a duplicate digest or an id that is not UTF-8, and
// returns the dataset's id.
func (r *Registry) SubmitUnchecked(s Submission) (uint64, error) {
	return r.submit("submitUnchecked", s)
}

// AnnounceSubmission emits DatasetSubmitted and stores nothing.
func (r *Registry) AnnounceSubmission(datasetID *big.Int, s Submission) (common.Hash, error) {
	return r.Transact(nil, "announceSubmission", datasetID, bigID(s.BountyID), s.DataSHA256, s.ArweaveTxID, s.Contributor)
}

// SetReward changes a bounty's reward, with no event, and adds one such reward to the registry's funds.
func (r *Registry) SetReward(bountyID uint64, reward *big.Int) (common.Hash, error) {
	return r.Transact(reward, "setReward", bigID(bountyID), reward)
}
