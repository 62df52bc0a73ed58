package validators

import (
	"errors"
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"
)

// Registry is the contract that holds the set, on each of Arc's chains.
var Registry = common.HexToAddress("0x3600000000000000000000000000000000000002")

var (
	// ErrUpgraded means that the registry's events can no longer be relied on to tell of every change.
	ErrUpgraded = errors.New("the validator registry was upgraded, or logged an event in an unknown format")
	// ErrMissedEvent means that an event does not fit the set, so an earlier one was left out.
	ErrMissedEvent = errors.New("an earlier event of the validator registry is missing")
)

// EventKind is what happened in the registry.
type EventKind string

// The kinds of event.
const (
	Registered   EventKind = "registered"
	Activated    EventKind = "activated"
	Removed      EventKind = "removed"
	PowerUpdated EventKind = "power_updated"
	// Upgraded also stands for one of the others in a format that we do not know.
	Upgraded EventKind = "upgraded"
)

var eventKinds = map[common.Hash]EventKind{
	topicOf("ValidatorRegistered(uint256,uint64,bytes)"):          Registered,
	topicOf("ValidatorActivated(uint256,uint64)"):                 Activated,
	topicOf("ValidatorRemoved(uint256,uint64)"):                   Removed,
	topicOf("ValidatorVotingPowerUpdated(uint256,uint64,uint64)"): PowerUpdated,
	topicOf("Upgraded(address)"):                                  Upgraded,
}

func topicOf(signature string) common.Hash { return crypto.Keccak256Hash([]byte(signature)) }

// Event is a change to one entry of the registry, or its upgrade.
type Event struct {
	Kind EventKind `json:"kind"`
	ID   uint64    `json:"id,omitempty"`
	// Power is the validator's after the event. Only a registration has a Key.
	Power uint64 `json:"power,omitempty"`
	Key   Key    `json:"key,omitzero"`
}

// EventsIn picks out the logs that bear on the set. The registry's others, such as a change of its owner, do not.
func EventsIn(logs ...*types.Log) (events []Event) {
	for _, log := range logs {
		if log.Address != Registry || len(log.Topics) == 0 {
			continue
		}
		if kind, known := eventKinds[log.Topics[0]]; known {
			events = append(events, decodeEvent(kind, log))
		}
	}
	return events
}

func decodeEvent(kind EventKind, log *types.Log) Event {
	if kind == Upgraded || len(log.Topics) != 2 {
		return Event{Kind: Upgraded}
	}
	// The id is read as the first word, and the data as those after it.
	in := words{data: slices.Concat(log.Topics[1][:], log.Data)}
	event := Event{Kind: kind, ID: in.number(0), Power: in.number(1)}
	count := 2
	switch kind {
	case Registered:
		in.expect(2, 2*wordSize)
		in.expect(3, uint64(len(event.Key)))
		event.Key = Key(in.word(4))
		count = 5
	case PowerUpdated:
		event.Power = in.number(2)
		count = 3
	}
	if in.malformed || len(in.data) != count*wordSize {
		return Event{Kind: Upgraded}
	}
	return event
}

// MayHaveEvent reports whether a block's bloom admits one of the events.
func MayHaveEvent(bloom types.Bloom) bool {
	if !bloom.Test(Registry[:]) {
		return false
	}
	for topic := range eventKinds {
		if bloom.Test(topic[:]) {
			return true
		}
	}
	return false
}

// After is the set at the end of a later block that has these events.
func (s *Set) After(block uint64, events []Event) (*Set, error) {
	next := &Set{ChainID: s.ChainID, Block: block, Validators: slices.Clone(s.Validators)}
	for _, event := range events {
		if err := next.apply(event); err != nil {
			return nil, err
		}
	}
	return next, nil
}

// apply passes over the removal or the new power of an unknown id. That may be an inactive one that a file left out.
func (s *Set) apply(event Event) error {
	place, known := s.find(event.ID)
	switch {
	case event.Kind == Upgraded:
		return ErrUpgraded
	case event.Kind == Registered:
		if err := s.add(Validator{ID: event.ID, Key: event.Key, Power: event.Power}); err != nil {
			return fmt.Errorf("%w: the registration of validator %d %w", ErrMissedEvent, event.ID, err)
		}
	case event.Kind == Activated && !known:
		return fmt.Errorf("%w: validator %d is activated, and its key is unknown", ErrMissedEvent, event.ID)
	case event.Kind == Activated:
		s.Validators[place].Active = true
		s.Validators[place].Power = event.Power
	case event.Kind == Removed && known:
		s.Validators = slices.Delete(s.Validators, place, place+1)
	case event.Kind == PowerUpdated && known:
		s.Validators[place].Power = event.Power
	}
	return nil
}

const wordSize = common.HashLength

// words reads data that is laid out in 32-byte words. A read that does not fit gives zero, and sets malformed.
type words struct {
	data      []byte
	malformed bool
}

func (w *words) word(index int) common.Hash {
	if len(w.data) < (index+1)*wordSize {
		w.malformed = true
		return common.Hash{}
	}
	return common.Hash(w.data[index*wordSize:])
}

func (w *words) number(index int) uint64 {
	number := w.word(index).Big()
	if !number.IsUint64() {
		w.malformed = true
		return 0
	}
	return number.Uint64()
}

func (w *words) expect(index int, want uint64) {
	if w.number(index) != want {
		w.malformed = true
	}
}
