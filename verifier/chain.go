// Package verifier gathers the evidence behind a settlement: receipts, contract state, artifacts and manifests.
//
// It writes nothing and decides nothing. Whatever it could not check comes back as pending, with
// the reason, and never as passed or failed.
package verifier

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Chain gathers evidence from nodes.
type Chain struct {
	registry chain.Registry
	rules    lineage.Rules
}

// NewChain returns a gatherer for one deployment.
func NewChain(registry chain.Registry, rules lineage.Rules) *Chain { return &Chain{registry, rules} }

// Gathered is what one round of chain work found.
type Gathered struct {
	// Readings are the blocks whose receipts the ledger should take.
	Readings []lineage.BlockReading
	// Evidence has an entry for each task, in order.
	Evidence []lineage.ChainEvidence
}

// Gather makes one attempt at each task. final is the ledger's final block, if it has one.
//
// It costs two calls for each block, one for each few hundred records, and up to six more for the batch.
// Its only errors are those of ctx, and a wrong ABI or enum.
func (v *Chain) Gather(ctx context.Context, final *finality.BlockRef, tasks []lineage.ChainTask) (Gathered, error) {
	var heights []uint64
	for i := range tasks {
		for _, block := range blocksOf(&tasks[i]) {
			heights = append(heights, block.Number)
		}
	}
	slices.Sort(heights)
	heights = slices.Compact(heights)

	var blocks map[uint64]*block
	var reading sync.WaitGroup
	reading.Go(func() { blocks = v.readBlocks(ctx, final, heights) })
	if v.registry.Client.Sequential() {
		reading.Wait()
	}
	state := v.readState(ctx, final, tasks)
	reading.Wait()
	v.settleTxHashes(ctx, blocks, tasks)
	if err := ctx.Err(); err != nil {
		return Gathered{}, err
	}
	if errors.Is(state.err, bindings.ErrWrongABI) || errors.Is(state.err, bindings.ErrWrongEnum) {
		return Gathered{}, state.err
	}

	gathered := Gathered{Evidence: make([]lineage.ChainEvidence, len(tasks))}
	for _, height := range heights {
		if b := blocks[height]; b.usable() {
			gathered.Readings = append(gathered.Readings, b.BlockReading)
		} else if errors.Is(b.err, bindings.ErrWrongABI) {
			return Gathered{}, b.err
		}
	}
	for i := range tasks {
		gathered.Evidence[i] = v.evidenceFor(&tasks[i], blocks, state)
	}
	v.readRewards(ctx, tasks, gathered.Evidence)
	return gathered, ctx.Err()
}

func blocksOf(task *lineage.ChainTask) []finality.BlockRef {
	if task.ReadPayment {
		return append(slices.Clip(task.Suspects), task.Payment.Block)
	}
	return task.Suspects
}

func (v *Chain) evidenceFor(task *lineage.ChainTask, blocks map[uint64]*block, state *stateReading) lineage.ChainEvidence {
	evidence := lineage.ChainEvidence{Endpoint: state.endpoint, Rules: lineage.RulesVersion}
	evidence.State, evidence.StateObstacle = state.of(task)
	for _, wanted := range blocksOf(task) {
		b := blocks[wanted.Number]
		switch obstacle := b.obstacle(wanted); {
		case obstacle != "":
			evidence.Unproved, evidence.ProofObstacle = append(evidence.Unproved, wanted), obstacle
		case !slices.Contains(evidence.Proved, wanted):
			evidence.Proved = append(evidence.Proved, wanted)
		}
	}
	if task.ReadPayment {
		evidence.Payment = v.examine(task.Payment, blocks[task.Payment.Block.Number])
	}
	return evidence
}

// obstacle says why this is not a proved reading of the wanted block, or is empty.
func (b *block) obstacle(wanted finality.BlockRef) string {
	switch {
	case b.err != nil:
		return b.err.Error()
	case b.Block != wanted:
		return fmt.Sprintf("the canonical block %d is %s, not %s", wanted.Number, b.Block.Hash.Hex(), wanted.Hash.Hex())
	case b.unproved != nil:
		return b.unproved.Error()
	}
	return ""
}

// examine checks a payment against the canonical block at its height.
func (v *Chain) examine(payment *lineage.Event, b *block) (e lineage.PaymentEvidence) {
	var (
		pass    = lineage.Outcome{Result: lineage.Pass}
		skip    = lineage.Outcome{Result: lineage.Skipped}
		unknown = lineage.Outcome{Detail: b.obstacle(payment.Block)}
	)
	e = lineage.PaymentEvidence{Canonical: unknown, Receipt: unknown, Inclusion: unknown, Transfer: unknown}
	if b.err != nil || b.Block != payment.Block {
		return e
	}
	e.Canonical = pass
	if b.unproved != nil {
		// Receipts that miss their root are a bad answer, and so neither accuse nor clear anybody.
		// A pass from them would later be joined to a pass of inclusion from other receipts.
		return e
	}
	i := slices.IndexFunc(b.payments, func(p receipted) bool { return p.Event == *payment })
	if e.Inclusion = pass; b.Proof == nil {
		e.Inclusion = skip
	}
	switch {
	case i < 0:
		e.Receipt = lineage.Outcome{Result: lineage.Fail, Detail: "the block's receipts do not hold this log"}
		e.Transfer.Detail = "there is no receipt to look in"
	case b.payments[i].claimedBlock != b.Block.Hash:
		e.Receipt.Detail = fmt.Sprintf("%s says that the receipt is from block %s, not %s", b.Endpoint, b.payments[i].claimedBlock.Hex(), b.Block.Hash.Hex())
		e.Transfer = e.Receipt
	case !b.payments[i].succeeded:
		e.Receipt = lineage.Outcome{Result: lineage.Fail, Detail: "the transaction failed"}
		e.Transfer.Detail = "the transaction failed"
	case b.payments[i].transferred:
		e.Receipt, e.Transfer = pass, pass
	default:
		e.Receipt = pass
		e.Transfer = lineage.Outcome{Result: lineage.Fail, Detail: fmt.Sprintf(
			"the receipt has no system log that moves %s from the registry to %s", payment.Amount, hexutil.Encode(payment.Account[:]))}
	}
	if !v.rules.Applies(lineage.CheckTransfer) || payment.Amount.IsZero() {
		e.Transfer = skip
	}
	return e
}
