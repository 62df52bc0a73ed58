package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/internal/chain"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// doctorPatience outlasts a rate limit, without a long wait on each method that is broken.
	doctorPatience = 3 * time.Second
	// staleHead is many block times of any chain in use.
	staleHead = 5 * time.Minute
	// oldState is far more blocks than a node keeps state for, unless it is an archive.
	oldState = 100_000
)

var multicall3 = common.HexToAddress("0xcA11bde05977b3631167028862bE2a173976CA11")

// patient is one endpoint, with a client of its own so that no other can answer for it.
type patient struct {
	chart
	*chain.Client
	head chain.Header
	// fit is true if it answers and is on the right chain.
	fit, hasContract bool
}

func (d *doctor) eachEndpoint(examine func(i int, p *patient)) {
	var all sync.WaitGroup
	for i, p := range d.endpoints {
		all.Go(func() { examine(i, p) })
	}
	all.Wait()
}

// dial connects to every endpoint, and chooses the one to read the contract through.
func (d *doctor) dial(ctx context.Context) (hangUp func()) {
	for i := range d.config.RPC.URLs {
		d.endpoints = append(d.endpoints, &patient{chart: chart{subject: "rpc", target: fmt.Sprint(i + 1)}})
	}
	d.eachEndpoint(func(i int, p *patient) {
		config := d.config.RPC
		config.URLs, config.Patience = config.URLs[i:i+1], cmp.Or(config.Patience, doctorPatience)
		if err := p.connect(ctx, config, d.config); err != nil {
			p.note("chain", GradeFail, "%v", err)
		}
	})
	for _, p := range d.endpoints {
		if p.fit && (d.node == nil || p.hasContract && !d.node.hasContract) {
			d.node = p
		}
	}
	for _, p := range d.endpoints {
		if p.fit {
			p.compareChain(d.node)
		}
	}
	return func() {
		for _, p := range d.endpoints {
			if p.Client != nil {
				p.Close()
			}
		}
	}
}

func (p *patient) connect(ctx context.Context, rpc chain.Config, config *Config) (err error) {
	if p.Client, err = chain.Dial(ctx, rpc); err != nil {
		return err
	}
	p.target += ", " + p.Name()
	if id := p.Identity().ChainID; config.ChainID != nil && *config.ChainID != id {
		return fmt.Errorf("it is on another chain: its chain ID is %d, not %d: correct --rpc, or --network and --chain-id", id, *config.ChainID)
	}
	if p.head, err = p.Tagged(ctx, "latest"); err != nil {
		return err
	}
	p.hasContract, err = p.HasCode(ctx, config.Registry, nil)
	p.fit = err == nil
	return err
}

func (p *patient) compareChain(chosen *patient) {
	own, want := p.Identity(), chosen.Identity()
	network, named := chain.NetworkByID(own.ChainID)
	switch p.fit = own == want; {
	case !p.fit:
		p.note("chain", GradeFail, "it is on another chain than %s: ID %d and genesis %s, not %d and %s: remove or correct this --rpc",
			chosen.Name(), own.ChainID, own.Genesis.TerminalString(), want.ChainID, want.Genesis.TerminalString())
	case named && network.Genesis != own.Genesis:
		p.note("chain", GradeWarn, "chain %d, but its genesis is not that of %s: check --rpc, unless this is a local copy", own.ChainID, network.Name)
	default:
		p.note("chain", GradeOK, "chain %d", own.ChainID)
	}
}

func (d *doctor) examineEndpoints(ctx context.Context, found *sample) {
	d.eachEndpoint(func(_ int, p *patient) {
		if !p.fit {
			return
		}
		p.examineHead(ctx, d.config)
		p.examineLogs(ctx, d.config)
		p.examineReceipts(ctx, d.config, found)
		p.examineState(ctx, d.config)
	})
}

func (p *patient) examineHead(ctx context.Context, config *Config) {
	if age := max(0, time.Since(time.Unix(p.head.Timestamp, 0))).Round(time.Second); age > staleHead {
		p.note("head", GradeWarn, "block %d is %s old: unless the chain is idle, the node is behind; let it sync, or give another --rpc", p.head.Number, age)
	} else {
		p.note("head", GradeOK, "block %d, %s old", p.head.Number, age)
	}
	tag := config.Finality.Tag()
	if tag == "" {
		p.note("finality", GradeSkipped, "%s needs no block tag", config.Finality)
	} else if final, err := p.Tagged(ctx, tag); err != nil {
		p.note("finality", GradeFail, "%v", err)
	} else {
		p.note("finality", GradeOK, "block %d is %s", final.Number, tag)
	}
}

func (p *patient) examineLogs(ctx context.Context, config *Config) {
	from := p.head.Number - min(p.head.Number, p.LogSpan()-1)
	if logs, err := p.Logs(ctx, config.Registry, from, p.head.Number); err != nil {
		p.note("logs", GradeFail, "%v", err)
	} else {
		p.note("logs", GradeOK, "it served %d blocks in one call", logs.Through-from+1)
	}
}

// examineReceipts prefers the block of a real payment, which on Arc also shows the transfer log.
func (p *patient) examineReceipts(ctx context.Context, config *Config, found *sample) {
	height, payment := p.head.Number, found.lastPayment(p.head.Number)
	if payment != nil {
		height = payment.Block.Number
	}
	p.EachBlock(ctx, []uint64{height}, func(_ uint64, block *chain.Block, err error) {
		switch {
		case errors.Is(err, chain.ErrHistoryUnavailable):
			p.note("receipts", GradeFail, "%v; payments turn final only with an --rpc that keeps receipts", err)
			return
		case err != nil:
			p.note("receipts", GradeFail, "%v", err)
			return
		case block.Unproved == nil:
			p.note("receipts", GradeOK, "the %d receipt(s) of block %d are proved by its hash", len(block.Receipts), height)
		case config.NoInclusion:
			p.note("receipts", GradeWarn, "block %d: %v; --no-inclusion takes the node's word", height, block.Unproved)
		default:
			p.note("receipts", GradeFail, "block %d: %v: give another --rpc or, if the chain has an encoding of its own, --no-inclusion", height, block.Unproved)
		}
		if chain.IsArc(p.Identity().ChainID) {
			p.examineTransfer(config.Registry, block, payment)
		}
	})
}

func (p *patient) examineTransfer(registry common.Address, block *chain.Block, payment *lineage.Event) {
	if payment == nil {
		p.note("transfer", GradeSkipped, "no payment was found to try it on")
		return
	}
	backs := func(t chain.Transfer) bool {
		return t.From == registry && t.To == payment.Account && t.Amount == payment.Amount.Bytes32()
	}
	if payment.TxIndex < uint64(len(block.Receipts)) && slices.ContainsFunc(chain.NativeTransfers(block.Receipts[payment.TxIndex]), backs) {
		p.note("transfer", GradeOK, "a system log backs the payment of dataset %s", payment.DatasetID)
		return
	}
	p.note("transfer", GradeFail, "no system log moves the payment of dataset %s, so it would be disputed: check that --rpc is a real Arc node, and that --abi-field names the amount",
		payment.DatasetID)
}

func (p *patient) examineState(ctx context.Context, config *Config) {
	old := p.head.Number - min(p.head.Number, oldState)
	if _, err := p.HasCode(ctx, config.Registry, &old); err != nil {
		p.note("old_state", GradeWarn, "state at block %d is refused: indexing works without it, and an archive --rpc would find missing logs sooner", old)
	} else {
		p.note("old_state", GradeOK, "it serves state at block %d", old)
	}
	switch deployed, err := p.HasCode(ctx, multicall3, nil); {
	case err != nil:
		p.note("multicall3", GradeWarn, "%v", err)
	case deployed:
		p.note("multicall3", GradeOK, "state is read in bulk")
	default:
		p.note("multicall3", GradeSkipped, "this chain has none, so each read of state is a call")
	}
}
