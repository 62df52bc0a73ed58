package bindings

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"

	"github.com/arcv-indexer/arcv-indexer/text"
)

// The types of ABI entry that matter here.
const (
	eventEntry    = "event"
	functionEntry = "function"
	errorEntry    = "error"
)

// maxIndexed is how many topics a log has after its signature.
const maxIndexed = 3

// entry is an event, function or error as an ABI declares it.
type entry struct {
	Type, Name      string
	Inputs, Outputs []abi.ArgumentMarshaling
	Anonymous       bool
	StateMutability string

	// in and out are nil if one of their types cannot be read, which matters only for an entry that we need.
	in, out    *codec
	unreadable error
	// signature is empty if in is nil.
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
	if err := text.UnmarshalJSON(document, &declared); err != nil {
		return nil, fmt.Errorf("the ABI is malformed: %w", err)
	}
	var entries []entry
	for _, e := range declared {
		if !identifier.MatchString(e.Name) {
			continue
		}
		e.Type = cmp.Or(e.Type, functionEntry)
		e.parseTypes()
		entries = append(entries, e)
	}
	if len(entries) == 0 {
		return nil, errors.New("the ABI declares no event or function")
	}
	return entries, nil
}

func (e *entry) parseTypes() {
	var inErr, outErr error
	e.in, inErr = newCodec(e.Inputs)
	e.out, outErr = newCodec(e.Outputs)
	e.unreadable = errors.Join(inErr, outErr)
	if inErr == nil {
		e.signature = e.Name + e.in.canonical()
		e.hash = crypto.Keccak256Hash([]byte(e.signature))
	}
}

// problem says why an entry can play no role, as the end of a sentence that names it. It is empty if it can.
func (e entry) problem() string {
	switch {
	case e.unreadable != nil:
		return "cannot be read: " + e.unreadable.Error()
	case e.Type != eventEntry && len(e.in.indexed)+len(e.out.indexed) > 0:
		return "has an indexed parameter, which only an event can"
	case e.Type == eventEntry && e.Anonymous:
		return "is anonymous, so its logs cannot be told from others"
	case len(e.in.indexed) > maxIndexed:
		return "has more than three indexed parameters, which no log can hold"
	}
	return ""
}

// hasTopic reports whether the entry is an event whose logs begin with its hash.
func (e entry) hasTopic() bool { return e.Type == eventEntry && !e.Anonymous && e.signature != "" }

// answersTo reports whether the entry has this name, or this selector in hex.
func (e entry) answersTo(name string) bool {
	return sameName(e.Name, name) || strings.EqualFold(fmt.Sprintf("%#x", e.selector()), name)
}

func (e entry) selector() [4]byte { return [4]byte(e.hash[:4]) }
