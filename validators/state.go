package validators

import (
	"errors"
	"fmt"
	"math/big"

	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"
)

// An entry's status in the registry. One that was removed has 0.
const (
	statusRegistered = 1
	statusActive     = 2
)

// ErrUnknownState means that the registry's answer or storage is not laid out as we know it, or that there is no registry.
var ErrUnknownState = errors.New("the validator registry's state is not in a known format")

// ActiveSetCall is the input of getActiveValidatorSet().
var ActiveSetCall = crypto.Keccak256([]byte("getActiveValidatorSet()"))[:4]

// activeSetType is constant, and so always valid.
var activeSetType, _ = abi.NewType("tuple[]", "", []abi.ArgumentMarshaling{
	{Name: "status", Type: "uint8"}, {Name: "publicKey", Type: "bytes"}, {Name: "votingPower", Type: "uint64"},
})

// DecodeActiveSet reads the output of getActiveValidatorSet(). It has no ids.
func DecodeActiveSet(output []byte) (Voters, error) {
	var entries []struct {
		Status      uint8
		PublicKey   []byte
		VotingPower uint64
	}
	outputs := abi.Arguments{{Type: activeSetType}}
	values, err := outputs.Unpack(output)
	if err == nil {
		err = outputs.Copy(&entries, values)
	}
	if err != nil || len(entries) > maxValidators {
		return nil, ErrUnknownState
	}
	var set Set
	for _, entry := range entries {
		if len(entry.PublicKey) == len(Key{}) {
			validator := Validator{Key: Key(entry.PublicKey), Power: entry.VotingPower, Active: entry.Status == statusActive}
			set.Validators = append(set.Validators, validator)
		}
	}
	voters := set.Voters()
	if len(voters) == 0 {
		return nil, ErrUnknownState
	}
	return voters, nil
}

// The registry's storage begins at entriesSlot, with the mapping from ids to entries.
var (
	entriesSlot     = common.HexToHash("0xb58da0dce03316992faea3e12c60705b8ac05a309e27e3bc8421e5b271c9d200")
	activeCountSlot = slotAfter(entriesSlot, 1)
	nextIDSlot      = slotAfter(entriesSlot, 4)
)

func slotAfter(slot common.Hash, distance int64) common.Hash {
	return common.BigToHash(new(big.Int).Add(slot.Big(), big.NewInt(distance)))
}

// slotsOf gives where an entry's status, key and power are stored.
func slotsOf(id uint64) []common.Hash {
	status := crypto.Keccak256Hash(common.BigToHash(new(big.Int).SetUint64(id)).Bytes(), entriesSlot[:])
	keyLength := slotAfter(status, 1)
	return []common.Hash{status, crypto.Keccak256Hash(keyLength[:]), slotAfter(status, 2)}
}

// FromStorage lists the registry's entries, with their ids and the inactive ones.
// read gives the values of some slots, one after another. It is called twice.
func FromStorage(read func(slots []common.Hash) ([]byte, error)) ([]Validator, error) {
	counts, err := read([]common.Hash{activeCountSlot, nextIDSlot})
	if err != nil {
		return nil, err
	}
	in := words{data: counts}
	wantActive, nextID := in.number(0), in.number(1)
	if in.malformed || wantActive == 0 || nextID > maxValidators+1 {
		return nil, ErrUnknownState
	}

	var slots []common.Hash
	for id := uint64(1); id < nextID; id++ {
		slots = append(slots, slotsOf(id)...)
	}
	if in.data, err = read(slots); err != nil {
		return nil, err
	}
	var set Set
	var active uint64
	for id := uint64(1); id < nextID; id++ {
		first := 3 * int(id-1)
		status := in.number(first)
		if status != statusRegistered && status != statusActive {
			continue
		}
		validator := Validator{ID: id, Key: Key(in.word(first + 1)), Power: in.number(first + 2), Active: status == statusActive}
		if err := set.add(validator); err != nil {
			return nil, fmt.Errorf("%w: entry %d %w", ErrUnknownState, id, err)
		}
		if validator.Active {
			active++
		}
	}
	if in.malformed || active != wantActive {
		return nil, ErrUnknownState
	}
	return set.Validators, nil
}
