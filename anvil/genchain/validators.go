package genchain

import (
	"crypto/ed25519"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math/big"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/ethereum/go-ethereum/rpc"
)

// ValidatorRegistry is where Arc keeps its validator set.
var ValidatorRegistry = common.HexToAddress("0x3600000000000000000000000000000000000002")

var (
	selActiveValidators = selectorOf("getActiveValidatorSet()")
	validatorsSlot      = common.HexToHash("0xb58da0dce03316992faea3e12c60705b8ac05a309e27e3bc8421e5b271c9d200")

	errNoCertificate = &refusal{-32004, "Certificate not found"}
)

// Validator signs blocks. Its key follows from its name. Ids count from 1, in the order of registration.
type Validator struct {
	Name  string
	Power uint64
}

// Validators gives each name the power that Arc's validators began with.
func Validators(names ...string) (set []Validator) {
	for _, name := range names {
		set = append(set, Validator{Name: name, Power: 2000})
	}
	return set
}

func (v Validator) privateKey() ed25519.PrivateKey {
	return ed25519.NewKeyFromSeed(keccak(v.Name).Bytes())
}

// PublicKey is the validator's Ed25519 key.
func (v Validator) PublicKey() common.Hash { return common.Hash(v.privateKey()[ed25519.SeedSize:]) }

// Certificate is the result of arc_getCertificate, in round 0, as these validators would sign it.
func Certificate(height uint64, hash common.Hash, signers []Validator) []byte {
	t := text(fmt.Appendf(nil, `{"height":%d,"round":0,"block_hash":"%s","signatures":[`, height, hash.Hex()))
	for _, signer := range signers {
		address := crypto.Keccak256(signer.PublicKey().Bytes())[:common.AddressLength]
		vote := slices.Concat(
			[]byte{1}, binary.LittleEndian.AppendUint64(nil, height), []byte{37, 0, 0, 0, 42, 0, 0, 0},
			address, []byte{1, 0, 0, 0, 0, 1}, hash[:])
		signature := base64.StdEncoding.EncodeToString(ed25519.Sign(signer.privateKey(), vote))
		t = fmt.Appendf(t.comma(), `{"address":"%#x","signature":"%s"}`, address, signature)
	}
	return t.raw("]}")
}

// seat is an entry of the validator registry. Its status is the registry's own number.
type seat struct {
	Validator
	status uint64
}

const (
	seatRemoved = iota
	seatRegistered
	seatActive
)

func genesisSeats(set []Validator) (seats []seat) {
	for _, validator := range set {
		seats = append(seats, seat{validator, seatActive})
	}
	return seats
}

// Validators returns those that are active at the end of the block. They sign the next one.
func (b *Block) Validators() (active []Validator) {
	for _, seat := range b.seats {
		if seat.status == seatActive {
			active = append(active, seat.Validator)
		}
	}
	return active
}

// ValidatorFile is the set at the end of the block, as a user pins it.
func (b *Block) ValidatorFile() []byte {
	t := text(fmt.Appendf(nil, `{"chain_id":%d,"block":%d,"validators":[`, b.chain.config.ChainID, b.Number))
	for i, seat := range b.seats {
		if seat.status != seatRemoved {
			t = fmt.Appendf(t.comma(), `{"id":%d,"public_key":"%s","power":%d,"active":%t}`,
				i+1, seat.PublicKey().Hex(), seat.Power, seat.status == seatActive)
		}
	}
	return t.raw("]}")
}

// getCertificate serves only blocks that the chain has finalized: validators sign no fork, whatever the node believes.
func (n *Node) getCertificate(t text, p params) (text, *refusal) {
	if n.chain.config.Validators == nil {
		return nil, errNoMethod
	}
	var height uint64
	if err := p.scan(&height); err != nil {
		return nil, err
	}
	if height == 0 {
		return nil, &refusal{-32602, "invalid params: the height must be at least 1"}
	}
	b := n.tip().ancestor(height)
	if b == nil || !n.chain.agreedAt(n.chain.finalized).includes(b) {
		return nil, errNoCertificate
	}
	return t.certificate(b), nil
}

func (t text) certificate(b *Block) text {
	if r := b.rendered(); r != nil {
		return append(t, r.certificate...)
	}
	signers := slices.DeleteFunc(b.parent.Validators(), func(v Validator) bool { return v.Power == 0 })
	return append(t, Certificate(b.Number, b.Hash, signers)...)
}

// activeValidators is the output of getActiveValidatorSet().
func (b *Block) activeValidators() words {
	const entryWords = 5
	active := b.Validators()
	count := uint64(len(active))
	offsets, entries := words{}.uint(wordSize).uint(count), words{}
	for i, validator := range active {
		offsets = offsets.uint((count + uint64(i)*entryWords) * wordSize)
		entries = entries.uint(seatActive).uint(3 * wordSize).uint(validator.Power).bytes(validator.PublicKey().Bytes())
	}
	return append(offsets, entries...)
}

// getStorageAt knows the validator registry's entries and counts, and no other storage.
func (n *Node) getStorageAt(t text, p params) (text, *refusal) {
	var address common.Address
	var slot common.Hash
	var ref rpc.BlockNumberOrHash
	if err := p.scan(&address, &slot, &ref); err != nil {
		return nil, err
	}
	b := n.byReference(ref)
	if b == nil {
		return nil, errNoBlock
	}
	var value common.Hash
	if address == ValidatorRegistry && b.seats != nil {
		value = b.validatorStorage()[slot]
	}
	return t.data("", value[:]), nil
}

func (b *Block) validatorStorage() map[common.Hash]common.Hash {
	after := func(slot common.Hash, n int64) common.Hash {
		return common.BigToHash(new(big.Int).Add(slot.Big(), big.NewInt(n)))
	}
	storage := map[common.Hash]common.Hash{
		after(validatorsSlot, 1): uintWord(uint64(len(b.Validators()))),
		after(validatorsSlot, 4): uintWord(uint64(len(b.seats) + 1)),
	}
	for i, seat := range b.seats {
		if seat.status == seatRemoved {
			continue
		}
		entry := crypto.Keccak256Hash(uintWord(uint64(i+1)).Bytes(), validatorsSlot[:])
		storage[entry] = uintWord(seat.status)
		storage[crypto.Keccak256Hash(after(entry, 1).Bytes())] = seat.PublicKey()
		storage[after(entry, 2)] = uintWord(seat.Power)
	}
	return storage
}

// RegisterValidator gives a validator the next id. It does not sign until it is activated.
type RegisterValidator Validator

//nolint:unparam // Every Tx has this signature.
func (tx RegisterValidator) apply(_ *registry, b *Block) ([]event, error) {
	validator := Validator(tx)
	b.seats = append(slices.Clip(b.seats), seat{validator, seatRegistered})
	data := words{}.uint(tx.Power).uint(2 * wordSize).bytes(validator.PublicKey().Bytes())
	return validatorEvent("ValidatorRegistered(uint256,uint64,bytes)", uint64(len(b.seats)), data), nil
}

// ActivateValidator lets the registered validator with this id sign, from the next block on.
type ActivateValidator uint64

func (tx ActivateValidator) apply(_ *registry, b *Block) ([]event, error) {
	return b.changeSeat(uint64(tx), "ValidatorActivated(uint256,uint64)", func(s *seat) words {
		s.status = seatActive
		return words{}.uint(s.Power)
	})
}

// RemoveValidator removes the validator with this id.
type RemoveValidator uint64

func (tx RemoveValidator) apply(_ *registry, b *Block) ([]event, error) {
	return b.changeSeat(uint64(tx), "ValidatorRemoved(uint256,uint64)", func(s *seat) words {
		s.status = seatRemoved
		return words{}.uint(s.Power)
	})
}

// SetValidatorPower changes a validator's power.
type SetValidatorPower struct{ ID, Power uint64 }

func (tx SetValidatorPower) apply(_ *registry, b *Block) ([]event, error) {
	return b.changeSeat(tx.ID, "ValidatorVotingPowerUpdated(uint256,uint64,uint64)", func(s *seat) words {
		data := words{}.uint(s.Power).uint(tx.Power)
		s.Power = tx.Power
		return data
	})
}

// UpgradeValidatorRegistry logs that the registry has new code. The set stays as it is.
type UpgradeValidatorRegistry struct{}

//nolint:unparam // Every Tx has this signature.
func (UpgradeValidatorRegistry) apply(*registry, *Block) ([]event, error) {
	return []event{Emit{*newLog(ValidatorRegistry, nil, keccak("Upgraded(address)"), addressWord(stranger))}}, nil
}

func (RegisterValidator) message(common.Address) message { return callTo(ValidatorRegistry, nil) }
func (ActivateValidator) message(common.Address) message { return callTo(ValidatorRegistry, nil) }
func (RemoveValidator) message(common.Address) message   { return callTo(ValidatorRegistry, nil) }
func (SetValidatorPower) message(common.Address) message { return callTo(ValidatorRegistry, nil) }
func (UpgradeValidatorRegistry) message(common.Address) message {
	return callTo(ValidatorRegistry, nil)
}

// changeSeat edits a copy, since blocks share their seats.
func (b *Block) changeSeat(id uint64, signature string, change func(*seat) (data words)) ([]event, error) {
	if id == 0 || id > uint64(len(b.seats)) || b.seats[id-1].status == seatRemoved {
		return nil, fmt.Errorf("validator %d: InvalidRegistrationId", id)
	}
	b.seats = slices.Clone(b.seats)
	return validatorEvent(signature, id, change(&b.seats[id-1])), nil
}

func validatorEvent(signature string, id uint64, data words) []event {
	return []event{Emit{*newLog(ValidatorRegistry, data, keccak(signature), uintWord(id))}}
}
