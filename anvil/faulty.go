package anvil

import (
	"cmp"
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

// Act is one thing that the faulty contract can do. Each names the fields of Action that it uses.
type Act uint8

// The order is that of the contract's enum.
const (
	// Send moves Amount of the registry's own funds to Account, with no event.
	Send Act = iota
	// Pay pays dataset ID honestly: it changes the record, sends the reward and emits DatasetPaid.
	Pay
	// MarkPaid changes the record of dataset ID, and nothing else.
	MarkPaid
	// AnnouncePayment emits DatasetPaid(ID, Account, Amount).
	AnnouncePayment
	// AnnounceCreation emits BountyCreated(ID, Account, Amount, Count).
	AnnounceCreation
	// AnnounceTopUp emits BountyToppedUp(ID, Account, Amount).
	AnnounceTopUp
	// AnnounceRefund emits BountyRefunded(ID, Account, Amount).
	AnnounceRefund
	// AnnounceSweep emits Swept(Account, Amount), which the reference ABI does not have.
	AnnounceSweep
	// SetSponsor makes Account the sponsor of bounty ID, with no event.
	SetSponsor
)

// Action is one step of a transaction that Perform sends.
type Action struct {
	Act     Act
	ID      uint64
	Account common.Address
	Amount  *big.Int
	Count   uint64
}

// Perform takes any actions, in order, in one transaction that brings value, which may be nil.
// It returns the transaction's hash.
func (r *Registry) Perform(value *big.Int, actions ...Action) (common.Hash, error) {
	type argument struct {
		Act     uint8
		ID      *big.Int `abi:"id"`
		Account common.Address
		Amount  *big.Int
		Count   *big.Int
	}
	arguments := make([]argument, len(actions))
	for i, a := range actions {
		arguments[i] = argument{uint8(a.Act), bigID(a.ID), a.Account, cmp.Or(a.Amount, new(big.Int)), bigID(a.Count)}
	}
	return r.Transact(value, "perform", arguments)
}

// Sweep sends the registry's own funds to anyone, and emits Swept. It returns the transaction's hash.
func (r *Registry) Sweep(to common.Address, amount *big.Int) (common.Hash, error) {
	return r.Perform(nil, Action{Act: Send, Account: to, Amount: amount}, Action{Act: AnnounceSweep, Account: to, Amount: amount})
}

// SweepSilently is Sweep with no event.
func (r *Registry) SweepSilently(to common.Address, amount *big.Int) (common.Hash, error) {
	return r.Perform(nil, Action{Act: Send, Account: to, Amount: amount})
}

// SetSponsor changes a bounty's sponsor, with no event. It returns the transaction's hash.
func (r *Registry) SetSponsor(bountyID uint64, sponsor common.Address) (common.Hash, error) {
	return r.Perform(nil, Action{Act: SetSponsor, ID: bountyID, Account: sponsor})
}
