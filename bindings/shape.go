package bindings

import (
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/ethereum/go-ethereum/accounts/abi"
)

const (
	word = 32
	// maxNesting bounds recursion on structs and arrays. Real ABIs stay under five.
	maxNesting = 16
	// maxHead bounds a fixed-size type, and so keeps sizes from overflowing. A log this large would
	// cost over 130 million gas.
	maxHead = 16 << 20
)

type form int

const (
	unsignedForm form = iota + 1
	signedForm
	boolForm
	addressForm
	fixedBytesForm
	// textForm is string or bytes.
	textForm
	arrayForm
	listForm
	tupleForm
)

// shape is an ABI type, reduced to what is needed to check its encoding. go-ethereum's decoder
// cannot serve: it accepts trailing bytes and dirty padding, and reflects on every call.
type shape struct {
	form      form
	canonical string
	// size is the bytes of a word that a value uses, or an array's length.
	size int
	// members are a tuple's, or the one element type of an array or list.
	members []*shape
	// name is the shape's as a member of a tuple.
	name    string
	dynamic bool
	// head is the bytes that the value's inline part takes, not counting what it points to.
	head int
}

// slot is the room that the value takes in its parent's head.
func (s *shape) slot() int {
	if s.dynamic {
		return word
	}
	return s.head
}

var (
	errTooDeep  = fmt.Errorf("types nest more than %d deep", maxNesting)
	errTooLarge = fmt.Errorf("a fixed-size type is larger than %d MiB", maxHead>>20)
	sizedType   = regexp.MustCompile(`^(uint|int|bytes)([1-9][0-9]{0,2})$`)
)

func parseTuple(arguments []abi.ArgumentMarshaling, depth int) (*shape, error) {
	tuple := &shape{form: tupleForm}
	var types []string
	for _, argument := range arguments {
		member, err := parseShape(argument.Type, argument.Components, depth)
		if err != nil {
			return nil, err
		}
		member.name = argument.Name
		tuple.members = append(tuple.members, member)
		tuple.dynamic = tuple.dynamic || member.dynamic
		if tuple.head += member.slot(); tuple.head > maxHead {
			return nil, errTooLarge
		}
		types = append(types, member.canonical)
	}
	tuple.canonical = "(" + strings.Join(types, ",") + ")"
	return tuple, nil
}

func parseShape(name string, components []abi.ArgumentMarshaling, depth int) (*shape, error) {
	if depth > maxNesting {
		return nil, errTooDeep
	}
	if open := strings.LastIndexByte(name, '['); open > 0 && strings.HasSuffix(name, "]") {
		element, err := parseShape(name[:open], components, depth+1)
		if err != nil {
			return nil, err
		}
		return repeated(element, name[open+1:len(name)-1])
	}
	value := func(f form, size int) (*shape, error) {
		return &shape{form: f, canonical: name, size: size, head: word, dynamic: f == textForm}, nil
	}
	switch name {
	case "tuple":
		if len(components) == 0 {
			return nil, errors.New("a struct has no components")
		}
		return parseTuple(components, depth+1)
	case "uint", "int":
		return parseShape(name+"256", nil, depth)
	case "string", "bytes":
		return value(textForm, 0)
	case "address":
		return value(addressForm, 20)
	case "bool":
		return value(boolForm, 1)
	case "function":
		return value(fixedBytesForm, 24)
	}
	if match := sizedType.FindStringSubmatch(name); match != nil {
		size, _ := strconv.Atoi(match[2])
		switch bits := size%8 == 0 && size <= 256; {
		case match[1] == "bytes" && size <= word:
			return value(fixedBytesForm, size)
		case match[1] == "uint" && bits:
			return value(unsignedForm, size/8)
		case match[1] == "int" && bits:
			return value(signedForm, size/8)
		}
	}
	return nil, fmt.Errorf("%.40q is not an ABI type", name)
}

func repeated(element *shape, length string) (*shape, error) {
	s := &shape{form: listForm, canonical: element.canonical + "[" + length + "]", members: []*shape{element}, dynamic: true}
	if length == "" {
		return s, nil
	}
	size, err := strconv.Atoi(length)
	if err != nil || size < 1 {
		return nil, fmt.Errorf("%.40q is not an array's length", length)
	}
	if size > maxHead/element.slot() {
		return nil, errTooLarge
	}
	s.form, s.size, s.dynamic, s.head = arrayForm, size, element.dynamic, size*element.slot()
	return s, nil
}

var (
	errShort   = errors.New("the data ends too early")
	errOffset  = errors.New("an offset does not point where the encoding puts its value")
	errPadding = errors.New("a value has bits set beyond its type")
)

// exactly checks that data is the one canonical encoding of a value of this shape.
func (s *shape) exactly(data []byte) error {
	size, err := s.measure(data)
	if err == nil && size != len(data) {
		return fmt.Errorf("%d bytes are left over", len(data)-size)
	}
	return err
}

// measure checks the value at the start of data, and returns its size. It visits each byte once.
func (s *shape) measure(data []byte) (int, error) {
	switch s.form {
	case tupleForm:
		return measureMembers(data, s.members, 1)
	case arrayForm:
		return measureMembers(data, s.members, s.size)
	}
	if len(data) < word {
		return 0, errShort
	}
	if !s.dynamic {
		if !s.holds(data[:word]) {
			return 0, errPadding
		}
		return word, nil
	}
	length, ok := position(data, len(data)-word)
	if !ok {
		return 0, errShort
	}
	if s.form == listForm {
		size, err := measureMembers(data[word:], s.members, length)
		return word + size, err
	}
	end := word + padded(length)
	if end > len(data) {
		return 0, errShort
	}
	if !all(data[word+length:end], 0) {
		return 0, errPadding
	}
	return end, nil
}

// measureMembers checks count repeats of members: their heads, then their tails in order.
func measureMembers(data []byte, members []*shape, count int) (int, error) {
	stride := 0
	for _, member := range members {
		stride += member.slot()
	}
	if count > 0 && stride > len(data)/count {
		return 0, errShort
	}
	head, tail := 0, stride*count
	for range count {
		for _, member := range members {
			start := head
			if member.dynamic {
				if offset, ok := position(data[head:], len(data)); !ok || offset != tail {
					return 0, errOffset
				}
				start = tail
			}
			size, err := member.measure(data[start:])
			if err != nil {
				return 0, err
			}
			if member.dynamic {
				tail += size
			}
			head += member.slot()
		}
	}
	return tail, nil
}

// holds reports whether one word is a clean value of a one-word shape.
func (s *shape) holds(value []byte) bool {
	switch s.form {
	case fixedBytesForm:
		return all(value[s.size:], 0)
	case boolForm:
		return all(value[:word-1], 0) && value[word-1] <= 1
	case signedForm:
		if value[word-s.size] >= 0x80 {
			return all(value[:word-s.size], 0xff)
		}
	}
	return all(value[:word-s.size], 0)
}

// position reads the word at the start of data as a length or offset of at most limit.
func position(data []byte, limit int) (int, bool) {
	n := binary.BigEndian.Uint64(data[word-8:])
	return int(n), all(data[:word-8], 0) && n <= uint64(limit)
}

func padded(length int) int { return (length + word - 1) / word * word }

func all(data []byte, want byte) bool {
	for _, b := range data {
		if b != want {
			return false
		}
	}
	return true
}
