package chain

import (
	"fmt"
	"slices"
	"sync"

	"github.com/valyala/fastjson"
)

const (
	// A tree costs a copy of its text, and up to 400 bytes for each value while it grows. These limits
	// hold any block with its transactions. Lists of logs, receipts and traces never become one tree.
	maxTreeValues = 100_000
	maxTreeBytes  = 16 << 20

	// The memory of a tree up to this size is used again for the next.
	reusedTreeValues = 10_000
	reusedTreeBytes  = 1 << 20
	// renewAfterValues bounds that memory, in which each place keeps the longest list that it ever held.
	renewAfterValues = 250_000
)

var (
	errTooManyValues = fmt.Errorf("it holds more than %d values", maxTreeValues)
	errValueTooLarge = fmt.Errorf("one result is larger than %d MiB", maxTreeBytes>>20)
)

// parser makes one tree at a time, so an endpoint's requests take turns with it.
type parser struct {
	sync.Mutex
	tree fastjson.Parser
	// parsed counts the values that tree has held.
	parsed int
}

// parse's result is valid until the next call.
func (p *parser) parse(t jsonText) (v *fastjson.Value, err error) {
	switch {
	case t.values > maxTreeValues:
		return nil, errTooManyValues
	case len(t.text) > maxTreeBytes:
		return nil, errValueTooLarge
	case t.values > reusedTreeValues || len(t.text) > reusedTreeBytes:
		v, err = fastjson.ParseBytes(t.text)
	default:
		if p.parsed += t.values; p.parsed > renewAfterValues {
			p.tree, p.parsed = fastjson.Parser{}, t.values
		}
		v, err = p.tree.ParseBytes(t.text)
	}
	if err != nil {
		return nil, errNotJSON
	}
	return v, nil
}

// parseItems hands over the items of a list one by one, and stops at the first error.
func (p *parser) parseItems(list jsonText, take func(index int, item *fastjson.Value) error) error {
	index := -1
	return list.eachItem(func(text jsonText) error {
		item, err := p.parse(text)
		if err != nil {
			return err
		}
		index++
		return take(index, item)
	})
}

// parseInParts is parseItems for one list in an object, which may be null. It then returns the rest of the object.
func (p *parser) parseInParts(object jsonText, name string, take func(index int, item *fastjson.Value) error) (*fastjson.Value, error) {
	var list member
	if err := object.members(map[string]*member{name: &list}); err != nil {
		return nil, err
	}
	if !list.exists() {
		return nil, fmt.Errorf("%s is missing", name)
	}
	if !list.isNull() {
		if err := p.parseItems(list.jsonText, take); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	if len(object.text)-len(list.text) > maxTreeBytes {
		return nil, errValueTooLarge
	}
	rest := slices.Concat(object.text[:list.end-len(list.text)], []byte("[]"), object.text[list.end:])
	return p.parse(jsonText{text: rest, values: object.values - list.values + 2})
}
