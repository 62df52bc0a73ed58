package manifest

import "bytes"

const (
	// formatTail is the part of the format's name that is searched for. It has the rarest letters.
	formatTail = "v-manifest"
	// maxSpelling is the longest way to write the format's name: quoted, and with every letter escaped.
	maxSpelling = 2 + len(Format)*len(`\u0000`)
	// letterSample is how much of a text shows which letters are rare in it.
	letterSample = 1 << 10
)

// mentionsFormat is true of any text that spells the format's name, and of little else. It looks for
// formatTail, and for a hyphen or a small letter as a JSON escape, which hardly any program writes.
func mentionsFormat(p []byte) bool {
	if contains(p, formatTail) {
		return true
	}
	if bytes.IndexByte(p, '\\') < 0 {
		return false
	}
	return contains(p, `\u006`) || contains(p, `\u007`) || contains(p, `\u002d`) || contains(p, `\u002D`)
}

// contains is bytes.Contains, led by the word's rarest letter and not its first. On prose that makes
// it several times as fast as hashing, where bytes.Contains is slower than hashing. BenchmarkSniffer shows it.
func contains(p []byte, word string) bool {
	sample, rarest, fewest := p[:min(len(p), letterSample)], 0, letterSample+1
	for i := range len(word) {
		if count := bytes.Count(sample, []byte{word[i]}); count < fewest {
			rarest, fewest = i, count
		}
	}
	for len(p) >= len(word) {
		start := bytes.IndexByte(p[rarest:], word[rarest])
		if start < 0 {
			return false
		}
		if p[start] == word[0] && bytes.HasPrefix(p[start:], []byte(word)) {
			return true
		}
		p = p[start+1:]
	}
	return false
}
