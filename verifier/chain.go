// Package verifier gathers the evidence behind a settlement: receipts, contract state, artifacts and manifests.
//
// It writes nothing and decides nothing: it reports what the nodes and gateways said, and package lineage judges that.
// Whatever could not be checked comes back as pending, with the reason, and never as passed or failed.
package verifier

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Chain gathers evidence from nodes.
type Chain struct {
	// Advise, if set, adds the next step to an error before its text goes into evidence.
	Advise func(error) error

	registry chain.Registry
	rules    lineage.Rules
	signed   finality.SignedChain
}

// NewChain returns a gatherer for one deployment.
func NewChain(registry chain.Registry, rules lineage.Rules) *Chain {
	return &Chain{registry: registry, rules: rules}
}

// Under is the same gatherer, but takes no block from an endpoint that certificates show to be on a fork.
func (v *Chain) Under(signed finality.SignedChain) *Chain {
	under := *v
	under.signed = signed
	return &under
}

func (v *Chain) advised(err error) error {
	if err == nil || v.Advise == nil {
		return err
	}
	return v.Advise(err)
}

// Gathered is what one round of chain work found.
type Gathered struct {
	// Readings are the blocks whose receipts the ledger should take.
	Readings []lineage.BlockReading
	// Evidence has an entry for each task, in order.
	Evidence []lineage.ChainEvidence
	// Misfit is set if state was not read because the ABI or the enum does not fit it. The state checks are then pending.
	Misfit error
}

// SetStateAside takes the records out of the evidence, which leaves the state checks pending for a reason.
func (g *Gathered) SetStateAside(reason error) {
	for i := range g.Evidence {
		g.Evidence[i].State, g.Evidence[i].StateObstacle = nil, reason.Error()
	}
}

// Gather makes one attempt at each task. final is the ledger's final block, if it has one.
//
// It costs two calls for each block, one for each few hundred records, and up to six more for the batch.
// Its only errors are those of ctx.
func (v *Chain) Gather(ctx context.Context, final *finality.BlockRef, tasks []lineage.ChainTask) (Gathered, error) {
	recent := v.remembered(final, heightsOf(tasks, func(task *lineage.ChainTask) []finality.BlockRef {
		return slices.Concat(task.EventBlocks(), task.Suspects)
	}))
	var state *stateReading
	if len(recent) > 0 {
		// State goes first, since it names these blocks.
		state = v.readState(ctx, final, tasks, recent)
	}
	anchor := newAnchor(final, state, loggedPayments(tasks))
	heights := heightsOf(tasks, func(task *lineage.ChainTask) []finality.BlockRef { return task.BlocksUnder(anchor.ancestors) })
	var blocks map[uint64]*lineage.BlockReport
	var reading errgroup.Group
	reading.SetLimit(v.registry.Client.Concurrency())
	reading.Go(func() error {
		blocks = v.readBlocks(ctx, anchor, heights)
		v.tracePayments(ctx, blocks, tasks)
		v.readBalanceChanges(ctx, blocks)
		return nil
	})
	reading.Go(func() error {
		if state == nil {
			state = v.readState(ctx, final, tasks, nil)
		}
		return nil
	})
	_ = reading.Wait() // each reading holds its own error
	v.dropStaleUnpaid(ctx, blocks, state, tasks)
	v.proveDisputedTxHashes(ctx, blocks, tasks)
	if err := ctx.Err(); err != nil {
		return Gathered{}, err
	}
	gathered := Gathered{Evidence: make([]lineage.ChainEvidence, len(tasks))}
	if errors.Is(state.err, bindings.ErrWrongABI) || errors.Is(state.err, bindings.ErrWrongEnum) {
		gathered.Misfit = state.err
	}
	state.err = v.advised(state.err)

	for _, height := range heights {
		block := blocks[height]
		block.Unread = v.advised(block.Unread)
		if block.Usable() {
			gathered.Readings = append(gathered.Readings, block.BlockReading)
		}
	}
	for i := range tasks {
		task := &tasks[i]
		report := lineage.ChainReport{Registry: v.registry.Address, Blocks: blocks, State: state.reportFor(task)}
		gathered.Evidence[i] = lineage.JudgeChainReport(task, report, v.rules)
	}
	v.readRewards(ctx, tasks, gathered.Evidence)
	return gathered, ctx.Err()
}

// loggedPayments names the tasks' paying blocks, less those that a contradiction has put in doubt.
func loggedPayments(tasks []lineage.ChainTask) finality.Hashes {
	logged := finality.Hashes{}
	for i := range tasks {
		if payment := tasks[i].Payment; payment != nil {
			logged[payment.Block.Number] = payment.Block.Hash
		}
	}
	for i := range tasks {
		for _, suspect := range tasks[i].Suspects {
			delete(logged, suspect.Number)
		}
	}
	return logged
}

// heightsOf lists some blocks of the tasks, each once and in rising order.
func heightsOf(tasks []lineage.ChainTask, blocksOf func(*lineage.ChainTask) []finality.BlockRef) []uint64 {
	var heights []uint64
	for i := range tasks {
		for _, block := range blocksOf(&tasks[i]) {
			heights = append(heights, block.Number)
		}
	}
	slices.Sort(heights)
	return slices.Compact(heights)
}

// Misread returns a *MisreadError if many proved payments all have one wrong status in state.
// That counts only where no other payment reads as Paid.
func (g Gathered) Misread() error {
	misreading, found := lineage.FindMisreading(g.Evidence)
	if !found {
		return nil
	}
	return &MisreadError{misreading}
}

// MisreadError is a bindings.ErrWrongABI if state has no record of the paid datasets, and otherwise a bindings.ErrWrongEnum.
type MisreadError struct{ lineage.Misreading }

func (e *MisreadError) Error() string {
	if e.Status == lineage.RecordNone {
		return fmt.Sprintf("%v: datasets(id) has no record of %d paid datasets", e.Unwrap(), e.Payments)
	}
	return fmt.Sprintf("%v: %d paid datasets all read as %s", e.Unwrap(), e.Payments, e.Status)
}

func (e *MisreadError) Unwrap() error {
	if e.Status == lineage.RecordNone {
		return bindings.ErrWrongABI
	}
	return bindings.ErrWrongEnum
}
