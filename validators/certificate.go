package validators

import (
	"crypto/ed25519"
	"encoding/binary"
	"errors"
	"fmt"
	"math/big"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/text"
)

// maxCertificateBytes is several times what maxValidators signatures take.
const maxCertificateBytes = 1 << 20

// Why a certificate does not count.
var (
	ErrUnknownFormat  = errors.New("its format is unknown")
	ErrRepeatedSigner = errors.New("it repeats a signer")
	ErrBadSignature   = errors.New("it has a wrong signature")
	ErrUnknownSigner  = errors.New("it has a signer that is not in the validator set")
	ErrNoQuorum       = errors.New("its signers have no more than two thirds of the power")
)

// Certificate is the validators' votes to commit one block. Its JSON is the result of arc_getCertificate.
type Certificate struct {
	Height     uint64      `json:"height"`
	Round      uint32      `json:"round"`
	BlockHash  common.Hash `json:"block_hash"`
	Signatures []Signature `json:"signatures"`
}

// Signature is one validator's vote.
type Signature struct {
	Address   common.Address `json:"address"`
	Signature []byte         `json:"signature"`
}

// Block is the one that the certificate is for.
func (c *Certificate) Block() finality.BlockRef {
	return finality.BlockRef{Number: c.Height, Hash: c.BlockHash}
}

// ParseCertificate reads a node's answer. It passes over fields that it does not know, since Verify rebuilds
// all that is signed: under another scheme the signatures fail.
func ParseCertificate(answer []byte) (*Certificate, error) {
	if len(answer) > maxCertificateBytes {
		return nil, fmt.Errorf("%w: it is larger than %d MiB", ErrUnknownFormat, maxCertificateBytes>>20)
	}
	var c Certificate
	if err := text.UnmarshalJSON(answer, &c); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnknownFormat, err)
	}
	if err := c.checkShape(); err != nil {
		return nil, err
	}
	return &c, nil
}

func (c *Certificate) checkShape() error {
	if c.Height == 0 || c.BlockHash == (common.Hash{}) {
		return fmt.Errorf("%w: it names no block", ErrUnknownFormat)
	}
	if count := len(c.Signatures); count == 0 || count > maxValidators {
		return fmt.Errorf("%w: it has %d signatures, not 1 to %d", ErrUnknownFormat, count, maxValidators)
	}
	for _, vote := range c.Signatures {
		if size := len(vote.Signature); size != ed25519.SignatureSize {
			return fmt.Errorf("%w: a signature has %d bytes, not %d", ErrUnknownFormat, size, ed25519.SignatureSize)
		}
	}
	return nil
}

// Verify is nil if more than two thirds of the voters' power signed the block.
// As in Arc's own nodes, one bad vote spoils the certificate, however many good ones it has.
func (c *Certificate) Verify(voters Voters) error {
	if err := c.checkShape(); err != nil {
		return err
	}
	// A sum of powers can pass 64 bits.
	total, signed := new(big.Int), new(big.Int)
	keys := make(map[common.Address]Key, len(voters))
	for key, power := range voters {
		keys[key.Address()] = key
		total.Add(total, new(big.Int).SetUint64(power))
	}

	counted := make(map[common.Address]bool, len(c.Signatures))
	for _, vote := range c.Signatures {
		key, known := keys[vote.Address]
		switch {
		case !known:
			return fmt.Errorf("%w, %#x", ErrUnknownSigner, vote.Address[:])
		case counted[vote.Address]:
			return fmt.Errorf("%w, %#x", ErrRepeatedSigner, vote.Address[:])
		case !ed25519.Verify(key[:], c.precommit(vote.Address), vote.Signature):
			return fmt.Errorf("%w, by %#x", ErrBadSignature, vote.Address[:])
		}
		counted[vote.Address] = true
		signed.Add(signed, new(big.Int).SetUint64(voters[key]))
	}

	twoThirds := new(big.Int).Div(new(big.Int).Lsh(total, 1), big.NewInt(3))
	if signed.Cmp(twoThirds) <= 0 {
		return fmt.Errorf("%w: %s of %s", ErrNoQuorum, signed, total)
	}
	return nil
}

// precommit is the 75 bytes that a validator signs: its vote, in SSZ. They name no chain.
func (c *Certificate) precommit(signer common.Address) []byte {
	const (
		votePrecommit = 1
		// The round and the hash are optional, so each has an offset, and a byte that says it is there.
		roundOffset, hashOffset = 37, 42
		present                 = 1
	)
	vote := []byte{votePrecommit}
	vote = binary.LittleEndian.AppendUint64(vote, c.Height)
	vote = binary.LittleEndian.AppendUint32(vote, roundOffset)
	vote = binary.LittleEndian.AppendUint32(vote, hashOffset)
	vote = append(vote, signer[:]...)
	vote = append(vote, present)
	vote = binary.LittleEndian.AppendUint32(vote, c.Round)
	vote = append(vote, present)
	return append(vote, c.BlockHash[:]...)
}
