package bindings

import (
	"fmt"

	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/ethereum/go-ethereum/common"
)

// codec reads and writes one list of parameters with accounts/abi: an event's, or a function's inputs or outputs.
type codec struct {
	parameters []*parameter
	// leaves are the parameters with each struct replaced by its members. A field mapping's positions count these.
	leaves []*parameter
	// data holds the parameters that are not indexed.
	data abi.Arguments
}

func newCodec(declared []abi.ArgumentMarshaling) (*codec, error) {
	parameters, err := parseParameters(declared)
	if err != nil {
		return nil, err
	}
	c := &codec{parameters: parameters, leaves: leavesOf(parameters)}
	for _, p := range parameters {
		if !p.indexed {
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

func (c *codec) indexedCount() int { return len(c.parameters) - len(c.data) }

// unpack returns a value for each parameter. indexed are a log's topics after the first.
// The value of a parameter that is hashed is a common.Hash.
func (c *codec) unpack(indexed []common.Hash, data []byte) ([]any, error) {
	if len(indexed) != c.indexedCount() {
		return nil, fmt.Errorf("it has %d indexed fields, and the ABI %d", len(indexed), c.indexedCount())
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
		values[i], err = unpackTopic(p, &indexed[topic])
		topic++
		if err != nil {
			return nil, fmt.Errorf("topic %d is not a clean %s", topic, p.typ)
		}
	}
	return values, nil
}

func unpackTopic(p *parameter, topic *common.Hash) (any, error) {
	if p.isHashed() {
		return *topic, nil
	}
	values, err := unpackExactly(abi.Arguments{{Type: *p.typ}}, topic[:])
	if err != nil {
		return nil, err
	}
	return values[0], nil
}

// leafValues turns a value for each parameter into a value for each leaf.
func leafValues(parameters []*parameter, values []any) []any {
	leaves := make([]any, 0, len(values))
	for i, p := range parameters {
		if p.opens() {
			leaves = append(leaves, leafValues(p.members, membersOf(values[i]))...)
		} else {
			leaves = append(leaves, values[i])
		}
	}
	return leaves
}
