package bindings

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"

	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"
)

// The types of ABI entry that matter here.
const (
	eventEntry    = "event"
	functionEntry = "function"
	errorEntry    = "error"
)

// entry is an event, function or error as an ABI declares it.
type entry struct {
	Type, Name      string
	Inputs, Outputs []abi.ArgumentMarshaling
	Anonymous       bool
	StateMutability string

	// signature is empty if a type cannot be read, which matters only for an entry that we need.
	signature string
	// hash is an event's topic0. Its first four bytes select a function or an error.
	hash common.Hash
}

// isReadOnly also holds for a function of an old ABI, which does not say.
func (e entry) isReadOnly() bool {
	return e.StateMutability != "payable" && e.StateMutability != "nonpayable"
}

// identifier is a Solidity name. An entry with any other is dropped, so names are safe to print.
var identifier = regexp.MustCompile(`^[A-Za-z_$][A-Za-z0-9_$]*$`)

func parseEntries(document json.RawMessage) ([]entry, error) {
	var declared []entry
	if err := json.Unmarshal(document, &declared); err != nil {
		if json.Unmarshal(document, new([]string)) == nil {
			return nil, errors.New("the ABI is a list of signatures, not of JSON objects")
		}
		return nil, fmt.Errorf("the ABI is malformed: %w", err)
	}
	var entries []entry
	for _, e := range declared {
		if !identifier.MatchString(e.Name) {
			continue
		}
		e.Type = cmp.Or(e.Type, functionEntry)
		if inputs, err := parseTuple(e.Inputs, 0); err == nil {
			e.signature = e.Name + inputs.canonical
			e.hash = crypto.Keccak256Hash([]byte(e.signature))
		}
		entries = append(entries, e)
	}
	if len(entries) == 0 {
		return nil, errors.New("the ABI declares no event or function")
	}
	return entries, nil
}

func (e entry) selector() [4]byte { return [4]byte(e.hash[:4]) }
