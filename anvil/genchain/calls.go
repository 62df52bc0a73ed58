package genchain

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
)

// Tx is a transaction to mine: CreateBounty, TopUp, Refund, Submit, Pay, Reject, Sweep,
// ForceValue, Bundle, Failed, Emit or Deposit. Bounty and dataset ids count from 1 on each branch.
type Tx interface {
	// apply changes the registry as of block b, or changes nothing and reverts.
	apply(r *registry, b *Block) ([]event, error)
	message(registry common.Address) message
}

// CreateBounty funds Target rewards. Unlike the reference contract it takes a
// zero or nil Reward, so that payments of nothing can be tested.
type CreateBounty struct {
	Sponsor common.Address // default: anvil's first account
	Reward  *big.Int
	Target  uint64
}

func (tx CreateBounty) withDefaults() CreateBounty {
	return CreateBounty{Sponsor: cmp.Or(tx.Sponsor, operator), Reward: cmp.Or(tx.Reward, new(big.Int)), Target: tx.Target}
}

func (tx CreateBounty) apply(r *registry, b *Block) ([]event, error) {
	tx = tx.withDefaults()
	b.totals.bounties++
	bounty := Bounty{ID: b.totals.bounties, Sponsor: tx.Sponsor, Reward: tx.Reward, Target: tx.Target, remainder: common.Big0}
	r.bounties.set(bounty.ID, b, bounty)
	return []event{b.receive(tx.Sponsor, times(tx.Reward, tx.Target)), bountyCreated(bounty)}, nil
}

func (tx CreateBounty) message(registry common.Address) message {
	tx = tx.withDefaults()
	return message{
		from:  tx.Sponsor,
		to:    registry,
		value: times(tx.Reward, tx.Target),
		input: selCreateBounty.words().amount(tx.Reward).uint(tx.Target),
	}
}

// Submit registers a dataset.
type Submit struct {
	Bounty      uint64
	Digest      common.Hash
	ArweaveID   string
	Contributor common.Address

	AllowDuplicate bool // a fault: accept a digest or id that is already reserved
	AllowAnyID     bool // a fault: accept an id of any shape
}

var arweaveIDShape = regexp.MustCompile(`^[A-Za-z0-9_-]{43}$`)

func (tx Submit) apply(r *registry, b *Block) ([]event, error) {
	bounty, known := r.bounties.get(tx.Bounty, b)
	var revert string
	switch {
	case !known:
		revert = "UnknownBounty"
	case bounty.closed:
		revert = "BountyClosed"
	case tx.Contributor == common.Address{} || tx.Contributor == r.address:
		revert = "InvalidAddress"
	case tx.Digest == common.Hash{} || !tx.AllowAnyID && !arweaveIDShape.MatchString(tx.ArweaveID):
		revert = "InvalidPayload"
	case !tx.AllowDuplicate && r.digests.has(tx.Digest, b):
		revert = "DuplicateHash"
	case !tx.AllowDuplicate && r.arweaveIDs.has(keccak(tx.ArweaveID), b):
		revert = "DuplicateArweaveTxId"
	case bounty.Pending+bounty.Paid >= bounty.Target:
		revert = "CapacityExhausted"
	}
	if revert != "" {
		return nil, fmt.Errorf("submit to bounty %d: %s", tx.Bounty, revert)
	}

	b.totals.datasets++
	s := &submission{id: b.totals.datasets, Submit: tx}
	r.datasets.set(s.id, b, record{s, StatusPending})
	r.digests.set(tx.Digest, b, struct{}{})
	r.arweaveIDs.set(keccak(tx.ArweaveID), b, struct{}{})
	bounty.Pending++
	r.bounties.set(bounty.ID, b, bounty)
	return []event{s}, nil
}

func (tx Submit) message(registry common.Address) message {
	input := selSubmit.words().uint(tx.Bounty).hash(tx.Digest).uint(4 * wordSize).address(tx.Contributor)
	return callTo(registry, input.bytes([]byte(tx.ArweaveID)))
}

// Pay pays a pending dataset. Every field but Dataset is a fault.
//
// It reverts if the registry cannot afford the reward. With Amount or Force,
// the sender brings what the registry lacks, so that any amount can be tested.
type Pay struct {
	Dataset uint64

	Amount       *big.Int       // log and transfer this instead of the reward
	Withheld     *big.Int       // transfer this much less than is logged
	Contributor  common.Address // log and pay this recipient instead
	Transfer     Transfer       // back the payment this way instead of the chain's; the balance follows the log
	NoValue      bool           // move nothing, on any chain
	LeavePending bool           // emit the logs and leave the record as it is
	Force        bool           // emit the logs even if the dataset is settled or unknown
}

func (tx Pay) apply(r *registry, b *Block) ([]event, error) {
	p := &payment{dataset: tx.Dataset, amount: new(big.Int)}
	held, known := r.datasets.get(tx.Dataset, b)
	if held.status != StatusPending && !tx.Force {
		return nil, fmt.Errorf("pay dataset %d: DatasetNotPending", tx.Dataset)
	}
	if known {
		bounty, _ := r.bounties.get(held.Bounty, b)
		p.contributor, p.amount = held.Contributor, bounty.Reward
	}
	p.contributor, p.amount = cmp.Or(tx.Contributor, p.contributor), cmp.Or(tx.Amount, p.amount)

	var events []event
	backing := tx.backing(p, &b.chain.config)
	if backing.leaves(r.address) && b.lacks(backing.amount) {
		if tx.Amount == nil && !tx.Force {
			return nil, fmt.Errorf("pay dataset %d: TransferFailed", tx.Dataset)
		}
		events = append(events, b.receive(operator, new(big.Int).Sub(backing.amount, b.balance)))
	}
	if held.status == StatusPending && !tx.LeavePending {
		r.settle(held, StatusPaid, b)
	}
	return append(events, b.move(backing), p), nil
}

// backing is the value that moves with a payment, which a fault may part from what is announced.
func (tx Pay) backing(p *payment, config *Config) *movement {
	m := &movement{from: config.Registry, to: p.contributor, amount: p.amount, log: TransferSystem}
	if tx.Withheld != nil {
		m.amount = new(big.Int).Sub(p.amount, tx.Withheld)
	}
	switch transfer := cmp.Or(tx.Transfer, config.Transfer); transfer {
	case TransferSystem, TransferLegacy, TransferERC20:
		m.log = transfer
	case TransferNone:
		m.log = transfer
		if config.Transfer != TransferNone {
			m.amount = common.Big0 // this chain would have logged it
		}
	case TransferWrongAmount:
		m.amount = new(big.Int).Add(p.amount, common.Big1)
	case TransferWrongRecipient:
		m.to = stranger
	case TransferWrongSender:
		m.from = stranger
	}
	if tx.NoValue || p.amount.Sign() == 0 {
		m.amount = common.Big0
	}
	return m
}

func (tx Pay) message(registry common.Address) message {
	return callTo(registry, selPay.words().uint(tx.Dataset))
}

// Reject rejects a pending dataset.
type Reject struct {
	Dataset uint64

	LeavePending bool // a fault: emit the log and leave state as it is
}

func (tx Reject) apply(r *registry, b *Block) ([]event, error) {
	held, _ := r.datasets.get(tx.Dataset, b)
	if held.status != StatusPending {
		return nil, fmt.Errorf("reject dataset %d: DatasetNotPending", tx.Dataset)
	}
	if !tx.LeavePending {
		r.settle(held, StatusRejected, b)
	}
	return []event{rejection(tx.Dataset)}, nil
}

func (tx Reject) message(registry common.Address) message {
	return callTo(registry, selReject.words().uint(tx.Dataset))
}

// Bundle makes several calls in one transaction, through a forwarding
// contract. A call that reverts is left out; the bundle reverts only if no
// call emitted anything.
type Bundle []Tx

var forwarder = common.HexToAddress("0x522fAf9A91c41c443c66765030741e4AaCe147D0")

func (tx Bundle) apply(r *registry, b *Block) ([]event, error) {
	var events []event
	var reverts error
	for _, call := range tx {
		emitted, err := call.apply(r, b)
		events, reverts = append(events, emitted...), errors.Join(reverts, err)
	}
	if len(events) == 0 {
		return nil, reverts
	}
	return events, nil
}

func (tx Bundle) message(registry common.Address) message {
	var input []byte
	for _, call := range tx {
		input = append(input, call.message(registry).input...)
	}
	return callTo(forwarder, input)
}

// Failed is a fault: Tx takes effect and keeps its logs, under a receipt that
// says it failed.
type Failed struct{ Tx }

// Emit emits any logs, from any address, and changes no state.
type Emit []types.Log

func (tx Emit) apply(*registry, *Block) ([]event, error) { return []event{tx}, nil }

func (tx Emit) message(common.Address) message {
	var input words
	for _, log := range tx {
		input = input.bytes(encodeRLP([]any{&log}))
	}
	return callTo(forwarder, input)
}

func (tx Emit) appendLogs(logs []*types.Log, _ *Config) []*types.Log {
	for _, log := range tx {
		logs = append(logs, &types.Log{Address: log.Address, Topics: slices.Clone(log.Topics), Data: slices.Clone(log.Data)})
	}
	return logs
}

// Deposit is an OP Stack transaction of type 0x7e, which go-ethereum can
// neither decode nor hash into a receipts root.
type Deposit struct{}

func (Deposit) apply(*registry, *Block) ([]event, error) { return nil, nil }

func (Deposit) message(common.Address) message { return callTo(operator, nil) }
