package bindings

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/defiweb/go-sigparser"
)

// maxSignature bounds the parser's recursion. A real signature has a few hundred characters.
const maxSignature = 16 << 10

// startsWithSignature tells a file with a signature on each line from JSON. Comments may come first.
var startsWithSignature = regexp.MustCompile(`^(\s*//[^\r\n]*)*\s*(event|function|error|constructor)\b`)

var lineEnd = regexp.MustCompile(`\r\n?|\n`)

// eventWithoutFields is sound Solidity, which the parser refuses.
var eventWithoutFields = regexp.MustCompile(`^event\s+([\w$]+)\s*\(\s*\)\s*;?$`)

// jsonEntry and jsonParameter are the parts of a JSON ABI that a signature gives.
type (
	jsonEntry struct {
		Type            string          `json:"type"`
		Name            string          `json:"name"`
		Inputs          []jsonParameter `json:"inputs"`
		Outputs         []jsonParameter `json:"outputs,omitempty"`
		Anonymous       bool            `json:"anonymous,omitempty"`
		StateMutability string          `json:"stateMutability,omitempty"`
	}
	jsonParameter struct {
		Name       string          `json:"name"`
		Type       string          `json:"type"`
		Indexed    bool            `json:"indexed,omitempty"`
		Components []jsonParameter `json:"components,omitempty"`
	}
)

// fromSignatures makes a JSON ABI of human-readable signatures, as ethers and viem take them.
func fromSignatures(lines []string) (json.RawMessage, error) {
	entries := []jsonEntry{}
	for i, line := range lines {
		line, _, _ = strings.Cut(line, "//")
		// Text that was copied from a web page has other kinds of space.
		if line = strings.Join(strings.Fields(line), " "); line == "" {
			continue
		}
		if len(line) > maxSignature {
			return nil, fmt.Errorf("signature %d is longer than %d KiB", i+1, maxSignature>>10)
		}
		if match := eventWithoutFields.FindStringSubmatch(line); match != nil {
			entries = append(entries, jsonEntry{Type: eventEntry, Name: match[1]})
			continue
		}
		signature, err := sigparser.ParseSignature(line)
		if err != nil {
			return nil, fmt.Errorf("signature %d, %.80q, cannot be read: %w", i+1, line, err)
		}
		entries = append(entries, entryOf(signature))
	}
	return json.Marshal(entries)
}

func entryOf(signature sigparser.Signature) jsonEntry {
	e := jsonEntry{
		Type:      cmp.Or(signature.Kind, sigparser.FunctionKind).String(),
		Name:      signature.Name,
		Inputs:    parametersOf(signature.Inputs),
		Outputs:   parametersOf(signature.Outputs),
		Anonymous: slices.Contains(signature.Modifiers, "anonymous"),
	}
	for _, modifier := range signature.Modifiers {
		if slices.Contains([]string{"view", "pure", "payable", "nonpayable"}, modifier) {
			e.StateMutability = modifier
		}
	}
	// A getter is often written without "view", but never without what it returns.
	if e.Type == functionEntry && e.StateMutability == "" && len(e.Outputs) == 0 {
		e.StateMutability = "nonpayable"
	}
	return e
}

func parametersOf(parsed []sigparser.Parameter) []jsonParameter {
	parameters := make([]jsonParameter, len(parsed))
	for i, p := range parsed {
		typ := cmp.Or(p.Type, "tuple")
		for _, length := range p.Arrays {
			if length < 0 {
				typ += "[]"
			} else {
				typ += fmt.Sprintf("[%d]", length)
			}
		}
		parameters[i] = jsonParameter{Name: p.Name, Type: typ, Indexed: p.Indexed, Components: parametersOf(p.Tuple)}
	}
	return parameters
}
