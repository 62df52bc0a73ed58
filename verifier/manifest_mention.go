package verifier

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
	"sync"
)

const (
	// formatTail is the part of the format's name that is searched for. It begins with a rare letter.
	formatTail = "v-manifest"
	// fragmentSize is the most for which the shortest spelling, the 15 bytes of the quoted name,
	// always covers a fragment that starts at a multiple of it.
	fragmentSize = 8
)

// mentionsFormat is true of any text that holds the format's name as a JSON string, and of little else.
// Searching is about as slow as hashing, so it is kept for text that has a fragment of the name.
func mentionsFormat(p []byte) bool { return formatFragments().foundIn(p) && hasFormatTail(p) }

// hasFormatTail looks for formatTail, or for one of its letters as a JSON escape.
func hasFormatTail(p []byte) bool {
	if bytes.Contains(p, []byte(formatTail)) {
		return true
	}
	for {
		var found bool
		if _, p, found = bytes.Cut(p, []byte(`\u00`)); !found || len(p) < 2 {
			return false
		}
		if letter, err := strconv.ParseUint(string(p[:2]), 16, 8); err == nil && strings.IndexByte(formatTail, byte(letter)) >= 0 {
			return true
		}
	}
}

// formatFragments is built on first use, since most commands read no artifact.
var formatFragments = sync.OnceValue(func() *fragments { return fragmentsOf(`"` + manifestFormat + `"`) })

// fragments holds every run of fragmentSize bytes in every JSON spelling of a text.
type fragments struct {
	sieve [1 << 16]byte // spares nearly all look-ups in exact
	exact map[uint64]bool
}

func fragmentsOf(text string) *fragments {
	f := &fragments{exact: map[uint64]bool{}}
	for i := range len(text) {
		for _, spelling := range spellings(text[i]) {
			for start := range len(spelling) {
				f.add(spelling[start:], text[i+1:])
			}
		}
	}
	return f
}

// add completes a fragment with the letters that follow, in each way that they can be spelt.
func (f *fragments) add(begun, following string) {
	if len(begun) >= fragmentSize {
		fragment := binary.LittleEndian.Uint64([]byte(begun))
		f.sieve[sieveSlot(fragment)], f.exact[fragment] = 1, true
	} else if following != "" {
		for _, spelling := range spellings(following[0]) {
			f.add(begun+spelling, following[1:])
		}
	}
}

func spellings(letter byte) []string {
	return []string{string(rune(letter)), fmt.Sprintf(`\u%04x`, letter), fmt.Sprintf(`\u%04X`, letter)}
}

// foundIn looks only at multiples of fragmentSize.
func (f *fragments) foundIn(p []byte) bool {
	for p = f.skipClear(p); len(p) >= fragmentSize; p = f.skipClear(p[fragmentSize:]) {
		if f.sift(p) != 0 && f.exact[binary.LittleEndian.Uint64(p)] {
			return true
		}
	}
	return false
}

// skipClear passes over what the sieve rules out. It takes four places to a branch, which is half as fast again as one.
func (f *fragments) skipClear(p []byte) []byte {
	for len(p) >= 4*fragmentSize && f.sift(p)|f.sift(p[fragmentSize:])|f.sift(p[2*fragmentSize:])|f.sift(p[3*fragmentSize:]) == 0 {
		p = p[4*fragmentSize:]
	}
	return p
}

// sift is 0 if p cannot begin with a fragment.
func (f *fragments) sift(p []byte) byte { return f.sieve[sieveSlot(binary.LittleEndian.Uint64(p))] }

// sieveSlot is Fibonacci hashing.
func sieveSlot(fragment uint64) uint16 { return uint16(fragment * 0x9e3779b97f4a7c15 >> 48) }
