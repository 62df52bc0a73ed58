package manifest

import (
	"bytes"
	"encoding/json"
	"math"
)

// object is a JSON object's members. A struct would also match keys in another case.
type object map[string]json.RawMessage

// objectOf is nil for any other value.
func objectOf(value json.RawMessage) (members object) {
	if firstByte(value) == '{' {
		_ = json.Unmarshal(value, &members) // The whole file is valid JSON.
	}
	return members
}

// find takes a key as it stands or, failing that, as keys joined by dots. A null counts as absent.
func (o object) find(key string) json.RawMessage {
	if value, found := o[key]; found && string(value) != "null" {
		return value
	}
	for i, c := range key {
		if c != '.' {
			continue
		}
		if value := objectOf(o[key[:i]]).find(key[i+1:]); value != nil {
			return value
		}
	}
	return nil
}

// textOf is empty for a value that is absent or no string. Only the latter is not ok.
func textOf(value json.RawMessage) (text string, ok bool) {
	ok = value == nil || json.Unmarshal(value, &text) == nil
	return text, ok
}

// wholeNumberOf takes 1024.0 for 1024, as some tools write it. A float is exact up to 8 PiB.
func wholeNumberOf(value json.RawMessage) (whole int64, ok bool) {
	var number float64
	if json.Unmarshal(value, &number) != nil || number != math.Trunc(number) || math.Abs(number) >= math.MaxInt64 {
		return 0, false
	}
	return int64(number), true
}

// entry is an item of an array, or a member of an object with its key.
type entry struct {
	key   string
	value json.RawMessage
}

// entriesOf splits an array or an object, in order. Any other value has no entries.
// It stops just past MaxShards, so that millions of tiny entries take no memory.
func entriesOf(list json.RawMessage) (entries []entry) {
	if !opensJSON(list) {
		return nil
	}
	// The whole file is valid JSON, so the decoder cannot fail.
	decoder := json.NewDecoder(bytes.NewReader(list))
	opening, _ := decoder.Token()
	for len(entries) <= MaxShards && decoder.More() {
		var next entry
		if opening == json.Delim('{') {
			key, _ := decoder.Token()
			next.key, _ = key.(string)
		}
		_ = decoder.Decode(&next.value)
		entries = append(entries, next)
	}
	return entries
}

// firstByte is the first that is not white space, or 0.
func firstByte(text []byte) byte {
	if text = bytes.TrimLeft(text, " \t\r\n"); len(text) > 0 {
		return text[0]
	}
	return 0
}

func opensJSON(text []byte) bool {
	first := firstByte(text)
	return first == '{' || first == '['
}
