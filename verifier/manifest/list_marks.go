package manifest

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

// fileMarks says which of the two things that name an archived file were seen.
type fileMarks uint8

const (
	hasID fileMarks = 1 << iota
	hasDigest
	idAndDigest = hasID | hasDigest
)

const (
	// An Arweave id is 32 bytes in base64, as a SHA-256 may be.
	base64Size = 43
	hexSize    = 64
	// maxSpaces allows an id, a digest and a name in one value.
	maxSpaces = 3
)

var (
	digestKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)sha.?256|digest|checksum`) })
	// chainHashKey names 64 hex digits that are no file's digest, as in a dataset of tokens and their URIs.
	chainHashKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(txn?|transaction|block).?hash`) })
	base64Digest = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^((?i)sha-?256[-:=])?[\w+/-]{43}=$`) })
)

// marksOf looks for ids and digests in a value, whether bare, in a URL or behind a prefix.
func marksOf(key, value []byte) (found fileMarks) {
	if len(value) < base64Size {
		return 0
	}
	value = bytes.Trim(value, `" `)
	if bytes.Count(value, []byte(" ")) > maxSpaces || bytes.ContainsAny(value, `"{`) {
		return 0 // It is prose, or a quoted document.
	}
	if bytes.IndexByte(value, '=') >= base64Size && base64Digest().Match(value) {
		return hasDigest
	}
	for word := range bytes.FieldsFuncSeq(value, func(r rune) bool { return !isIDLetter(r) }) {
		switch {
		case isHexDigest(word) && !chainHashKey().Match(key):
			found |= hasDigest
		case len(word) == base64Size && digestKey().Match(key):
			found |= hasDigest
		case looksLikeID(word):
			found |= hasID
		}
	}
	return found
}

func isIDLetter(r rune) bool {
	letter := ('a' <= r && r <= 'z') || ('A' <= r && r <= 'Z')
	digit := '0' <= r && r <= '9'
	return letter || digit || r == '-' || r == '_'
}

// looksLikeID takes another spelling of an id too, unless it reads more like a name.
func looksLikeID(word []byte) bool {
	if len(word) != base64Size {
		return false
	}
	mixedCase := !bytes.Equal(word, bytes.ToLower(word)) && !bytes.Equal(word, bytes.ToUpper(word))
	return mixedCase || arweave.CheckID(string(word)) == nil
}

func isHexDigest(word []byte) bool {
	for _, prefix := range []string{"0x", "0X", "sha256-"} {
		word = bytes.TrimPrefix(word, []byte(prefix))
	}
	return len(word) == hexSize && hexPrefix(word) == hexSize
}

// hexPrefix counts the hex digits that text begins with.
func hexPrefix(text []byte) int {
	return len(text) - len(bytes.TrimLeft(text, "0123456789abcdefABCDEF"))
}
