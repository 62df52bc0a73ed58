package bindings

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ethereum/go-ethereum/accounts/abi"
)

const (
	word = 32
	// maxNesting bounds recursion on structs and arrays. Real ABIs stay under five.
	maxNesting = 16
	// maxMembers bounds a struct or a list of parameters, since accounts/abi takes quadratic time over one.
	maxMembers = 1000
	// maxTypeSize bounds a fixed-size type, and so keeps sizes from overflowing. A log this large would
	// cost over 130 million gas.
	maxTypeSize = 16 << 20
)

var (
	errTooDeep  = fmt.Errorf("types nest more than %d deep", maxNesting)
	errTooMany  = fmt.Errorf("it has more than %d parameters, or members of one struct", maxMembers)
	errTooLarge = fmt.Errorf("a fixed-size type is larger than %d MiB", maxTypeSize>>20)
)

// parameter is a parameter of an event or function, or a member of a struct.
type parameter struct {
	name    string
	indexed bool
	// typ names a struct's members by position, since accounts/abi refuses some names that Solidity allows.
	typ *abi.Type
	// members are those of a struct, or of the struct that an array holds.
	members []*parameter
}

// isHashed reports whether a log holds only the hash of the value.
func (p *parameter) isHashed() bool {
	return p.indexed && (isDynamic(p.typ) || isArray(p.typ) || p.typ.T == abi.TupleTy)
}

// opens reports whether the parameter is a struct whose members can be read.
func (p *parameter) opens() bool { return p.typ.T == abi.TupleTy && !p.indexed }

func parseParameters(declared []abi.ArgumentMarshaling) ([]*parameter, error) {
	// The types are checked first, because accounts/abi takes uint7 for a type and panics on a huge array.
	checked, _, err := checkMembers(declared, 0)
	if err != nil {
		return nil, err
	}
	parameters := make([]*parameter, len(declared))
	for i, argument := range checked {
		typ, err := abi.NewType(argument.Type, "", argument.Components)
		if err != nil {
			return nil, err
		}
		parameters[i] = newParameter(declared[i], &typ)
		parameters[i].indexed = declared[i].Indexed
	}
	return parameters, nil
}

func newParameter(declared abi.ArgumentMarshaling, typ *abi.Type) *parameter {
	p := &parameter{name: declared.Name, typ: typ}
	element := typ
	for isArray(element) {
		element = element.Elem
	}
	for i, member := range element.TupleElems {
		p.members = append(p.members, newParameter(declared.Components[i], member))
	}
	return p
}

// checkMembers returns parameters as accounts/abi takes them, and the least size of their encoding.
func checkMembers(declared []abi.ArgumentMarshaling, depth int) ([]abi.ArgumentMarshaling, int, error) {
	if len(declared) > maxMembers {
		return nil, 0, errTooMany
	}
	var checked []abi.ArgumentMarshaling
	total := 0
	for i, argument := range declared {
		member, size, err := checkType(argument.Type, argument.Components, depth)
		if err != nil {
			return nil, 0, err
		}
		total += size
		if total > maxTypeSize {
			return nil, 0, errTooLarge
		}
		member.Name = "Member" + strconv.Itoa(i)
		checked = append(checked, member)
	}
	return checked, total, nil
}

// checkType returns a type as accounts/abi takes it, and the least size of its encoding.
func checkType(name string, components []abi.ArgumentMarshaling, depth int) (abi.ArgumentMarshaling, int, error) {
	var none abi.ArgumentMarshaling
	if depth > maxNesting {
		return none, 0, errTooDeep
	}
	bracket := strings.LastIndexByte(name, '[')
	switch {
	case bracket > 0 && strings.HasSuffix(name, "]"):
		element, elementSize, err := checkType(name[:bracket], components, depth+1)
		if err != nil {
			return none, 0, err
		}
		element.Type += name[bracket:]
		size, err := leastArraySize(name[bracket+1:len(name)-1], elementSize)
		return element, size, err
	case name == "tuple":
		if len(components) == 0 {
			return none, 0, errors.New("a struct has no components")
		}
		members, size, err := checkMembers(components, depth+1)
		return abi.ArgumentMarshaling{Type: name, Components: members}, size, err
	case name == "uint", name == "int":
		return abi.ArgumentMarshaling{Type: name + "256"}, word, nil
	case isElementary(name):
		return abi.ArgumentMarshaling{Type: name}, word, nil
	}
	return none, 0, fmt.Errorf("%.40q is not an ABI type", name)
}

func leastArraySize(length string, elementSize int) (int, error) {
	if length == "" {
		return word, nil
	}
	count, err := strconv.Atoi(length)
	if err != nil || count < 1 {
		return 0, fmt.Errorf("%.40q is not an array's length", length)
	}
	if count > maxTypeSize/elementSize {
		return 0, errTooLarge
	}
	return count * elementSize, nil
}

var sizedType = regexp.MustCompile(`^(uint|int|bytes)([1-9][0-9]{0,2})$`)

func isElementary(name string) bool {
	switch name {
	case "string", "bytes", "address", "bool", "function":
		return true
	}
	match := sizedType.FindStringSubmatch(name)
	if match == nil {
		return false
	}
	size, _ := strconv.Atoi(match[2])
	if match[1] == "bytes" {
		return size <= word
	}
	return size%8 == 0 && size <= 256
}

// isArray holds for arrays of fixed and of any length.
func isArray(t *abi.Type) bool { return t.T == abi.ArrayTy || t.T == abi.SliceTy }

// isDynamic reports whether a value is reached through an offset.
func isDynamic(t *abi.Type) bool {
	switch t.T {
	case abi.StringTy, abi.BytesTy, abi.SliceTy:
		return true
	case abi.ArrayTy:
		return isDynamic(t.Elem)
	}
	return slices.ContainsFunc(t.TupleElems, isDynamic)
}

// headSize is the room that a value takes among its neighbours: all of it, or only its offset.
func headSize(t *abi.Type) int {
	switch {
	case isDynamic(t):
		return word
	case t.T == abi.ArrayTy:
		return t.Size * headSize(t.Elem)
	case t.T == abi.TupleTy:
		size := 0
		for _, member := range t.TupleElems {
			size += headSize(member)
		}
		return size
	}
	return word
}
