package validators

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/text"
)

// MaxFile leaves room for maxValidators entries, however they are indented.
const MaxFile = 1 << 20

// ErrBadFile means that a file does not hold a validator set.
var ErrBadFile = errors.New("the file is not a validator set")

// file is a Set as it is written. Pointers tell a missing number from 0.
type file struct {
	ChainID    *uint64     `json:"chain_id"`
	Block      *uint64     `json:"block"`
	Validators []fileEntry `json:"validators"`
}

type fileEntry struct {
	ID        *uint64 `json:"id"`
	PublicKey string  `json:"public_key"`
	Power     *uint64 `json:"power"`
	Active    *bool   `json:"active,omitempty"`
}

// ParseFile reads a validator file, as an editor saved it. It is the root of all trust, so nothing in it is guessed.
func ParseFile(content []byte) (*Set, error) {
	if len(content) > MaxFile {
		return nil, fmt.Errorf("%w: it is larger than %d MiB", ErrBadFile, MaxFile>>20)
	}
	var set Set
	content, err := text.Decode(content)
	if err == nil {
		err = set.UnmarshalJSON(content)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("it is empty or cut short")
	} else if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		before := content[:min(int(syntax.Offset), len(content))]
		err = fmt.Errorf("line %d is not valid JSON: %w", 1+bytes.Count(before, []byte("\n")), err)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %s", ErrBadFile, text.Printable(err.Error(), 300))
	}
	return &set, nil
}

func (s Set) MarshalJSON() ([]byte, error) {
	written := file{ChainID: &s.ChainID, Block: &s.Block}
	for _, validator := range s.Validators {
		entry := fileEntry{ID: &validator.ID, PublicKey: hexutil.Encode(validator.Key[:]), Power: &validator.Power}
		if !validator.Active {
			entry.Active = new(false)
		}
		written.Validators = append(written.Validators, entry)
	}
	return json.Marshal(written)
}

func (s *Set) UnmarshalJSON(content []byte) error {
	var written file
	if err := text.UnmarshalStrictJSON(content, &written); err != nil {
		return err
	}
	switch {
	case written.ChainID == nil:
		return errors.New(`it lacks "chain_id"`)
	case written.Block == nil:
		return errors.New(`it lacks "block", the last block whose changes the set includes`)
	case *written.Block >= math.MaxInt64:
		return errors.New(`its "block" is beyond any chain`)
	case len(written.Validators) > maxValidators:
		return fmt.Errorf("it has more than %d validators", maxValidators)
	}

	set := Set{ChainID: *written.ChainID, Block: *written.Block}
	for i, entry := range written.Validators {
		validator, err := entry.validator()
		if err == nil {
			err = set.add(validator)
		}
		if err != nil {
			return fmt.Errorf(`entry %d of "validators" %w`, i+1, err)
		}
	}
	if len(set.Voters()) == 0 {
		return errors.New(`its "validators" has none that is active, with a valid key and a power above 0`)
	}
	*s = set
	return nil
}

func (e fileEntry) validator() (Validator, error) {
	switch {
	case e.ID == nil:
		return Validator{}, errors.New(`lacks "id"`)
	case e.Power == nil:
		return Validator{}, errors.New(`lacks "power"`)
	}
	validator := Validator{ID: *e.ID, Power: *e.Power, Active: e.Active == nil || *e.Active}
	if validator.Key.UnmarshalText([]byte(e.PublicKey)) != nil {
		return Validator{}, errors.New(`has no "public_key" of 32 bytes in hex`)
	}
	return validator, nil
}

// add keeps the entries in the order of their ids. Like the registry, it refuses an id or a key that is taken.
func (s *Set) add(validator Validator) error {
	if slices.ContainsFunc(s.Validators, func(other Validator) bool { return other.Key == validator.Key }) {
		return errors.New("repeats a public key")
	}
	place, taken := s.find(validator.ID)
	if taken {
		return fmt.Errorf("repeats the id %d", validator.ID)
	}
	s.Validators = slices.Insert(s.Validators, place, validator)
	return nil
}

func (s *Set) find(id uint64) (place int, found bool) {
	return slices.BinarySearchFunc(s.Validators, id, func(v Validator, id uint64) int { return cmp.Compare(v.ID, id) })
}
