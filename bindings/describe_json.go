package bindings

import (
	"encoding/hex"
	"encoding/json"
	"math/big"
	"reflect"
	"strconv"
	"strings"

	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/ethereum/go-ethereum/common"
)

// jsonField is a parameter as a member of a JSON object.
type jsonField struct {
	// key is quoted.
	key     string
	typ     *abi.Type
	members []jsonField
}

// jsonFields gives each parameter a key of its own. One with no name is arg0, arg1 and so on by its position,
// and a key that is taken gains _2, _3 and so on.
func jsonFields(parameters []*parameter) []jsonField {
	names := make([]string, len(parameters))
	// owners has the position of the parameter that has each key. Declared names come first.
	owners := map[string]int{}
	for i, p := range parameters {
		names[i] = withoutNUL(p.name)
		if _, taken := owners[names[i]]; !taken {
			owners[names[i]] = i
		}
	}
	fields := make([]jsonField, len(parameters))
	for i, p := range parameters {
		name := names[i]
		if name == "" {
			name = "arg" + strconv.Itoa(i)
		}
		key := name
		for suffix := 2; ; suffix++ {
			if owner, taken := owners[key]; !taken || owner == i {
				break
			}
			key = name + "_" + strconv.Itoa(suffix)
		}
		owners[key] = i
		fields[i] = jsonField{key: string(appendText(nil, key)), typ: p.typ, members: jsonFields(p.members)}
	}
	return fields
}

func appendObject(out []byte, fields []jsonField, values []any) []byte {
	out = append(out, '{')
	for i, f := range fields {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, f.key...)
		out = append(out, ':')
		out = appendValue(out, f.typ, f.members, values[i])
	}
	return append(out, '}')
}

func appendValue(out []byte, t *abi.Type, members []jsonField, value any) []byte {
	switch value := value.(type) {
	case common.Hash:
		return appendHex(out, value[:])
	case [word]byte:
		// A uint8[32] has this Go type too.
		if t.T == abi.FixedBytesTy {
			return appendHex(out, value[:])
		}
	case common.Address:
		return appendHex(out, value[:])
	case bool:
		return strconv.AppendBool(out, value)
	case string:
		return appendText(out, value)
	}
	switch t.T {
	case abi.UintTy, abi.IntTy:
		return appendDecimal(out, toBig(value))
	case abi.TupleTy:
		return appendObject(out, members, membersOf(value))
	case abi.ArrayTy, abi.SliceTy:
		return appendArray(out, t.Elem, members, reflect.ValueOf(value))
	}
	// What is left is bytes of any or of a fixed length.
	source := reflect.ValueOf(value)
	content := make([]byte, source.Len())
	reflect.Copy(reflect.ValueOf(content), source)
	return appendHex(out, content)
}

func appendArray(out []byte, element *abi.Type, members []jsonField, elements reflect.Value) []byte {
	out = append(out, '[')
	for i := range elements.Len() {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendValue(out, element, members, elements.Index(i).Interface())
	}
	return append(out, ']')
}

func appendDecimal(out []byte, n *big.Int) []byte {
	out = append(out, '"')
	if n.IsUint64() {
		// This is several times faster, and nearly every number takes it.
		out = strconv.AppendUint(out, n.Uint64(), 10)
	} else {
		out = n.Append(out, 10)
	}
	return append(out, '"')
}

func appendHex(out, content []byte) []byte {
	out = append(out, `"0x`...)
	out = hex.AppendEncode(out, content)
	return append(out, '"')
}

func appendText(out []byte, text string) []byte {
	// Marshal cannot fail on a string, and replaces invalid UTF-8.
	quoted, _ := json.Marshal(withoutNUL(text))
	return append(out, quoted...)
}

// withoutNUL replaces the one character that PostgreSQL's jsonb cannot hold.
func withoutNUL(text string) string { return strings.ReplaceAll(text, "\x00", "\uFFFD") }
