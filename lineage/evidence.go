package lineage

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

// Outcome is what the verifier found for one check. A pass needs no detail.
type Outcome struct {
	Result Result `json:"result" cbor:"1,keyasint"`
	Detail string `json:"detail,omitempty" cbor:"2,keyasint,omitempty"`
}

// PaymentEvidence is what the payment's block showed.
type PaymentEvidence struct {
	// Canonical passes if the block had its hash when read by number, after that height was final.
	Canonical Outcome `json:"canonical,omitzero" cbor:"1,keyasint,omitzero"`
	Receipt   Outcome `json:"receipt,omitzero" cbor:"2,keyasint,omitzero"`
	Inclusion Outcome `json:"inclusion,omitzero" cbor:"3,keyasint,omitzero"`
	TransferEvidence
}

// Settled reports whether reading the block again could add nothing.
func (p PaymentEvidence) Settled() bool {
	return !slices.ContainsFunc([]Outcome{p.Canonical, p.Receipt, p.Inclusion, p.Transfer}, func(o Outcome) bool {
		return o.Result == Pending || o.Result == Fail
	})
}

// StateReading is a dataset's record at a block that is at or after its events.
type StateReading struct {
	Block  finality.BlockRef `json:"block" cbor:"1,keyasint"`
	Record Record            `json:"record" cbor:"2,keyasint"`
	// Reward is the bounty's, where the contract tells it.
	Reward *Uint256 `json:"reward,omitempty" cbor:"3,keyasint,omitempty"`
}

// ChainEvidence is what a node showed about a dataset.
type ChainEvidence struct {
	Payment PaymentEvidence `json:"payment,omitzero" cbor:"1,keyasint,omitzero"`
	State   *StateReading   `json:"state,omitempty" cbor:"2,keyasint,omitempty"`
	// StateObstacle says why State is nil.
	StateObstacle string `json:"state_obstacle,omitempty" cbor:"3,keyasint,omitempty"`
	// RewardAtPayment is read only for a payment that fits neither the created nor the present reward, or whose fee is in doubt.
	RewardAtPayment *RewardReading `json:"reward_at_payment,omitempty" cbor:"4,keyasint,omitempty"`
	// Proved lists the blocks whose receipts the ledger has taken, and Unproved those tried in vain.
	Proved   []finality.BlockRef `json:"proved,omitempty" cbor:"5,keyasint,omitempty"`
	Unproved []finality.BlockRef `json:"unproved,omitempty" cbor:"6,keyasint,omitempty"`
	// ProofObstacle says why a block is in Unproved.
	ProofObstacle string `json:"proof_obstacle,omitempty" cbor:"7,keyasint,omitempty"`
	// Rules is the RulesVersion under which state was last read.
	Rules    int       `json:"rules,omitempty" cbor:"8,keyasint,omitempty"`
	Endpoint string    `json:"endpoint" cbor:"9,keyasint"`
	Time     time.Time `json:"time" cbor:"10,keyasint"`
}

// allowing is the evidence with its transfer passed, if all that the contributor did not receive may be a fee.
func (e *ChainEvidence) allowing(maxFee Fee, payment *Observation) *ChainEvidence {
	if e == nil || e.Payment.Received == nil || !maxFee.Allows(payment.Amount, *e.Payment.Received) {
		return e
	}
	allowed := *e
	allowed.Payment.Transfer = Outcome{Result: Pass}
	return &allowed
}

// AuditEvidence is a dataset's status in final contract state, where no log tells of it.
type AuditEvidence struct {
	Status RecordStatus      `json:"status"`
	Block  finality.BlockRef `json:"block"`
	Time   time.Time         `json:"time"`
}

// After folds a new attempt into the evidence before it, and reports whether the outcome changed.
// An inconclusive try replaces nothing that was concluded.
func (e ChainEvidence) After(prior *ChainEvidence) (merged ChainEvidence, changed bool) {
	if prior == nil {
		return e, true
	}
	e.Payment = PaymentEvidence{
		Canonical:        e.Payment.Canonical.after(prior.Payment.Canonical),
		Receipt:          e.Payment.Receipt.after(prior.Payment.Receipt),
		Inclusion:        e.Payment.Inclusion.after(prior.Payment.Inclusion),
		TransferEvidence: e.Payment.after(prior.Payment.TransferEvidence),
	}
	if e.State == nil && prior.State != nil {
		e.State, e.StateObstacle, e.Rules = prior.State, "", prior.Rules
	}
	e.RewardAtPayment = e.RewardAtPayment.after(prior.RewardAtPayment)
	e.Proved = union(prior.Proved, e.Proved)
	proved := func(block finality.BlockRef) bool { return slices.Contains(e.Proved, block) }
	e.Unproved = slices.DeleteFunc(union(prior.Unproved, e.Unproved), proved)
	if len(e.Unproved) == 0 {
		e.Unproved, e.ProofObstacle = nil, ""
	} else {
		e.ProofObstacle = cmp.Or(e.ProofObstacle, prior.ProofObstacle)
	}
	return e, !reflect.DeepEqual(e.outcome(), prior.outcome())
}

// outcome leaves out when and where the evidence was read.
func (e ChainEvidence) outcome() ChainEvidence {
	e.Endpoint, e.Time = "", time.Time{}
	if e.State != nil {
		e.State = &StateReading{Record: e.State.Record, Reward: e.State.Reward}
		// Format 1's JSON replaced each byte that is not UTF-8, so the same id must compare equal without them.
		e.State.Record.ArweaveTxID = string([]rune(e.State.Record.ArweaveTxID))
	}
	return e
}

func (o Outcome) after(prior Outcome) Outcome {
	if o.yieldsTo(prior) {
		return prior
	}
	return o
}

func (o Outcome) yieldsTo(prior Outcome) bool {
	return o.Result == Pending && (prior.Result != Pending || o.Detail == "")
}

func union(first, second []finality.BlockRef) []finality.BlockRef {
	all := slices.Clone(first)
	for _, block := range second {
		if !slices.Contains(all, block) {
			all = append(all, block)
		}
	}
	return all
}
