package chain

import (
	"bytes"
	"encoding/json"
	"slices"
	"sync"

	"github.com/valyala/fastjson"
)

const (
	// maxReplyValues bounds the parser's memory. Real replies spend over 30 bytes on a value.
	maxReplyValues = maxReplyBytes / 24
	// keptReplyBytes is the largest reply whose tree is kept for the next one.
	keptReplyBytes = 8 << 20
)

// parser reads one reply at a time. Its tree is several times the size of the reply and costs
// several times more again to grow, so an endpoint's requests take turns with one.
type parser struct {
	sync.Mutex
	tree fastjson.Parser
}

// parse's result is valid until the next call.
func (p *parser) parse(text []byte) (*fastjson.Value, error) {
	if len(text) <= keptReplyBytes {
		return p.tree.ParseBytes(text)
	}
	if bytes.Count(text, []byte(","))+bytes.Count(text, []byte("[")) > maxReplyValues {
		return nil, errReplyTooLarge
	}
	return fastjson.ParseBytes(text)
}

// takeItems hands over the items of a reply's result one by one, so that a long list never becomes one tree.
// It returns the reply without them, or nothing if they are not JSON.
func (p *parser) takeItems(reply []byte, take func(int, *fastjson.Value)) []byte {
	decoder := json.NewDecoder(bytes.NewReader(reply))
	if !enterResultList(decoder) || !decoder.More() {
		return reply
	}
	head, rest := reply[:decoder.InputOffset()], reply[decoder.InputOffset():]
	for i := 0; ; i++ {
		end := itemEnd(rest)
		if end < 0 {
			return nil
		}
		item, err := p.parse(rest[:end])
		if err != nil {
			return nil
		}
		take(i, item)
		if rest[end] != ',' {
			return slices.Concat(head, rest[end:])
		}
		rest = rest[end+1:]
	}
}

// itemEnd finds the comma or bracket that ends the first item of a list, or returns -1. It checks nothing: the parser does.
// fastjson cannot read a list in parts, and cutting it with a json.Decoder takes longer than all the rest of the decoding.
func itemEnd(text []byte) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = closingQuote(text, i+1)
		case '{', '[':
			depth++
		case '}', ']':
			if depth == 0 {
				return i
			}
			depth--
		case ',':
			if depth == 0 {
				return i
			}
		}
	}
	return -1
}

// closingQuote finds the end of the string whose content starts at i, or else of the text.
func closingQuote(text []byte, i int) int {
	for ; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i
		}
	}
	return len(text)
}

// enterResultList reads up to the first item of a reply's result. It reports false if the result is no list.
func enterResultList(decoder *json.Decoder) bool {
	if token, err := decoder.Token(); err != nil || token != json.Delim('{') {
		return false
	}
	for decoder.More() {
		name, err := decoder.Token()
		if err != nil {
			return false
		}
		if name == "result" {
			token, err := decoder.Token()
			return err == nil && token == json.Delim('[')
		}
		var skipped json.RawMessage
		if decoder.Decode(&skipped) != nil {
			return false
		}
	}
	return false
}
