package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/validators"
)

const (
	// retryFor outlasts a rate limit, without a long wait on each method that is broken.
	retryFor = 3 * time.Second
	// staleHead is many block times of any chain in use.
	staleHead = 5 * time.Minute
	// oldState is far more blocks than a node keeps state for, unless it is an archive.
	oldState = 100_000
)

// endpoint is one --rpc, with a client of its own so that no other can answer for it.
type endpoint struct {
	section
	*chain.Client
	head chain.Header
	// usable is true if it answers and is on the right chain.
	usable, hasContract bool
	// certificate is a recent one that it served, or nil.
	certificate *validators.Certificate
}

func (d *doctor) eachEndpoint(examine func(i int, e *endpoint)) {
	var all sync.WaitGroup
	for i, e := range d.endpoints {
		all.Go(func() { examine(i, e) })
	}
	all.Wait()
}

// dial connects to every endpoint, and chooses the one to read the contract through.
func (d *doctor) dial(ctx context.Context) (closeAll func()) {
	for i := range d.config.RPC.URLs {
		d.endpoints = append(d.endpoints, &endpoint{section: section{subject: "rpc", target: fmt.Sprint(i + 1)}})
	}
	d.eachEndpoint(func(i int, e *endpoint) {
		config := d.config.RPC
		config.URLs, config.Patience = config.URLs[i:i+1], cmp.Or(config.Patience, retryFor)
		if err := e.connect(ctx, config, d.config); err != nil {
			e.fail("chain", "%v", err)
		}
	})
	for _, e := range d.endpoints {
		better := d.node == nil || (e.hasContract && !d.node.hasContract)
		if e.usable && better {
			d.node = e
		}
	}
	for _, e := range d.endpoints {
		if e.usable {
			e.compareChain(d.node)
		}
	}
	return func() {
		for _, e := range d.endpoints {
			if e.Client != nil {
				e.Close()
			}
		}
	}
}

func (e *endpoint) connect(ctx context.Context, rpc chain.Config, config *Config) (err error) {
	if e.Client, err = chain.Dial(ctx, rpc); err != nil {
		return err
	}
	e.target += ", " + e.Name()
	if id := e.Identity().ChainID; config.ChainID != nil && *config.ChainID != id {
		return fmt.Errorf("it is on another chain: its chain ID is %d, not %d: correct --rpc, or --network and --chain-id",
			id, *config.ChainID)
	}
	if e.head, err = e.Tagged(ctx, "latest"); err != nil {
		return err
	}
	e.hasContract, err = e.HasCode(ctx, config.Registry, nil)
	e.usable = err == nil
	return err
}

func (e *endpoint) compareChain(chosen *endpoint) {
	own, want := e.Identity(), chosen.Identity()
	network, named := chain.NetworkByID(own.ChainID)
	switch e.usable = want.Admits(own); {
	case !e.usable:
		e.fail("chain", "it is on another chain than %s: ID %d and genesis %s, not %d and %s: remove or correct this --rpc",
			chosen.Name(), own.ChainID, own.Genesis.TerminalString(), want.ChainID, want.Genesis.TerminalString())
	case named && network.Genesis != own.Genesis:
		e.warn("chain", "chain %d, but its genesis is not that of %s: check --rpc, unless this is a local copy", own.ChainID, network.Name)
	case own.Genesis == common.Hash{}:
		e.warn("chain", "chain %d, told by its ID alone since block 0 is pruned: add an --rpc that has it, if there is one", own.ChainID)
	default:
		e.ok("chain", "chain %d", own.ChainID)
	}
}

func (d *doctor) examineEndpoints(ctx context.Context, found *sample) {
	// These tests need no ABI, and are made also if the one that was given does not fit.
	reference, _ := bindings.Fit(bindings.Spec{})
	d.eachEndpoint(func(_ int, e *endpoint) {
		if !e.usable {
			return
		}
		e.examineHead(ctx, d.options.Finality)
		e.examineCertificates(ctx, d.validatorHistory(ctx, e))
		e.examineLogs(ctx, d.config.Registry)
		registry := chain.Registry{Client: e.Client, Address: d.config.Registry, Contract: reference, Token: d.token}
		payment := d.soundPayment
		if payment == nil || payment.Block.Number > e.head.Number {
			payment = found.lastPayment(e.head.Number)
		}
		e.examineReceipts(ctx, registry, d.options.NoInclusion, payment)
		e.examineState(ctx, d.config.Registry)
		e.examineBalance(ctx, registry)
	})
	d.examineValidators(ctx)
	d.examineAgreement(ctx)
}

func (e *endpoint) examineHead(ctx context.Context, policy finality.Policy) {
	if age := max(0, time.Since(time.Unix(e.head.Timestamp, 0))).Round(time.Second); age > staleHead {
		e.warn("head", "block %d is %s old: unless the chain is idle, the node is behind; let it sync, or give another --rpc",
			e.head.Number, age)
	} else {
		e.ok("head", "block %d, %s old", e.head.Number, age)
	}
	tag := policy.Tag()
	if tag == "" {
		e.skip("finality", "%s needs no block tag", policy)
	} else if final, err := e.Tagged(ctx, tag); err != nil {
		e.fail("finality", "%v", err)
	} else {
		e.ok("finality", "block %d is %s", final.Number, tag)
	}
}

func (e *endpoint) examineLogs(ctx context.Context, registry common.Address) {
	from := e.head.Number - min(e.head.Number, e.LogSpan()-1)
	if logs, err := e.Logs(ctx, registry, from, e.head.Number); err != nil {
		e.fail("logs", "%v", err)
	} else {
		e.ok("logs", "it served %d blocks in one call", logs.Through-from+1)
	}
}

// examineReceipts prefers the block of a real payment, which on Arc also shows the transfer log.
func (e *endpoint) examineReceipts(ctx context.Context, registry chain.Registry, noInclusion bool, payment *lineage.Event) {
	height := e.head.Number
	if payment != nil {
		height = payment.Block.Number
	}
	e.EachBlock(ctx, []uint64{height}, func(_ uint64, block *chain.Block, err error) {
		switch {
		case errors.Is(err, chain.ErrHistoryUnavailable):
			e.fail("receipts", "%v; payments turn final only with an --rpc that keeps receipts", err)
			return
		case err != nil:
			e.fail("receipts", "%v", err)
			return
		case block.Unproved == nil:
			e.ok("receipts", "the %d receipt(s) of block %d are proved by its hash", len(block.Receipts), height)
		case noInclusion:
			e.warn("receipts", "block %d: %v; --no-inclusion takes the node's word", height, block.Unproved)
		default:
			e.fail("receipts", "block %d: %v: give another --rpc or, if the chain has an encoding of its own, --no-inclusion",
				height, block.Unproved)
		}
		if !registry.Asset().Logged() {
			e.examineTrace(ctx, registry.Address, block)
		} else if !registry.Token.IsToken() {
			e.examineTransfer(registry, block, payment)
		}
	})
}

func (e *endpoint) examineTrace(ctx context.Context, registry common.Address, block *chain.Block) {
	if len(block.Receipts) == 0 {
		e.skip("traces", "no transaction was found to try them on")
		return
	}
	trace := &chain.Trace{Number: block.Number}
	for _, receipt := range block.Receipts {
		trace.TxHashes = append(trace.TxHashes, receipt.TxHash)
	}
	if e.ReadTraces(ctx, registry, []*chain.Trace{trace}); trace.Read {
		e.ok("traces", "it traced block %d", block.Number)
		return
	}
	e.warn("traces", "it gave no trace of block %d, so funding and refunds would be unplaced: "+
		"add an --rpc that has debug_traceBlockByNumber", block.Number)
}

// examineTransfer looks for Arc's system log. How much it moves is for the contract's own tests.
func (e *endpoint) examineTransfer(registry chain.Registry, block *chain.Block, payment *lineage.Event) {
	if payment == nil || payment.TxIndex >= uint64(len(block.Receipts)) {
		e.skip("transfer", "no payment was found to try it on")
		return
	}
	asset, logs := registry.Asset(), block.Receipts[payment.TxIndex].Logs
	switch {
	case !lineage.Received([]lineage.Event{*payment}, 0, asset.Transfers(logs), registry.Address).IsZero():
		e.ok("transfer", "a system log backs the payment of dataset %s", payment.DatasetID)
	case len(asset.OtherTokens(logs)) > 0:
		e.skip("transfer", "the payment of dataset %s moved a token", payment.DatasetID)
	default:
		e.fail("transfer", "no system log moves the payment of dataset %s, so it would be disputed: see the contract's payout below, "+
			"and check that --rpc is a real Arc node, and that --abi-field names the amount", payment.DatasetID)
	}
}

func (e *endpoint) examineState(ctx context.Context, registry common.Address) {
	old := e.head.Number - min(e.head.Number, oldState)
	// An empty call on the newest state shows whether the endpoint lets a block be named.
	_, _, _ = e.LatestCalls(ctx, 0, common.Address{}, [][]byte{{}})
	if e.OnlyLatest() {
		e.warn("old_state", "state is served only at the tag latest: "+
			"indexing works so, and an archive --rpc would find missing logs sooner and tell an earlier reward")
	} else if _, err := e.HasCode(ctx, registry, &old); err != nil {
		e.warn("old_state", "state at block %d is refused: indexing works without it, and an archive --rpc would find missing logs sooner",
			old)
	} else {
		e.ok("old_state", "it serves state at block %d", old)
	}
	switch deployed, err := e.HasCode(ctx, chain.Multicall3, nil); {
	case err != nil:
		e.warn("multicall3", "%v", err)
	case deployed:
		e.ok("multicall3", "state is read in bulk")
	default:
		e.skip("multicall3", "this chain has none, so each read of state is a call")
	}
}

func (e *endpoint) examineBalance(ctx context.Context, registry chain.Registry) {
	switch state, err := registry.Latest(ctx, chain.StateQuery{Balance: true}); {
	case err != nil:
		e.warn("balance", "%v", err)
	case state.Balance == nil:
		e.warn("balance", "it does not tell the registry's balance, so no statement is reconciled: give an --rpc that has eth_getBalance")
	default:
		e.ok("balance", "the registry holds %s", registry.Currency().Format(state.Balance.Big()))
	}
}
