package proof

import (
	"errors"
	"fmt"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/receiptproof"
)

// Why a ledger lacks a receipt.
var (
	ErrNeverKept  = errors.New("is not kept by a ledger that skips the inclusion check")
	ErrNotKeptYet = errors.New("is kept only once the payment's block is final and the indexer has read it")
	ErrNotServed  = errors.New("has not been served by any endpoint, which may have pruned it")
)

// Receipts are what a ledger has kept for a paid dataset's proof. The proof is whole if neither is lacking.
type Receipts struct {
	Payment, Submission KeptReceipt
}

// KeptReceipt is a receipt with its proof, or the reason why the ledger lacks it.
type KeptReceipt struct {
	Inclusion *receiptproof.Inclusion
	Lacking   error
}

// KeptReceipts reads them for a decision that has a payment.
func KeptReceipts(s *ledger.Snapshot, decision *lineage.Decision) (kept Receipts, err error) {
	if kept.Payment, err = keptReceipt(s, "payment", decision.Payment); err != nil {
		return kept, err
	}
	kept.Submission, err = keptReceipt(s, "submission", decision.Submission)
	return kept, err
}

func keptReceipt(s *ledger.Snapshot, name string, event *lineage.Observation) (KeptReceipt, error) {
	if event == nil {
		return KeptReceipt{Lacking: fmt.Errorf("the ledger has not seen the %s", name)}, nil
	}
	stored, err := s.BlockProof(event.Block)
	if err != nil {
		return KeptReceipt{}, err
	}
	if stored != nil {
		block, err := receiptproof.DecodeKept(stored)
		if err != nil {
			damage := fmt.Errorf("the stored proof of block %d is damaged: %w: restore a backup", event.Block.Number, err)
			return KeptReceipt{Lacking: damage}, nil
		}
		// Of a block, format 1 kept only the receipts that pay.
		if inclusion, err := block.Inclusion(event.TxIndex); err == nil {
			return KeptReceipt{Inclusion: inclusion}, nil
		}
	}

	why := ErrNotKeptYet
	tried, err := s.ProofWasTried(event.Block.Number)
	if s.Policy.NoInclusion {
		why = ErrNeverKept
	} else if tried {
		why = ErrNotServed
	}
	return KeptReceipt{Lacking: fmt.Errorf("the %s's receipt %w", name, why)}, err
}
