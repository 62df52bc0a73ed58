package bindings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// leaf is one parameter, with structs opened up, and where its value lies.
type leaf struct {
	*shape
	// topic is the index of the topic that holds the value, or 0 if the data does.
	topic int
	// pointers lead from the start of the data to the value, each relative to the last one's target.
	pointers []int
	offset   int
}

// layout says where an entry keeps each of our fields, so that decoding searches for nothing.
type layout struct {
	// topics holds the shapes of the topics after the first. nil stands for a hash of the value.
	topics []*shape
	data   *shape
	// leaves are in declaration order, which is the order that --abi-field counts in.
	leaves []*leaf
	fields [fieldCount]*leaf
}

func newLayout(parameters []abi.ArgumentMarshaling) (*layout, error) {
	declared, err := parseTuple(parameters, 0)
	if err != nil {
		return nil, err
	}
	l := &layout{data: &shape{form: tupleForm}}
	for i, member := range declared.members {
		if !parameters[i].Indexed {
			l.open(member, nil, l.data.head)
			l.data.members = append(l.data.members, member)
			l.data.head += member.slot()
			continue
		}
		l.leaves = append(l.leaves, &leaf{shape: member, topic: len(l.topics) + 1})
		if member.dynamic || member.members != nil {
			member = nil
		}
		l.topics = append(l.topics, member)
	}
	return l, nil
}

func (l *layout) open(s *shape, pointers []int, offset int) {
	if s.dynamic {
		pointers, offset = append(slices.Clip(pointers), offset), 0
	}
	if s.form != tupleForm {
		l.leaves = append(l.leaves, &leaf{shape: s, pointers: pointers, offset: offset})
		return
	}
	for _, member := range s.members {
		l.open(member, pointers, offset)
		offset += member.slot()
	}
}

// describe lists the parameters with the positions that --abi-field takes.
func (l *layout) describe() string {
	var parts []string
	for i, p := range l.leaves {
		if i == maxListed {
			parts = append(parts, "and more")
			break
		}
		part := fmt.Sprintf("%d: %s", i, p.canonical)
		if identifier.MatchString(p.name) {
			part += " " + p.name
		}
		parts = append(parts, part)
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

// values is a log or a return value that matches its layout exactly, so reading it cannot fail.
// A field that the layout lacks reads as zero.
type values struct {
	layout *layout
	topics []common.Hash
	data   []byte
}

func (l *layout) check(topics []common.Hash, data []byte) (values, error) {
	for i, s := range l.topics {
		if s != nil && !s.holds(topics[i+1][:]) {
			return values{}, fmt.Errorf("topic %d is not a clean %s", i+1, s.canonical)
		}
	}
	return values{l, topics, data}, l.data.exactly(data)
}

// at returns the bytes from a field's first word on.
func (v values) at(p *leaf) []byte {
	if p.topic > 0 {
		return v.topics[p.topic][:]
	}
	data := v.data
	for _, pointer := range p.pointers {
		offset, _ := position(data[pointer:], len(data))
		data = data[offset:]
	}
	return data[p.offset:]
}

func (v values) hash(f field) common.Hash {
	if p := v.layout.fields[f]; p != nil {
		return common.Hash(v.at(p))
	}
	return common.Hash{}
}

func (v values) number(f field) lineage.Uint256 {
	value := v.hash(f)
	return lineage.Uint256FromBytes(value[:])
}

func (v values) address(f field) common.Address {
	value := v.hash(f)
	return common.Address(value[word-common.AddressLength:])
}

// text returns a string, or only its hash where the event indexes it.
func (v values) text(f field) (string, common.Hash) {
	p := v.layout.fields[f]
	if p == nil || p.topic > 0 {
		return "", v.hash(f)
	}
	data := v.at(p)
	length, _ := position(data, len(data))
	return string(data[word : word+length]), common.Hash{}
}
