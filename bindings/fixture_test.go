package bindings_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/big"
	"os"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/math"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/internal/advice"
)

// Property tests draw the same cases on every run, unless -rapid.seed or RAPID_SEED asks for others.
func init() {
	if os.Getenv("RAPID_SEED") == "" {
		if err := flag.Set("rapid.seed", "1"); err != nil {
			panic(err)
		}
	}
}

// must is for steps that only set a test up.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// wantError checks what a user of the command reads: the error with its advice.
func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	err = advice.Add(err)
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want an error with %q", err, part)
		}
	}
}

var (
	reference = must(bindings.Fit(bindings.Spec{}))
	// bothDecoders read the reference contract, with the generated code and with accounts/abi.
	bothDecoders = map[string]*bindings.Contract{
		"reference": reference,
		"supplied":  must(bindings.Fit(bindings.Spec{ABI: json.RawMessage(bindings.RegistryMetaData.ABI)})),
	}
)

// prepend puts entries that are written in JSON in front of an ABI.
func prepend(entries string, abi json.RawMessage) json.RawMessage {
	return fmt.Appendf(nil, "[%s,%s", entries, abi[1:])
}

// words encodes each integer as one word, and pads each string to whole words.
func words(values ...any) []byte {
	var data []byte
	for _, value := range values {
		switch value := value.(type) {
		case int:
			data = append(data, math.U256Bytes(big.NewInt(int64(value)))...)
		case string:
			data = append(data, common.RightPadBytes([]byte(value), (len(value)+31)/32*32)...)
		}
	}
	return data
}

// The required entries, in the notation of declare.
const (
	submitted = "event DatasetSubmitted: uint256 indexed datasetId, uint256 indexed bountyId, " +
		"bytes32 dataSha256, string arweaveTxId, address indexed contributor"
	paid     = "event DatasetPaid: uint256 indexed datasetId, address indexed contributor, uint256 amount"
	datasets = "function datasets: uint256 -> uint256 bountyId, bytes32 dataSha256, string arweaveTxId, address contributor, uint8 status"
)

// declare builds a JSON ABI from lines of the form "TYPE NAME: INPUTS -> OUTPUTS".
func declare(lines ...string) json.RawMessage {
	parameters := func(list string) (parsed []map[string]any) {
		for parameter := range strings.SplitSeq(list, ",") {
			if words := strings.Fields(strings.Replace(parameter, "indexed", "", 1)); len(words) > 0 {
				parsed = append(parsed, map[string]any{
					"type": words[0], "name": strings.Join(words[1:], ""), "indexed": strings.Contains(parameter, "indexed"),
				})
			}
		}
		return parsed
	}
	var entries []map[string]any
	for _, line := range lines {
		head, rest, _ := strings.Cut(line, ":")
		inputs, outputs, _ := strings.Cut(rest, "->")
		words := strings.Fields(head)
		entries = append(entries, map[string]any{
			"type": words[0], "name": words[1], "anonymous": len(words) > 2, "inputs": parameters(inputs), "outputs": parameters(outputs),
		})
	}
	return must(json.Marshal(entries))
}
