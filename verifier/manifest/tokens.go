package manifest

import (
	"bytes"
	"encoding/json"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// maxToken is how much of a string is kept, since one can be gigabytes. It is enough for a
// gateway's URL, and for a format's name with every letter escaped.
const maxToken = lineage.MaxMappedText * escapeSize

// textToken is the kind of a string, a number or a bare word. Any other token's kind is one of {}[]:, itself.
const textToken = 't'

// token is valid only until the next one.
type token struct {
	kind byte
	// text has its escapes decoded. It is empty if it was over maxToken.
	text []byte
	// startsLine is set in the first column.
	startsLine bool
}

func (t token) is(text string) bool { return string(t.text) == text }

// key is as much of the text as it takes to tell it from any key that we look for.
func (t token) key() []byte { return t.text[:min(len(t.text), lineage.MaxMappedText+1)] }

// tokenSink takes tokens until it is done.
type tokenSink interface {
	take(token)
	done() bool
}

// tokenizer splits a stream of JSON, or of what people write in its place, in bounded memory. It
// takes comments, code fences, single quotes, bare words, and = for a colon, and it never fails.
type tokenizer struct {
	InWord     bool
	Quote      byte   // that ends the current string, or 0
	Escaped    bool   // after a backslash in a string
	CommentEnd string // that ends the current comment, or empty
	Matched    int    // bytes of CommentEnd that were just seen

	Text       []byte
	MidLine    bool
	StartsLine bool // of the current token
}

// commentEnds maps what opens a comment to what ends it.
var commentEnds = map[string]string{"//": "\n", "#": "\n", "/*": "*/", "<!--": "->"}

func (z *tokenizer) scan(p []byte, sink tokenSink) {
	for len(p) > 0 && !sink.done() {
		var used int
		switch {
		case z.CommentEnd != "":
			used = z.scanComment(p)
		case z.Quote != 0:
			used = z.scanString(p, sink)
		case z.InWord:
			used = z.scanWord(p, sink)
		default:
			used = z.scanBetween(p[0], sink)
		}
		if used > 0 {
			z.MidLine = p[used-1] != '\n'
		}
		p = p[used:]
	}
}

// flush ends a word that the end of the stream cut off.
func (z *tokenizer) flush(sink tokenSink) { z.scan([]byte("\n"), sink) }

func (z *tokenizer) scanBetween(c byte, sink tokenSink) (used int) {
	z.Text, z.StartsLine = z.Text[:0], !z.MidLine
	switch {
	case c == ' ', c == '\n', c == '\r', c == '\t':
	case c == '"', c == '\'':
		z.Quote = c
	case c == '=':
		sink.take(token{kind: ':', startsLine: z.StartsLine})
	case c < ' ':
		z.emit(sink) // As a word of its own, a control character soon shows a binary file to be no manifest.
	case endsWord(c):
		sink.take(token{kind: c, startsLine: z.StartsLine})
	default:
		z.InWord = true
		return 0
	}
	return 1
}

func endsWord(c byte) bool {
	switch c {
	case '{', '}', '[', ']', ':', ',', '=', '"':
		return true
	}
	return c <= ' '
}

func (z *tokenizer) scanWord(p []byte, sink tokenSink) (used int) {
	for i, c := range p {
		if endsWord(c) || len(z.Text) > maxToken {
			z.InWord = false
			if !isFence(z.Text) {
				z.emit(sink)
			}
			return i
		}
		z.keep(p[i : i+1])
		if first := z.Text[0]; first != '/' && first != '#' && first != '<' {
			continue
		}
		if end, opens := commentEnds[string(z.Text)]; opens {
			z.InWord, z.CommentEnd = false, end
			return i + 1
		}
	}
	return len(p)
}

// isFence is true of Markdown's code fences, the start of a YAML document and a stray byte order mark.
func isFence(word []byte) bool {
	return bytes.HasPrefix(word, []byte("```")) || bytes.HasPrefix(word, []byte("~~~")) ||
		string(word) == "---" || string(word) == "\ufeff"
}

// scanString also ends a string with its line, so that a lost quote spoils no more than that line.
func (z *tokenizer) scanString(p []byte, sink tokenSink) (used int) {
	for i, c := range p {
		if c == '\n' || (c == z.Quote && !z.Escaped) {
			z.keep(p[:i])
			z.Quote, z.Escaped = 0, false
			z.emit(sink)
			return i + 1
		}
		z.Escaped = c == '\\' && !z.Escaped
	}
	z.keep(p)
	return len(p)
}

func (z *tokenizer) scanComment(p []byte) (used int) {
	for i, c := range p {
		switch c {
		case z.CommentEnd[z.Matched]:
			z.Matched++
		case z.CommentEnd[0]:
			z.Matched = 1
		default:
			z.Matched = 0
		}
		if z.Matched == len(z.CommentEnd) {
			z.CommentEnd, z.Matched = "", 0
			return i + 1
		}
	}
	return len(p)
}

// keep holds one byte more than maxToken, which shows that the text was longer.
func (z *tokenizer) keep(p []byte) {
	room := maxToken + 1 - len(z.Text)
	z.Text = append(z.Text, p[:min(len(p), room)]...)
}

func (z *tokenizer) emit(sink tokenSink) {
	t := token{kind: textToken, startsLine: z.StartsLine}
	if len(z.Text) <= maxToken {
		t.text = unescape(z.Text)
	}
	sink.take(t)
}

// unescape decodes the two escapes that can hide a name or a URL. Text that is not valid JSON stays as it is.
func unescape(text []byte) []byte {
	if !bytes.Contains(text, []byte(`\u00`)) && !bytes.Contains(text, []byte(`\/`)) {
		return text
	}
	var decoded string
	if json.Unmarshal([]byte(`"`+string(text)+`"`), &decoded) != nil {
		return text
	}
	return []byte(decoded)
}
