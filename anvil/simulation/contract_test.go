package simulation

import (
	"crypto/sha256"
	"fmt"
	"math/big"
	"slices"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/simulation/model"
)

var (
	contributors = []common.Address{{0xa1}, {0xa2}, {0xa3}}
	outsider     = common.Address{0xee}
	// The largest is ten USDC on Arc, which overflows 63 bits.
	rewards = []*big.Int{big.NewInt(0), big.NewInt(7), big.NewInt(1<<53 + 1), new(big.Int).SetUint64(1e19)}
)

// wrongAmount is no bounty's reward.
const wrongAmount = 99

// call is a transaction, and what the model is told that it does.
type call struct {
	tx    genchain.Tx
	event *model.Event
}

func (s *simulation) mine(calls ...call) *model.Block {
	var txs []genchain.Tx
	var events []*model.Event
	for i, c := range calls {
		c.event.TxIndex = uint64(i)
		txs, events = append(txs, c.tx), append(events, c.event)
	}
	// A shared transaction would share one call's failure, or its transfer, with the others.
	if len(txs) > 1 && !slices.ContainsFunc(events, func(d *model.Event) bool { return d.Failed || d.Unbacked }) && s.chance(25) {
		txs = []genchain.Tx{genchain.Bundle(txs)}
		for _, event := range events {
			event.TxIndex = 0
		}
	}
	s.record(s.chain.Mine(txs...), events)
	s.tell("block %d (%.3x)", s.head.Number, s.head.Hash)
	for _, c := range calls {
		s.tell("  %s", c)
	}
	s.headMoved()
	return s.head
}

func (c call) String() string {
	switch d := c.event; d.Kind {
	case model.Fund:
		return fmt.Sprintf("fund bounty %d, which pays %s", d.Bounty, d.Amount)
	case model.TopUp, model.Refund, model.Sweep, model.Force:
		return fmt.Sprintf("%s, moving %s: %+v", d.Kind, d.Transfer.Signed(), c.tx)
	case model.Submit:
		return fmt.Sprintf("submit %d to bounty %d: digest %.3x, upload %s", d.Dataset, d.Bounty, d.Artifact.Digest, d.Artifact.Upload)
	default:
		return fmt.Sprintf("%s %d: %T%+[3]v", d.Kind, d.Dataset, c.tx)
	}
}

func submit(id, bounty uint64, contributor common.Address, artifact model.Artifact) call {
	return call{
		genchain.Submit{Bounty: bounty, Digest: artifact.Digest, ArweaveID: artifact.ID, Contributor: contributor, AllowDuplicate: true},
		&model.Event{Kind: model.Submit, Dataset: id, Bounty: bounty, Contributor: contributor, Artifact: artifact},
	}
}

// pay makes a payment, with whatever faults tx has.
func (s *simulation) pay(d *model.Dataset, tx genchain.Pay) call {
	event := &model.Event{Kind: model.Pay, Dataset: d.Submission.Dataset, Contributor: d.Submission.Contributor, Amount: d.Reward}
	tx.Dataset, tx.Force = event.Dataset, d.State != model.Submit
	if tx.Amount != nil {
		event.Amount = tx.Amount
	}
	if tx.Contributor != (common.Address{}) {
		event.Contributor = tx.Contributor
	}
	event.LogOnly = tx.LeavePending || tx.Force
	if event.Amount.Sign() > 0 {
		event.Unbacked = tx.NoValue || tx.Transfer >= genchain.TransferNone
		event.Transfer = transferOf(tx, event)
	}
	return call{tx, event}
}

func (s *simulation) payAndFail(d *model.Dataset) call {
	c := s.pay(d, genchain.Pay{})
	c.tx, c.event.Failed = genchain.Failed{Tx: c.tx}, true
	return c
}

func reject(id uint64, logOnly bool) call {
	return call{genchain.Reject{Dataset: id, LeavePending: logOnly}, &model.Event{Kind: model.Reject, Dataset: id, LogOnly: logOnly}}
}

// rejectSilently is a rejection by a contract that emits no log for it.
func rejectSilently(id uint64) call {
	return call{genchain.Reject{Dataset: id}, &model.Event{Kind: model.Reject, Dataset: id, Silent: true}}
}

// upload makes a new artifact.
func (s *simulation) upload(upload model.Upload) model.Artifact {
	content := fmt.Appendf(nil, "artifact %d", len(s.artifacts))
	artifact := model.Artifact{Upload: upload}
	switch uploads := s.gateways[0]; {
	case upload == model.Wrong:
		artifact.ID = uploads.Put(append([]byte("not "), content...))
	case upload == model.Missing:
		artifact.ID = gateway.ID(content)
	case upload == model.Noncanonical:
		// The last character's two spare bits must be zero.
		artifact.ID = uploads.Put(content)[:42] + "B"
	case s.chance(10):
		artifact.ID, content = uploads.PutManifest(content, []byte("another shard"))
	default:
		artifact.ID = uploads.Put(content)
	}
	artifact.Digest = sha256.Sum256(content)
	s.artifacts = append(s.artifacts, artifact)
	return artifact
}

// mineSomething mines a block of up to three calls that fit the head's state.
func (s *simulation) mineSomething() {
	registry := s.head.Registry()
	var calls []call
	for range s.random.IntN(4) {
		c := s.nextCall(registry)
		registry.Apply(c.event)
		calls = append(calls, c)
	}
	s.mine(calls...)
}

// nextCall is one that does not revert. Where the registry has been drained, it brings new funds.
func (s *simulation) nextCall(r *model.Registry) call {
	c := s.anyCall(r)
	if moved := c.event.Transfer; moved != nil && moved.Out && moved.Amount.Cmp(r.Balance) > 0 {
		return fund(nextBounty(r), pick(s, rewards...))
	}
	return c
}

func (s *simulation) anyCall(r *model.Registry) call {
	bounties := openBounties(r)
	open := slices.DeleteFunc(slices.Clone(r.Datasets), func(d *model.Dataset) bool { return d.State != model.Submit })
	switch {
	case len(bounties) == 0 || len(bounties) < 3 && s.chance(8):
		return fund(nextBounty(r), pick(s, rewards...))
	case s.chance(s.treasury):
		return s.moveFunds(r)
	case len(open) == 0 || s.chance(35):
		return submit(uint64(len(r.Datasets))+1, pick(s, bounties...), pick(s, contributors...), s.nextArtifact(r))
	case s.node.NoRejectionEvent && s.chance(25):
		return rejectSilently(pick(s, open...).Submission.Dataset)
	case !s.node.NoRejectionEvent && s.chance(15):
		return reject(pick(s, open...).Submission.Dataset, s.chance(s.misbehaviour))
	case s.chance(s.misbehaviour):
		return s.mispay(pick(s, open...), r)
	}
	return s.payLessFee(pick(s, open...))
}

func (s *simulation) nextArtifact(r *model.Registry) model.Artifact {
	if len(s.artifacts) > 0 && s.chance(50) {
		// One that a reorg has freed is submitted again. Only a faulty contract takes one that is in use.
		old := pick(s, s.artifacts...)
		if !slices.ContainsFunc(r.Datasets, func(d *model.Dataset) bool { return d.Submission.Artifact.Digest == old.Digest }) {
			return old
		}
		if s.chance(s.misbehaviour / 2) {
			if s.chance(50) {
				old.ID, old.Upload = s.upload(model.Missing).ID, model.Missing
			}
			return old
		}
	}
	if s.chance(15) {
		return s.upload(pick(s, model.Wrong, model.Wrong, model.Missing, model.Noncanonical))
	}
	return s.upload(model.Right)
}

func (s *simulation) mispay(d *model.Dataset, r *model.Registry) call {
	switch s.random.IntN(6) {
	case 0:
		return s.pay(d, genchain.Pay{LeavePending: true})
	case 1:
		// With no getter for the reward, a wrong amount is never known to be one.
		if !slices.Contains(s.lacksGetters, "bounties") {
			return s.pay(d, genchain.Pay{Amount: big.NewInt(wrongAmount)})
		}
	case 2:
		return s.pay(d, genchain.Pay{Contributor: outsider})
	case 3:
		if !s.logsTransfers() {
			return s.pay(d, genchain.Pay{NoValue: true})
		}
		return s.pay(d, genchain.Pay{Transfer: genchain.Transfer(s.between(uint64(genchain.TransferNone), uint64(genchain.TransferERC20)))})
	case 4:
		return s.payAndFail(d)
	}
	return s.pay(pick(s, r.Datasets...), genchain.Pay{})
}
