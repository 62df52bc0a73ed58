package proof

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/receiptproof"
)

// fetchTimeout is how long a user waits for a receipt that the ledger lacks.
const fetchTimeout = 20 * time.Second

// ErrNoProof means that a dataset has no payment that can be proved, at least for now.
var ErrNoProof = errors.New("no proof")

// ErrWrongNode means that the exporter's node is on another chain than the ledger.
var ErrWrongNode = errors.New("the node is not on chain")

// Exporter writes proof files. Its zero value takes them from the ledger alone.
type Exporter struct {
	// Dial, if set, connects to a node for a receipt that the ledger lacks. The exporter closes the client.
	Dial func(context.Context) (*chain.Client, error)
	// Advise adds the caller's next step to an error before a file quotes it. It may be nil.
	Advise func(error) error
}

// Export gathers a paid dataset's evidence, whatever its status. It needs the payment's receipt, and does without the submission's.
func (e Exporter) Export(ctx context.Context, l *ledger.Ledger, id lineage.Uint256) (*File, error) {
	file := &File{Format: Format, Version: Version}
	var decision lineage.Decision
	var kept Receipts
	err := l.View(ctx, func(s *ledger.Snapshot) (err error) {
		if decision, err = s.Decision(id); err != nil {
			return err
		}
		if err := file.fill(s, id, &decision); err != nil {
			return err
		}
		kept, err = KeptReceipts(s, &decision)
		return err
	})
	if err != nil {
		return nil, err
	}

	if file.Payment, err = e.receipt(ctx, file.Dataset.ChainID, kept.Payment, decision.Payment); err != nil {
		return nil, fmt.Errorf("%w of dataset %s: %w", ErrNoProof, id, err)
	}
	if file.Submission, err = e.receipt(ctx, file.Dataset.ChainID, kept.Submission, decision.Submission); err != nil {
		file.SubmissionOmitted = explain(err, e.Advise)
	}
	return file, ctx.Err()
}

// fill takes all that the ledger has but the receipts.
func (f *File) fill(s *ledger.Snapshot, id lineage.Uint256, decision *lineage.Decision) (err error) {
	if decision.Payment == nil {
		return fmt.Errorf("%w of dataset %s: it is %s, and the ledger holds no payment for it", ErrNoProof, id, decision.Status)
	}
	if f.Dataset, err = s.Dataset(id); err != nil {
		return err
	}
	// The file holds only what it can prove.
	f.Dataset.History, f.Dataset.Events, f.Dataset.MoreEvents = nil, nil, false
	f.Policy, f.MaxFee, f.Artifact = s.Policy, s.Rules.MaxFee, decision.ArtifactEvidence
	if f.Certificates, err = keptCertificates(s, decision); err != nil {
		return err
	}
	contract, err := s.Contract()
	if err != nil {
		return err
	}
	f.Contract, err = contract.Excerpt()
	return err
}

// receipt is the one that the ledger kept of an event, or else the node's.
func (e Exporter) receipt(
	ctx context.Context, chainID uint64, kept KeptReceipt, event *lineage.Observation,
) (*receiptproof.Inclusion, error) {
	if kept.Lacking == nil || e.Dial == nil || event == nil {
		return kept.Inclusion, kept.Lacking
	}
	inclusion, err := e.fetch(ctx, chainID, event.Position)
	if err != nil {
		return nil, fmt.Errorf("%w, and %w", kept.Lacking, err)
	}
	return inclusion, nil
}

func (e Exporter) fetch(ctx context.Context, chainID uint64, at lineage.Position) (inclusion *receiptproof.Inclusion, err error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	node, err := e.Dial(ctx)
	if err != nil {
		return nil, fmt.Errorf("the node cannot be reached for now: %w", err)
	}
	defer node.Close()
	if node.Identity().ChainID != chainID {
		return nil, fmt.Errorf("%w %d", ErrWrongNode, chainID)
	}
	node.EachBlock(ctx, []uint64{at.Block.Number}, func(_ uint64, block *chain.Block, failure error) {
		if err = failure; err == nil {
			inclusion, err = prove(block, at)
		}
	})
	if err != nil {
		return nil, fmt.Errorf("block %d could not be proved: %w", at.Block.Number, err)
	}
	return inclusion, nil
}

func prove(block *chain.Block, at lineage.Position) (*receiptproof.Inclusion, error) {
	switch {
	case block.Hash != at.Block.Hash:
		return nil, errors.New("the node has another block at that height")
	case block.Unproved != nil:
		return nil, block.Unproved
	}
	kept, err := receiptproof.Keep(block.RawHeader, block.Trie, []uint64{at.TxIndex})
	if err != nil {
		return nil, err
	}
	return kept.Inclusion(at.TxIndex)
}
