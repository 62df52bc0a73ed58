package manifest

import (
	"regexp"
	"strings"
	"sync"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var listNames = map[lineage.ListKind]string{
	lineage.ListChecksums: "a checksum list",
	lineage.ListUploads:   "a list of Arweave uploads",
}

var (
	// byteArray is a SHA-256 as Rust and Go write it in JSON, or with signs as Java does.
	byteArray = lazyRegexp(`\[(\s*-?[12]?\d?\d\s*,){31}\s*-?[12]?\d?\d\s*\]`)
)

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// readList says whether text lists files in a format that is not ours.
func (s fileStart) readList(text []byte) Contents {
	kind := s.listKind(text)
	if kind == "" {
		return Contents{}
	}
	found := unsupported(
		"it has the committed digest, but looks like %s, and the files that it lists were not checked; "+
			"--manifest-format and --manifest-field describe a JSON format, and --manifest-format none takes all such lists for plain files", listNames[kind])
	found.verdict.List = kind
	return found
}

func (s fileStart) listKind(text []byte) lineage.ListKind {
	if !hasLongWord(text) {
		return ""
	}
	records := countRecords(text)
	if records.ids > 0 && byteArray().Match(text) {
		text = byteArray().ReplaceAll(text, []byte(`"`+strings.Repeat("0", sha256HexSize)+`"`))
		records = countRecords(text)
	}
	if records.ids == 0 && records.names == 0 {
		return ""
	}
	if kind := innerListKind(text); kind != "" {
		return kind
	}
	return records.listKind(records.ids > 0 && s.isJSON(text))
}

// hasLongWord is false of text that can hold no id or digest, which spares most files the search.
func hasLongWord(text []byte) bool {
	const shortestDigest = 22 // MD5 in base64
	length := 0
	for _, c := range text {
		length++
		if !isIDLetter(rune(c)) && c != '+' && c != '/' {
			length = 0
		}
		if length == shortestDigest {
			return true
		}
	}
	return false
}
