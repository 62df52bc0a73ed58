package manifest

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func sniff(text []byte, writeSize int) *Sniffer {
	sniffer := new(Sniffer)
	for piece := range slices.Chunk(text, writeSize) {
		_, _ = sniffer.Write(piece)
	}
	return sniffer
}

// Each letter of the name may be escaped or not, and the name may lie anywhere in a write or across two.
func TestSnifferSeesEverySpellingAtEveryOffset(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	padding := strings.Repeat(" ", 3*maxSpelling)
	for escapes := range 1 << len(Format) {
		var name string
		for i, letter := range Format {
			if escapes>>i&1 == 0 {
				name += string(letter)
			} else {
				name += fmt.Sprintf([]string{`\u%04x`, `\u%04X`}[random.IntN(2)], letter)
			}
		}
		for offset := range 4 {
			before := `{"format":` + padding[offset:]
			text := []byte(before + `"` + name + `"` + padding + "}")
			for _, writeSize := range []int{len(text), len(before) + 1 + random.IntN(len(name)+1)} {
				if !sniff(text, writeSize).suspect() {
					t.Fatalf("missed %s at byte %d, in writes of %d", name, len(before), writeSize)
				}
			}
		}
	}
}

func TestSnifferLetsTheWordManifestPass(t *testing.T) {
	if text := `{"notes":"` + strings.Repeat(`the ship's manifest, caf\u00e9, `, 99) + `"}`; sniff([]byte(text), 1000).suspect() {
		t.Error("a plain file would be downloaded twice")
	}
}

func TestSnifferKeepsOnlyTheStartOfRowsAndProse(t *testing.T) {
	for _, row := range []string{
		`{"id":1,"format":"arcv-manifest"}` + "\n", "1,arcv-manifest\n", "Note: see\nthe arcv-manifest format.\n", "\x89PNG\x00\x01 a b",
		"\x00", "\x01\x00\x00\x00", "\xff\xfe\xfd", "x",
	} {
		sniffer := sniff([]byte(strings.Repeat(row, 4*startSize/len(row))), 1000)
		if sniffer.suspect() || sniffer.rest != nil || len(sniffer.start.bytes) != startSize {
			t.Errorf("%q: suspect: %t, with %d more bytes kept", row, sniffer.suspect(), len(sniffer.rest))
		}
	}
}

// BenchmarkSniffer searches the inside of one huge object, a download's buffer at a time.
func BenchmarkSniffer(b *testing.B) {
	for _, kind := range []struct{ name, row string }{
		{"prose", `{"station":"Dover","level":4.13,"note":"a very average tide, observed at the harbour's caf\u00e9"},`},
		{"ids", `{"id":"3f2b8c1e-9d47-4a6b-b0c5-7e1d2a9f4c83","day":"2026-03-14","drift":-0.27},`},
		{"escapes", `{"text":"\u6f6e\u4f4d\u306f\u5e73\u5e74\u4e26\u307f\n\"\u00e9t\u00e9\""},`},
	} {
		b.Run(kind.name, func(b *testing.B) {
			rows := bytes.Repeat([]byte(kind.row), 32<<10/len(kind.row))
			sniffer := sniff(slices.Concat([]byte(`{"rows":[`), bytes.Repeat(rows, 40)), len(rows))
			b.SetBytes(int64(len(rows)))
			for b.Loop() {
				_, _ = sniffer.Write(rows)
			}
			if sniffer.ruledOut || sniffer.mentions {
				b.Fatal("the search ended early")
			}
		})
	}
}
