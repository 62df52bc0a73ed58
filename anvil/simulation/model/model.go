// Package model says what a ledger should hold, from what was really done on a chain.
//
// It reads no log, receipt or state and imports nothing of the product, so the two cannot share a mistake.
package model

import (
	"math/big"
	"slices"
	"time"

	"github.com/ethereum/go-ethereum/common"
)

// Block is a mined block, on any branch.
type Block struct {
	Parent *Block
	Number uint64
	Hash   common.Hash
	Time   time.Time
	Events []*Event
}

// At is the block's ancestor at a height, or the block itself if it is no higher.
func (b *Block) At(height uint64) *Block {
	for b.Number > height {
		b = b.Parent
	}
	return b
}

// Includes reports whether other is this block or one of its ancestors.
func (b *Block) Includes(other *Block) bool { return b.At(other.Number) == other }

// Kind is what an event does.
type Kind string

// The kinds of event.
const (
	Fund   Kind = "fund"
	Submit Kind = "submit"
	Pay    Kind = "pay"
	Reject Kind = "reject"
	TopUp  Kind = "top up"
	Refund Kind = "refund"
	Sweep  Kind = "sweep"
	// Force is value that the registry was given without being asked.
	Force Kind = "force"
)

// Upload is what Arweave holds under an artifact's id.
type Upload string

// The uploads.
const (
	Right        Upload = "right"
	Wrong        Upload = "wrong"
	Missing      Upload = "missing"
	Noncanonical Upload = "noncanonical"
)

// Artifact is a commitment, and the truth about it.
type Artifact struct {
	ID     string
	Digest common.Hash
	Upload Upload
}

// Event is one thing that the registry did, and announced in one log unless it is Silent.
type Event struct {
	Kind            Kind
	Dataset, Bounty uint64
	Contributor     common.Address
	// Amount is what a payment's log says, or a bounty's reward.
	Amount   *big.Int
	Artifact Artifact
	// Transfer is the value that really moved, or nil.
	Transfer *Transfer
	// Fee is what an honest payment withheld of the reward, or nil. Its Amount may be with or without that.
	Fee *big.Int

	// LogOnly means that state stayed as it was, Unbacked that no money moved, and Failed that the receipt says so.
	LogOnly, Unbacked, Failed bool
	// Silent means that the registry emitted no log for it.
	Silent bool

	Block             *Block
	TxHash            common.Hash
	TxIndex, LogIndex uint64
}

// Dataset is all that was done under one id.
type Dataset struct {
	Submission           *Event
	Reward               *big.Int
	Payments, Rejections []*Event
	// SilentRejection is not among the Rejections, and may be nil.
	SilentRejection *Event
	// Twins are the other submissions with its digest or storage id.
	Twins []*Event
	// State is the last kind of event that took effect.
	State Kind
}

// Registry is the contract after some block. Ids count from 1.
type Registry struct {
	Bounties []*Bounty
	Datasets []*Dataset
	Balance  *big.Int
}

// Bounty is what the contract keeps of one.
type Bounty struct {
	Sponsor common.Address
	Reward  *big.Int
	// Funds is all that it was given, less what the contract has released from it for refunds.
	Funds  *big.Int
	Closed bool
}

// Refundable is the part of a bounty's funds that no pending or paid dataset has taken.
func (r *Registry) Refundable(id uint64) *big.Int {
	left := r.Bounties[id-1].Funds
	for _, d := range r.Datasets {
		if d.Submission.Bounty == id && d.State != Reject {
			left = minus(left, d.Reward)
		}
	}
	return left
}

// Registry replays the chain up to this block.
func (b *Block) Registry() *Registry {
	if b == nil {
		return &Registry{Balance: zero}
	}
	r := b.Parent.Registry()
	for _, event := range b.Events {
		r.Apply(event)
	}
	return r
}

// Dataset is nil for an id that is not given out.
func (r *Registry) Dataset(id uint64) *Dataset {
	if id == 0 || id > uint64(len(r.Datasets)) {
		return nil
	}
	return r.Datasets[id-1]
}

// Apply adds one event.
func (r *Registry) Apply(event *Event) {
	d := r.Dataset(event.Dataset)
	r.Balance = plus(r.Balance, event.Transfer.Signed())
	switch event.Kind {
	case Fund:
		r.Bounties = append(r.Bounties, &Bounty{Sponsor: event.Transfer.Party, Reward: event.Amount, Funds: event.Transfer.Amount})
	case TopUp:
		bounty := r.Bounties[event.Bounty-1]
		bounty.Funds = plus(bounty.Funds, event.Transfer.Amount)
	case Refund:
		bounty := r.Bounties[event.Bounty-1]
		bounty.Funds, bounty.Closed = minus(bounty.Funds, r.Refundable(event.Bounty)), true
	case Submit:
		d = &Dataset{Submission: event, Reward: r.Bounties[event.Bounty-1].Reward}
		for _, other := range r.Datasets {
			if theirs := other.Submission.Artifact; theirs.ID == event.Artifact.ID || theirs.Digest == event.Artifact.Digest {
				d.Twins, other.Twins = append(d.Twins, other.Submission), append(other.Twins, event)
			}
		}
		r.Datasets = append(r.Datasets, d)
	case Pay:
		d.Payments = append(d.Payments, event)
	case Reject:
		if event.Silent {
			d.SilentRejection = event
		} else {
			d.Rejections = append(d.Rejections, event)
		}
	}
	if d != nil && !event.LogOnly {
		d.State = event.Kind
	}
}

// Rivals are the events that a sound settlement by this payment could not have beside it.
func (d *Dataset) Rivals(payment *Event) []*Event {
	others := slices.DeleteFunc(slices.Clone(d.Payments), func(p *Event) bool { return p == payment })
	return slices.Concat(others, d.Rejections, d.Twins)
}

// Mispays reports whether a payment has the wrong recipient or amount.
func (d *Dataset) Mispays(payment *Event) bool {
	return payment.Contributor != d.Submission.Contributor || payment.Fee == nil && payment.Amount.Cmp(d.Reward) != 0
}

// Rejected reports whether a log says so, or else state does and no log says that it was paid.
func (d *Dataset) Rejected() bool {
	return len(d.Rejections) > 0 || d.SilentRejection != nil && len(d.Payments) == 0
}

// Findings are the kinds of finding that the dataset deserves once all its events are final, in order.
func (d *Dataset) Findings() (kinds []string) {
	rejected, paid := d.Rejected(), len(d.Payments) > 0
	for kind, deserved := range map[string]bool{
		"lineage_conflict":  len(d.Twins) > 0 || paid && (len(d.Rivals(d.Payments[0])) > 0 || d.Mispays(d.Payments[0])),
		"receipt_mismatch":  paid && d.Payments[0].Failed,
		"transfer_missing":  paid && d.Payments[0].Unbacked,
		"state_mismatch":    rejected && d.State != Reject || !rejected && paid && d.State != Pay,
		"artifact_mismatch": !rejected && d.Submission.Artifact.Upload == Wrong,
		"noncanonical_id":   !rejected && d.Submission.Artifact.Upload == Noncanonical,
	} {
		if deserved {
			kinds = append(kinds, kind)
		}
	}
	slices.Sort(kinds)
	return kinds
}

// Honest reports whether no node, however little it shows, gives grounds to accuse the dataset.
func (d *Dataset) Honest() bool {
	return len(d.Findings()) == 0 && !slices.ContainsFunc(d.Rejections, func(r *Event) bool { return r.LogOnly })
}

// Status is where the dataset ends up when the chain is final through a height.
func (d *Dataset) Status(final uint64) string {
	switch {
	case d.Rejected():
		return "rejected"
	case len(d.Payments) == 0:
		return "pending"
	case d.Payments[0].Block.Number > final:
		return "confirming"
	case len(d.Findings()) > 0:
		return "disputed"
	case d.Submission.Artifact.Upload == Missing:
		return "verifying"
	}
	return "final"
}
