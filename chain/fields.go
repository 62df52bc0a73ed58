package chain

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"math/big"
	"strconv"

	"github.com/ethereum/go-ethereum/common"
	"github.com/valyala/fastjson"
)

var errNotHex = errors.New("is not hexadecimal data")

// present returns nil for a JSON null.
func present(v *fastjson.Value) *fastjson.Value {
	if v == nil || v.Type() == fastjson.TypeNull {
		return nil
	}
	return v
}

func hexDigits(text []byte) ([]byte, bool) { return bytes.CutPrefix(text, []byte("0x")) }

func decodeBytes(text []byte) ([]byte, error) {
	digits, ok := hexDigits(text)
	data := make([]byte, len(digits)/2)
	if _, err := hex.Decode(data, digits); err != nil || !ok {
		return nil, errNotHex
	}
	return data, nil
}

func decodeFixed(into []byte, v *fastjson.Value) error {
	digits, ok := hexDigits(v.GetStringBytes())
	if !ok || len(digits) != 2*len(into) {
		return fmt.Errorf("is not %d bytes", len(into))
	}
	if _, err := hex.Decode(into, digits); err != nil {
		return errNotHex
	}
	return nil
}

// decodeQuantity also takes leading zeros and JSON numbers, which some nodes send.
func decodeQuantity(v *fastjson.Value) (uint64, error) {
	if v.Type() == fastjson.TypeNumber {
		if n, err := v.Uint64(); err == nil {
			return n, nil
		}
	} else if digits, ok := hexDigits(v.GetStringBytes()); ok {
		if n, err := strconv.ParseUint(string(digits), 16, 64); err == nil {
			return n, nil
		}
	}
	return 0, errors.New("is not a 64-bit quantity")
}

func decodeBig(v *fastjson.Value) (*big.Int, error) {
	const mostDigits = 64
	digits, ok := hexDigits(v.GetStringBytes())
	if ok && len(digits) <= mostDigits {
		if n, ok := new(big.Int).SetString(string(digits), 16); ok && n.Sign() >= 0 {
			return n, nil
		}
	}
	return new(big.Int), errors.New("is not a 256-bit quantity")
}

func quantity(n uint64) string { return `"0x` + strconv.FormatUint(n, 16) + `"` }

// fields reads a JSON object, and keeps the first error so that a decoder reads as a list of fields.
// Every getter requires its field; ask has first for an optional one.
type fields struct {
	object *fastjson.Value
	err    error
}

func (f *fields) has(name string) bool { return present(f.object.Get(name)) != nil }

func (f *fields) check(name string, err error) {
	if err != nil && f.err == nil {
		f.err = fmt.Errorf("%s %w", name, err)
	}
}

func (f *fields) get(name string) *fastjson.Value {
	v := present(f.object.Get(name))
	if v == nil {
		f.check(name, errors.New("is missing"))
	}
	return v
}

func (f *fields) fixed(name string, into []byte) {
	f.check(name, decodeFixed(into, f.get(name)))
}

func (f *fields) hash(name string) (h common.Hash) {
	f.fixed(name, h[:])
	return h
}

func (f *fields) bytes(name string) []byte {
	data, err := decodeBytes(f.get(name).GetStringBytes())
	f.check(name, err)
	return data
}

func (f *fields) uint64(name string) uint64 {
	v := f.get(name)
	if v == nil {
		return 0
	}
	n, err := decodeQuantity(v)
	f.check(name, err)
	return n
}

// atMost reads a quantity that must fit the column it will be stored in.
func (f *fields) atMost(name string, most uint64) uint64 {
	n := f.uint64(name)
	if n > most {
		f.check(name, fmt.Errorf("is %d, above %d", n, most))
	}
	return n
}

func (f *fields) big(name string) *big.Int {
	n, err := decodeBig(f.get(name))
	f.check(name, err)
	return n
}

// list takes null for an empty one, as nodes that are written in Go may send it.
func (f *fields) list(name string) []*fastjson.Value {
	if f.object.Exists(name) && !f.has(name) {
		return nil
	}
	v := f.get(name)
	if v != nil && v.Type() != fastjson.TypeArray {
		f.check(name, errors.New("is not a list"))
	}
	return v.GetArray()
}

// optional reads a field with read if it is there.
func optional[T any](f *fields, name string, read func(string) T) *T {
	if !f.has(name) {
		return nil
	}
	return new(read(name))
}
