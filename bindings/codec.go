package bindings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/ethereum/go-ethereum/common"
)

// codec reads and writes one list of parameters with accounts/abi: an event's, or a function's inputs or outputs.
type codec struct {
	parameters []*parameter
	// leaves are the parameters with each struct replaced by its members. A field mapping's positions count these.
	leaves []*parameter
	// indexed has the parameters that a log holds in its topics, and data the others.
	indexed []*parameter
	data    abi.Arguments
}

func newCodec(declared []abi.ArgumentMarshaling) (*codec, error) {
	parameters, err := parseParameters(declared)
	if err != nil {
		return nil, err
	}
	c := &codec{parameters: parameters, leaves: leavesOf(parameters)}
	for _, p := range parameters {
		if p.indexed {
			c.indexed = append(c.indexed, p)
		} else {
			c.data = append(c.data, abi.Argument{Type: *p.typ})
		}
	}
	return c, nil
}

func leavesOf(parameters []*parameter) []*parameter {
	var leaves []*parameter
	for _, p := range parameters {
		if p.opens() {
			leaves = append(leaves, leavesOf(p.members)...)
		} else {
			leaves = append(leaves, p)
		}
	}
	return leaves
}

// canonical is the list of types as a signature has it.
func (c *codec) canonical() string {
	names := make([]string, len(c.parameters))
	for i, p := range c.parameters {
		names[i] = p.typ.String()
	}
	return "(" + strings.Join(names, ",") + ")"
}

// topicOf is the index of the topic that holds a parameter, if one does.
func (c *codec) topicOf(p *parameter) (int, bool) {
	i := slices.Index(c.indexed, p)
	return i + 1, i >= 0
}

// checkLengths fails unless there is a topic for each indexed parameter, and some data for the others.
func (c *codec) checkLengths(indexed []common.Hash, data []byte) error {
	if len(indexed) != len(c.indexed) {
		return fmt.Errorf("it has %d indexed fields, and the ABI %d", len(indexed), len(c.indexed))
	}
	if len(data) < word*len(c.data) {
		return errShort
	}
	return nil
}

func (c *codec) dirtyTopic(i int) error {
	return fmt.Errorf("topic %d is not a clean %s", i+1, c.indexed[i].typ)
}

// unpack returns a value for each parameter. indexed are a log's topics after the first.
// The value of a parameter that is hashed is a common.Hash.
func (c *codec) unpack(indexed []common.Hash, data []byte) ([]any, error) {
	if err := c.checkLengths(indexed, data); err != nil {
		return nil, err
	}
	fromData, err := unpackExactly(c.data, data)
	if err != nil {
		return nil, err
	}
	values := make([]any, len(c.parameters))
	topic := 0
	for i, p := range c.parameters {
		if !p.indexed {
			values[i] = fromData[i-topic]
			continue
		}
		value, clean := unpackTopic(p, &indexed[topic])
		if !clean {
			return nil, c.dirtyTopic(topic)
		}
		values[i] = value
		topic++
	}
	return values, nil
}

// unpackTopic treats integers and addresses apart, since nearly every topic is one and that halves the cost of a log.
func unpackTopic(p *parameter, topic *common.Hash) (value any, clean bool) {
	switch {
	case p.isHashed():
		return *topic, true
	case p.typ.T == abi.UintTy:
		integer, err := abi.ReadInteger(*p.typ, topic[:])
		return integer, err == nil && integersFit(p.typ, integer)
	case p.typ.T == abi.AddressTy:
		address := common.BytesToAddress(topic[:])
		return address, addressTopic(address) == *topic
	}
	values, err := unpackExactly(abi.Arguments{{Type: *p.typ}}, topic[:])
	if err != nil {
		return nil, false
	}
	return values[0], true
}

// unpackLeaves is unpack with a value for each leaf.
func (c *codec) unpackLeaves(indexed []common.Hash, data []byte) ([]any, error) {
	values, err := c.unpack(indexed, data)
	if err != nil {
		return nil, err
	}
	return leafValues(c.parameters, values), nil
}

// leafValues turns a value for each parameter into a value for each leaf.
func leafValues(parameters []*parameter, values []any) []any {
	if !slices.ContainsFunc(parameters, (*parameter).opens) {
		return values
	}
	var leaves []any
	for i, p := range parameters {
		if p.opens() {
			leaves = append(leaves, leafValues(p.members, membersOf(values[i]))...)
		} else {
			leaves = append(leaves, values[i])
		}
	}
	return leaves
}
