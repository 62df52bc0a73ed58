package validators

import (
	"encoding/hex"
	"errors"
	"maps"
	"strings"

	"filippo.io/edwards25519"
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/crypto"
)

// maxValidators bounds the work that a file or a node can cause. Arc has about twenty.
const maxValidators = 1000

// Key is an Ed25519 public key.
type Key [32]byte

// Address names the key in a certificate. Unlike an account's, it is the start of the hash.
func (k Key) Address() common.Address {
	return common.Address(crypto.Keccak256(k[:])[:common.AddressLength])
}

func (k Key) isOnCurve() bool {
	_, err := new(edwards25519.Point).SetBytes(k[:])
	return err == nil
}

func (k Key) MarshalText() ([]byte, error) { return hexutil.Bytes(k[:]).MarshalText() }

func (k *Key) UnmarshalText(text []byte) error {
	digits := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(string(text))), "0x")
	decoded, err := hex.DecodeString(digits)
	if err != nil || len(decoded) != len(k) {
		return errors.New("it is not 32 bytes in hex")
	}
	*k = Key(decoded)
	return nil
}

// Validator is one entry of the validator registry.
type Validator struct {
	ID    uint64
	Key   Key
	Power uint64
	// Active is false from its registration until its activation.
	Active bool
}

// Set is the registry's entries at the end of a block. They sign the blocks after it, until the set changes.
// Its JSON is the validator file.
type Set struct {
	ChainID    uint64
	Block      uint64
	Validators []Validator
}

// Voters is the power of each key whose vote counts.
type Voters map[Key]uint64

// Voters leaves out the entries that Arc's nodes leave out. Their power is no part of the total either.
func (s *Set) Voters() Voters {
	voters := Voters{}
	for _, validator := range s.Validators {
		if validator.Active && validator.Power > 0 && validator.Key.isOnCurve() {
			voters[validator.Key] = validator.Power
		}
	}
	return voters
}

// Equal reports whether both would accept the same certificates.
func (v Voters) Equal(other Voters) bool { return maps.Equal(v, other) }
