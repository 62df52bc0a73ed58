package proof

import (
	"errors"
	"fmt"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/validators"
	"github.com/arcv-indexer/arcv-indexer/verifier/receiptproof"
)

// maxChanges bounds the work that a file can cause. Arc's testnet has a few changes a month.
const maxChanges = 2000

// Why a ledger lacks a certificate.
var (
	ErrNotCertified = errors.New("has no valid certificate in the ledger")
	ErrBeforeSet    = errors.New("is no later than the ledger's first validator set, which cannot certify it")
)

// Certificates tie a file's blocks to the keys of Arc's validators. They hold no set: the checker brings that.
type Certificates struct {
	// Payment and Submission are null if the ledger has none for that block.
	Payment    *validators.Certificate `json:"payment"`
	Submission *validators.Certificate `json:"submission"`
	// Changes are all that the writer knows of, from after the block ChangesAfter up to the payment's, in order.
	ChangesAfter uint64      `json:"changes_after"`
	Changes      []SetChange `json:"changes"`
}

// SetChange is a block in which the validator set changed, with the receipts that show how.
type SetChange struct {
	Certificate validators.Certificate `json:"certificate"`
	Receipts    []IndexedReceipt       `json:"receipts"`
}

// IndexedReceipt is the proof of one transaction's receipt.
type IndexedReceipt struct {
	TxIndex uint64 `json:"tx_index"`
	receiptproof.Inclusion
}

func (c *Certificates) checkLimits() error {
	if c == nil {
		return nil
	}
	if len(c.Changes) > maxChanges {
		return fmt.Errorf("it has more than %d changes of the validator set", maxChanges)
	}
	for _, change := range c.Changes {
		for _, receipt := range change.Receipts {
			if len(receipt.Nodes) > maxNodes {
				return fmt.Errorf("a receipt has %d nodes, and no trie is deeper than %d", len(receipt.Nodes), maxNodes)
			}
		}
	}
	return nil
}

// LackingCertificate says why a paid dataset's proof cannot be checked by the validators' keys alone.
// That is nil if it can, or if the ledger follows no validators.
func LackingCertificate(s *ledger.Snapshot, decision *lineage.Decision) (lacking, err error) {
	history, err := s.Validators()
	if err != nil || !history.Pinned() {
		return nil, err
	}
	names := []string{"payment", "submission"}
	for i, event := range []*lineage.Observation{decision.Payment, decision.Submission} {
		if event == nil {
			continue
		}
		certificate, err := s.Certificate(event.Block)
		if err != nil {
			return nil, err
		}
		if certificate != nil {
			continue
		}
		why := ErrNotCertified
		if event.Block.Number <= history.Periods[0].Pin.Block {
			why = ErrBeforeSet
		}
		return fmt.Errorf("block %d, which holds the %s, %w", event.Block.Number, names[i], why), nil
	}
	return nil, nil
}

// keptCertificates is nil if the ledger has a certificate for neither of a paid dataset's blocks.
func keptCertificates(s *ledger.Snapshot, decision *lineage.Decision) (_ *Certificates, err error) {
	kept := &Certificates{Changes: []SetChange{}}
	if kept.Payment, err = s.Certificate(decision.Payment.Block); err != nil {
		return nil, err
	}
	if decision.Submission != nil {
		if kept.Submission, err = s.Certificate(decision.Submission.Block); err != nil {
			return nil, err
		}
	}
	if kept.Payment == nil && kept.Submission == nil {
		return nil, nil
	}

	history, err := s.Validators()
	if err != nil {
		return nil, err
	}
	paid := decision.Payment.Block.Number
	kept.ChangesAfter = history.FollowedSince(paid)
	for _, change := range history.Changes {
		if change.Certificate.Height >= paid {
			break
		}
		receipts, err := keptChangeReceipts(s, change.Certificate.Height)
		if err != nil {
			return nil, err
		}
		kept.Changes = append(kept.Changes, SetChange{Certificate: change.Certificate, Receipts: receipts})
	}
	return kept, nil
}

func keptChangeReceipts(s *ledger.Snapshot, height uint64) (receipts []IndexedReceipt, err error) {
	stored, err := s.ValidatorChangeProof(height)
	if err != nil {
		return nil, err
	}
	damaged := func(cause error) error {
		return fmt.Errorf("the stored proof of block %d is damaged: %w: restore a backup", height, cause)
	}
	kept, err := receiptproof.DecodeKeptSome(stored)
	if err != nil {
		return nil, damaged(err)
	}
	for _, index := range kept.TxIndexes {
		inclusion, err := kept.Kept.Inclusion(index)
		if err != nil {
			return nil, damaged(err)
		}
		receipts = append(receipts, IndexedReceipt{TxIndex: index, Inclusion: *inclusion})
	}
	return receipts, nil
}
