package proxy

import (
	"encoding/json"

	"github.com/ethereum/go-ethereum/common/hexutil"
)

// object is a JSON object whose values stay as they were written.
type object map[string]json.RawMessage

// objectOf gives nil for anything but an object.
func objectOf(value json.RawMessage) (o object) {
	_ = json.Unmarshal(value, &o)
	return o
}

// listOf gives nil for anything but a list.
func listOf(value json.RawMessage) (items []json.RawMessage) {
	_ = json.Unmarshal(value, &items)
	return items
}

// quantity gives 0 for anything but a hexadecimal number.
func quantity(value json.RawMessage) uint64 {
	var n hexutil.Uint64
	_ = json.Unmarshal(value, &n)
	return uint64(n)
}

func orNull(value json.RawMessage) json.RawMessage {
	if value == nil {
		return json.RawMessage("null")
	}
	return value
}

func mustJSON(value any) json.RawMessage {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return encoded
}
