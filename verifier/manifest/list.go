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

// readList says whether text lists files in a format that is not known.
func (s fileStart) readList(text []byte) Contents {
	kind := s.listKind(text)
	if kind == "" {
		return Contents{}
	}
	found := unsupported("it has the committed digest, but looks like %s, and the files that it lists were not checked; "+
		"%s, and --manifest-format none takes all such lists for plain files", listNames[kind], suggestMapping(text))
	found.verdict.List = kind
	return found
}

// listKind is empty for a text that is no list. There are two ways to be one: a JSON array or object
// in it is made of files (list_json.go), or all of it is, in whatever syntax (list_text.go).
func (s fileStart) listKind(text []byte) lineage.ListKind {
	if !hasLongWord(text) {
		return ""
	}
	values := countValues(text)
	if values.ids > 0 && digestAsBytes().Match(text) {
		text = digestAsBytes().ReplaceAll(text, anyDigest)
		values = countValues(text)
	}
	if values.ids == 0 && values.names == 0 {
		return ""
	}
	if kind := jsonListKind(text); kind != "" {
		return kind
	}
	return values.listKind(values.ids > 0 && s.isJSON(text))
}

var (
	// digestAsBytes is a SHA-256 as Rust and Go write it in JSON, or with signs as Java does. anyDigest stands in for it.
	digestAsBytes = lazyRegexp(`\[(\s*-?[12]?\d?\d\s*,){31}\s*-?[12]?\d?\d\s*\]`)
	anyDigest     = []byte(`"` + strings.Repeat("0", 64) + `"`)
)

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

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
