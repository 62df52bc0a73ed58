package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

// resumed is the sniffer as another process would go on with it.
func resumed(t testing.TB, sniffer *Sniffer) *Sniffer {
	t.Helper()
	saved, err := sniffer.MarshalBinary()
	if sniffer.state.Size > startSize && len(saved) > 4<<10 {
		t.Fatalf("the state has %d bytes", len(saved))
	}
	next := NewSniffer(sniffer.mapping)
	if err := errors.Join(err, next.UnmarshalBinary(saved)); err != nil {
		t.Fatal(err)
	}
	return next
}

// download judges a file as the verifier does, with a new process for each slice, and counts the times that it is fetched.
func download(t testing.TB, file []byte, sliceSize int, mapping lineage.Mapping) (contents Contents, fetches int) {
	t.Helper()
	sniffer := NewSniffer(mapping)
	for fetches = 1; fetches <= 2; fetches++ {
		for slice := range slices.Chunk(file, sliceSize) {
			_, _ = sniffer.Write(slice)
			sniffer = resumed(t, sniffer)
		}
		switch contents, next := sniffer.Finish(); next {
		case Decided:
			return contents, fetches
		case NeedsText:
			return Read(file, mapping), fetches + 1
		}
	}
	t.Fatal("two passes decided nothing")
	return Contents{}, 0
}

// Each letter of a name may be escaped or not, and the name may lie anywhere in a write or across two.
func TestTheSearchSeesEverySpellingAtEveryOffset(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	names := namesOf(Croissant)
	for range 3000 {
		name := names[random.IntN(len(names))]
		var spelt string
		for _, letter := range name {
			switch {
			case letter == '/' && random.IntN(2) == 0:
				spelt += `\/`
			case random.IntN(2*len(name)) == 0:
				spelt += fmt.Sprintf([]string{`\u%04x`, `\u%04X`}[random.IntN(2)], letter)
			default:
				spelt += string(letter)
			}
		}
		text := []byte(strings.Repeat(" ", random.IntN(99)) + spelt + strings.Repeat(" ", random.IntN(99)))
		writeSize := 1 + random.IntN(len(text))
		var search nameSearch
		for piece := range slices.Chunk(text, writeSize) {
			search.scan(piece, names)
		}
		if !search.Found {
			t.Fatalf("missed %q in writes of %d", text, writeSize)
		}
	}
}

func TestWhichLongFilesAreFetchedTwice(t *testing.T) {
	long := func(row string) string { return strings.Repeat(row, 2*startSize/len(row)) }
	for file, want := range map[string]int{
		long(`{"id":1,"format":"arcv-manifest"}` + "\n"): 1,
		long("1,arcv-manifest\n"):                        1,
		long("Note: see\nthe arcv-manifest format.\n"):   1,
		long("\x89PNG\x00\x01 a b"):                      1,
		long("\x00"):                                     1,
		long("\x01\x00\x00\x00"):                         1,
		long("\xff\xfe\xfd"):                             1,
		long("x"):                                        1,
		`{"a":"` + long(`the manifest, caf\u00e9 \u003cb\u003e \u0026 https:\/\/arweave.net\/a `) + `"}`: 1,
		`{"a":"` + long("x") + `","about":"arcv-manifest"}`:                                              2,
	} {
		if contents, fetches := download(t, []byte(file), 50_001, Croissant); fetches != want || contents.verdict.Refusal != "" {
			t.Errorf("%.40q is %+v after %d fetches", file, contents, fetches)
		}
	}
}

func TestASecondPassGoesOnFromAnySlice(t *testing.T) {
	huge := `{"a":"` + strings.Repeat("x", MaxSize/2) + `","meta":{"schema":"batch/2"}}`
	file := []byte(encoded(unicode.UTF16(unicode.BigEndian, unicode.UseBOM), huge))
	contents, fetches := download(t, file, 1<<20+1, mappingOf("batch/2", "format=meta.schema"))
	if !strings.Contains(contents.verdict.Detail, "16 MiB") || contents.verdict.Reading.Format != "batch/2" || fetches != 2 {
		t.Errorf("got %+v after %d fetches", contents, fetches)
	}
}

func TestAStateIsOfNoUseUnderAnotherMapping(t *testing.T) {
	saved, err := NewSniffer(Croissant).MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	if err := NewSniffer(lineage.Mapping{}).UnmarshalBinary(saved); !errors.Is(err, ErrOtherMapping) {
		t.Errorf("got %v", err)
	}
}

func TestAReaderKeepsNothingOfRows(t *testing.T) {
	reader := NewReader(lineage.Mapping{})
	_, _ = reader.Write(bytes.Repeat([]byte("Dover,high\n"), startSize))
	if reader.kept != nil || reader.Finish().verdict.Refusal != "" {
		t.Errorf("it kept %d bytes", len(reader.kept))
	}
}

// FuzzRead holds the readers to encoding/json's view of which format a file declares.
func FuzzRead(f *testing.F) {
	for _, cases := range []map[string]Case{Cases(), PathCases(), MappedCases()} {
		for _, tc := range cases {
			f.Add([]byte(tc.Text))
		}
	}
	for _, tc := range ListCases() {
		f.Add([]byte(tc.Text[:min(len(tc.Text), 2000)]))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		got := Read(text, Batch)
		WantPrintable(t, got.verdict.Detail)
		for _, shard := range got.Shards {
			if arweave.CheckID(shard.ArweaveTxID) != nil || shard.NoDigest != (got.verdict.Reading.Format == pathsFormat.name) {
				t.Errorf("it lists %+v", shard)
			}
		}
		unmapped := Read(text, lineage.Mapping{})
		bothBroken := unmapped.verdict.Reading.Format == Format && unmapped.Shards == nil && got.Shards == nil
		differs := got.verdict.Detail != unmapped.verdict.Detail || len(got.Shards) != len(unmapped.Shards)
		if differs && !bothBroken && !unmapped.verdict.Reading.MayDifferUnder(Batch) {
			t.Errorf("the mapping turns %+v into %+v, and would not have it read again", unmapped, got)
		}

		var object map[string]any
		if json.Unmarshal(text, &object) != nil {
			return
		}
		declared := false
		for _, format := range append(otherFormats(Batch), ownFormat) {
			list, _ := object[format.keys[0]].([]any)
			inList := format.name != Format && slices.Contains(list, any(format.name))
			declared = declared || inList || object[format.keys[0]] == format.name
		}
		if declared && got.Shards == nil && got.verdict.Refusal == "" {
			t.Error("a manifest was read as a plain file")
		}
		if !declared && got.Shards != nil {
			t.Error("a plain file was read as a manifest")
		}
	})
}

// FuzzSniffer moves the text across the end of the start, cuts it in two, and holds both kinds of pass to Read.
func FuzzSniffer(f *testing.F) {
	for _, tc := range []Case{
		Cases()["escaped format"], Cases()["nested format"], Cases()["YAML"],
		PathCases()["escaped slash"], MappedCases()["one of two formats"],
	} {
		f.Add([]byte(tc.Text), uint8(20), uint8(9))
	}
	f.Fuzz(func(t *testing.T, text []byte, inStart, cut uint8) {
		file := append([]byte("/*"+strings.Repeat(" ", startSize-int(inStart)-4)+"*/"), text...)
		if len(text) > 0 && text[0] == '{' {
			file = append([]byte(`{"":"`+strings.Repeat(" ", startSize-int(inStart)-7)+`",`), text[1:]...)
		}
		want := Read(file, Batch)
		want.verdict.Reading = lineage.Reading{Format: want.verdict.Reading.Format}
		at := min(startSize+int(cut), len(file))
		for _, thorough := range []bool{false, true} {
			sniffer := NewSniffer(Batch)
			sniffer.state.Thorough = thorough
			_, _ = sniffer.Write(file[:at])
			if at > startSize {
				sniffer = resumed(t, sniffer)
			}
			_, _ = sniffer.Write(file[at:])
			got, next := sniffer.Finish()
			got.verdict.Reading = lineage.Reading{Format: got.verdict.Reading.Format}
			if next == Decided && !reflect.DeepEqual(got, want) {
				t.Errorf("thorough %t: got %+v, want %+v", thorough, got, want)
			}
			if next == NeedsText && !sniffer.mayNeedText() {
				t.Error("it needs a text that it said was of no use")
			}
		}
	})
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
			sniffer := NewSniffer(lineage.Mapping{})
			_, _ = sniffer.Write(slices.Concat([]byte(`{"rows":[`), bytes.Repeat(rows, 4)))
			b.SetBytes(int64(len(rows)))
			for b.Loop() {
				_, _ = sniffer.Write(rows)
			}
			if search := sniffer.state.Search; search == nil || search.Found {
				b.Fatal("the search ended early")
			}
		})
	}
}
