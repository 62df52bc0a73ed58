package lineage

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

// Fingerprint is a digest of the inputs of a piece of work. Evidence counts only for the inputs that it was gathered on.
type Fingerprint = common.Hash

// Stamped is evidence with the fingerprint taken when the work began.
type Stamped[E any] struct {
	Fingerprint Fingerprint
	Evidence    E
}

// Latest is the newest evidence with this fingerprint, or nil.
func Latest[E any](records []Stamped[E], fingerprint Fingerprint) *E {
	for i := len(records) - 1; i >= 0; i-- {
		if records[i].Fingerprint == fingerprint {
			return &records[i].Evidence
		}
	}
	return nil
}

// Fingerprint covers the id and the digest.
func (a Artifact) Fingerprint() Fingerprint {
	return sha256.Sum256(append(a.DataSHA256[:], a.ArweaveTxID...))
}

// Fingerprint covers all of the event, and its block's hash.
func (e *Event) Fingerprint() Fingerprint {
	var buffer [512]byte
	return sha256.Sum256(e.appendTo(buffer[:0]))
}

func (e *Event) appendTo(b []byte) []byte {
	numbers := [...]uint64{e.Block.Number, e.TxIndex, e.LogIndex, uint64(e.Timestamp), uint64(len(e.Kind)), uint64(len(e.ArweaveTxID))}
	for _, n := range numbers {
		b = binary.BigEndian.AppendUint64(b, n)
	}
	words := [...][32]byte{
		e.Block.Hash, e.TxHash, e.DatasetID.Bytes32(), e.BountyID.Bytes32(), e.Amount.Bytes32(), e.DataSHA256, e.ArweaveTxIDHash,
	}
	for _, word := range words {
		b = append(b, word[:]...)
	}
	b = append(b, e.Account[:]...)
	b = append(b, e.Kind...)
	return append(b, e.ArweaveTxID...)
}

// ChainFingerprint covers the submission, the payment and the rejection, and whether they are all
// final: what was read before then says nothing about the canonical chain.
func (f *Facts) ChainFingerprint(horizon finality.Horizon) (fingerprint Fingerprint, final bool) {
	var buffer [1024]byte
	b := buffer[:0]
	final = true
	for _, kind := range [...]EventKind{DatasetSubmitted, DatasetPaid, DatasetRejected} {
		if event := f.First(kind); event != nil {
			b = event.appendTo(b)
			final = final && horizon.Covers(event.Block.Number)
		}
	}
	if final {
		b = append(b, 1)
	}
	return sha256.Sum256(b), final
}

// Artifact is the dataset's commitment. It reports false without a submission, and while
// an id that the log only hashed has not been read from state.
func (f *Facts) Artifact() (Artifact, bool) {
	submission := f.First(DatasetSubmitted)
	if submission == nil {
		return Artifact{}, false
	}
	if submission.ArweaveTxIDHash == (common.Hash{}) {
		return Artifact{submission.ArweaveTxID, submission.DataSHA256}, true
	}
	for _, record := range f.Chain {
		if state := record.Evidence.State; state != nil && submission.namesArweaveID(state.Record.ArweaveTxID) {
			return Artifact{state.Record.ArweaveTxID, submission.DataSHA256}, true
		}
	}
	return Artifact{}, false
}

func (e *Event) namesArweaveID(id string) bool {
	if e.ArweaveTxIDHash != (common.Hash{}) {
		return crypto.Keccak256Hash([]byte(id)) == e.ArweaveTxIDHash
	}
	// Format 1 stored evidence as JSON, which replaces each byte that is not UTF-8, as []rune does.
	return id == e.ArweaveTxID || string([]rune(id)) == string([]rune(e.ArweaveTxID))
}

// IsTwinOf reports whether two datasets' submissions share a digest or a storage id.
func (e *Event) IsTwinOf(other *Event) bool {
	sameID := e.ArweaveTxID == other.ArweaveTxID && e.ArweaveTxIDHash == other.ArweaveTxIDHash
	return e.DatasetID != other.DatasetID && (sameID || e.DataSHA256 == other.DataSHA256)
}
