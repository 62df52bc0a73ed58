package manifest

import (
	"bytes"
	"encoding/hex"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// escapeSize is that of a letter as a JSON escape.
	escapeSize = len(`\u0000`)
	// letterSample is how much of a text shows which letters are rare in it.
	letterSample = 1 << 10
)

// formatNames are those of all known formats.
type formatNames []string

func namesOf(mapping lineage.Mapping) formatNames {
	return append(formatNames{ownFormat.name, pathsFormat.name}, mapping.Formats...)
}

// longestSearch is the length of the longest text that occurIn looks for.
func (names formatNames) longestSearch() (longest int) {
	for _, name := range names {
		longest = max(longest, len(name)+1)
	}
	return longest
}

// occurIn is true of any text that spells one of the names, and of little else. A name is written
// as it stands, or with a slash as \/, or with a letter as a \u escape, which hardly any program does.
func (names formatNames) occurIn(p []byte) bool {
	hasEscapes := bytes.IndexByte(p, '\\') >= 0
	hasEscapedSlash := hasEscapes && index(p, `\/`) >= 0
	for _, name := range names {
		if index(p, name) >= 0 {
			return true
		}
		// After the last slash that is escaped, the rest of the name stands as it is.
		for i, letter := range name {
			if hasEscapedSlash && letter == '/' && index(p, `\`+name[i:]) >= 0 {
				return true
			}
		}
	}
	return hasEscapes && escapesAnyOf(p, strings.Join(names, ""))
}

// escapesAnyOf searches for each group of sixteen letters by itself, which passes over the accented letters of a text.
func escapesAnyOf(p []byte, letters string) bool {
	first := index(p, `\u00`)
	if first < 0 {
		return false
	}
	for _, prefix := range []string{`\u002`, `\u003`, `\u004`, `\u005`, `\u006`, `\u007`} {
		group := rune(prefix[len(prefix)-1] - '0')
		hasLetter := strings.ContainsFunc(letters, func(letter rune) bool { return letter/16 == group })
		if hasLetter && escapesInGroup(p[first:], prefix, letters) {
			return true
		}
	}
	return false
}

func escapesInGroup(p []byte, prefix, letters string) bool {
	search := newWordSearch(p, prefix)
	for {
		at := search.index(p)
		if at < 0 || at+escapeSize > len(p) {
			return false
		}
		var letter [1]byte
		_, err := hex.Decode(letter[:], p[at+escapeSize-2:at+escapeSize])
		if err == nil && strings.IndexByte(letters, letter[0]) >= 0 {
			return true
		}
		p = p[at+len(prefix):]
	}
}

func index(p []byte, word string) int { return newWordSearch(p, word).index(p) }

// wordSearch is bytes.Index, led by the word's rarest letter and not its first. On prose that makes
// it several times as fast as hashing, where bytes.Index is slower than hashing. BenchmarkSniffer shows it.
type wordSearch struct {
	word   string
	rarest int
}

func newWordSearch(p []byte, word string) wordSearch {
	search := wordSearch{word: word}
	sample, fewest := p[:min(len(p), letterSample)], letterSample+1
	for i := range len(word) {
		if count := bytes.Count(sample, []byte{word[i]}); count < fewest {
			search.rarest, fewest = i, count
		}
	}
	return search
}

func (s wordSearch) index(p []byte) int {
	for at := 0; at+len(s.word) <= len(p); at++ {
		skip := bytes.IndexByte(p[at+s.rarest:], s.word[s.rarest])
		if skip < 0 {
			break
		}
		at += skip
		if p[at] == s.word[0] && bytes.HasPrefix(p[at:], []byte(s.word)) {
			return at
		}
	}
	return -1
}
