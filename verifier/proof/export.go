package proof

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/ethereum/go-ethereum/common/lru"
	"golang.org/x/time/rate"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/receiptproof"
)

const (
	// A fetch costs two calls, so those who ask for proofs get at most a fifth of Arc's public rate.
	fetchEvery = 5 * time.Second
	fetchBurst = 10
	// fetchTimeout is how long a reader waits for a receipt that the file can do without.
	fetchTimeout = 20 * time.Second
	// cachedFetches take a few megabytes.
	cachedFetches = 1000
)

var (
	// ErrNoProof means that a dataset has no payment that can be proved, at least for now.
	ErrNoProof = errors.New("no proof")
	// ErrNeverKept says why a ledger lacks a receipt, if it was indexed without the inclusion check.
	ErrNeverKept = errors.New("is not kept by a ledger that skips the inclusion check")

	// ErrNoNode means that a receipt is needed which the ledger did not keep, and that the exporter has no node.
	ErrNoNode = errors.New("there is no node to fetch it from")
	// ErrBusy means that the exporter has used its share of the node's rate.
	ErrBusy = errors.New("too many receipts are being fetched")
	// ErrWrongNode means that the exporter's node is on another chain than the ledger.
	ErrWrongNode = errors.New("the node is not on chain")
)

// Exporter writes proof files. However often it is asked, it takes little of a node's rate. It is safe for concurrent use.
type Exporter struct {
	// Advise adds the caller's next step to an error before a file quotes it. It may be nil.
	Advise func(error) error

	node    Node
	fetches *rate.Limiter
	fetched *lru.Cache[lineage.Position, *receiptproof.Inclusion]
}

// Node gives a client. It is asked for each fetch, so one that fails is tried again.
type Node func(context.Context) (*chain.Client, error)

// Connected is the Node of a client that is already dialled.
func Connected(client *chain.Client) Node {
	return func(context.Context) (*chain.Client, error) { return client, nil }
}

// NewExporter fetches from node the receipts that the ledger did not keep. Without a node it exports what was kept.
func NewExporter(node Node) *Exporter {
	return &Exporter{
		node:    node,
		fetches: rate.NewLimiter(rate.Every(fetchEvery), fetchBurst),
		fetched: lru.NewCache[lineage.Position, *receiptproof.Inclusion](cachedFetches),
	}
}

// Export gathers a paid dataset's evidence, whatever its status. It needs the payment's receipt, and does without the submission's.
func (e *Exporter) Export(ctx context.Context, l *ledger.Ledger, id lineage.Uint256) (*File, error) {
	file := &File{Format: Format, Version: Version}
	var decision lineage.Decision
	err := l.View(ctx, func(s *ledger.Snapshot) (err error) {
		if decision, err = s.Decision(id); err != nil {
			return err
		}
		return file.fill(s, id, &decision)
	})
	if err != nil {
		return nil, err
	}
	if file.Payment == nil {
		if file.Payment, err = e.fetch(ctx, file.Dataset.ChainID, decision.Payment.Position); err != nil {
			why := errors.New("is kept only once its block is final and checked")
			if file.Policy.NoInclusion {
				why = ErrNeverKept
			}
			return nil, fmt.Errorf("%w of dataset %s: its payment's receipt %w, and %w", ErrNoProof, id, why, err)
		}
	}
	if decision.Submission == nil {
		file.SubmissionOmitted = "the ledger has not seen the submission"
	} else if file.Submission == nil {
		if file.Submission, err = e.fetch(ctx, file.Dataset.ChainID, decision.Submission.Position); err != nil {
			file.SubmissionOmitted = explain(err, e.Advise)
		}
	}
	return file, ctx.Err()
}

// fill takes all that the ledger has.
func (f *File) fill(s *ledger.Snapshot, id lineage.Uint256, decision *lineage.Decision) (err error) {
	if decision.Payment == nil {
		return fmt.Errorf("%w of dataset %s: it is %s, and the ledger holds no payment for it", ErrNoProof, id, decision.Status)
	}
	if f.Dataset, err = s.Dataset(id); err != nil {
		return err
	}
	// The file holds only what it can prove.
	f.Dataset.History, f.Dataset.Events, f.Dataset.MoreEvents = nil, nil, false
	f.Policy, f.Artifact = s.Policy, decision.ArtifactEvidence
	contract, err := s.Contract()
	if err != nil {
		return err
	}
	if f.Contract, err = contract.Excerpt(); err != nil {
		return err
	}
	if f.Payment, err = keptFor(s, decision.Payment.Position); err == nil && decision.Submission != nil {
		f.Submission, err = keptFor(s, decision.Submission.Position)
	}
	return err
}

// keptFor is nil unless the ledger kept the receipt that holds this log.
func keptFor(s *ledger.Snapshot, at lineage.Position) (*receiptproof.Inclusion, error) {
	stored, err := s.BlockProof(at.Block)
	if err != nil || stored == nil {
		return nil, err
	}
	kept, err := receiptproof.DecodeKept(stored)
	if err != nil {
		return nil, fmt.Errorf("the stored proof of block %d is damaged: %w: restore a backup", at.Block.Number, err)
	}
	// Of a block, only the receipts that pay are kept.
	inclusion, _ := kept.Inclusion(at.TxIndex)
	return inclusion, nil
}

func (e *Exporter) fetch(ctx context.Context, chainID uint64, at lineage.Position) (*receiptproof.Inclusion, error) {
	if inclusion, ok := e.fetched.Get(at); ok {
		return inclusion, nil
	}
	switch {
	case e.node == nil:
		return nil, ErrNoNode
	case !e.fetches.Allow():
		return nil, fmt.Errorf("%w: ask again in %s", ErrBusy, fetchEvery)
	}
	ctx, cancel := context.WithTimeout(chain.WithPriority(ctx, chain.PriorityAudit), fetchTimeout)
	defer cancel()
	node, err := e.node(ctx)
	if err != nil {
		return nil, fmt.Errorf("the node cannot be reached for now: %w", err)
	}
	if node.Identity().ChainID != chainID {
		return nil, fmt.Errorf("%w %d", ErrWrongNode, chainID)
	}
	var inclusion *receiptproof.Inclusion
	node.EachBlock(ctx, []uint64{at.Block.Number}, func(_ uint64, block *chain.Block, failure error) {
		if err = failure; err == nil {
			inclusion, err = prove(block, at)
		}
	})
	if err != nil {
		return nil, fmt.Errorf("block %d could not be proved: %w", at.Block.Number, err)
	}
	e.fetched.Add(at, inclusion)
	return inclusion, nil
}

func prove(block *chain.Block, at lineage.Position) (*receiptproof.Inclusion, error) {
	switch {
	case block.Hash != at.Block.Hash:
		return nil, errors.New("the node has another block at that height")
	case block.Unproved != nil:
		return nil, block.Unproved
	}
	kept, err := receiptproof.Keep(block.RawHeader, block.Encoded, []uint64{at.TxIndex})
	if err != nil {
		return nil, err
	}
	return kept.Inclusion(at.TxIndex)
}
