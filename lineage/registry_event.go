package lineage

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
)

// MaxDatasetEvents bounds the events that are shown with one dataset. A sound one has a handful,
// but a contract may let anybody emit more.
const MaxDatasetEvents = 1000

// RegistryEvent is a canonical log of the registry, as the CLI and the API show it.
type RegistryEvent struct {
	ChainID  uint64         `json:"chain_id"`
	Registry common.Address `json:"registry"`
	// Name and Fields are null for a log that is no event of the ABI.
	Name   *string         `json:"name"`
	Fields json.RawMessage `json:"fields"`
	// DatasetID and BountyID are those that the event names, or null.
	DatasetID *Uint256 `json:"dataset_id"`
	BountyID  *Uint256 `json:"bounty_id"`
	LogRef
	// Final is false while a reorg may still take the log away.
	Final bool `json:"final"`
	// Topics and Data are null for a log of a format 1 ledger that no node has served again.
	Topics []common.Hash  `json:"topics"`
	Data   *hexutil.Bytes `json:"data"`
}

// EventField is one of an event's fields as text. A list or a struct is written as JSON.
type EventField struct {
	Name, Value string
}

// withoutHTMLEscapes undoes what encoding/json escapes for HTML's sake. The first pair steps over an escaped backslash.
var withoutHTMLEscapes = strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&")

// Members lists the event's fields in the ABI's order.
func (e *RegistryEvent) Members() (fields []EventField) {
	// The fields are a JSON object of our own writing, or nothing.
	decoder := json.NewDecoder(bytes.NewReader(e.Fields))
	_, _ = decoder.Token()
	for decoder.More() {
		name, err := decoder.Token()
		var value json.RawMessage
		if err != nil || decoder.Decode(&value) != nil {
			break
		}
		field := EventField{Name: fmt.Sprint(name)}
		if json.Unmarshal(value, &field.Value) != nil {
			field.Value = withoutHTMLEscapes.Replace(string(value))
		}
		fields = append(fields, field)
	}
	return fields
}
