package chain

import (
	"bytes"
	"errors"
)

// longestNumber is above the 78 digits of a 256-bit number.
const longestNumber = 100

var (
	errNotJSON   = errors.New("it is not JSON")
	errNotList   = errors.New("it is not a list")
	errNotObject = errors.New("it is not an object")
)

// jsonText is a JSON value that is not parsed yet. A reply is cut into such parts, at no cost in memory,
// so that each can be measured before it becomes a tree. fastjson cannot read a value in parts, and
// cutting it with a json.Decoder takes longer than all the rest of the decoding.
type jsonText struct {
	text []byte
	// values is at least the number of values in it.
	values int
}

// cutValue finds the end of the value with which text begins. It leaves most of the grammar to the parser.
func cutValue(text []byte) (value jsonText, rest []byte, err error) {
	text = skipSpace(text)
	depth, values := 0, 1
	for end := 0; end < len(text); {
		length := 1
		switch text[end] {
		case '{', '[':
			depth++
			values++
		case '}', ']':
			depth--
		case ',', ':', ' ', '\t', '\r', '\n':
			if depth == 0 {
				return jsonText{}, nil, errNotJSON
			}
			if text[end] == ',' {
				values++
			}
		case '"':
			length = stringLength(text[end:])
		default:
			length = wordLength(text[end:])
		}
		if length == 0 || depth < 0 {
			break
		}
		if end += length; depth == 0 {
			return jsonText{text: text[:end], values: values}, text[end:], nil
		}
	}
	return jsonText{}, nil, errNotJSON
}

// stringLength includes both quotes. It is 0 if the string does not end.
func stringLength(text []byte) int {
	for end := 1; ; end++ {
		distance := bytes.IndexByte(text[end:], '"')
		if distance < 0 {
			return 0
		}
		end += distance
		backslashes := 0
		for text[end-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return end + 1
		}
	}
}

// wordLength is 0 for anything but a number, true, false or null. No other word may reach
// fastjson, whose error would quote all the text after it, once for each level of nesting.
func wordLength(text []byte) int {
	length := 0
	for length < len(text) && isInNumber(text[length]) {
		length++
	}
	if length > longestNumber {
		return 0
	}
	if length > 0 {
		return length
	}
	for _, word := range [...]string{"true", "false", "null"} {
		if bytes.HasPrefix(text, []byte(word)) {
			return len(word)
		}
	}
	return 0
}

func isInNumber(c byte) bool {
	return '0' <= c && c <= '9' || c == '-' || c == '+' || c == '.' || c == 'e' || c == 'E'
}

func skipSpace(text []byte) []byte {
	for len(text) > 0 && (text[0] == ' ' || text[0] == '\n' || text[0] == '\r' || text[0] == '\t') {
		text = text[1:]
	}
	return text
}

// cutMark takes off one punctuation mark, and the space before it.
func cutMark(text []byte, mark byte) (rest []byte, found bool) {
	if rest = skipSpace(text); len(rest) > 0 && rest[0] == mark {
		return rest[1:], true
	}
	return text, false
}

func (t jsonText) exists() bool { return len(t.text) > 0 }
func (t jsonText) isNull() bool { return string(t.text) == "null" }

func (t jsonText) isList() bool {
	_, found := cutMark(t.text, '[')
	return found
}

// eachItem stops at the first error, which may be visit's.
func (t jsonText) eachItem(visit func(item jsonText) error) error {
	content, found := cutMark(t.text, '[')
	if !found {
		return errNotList
	}
	return eachElement(content, ']', func(text []byte) ([]byte, error) {
		item, rest, err := cutValue(text)
		if err != nil {
			return nil, err
		}
		return rest, visit(item)
	})
}

// member is a value in an object. The zero value is one that the object lacks.
type member struct {
	jsonText
	// end is the offset in the object at which the value ends.
	end int
}

// members finds the first member of each name that is wanted.
func (t jsonText) members(wanted map[string]*member) error {
	content, found := cutMark(t.text, '{')
	if !found {
		return errNotObject
	}
	return eachElement(content, '}', func(text []byte) ([]byte, error) {
		name, rest, err := cutValue(text)
		rest, hasColon := cutMark(rest, ':')
		if err != nil || !hasColon || name.text[0] != '"' {
			return nil, errNotJSON
		}
		value, rest, err := cutValue(rest)
		if into := wanted[string(name.text[1:len(name.text)-1])]; into != nil && !into.exists() {
			*into = member{jsonText: value, end: len(t.text) - len(rest)}
		}
		return rest, err
	})
}

// eachElement has cut take off one element of a list or an object after another, up to the closing mark.
func eachElement(text []byte, closing byte, cut func(text []byte) (rest []byte, err error)) (err error) {
	_, isEmpty := cutMark(text, closing)
	for more := !isEmpty; more; text, more = cutMark(text, ',') {
		if text, err = cut(text); err != nil {
			return err
		}
	}
	if rest, closed := cutMark(text, closing); !closed || len(skipSpace(rest)) > 0 {
		return errNotJSON
	}
	return nil
}
