package bindings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"

	"github.com/arcv-indexer/arcv-indexer/text"
)

// MaxABIFile bounds the file that ReadABI takes. An ABI is tens of kilobytes, and a build artifact that
// carries its syntax tree a few megabytes.
const MaxABIFile = 32 << 20

// maxWrappers bounds the search for the ABI. An explorer's getsourcecode reply, the deepest, has three.
const maxWrappers = 4

const wantedFile = "give a JSON ABI, a list of signatures, a Foundry or Hardhat artifact, solc's output, or an explorer's getabi reply"

// ReadABI returns the compact ABI in a file that holds one bare, as human-readable signatures,
// in a build artifact, in solc's output, or in an explorer's reply.
func ReadABI(file []byte) (json.RawMessage, error) {
	abi, err := readABI(file)
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, wantedFile)
	}
	return abi, nil
}

func readABI(file []byte) (json.RawMessage, error) {
	if len(file) > MaxABIFile {
		return nil, fmt.Errorf("the file is larger than %d MiB", MaxABIFile>>20)
	}
	decoded, err := text.Decode(file)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(decoded)) == 0 {
		return nil, errors.New("the file is empty")
	}
	abi, err := findABI(decoded)
	if err != nil {
		return nil, err
	}
	if _, err := parseEntries(abi); err != nil {
		return nil, err
	}
	var compact bytes.Buffer
	err = json.Compact(&compact, abi)
	return compact.Bytes(), err
}

// solcNotice is what the JavaScript build of solc prints before its JSON.
var solcNotice = regexp.MustCompile(`^>>> .*`)

func findABI(file []byte) (json.RawMessage, error) {
	if startsWithSignature.Match(file) {
		return fromSignatures(lineEnd.Split(string(file), -1))
	}
	file = solcNotice.ReplaceAll(file, nil)
	var document json.RawMessage
	if err := json.Unmarshal(file, &document); err != nil {
		line := 1
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			line += bytes.Count(file[:max(0, syntax.Offset-1)], []byte("\n"))
		}
		return nil, fmt.Errorf("the file is not JSON: line %d: %w", line, err)
	}
	return unwrap(document, 0)
}

// unwrap descends through valid JSON to the array that is the ABI.
func unwrap(document json.RawMessage, depth int) (json.RawMessage, error) {
	var (
		quoted     string
		wrapper    struct{ ABI, Result, Output, Message, Contracts json.RawMessage }
		sources    []struct{ ABI json.RawMessage }
		signatures []string
	)
	switch {
	case depth > maxWrappers:
	case document[0] == '[':
		if json.Unmarshal(document, &sources) == nil && len(sources) == 1 && sources[0].ABI != nil {
			return unwrap(sources[0].ABI, depth+1)
		}
		if json.Unmarshal(document, &signatures) == nil {
			return fromSignatures(signatures)
		}
		return document, nil
	case document[0] == '"' && json.Unmarshal(document, &quoted) == nil:
		var inner json.RawMessage
		if json.Unmarshal([]byte(quoted), &inner) != nil {
			return nil, fmt.Errorf("in place of an ABI the file says %.100q", quoted)
		}
		return unwrap(inner, depth+1)
	case json.Unmarshal(document, &wrapper) == nil:
		if wrapper.ABI == nil && wrapper.Contracts != nil {
			return fromCompilerOutput(wrapper.Contracts)
		}
		// An explorer that has no result says why in its message.
		for _, inner := range []json.RawMessage{wrapper.ABI, wrapper.Result, wrapper.Output, wrapper.Message} {
			if inner != nil && string(inner) != "null" {
				return unwrap(inner, depth+1)
			}
		}
	}
	return nil, errors.New(`the file has no ABI at its top or under "abi", "result" or "contracts"`)
}
