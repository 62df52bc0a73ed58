package verifier

import (
	"bytes"
	"encoding/json"
)

// maxSpelling is the longest way to write the format's name: quoted, and with every letter escaped.
const maxSpelling = 2 + len(manifestFormat)*len(`\u0000`)

// jsonOutline follows only the strings and brackets of a JSON stream, to find the top-level
// "format". A real decoder would hold each token whole, and one string can be gigabytes.
type jsonOutline struct {
	declared bool // the top-level object says that its format is the manifest's
	other    bool // the stream is not a single object

	opened            bool
	depth, deepest    int64
	inString, escaped bool
	token             []byte // the start of the current top-level string
	inValue, inFormat bool   // after a top-level colon; under the key "format"
}

func (o *jsonOutline) scan(p []byte) {
	for len(p) > 0 && !o.other {
		if o.inString {
			p = o.scanString(p)
			continue
		}
		c := p[0]
		p = p[1:]
		switch {
		case c == ' ', c == '\n', c == '\r', c == '\t':
		case o.depth == 0 && (o.opened || c != '{'):
			o.other = true
		case c == '"':
			o.inString, o.token = true, append(o.token[:0], c)
		case c == '{', c == '[':
			o.opened = true
			o.depth++
			o.deepest = max(o.deepest, o.depth)
		case c == '}', c == ']':
			o.depth--
		case o.depth == 1 && (c == ':' || c == ','):
			o.inValue = c == ':'
		}
	}
}

// scanString returns what follows the string's closing quote.
func (o *jsonOutline) scanString(p []byte) []byte {
	end := 0
	for ; end < len(p) && o.inString; end++ {
		o.inString = o.escaped || p[end] != '"'
		o.escaped = !o.escaped && p[end] == '\\'
	}
	if o.depth == 1 {
		o.token = append(o.token, p[:min(end, maxSpelling-len(o.token))]...)
		switch {
		case o.inString:
		case !o.inValue:
			o.inFormat = spells(o.token, "format")
		case o.inFormat && spells(o.token, manifestFormat):
			o.declared = true
		}
	}
	return p[end:]
}

func spells(token []byte, word string) bool {
	if !bytes.Contains(token, []byte(`\u00`)) {
		return string(token[1:len(token)-1]) == word
	}
	var text string
	return json.Unmarshal(token, &text) == nil && text == word
}
