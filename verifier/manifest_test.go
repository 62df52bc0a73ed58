package verifier

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

type manifestCase struct {
	text   string
	want   lineage.ArtifactOutcome
	detail string
}

// manifestCases all name the one shard tideTable.
func manifestCases() map[string]manifestCase {
	const (
		pass, invalid, unsupported = lineage.ArtifactVerified, lineage.ArtifactManifestInvalid, lineage.ArtifactManifestUnsupported
		manifest, plain            = "manifest and every shard", "plain file"
	)
	shard := commitment(gateway.ID(tideTable), tideTable)
	id, digest := shard.ArweaveTxID, shard.DataSHA256.Hex()
	entry := fmt.Sprintf(`{"path":"p","arweaveTxId":%q,"sha256":%q,"size":15000}`, id, digest)
	good := `{"version":1,"shards":[` + entry + `],"format":"arcv-manifest"}`
	swap := func(from, to string) string { return strings.Replace(good, from, to, 1) }
	with := func(field string) string { return swap("{", "{"+field+",") }
	inUTF16 := func(order unicode.Endianness) string {
		return encoded(unicode.UTF16(order, unicode.UseBOM), good)
	}
	alias := id[:42] + string(id[42]+1)
	cases := map[string]manifestCase{
		"format last":        {good, pass, manifest},
		"BOM and CRLF":       {"\ufeff\r\n " + strings.ReplaceAll(good, ",", " ,\r\n\t") + "\r\n", pass, manifest},
		"UTF-16LE":           {inUTF16(unicode.LittleEndian), pass, manifest},
		"UTF-16BE":           {inUTF16(unicode.BigEndian), pass, manifest},
		"Latin-1 path":       {swap(`"p"`, "\"caf\xe9\""), pass, manifest},
		"escaped format":     {swap(`"format":"arcv-manifest"`, `"f\u006frmat":"arcv\u002Dmanifest"`), pass, manifest},
		"tricky strings":     {with(`"a\\":"}\"{\\","b":["]"]`), pass, manifest},
		"bare digest":        {swap("0x"+digest[2:], digest[2:]), pass, manifest},
		"optional fields":    {swap(`"path":"p",`, ""), pass, manifest},
		"null root":          {with(`"merkleRoot":null`), pass, manifest},
		"other format":       {swap("arcv-manifest", "arcv-manifest2"), unsupported, "JSON list"},
		"other key":          {swap(`"format"`, `"Format"`), unsupported, "JSON list"},
		"nested format":      {`{"a":{"format":"arcv-manifest","version":1,"shards":[]}}`, pass, plain},
		"nested manifest":    {`{"a":` + good + `}`, unsupported, "JSON list"},
		"format in a list":   {`{"format":["arcv-manifest"]}`, pass, plain},
		"format as a value":  {`{"a":"format","arcv-manifest":"arcv-manifest"}`, pass, plain},
		"no shards":          {swap(entry, ""), invalid, "no shards"},
		"shards missing":     {swap(`"shards"`, `"Shards"`), invalid, "no shards"},
		"repeated key":       {with(`"shards":[]`), invalid, `repeats the key "shards"`},
		"repeated format":    {swap(`manifest"}`, `manifest","format":"csv"}`), invalid, `repeats the key "format"`},
		"repeated in shard":  {swap(`"size"`, `"p\u0061th":"q","size"`), invalid, `repeats the key "path"`},
		"repeated elsewhere": {with(`"meta":{"a":1,"a":1}`), invalid, `repeats the key "a"`},
		"wrong root":         {with(`"merkleRoot":"` + digest + `"`), invalid, "merkleRoot"},
		"empty root":         {with(`"merkleRoot":""`), invalid, "merkleRoot"},
		"wrong size":         {swap("15000", "15001"), invalid, "15001"},
		"size as a float":    {swap("15000", "15000.0"), lineage.ArtifactVerified, "manifest and"},
		"size with a power":  {swap("15000", "1.5e4"), lineage.ArtifactVerified, "manifest and"},
		"fractional size":    {swap("15000", "15000.5"), invalid, "whole number"},
		"size past int64":    {swap("15000", "1e19"), invalid, "whole number"},
		"negative size":      {swap("15000", "-1"), invalid, "negative"},
		"size as text":       {swap("15000", `"15000"`), invalid, "shard 1 of 1"},
		"null shard":         {swap(entry, "null"), invalid, "shard 1 of 1"},
		"short digest":       {swap(digest, "0x00"), invalid, "64 hex digits"},
		"URL for an id":      {swap(id, "https://a.test/"+id), invalid, "shard 1 of 1"},
		"hostile path":       {swap(`"p","arweaveTxId":"`, `"\u0000\u001b[2J`+strings.Repeat("x", 999)+`","arweaveTxId":"\n`), invalid, `\x1b`},
		"alias for an id":    {swap(id, alias), lineage.ArtifactNoncanonicalID, id},
		"version 2":          {swap(":1,", ":2,"), unsupported, "version"},
		"no version":         {swap(`"version":1,`, ""), unsupported, "version"},
		"deep":               {with(`"a":` + strings.Repeat("[", 200) + strings.Repeat("]", 200)), unsupported, "nests"},
	}
	for name, text := range brokenManifests(good) {
		cases[name] = manifestCase{text, invalid, ""}
	}
	for name, text := range mentions(good) {
		cases[name] = manifestCase{text, pass, plain}
	}
	for name, text := range misplacedManifests(good) {
		cases[name] = manifestCase{text, unsupported, "inside other text"}
	}
	return cases
}

func TestManifestsRemoteAndLocalAgree(t *testing.T) {
	cases := manifestCases()
	good := cases["format last"].text
	padded := func(text string, size int) string {
		return `{"a":"` + strings.Repeat("x", size-len(text)-7) + `",` + text[1:]
	}
	cases["at the size limit"] = manifestCase{padded(good, maxManifestSize), lineage.ArtifactVerified, "manifest and"}
	cases["over the size limit"] = manifestCase{padded(good, maxManifestSize+1), lineage.ArtifactManifestUnsupported, "16 MiB"}
	cases["huge, with a nested format"] = manifestCase{padded(cases["nested format"].text, maxManifestSize+1), lineage.ArtifactVerified, "plain file"}
	for _, size := range []int{2 * startSize, 2 * sniffedHead} {
		late := padded(good, size)
		for name, text := range map[string]string{
			"a comment":     "/* batch 7 */" + late,
			"single quotes": strings.ReplaceAll(late, `"`, "'"),
			"an array":      "[" + late + "]",
			"no end":        late[:len(late)-1],
			"YAML":          "notes:\n" + strings.Repeat("  - it's a line\n", size/16) + "version: 1\nformat: arcv-manifest\n",
			"UTF-16":        encoded(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), late),
		} {
			cases[fmt.Sprint("declared after ", size, " bytes, with ", name)] = manifestCase{text, lineage.ArtifactManifestInvalid, ""}
		}
	}
	cases["a million deep"] = manifestCase{`{"a":` + strings.Repeat("[", 1e6) + strings.Repeat("]", 1e6) + "," + good[1:], lineage.ArtifactManifestUnsupported, "nests"}
	cases["too many shards"] = manifestCase{strings.Replace(good, "[", "["+strings.Repeat("{},", maxShards), 1), lineage.ArtifactManifestUnsupported, "100000 shards"}

	g := gateway.New()
	a, folder := artifactsFrom(t, arweave.Config{}, g), t.TempDir()
	writeLocal(t, folder, g.Put(tideTable), tideTable)
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			text := []byte(tc.text)
			artifact := commitment(g.Put(text), text)
			remote := wantArtifact(t, a, artifact, nil, tc.want, tc.detail)
			local, err := CheckLocal(t.Context(), writeLocal(t, folder, "manifest.json", text), artifact.DataSHA256, "")
			if err != nil || local.Outcome != remote.Outcome || local.Detail != remote.Detail || local.Size != remote.Size {
				t.Errorf("locally got %+v, %v; want %+v", local, err, remote)
			}
			wantPrintable(t, remote.Detail)
		})
	}
}

func wantPrintable(t *testing.T, detail string) {
	t.Helper()
	if len(detail) > 800 || strings.ContainsFunc(detail, func(r rune) bool { return r < ' ' || r > '~' }) {
		t.Errorf("detail %q is not short and printable", detail)
	}
}

// The gateway builds its roots bottom-up, while merkleRoot splits from the top.
func TestMerkleRootOfAnyNumberOfShards(t *testing.T) {
	for count := 1; count <= 33; count++ {
		_, manifest := gateway.New().PutManifest(shardFiles(count)...)
		if got := parseManifest(manifest); len(got.shards) != count || !bytes.Contains(manifest, []byte(merkleRoot(got.shards).Hex())) {
			t.Errorf("%d shards: %s", count, got.remark)
		}
	}
}

func TestHugePlainJSONIsNotKept(t *testing.T) {
	var sniffer manifestSniffer
	reader, piece := newManifestReader(), bytes.Repeat([]byte("x"), 64<<10)
	for _, p := range append([][]byte{[]byte(`{"a":"`)}, slices.Repeat([][]byte{piece}, 300)...) {
		_, _ = sniffer.Write(p)
		_, _ = reader.Write(p)
	}
	if kept := cap(sniffer.rest) + cap(sniffer.seam) + cap(reader.text) + cap(reader.outline.tokenizer.text); sniffer.suspect() || kept > 4*maxToken {
		t.Errorf("suspect: %t, with %d bytes kept", sniffer.suspect(), kept)
	}
}

// FuzzManifest holds the streaming code to encoding/json's view, however the text is split.
func FuzzManifest(f *testing.F) {
	for _, tc := range manifestCases() {
		for _, step := range []uint8{0, 6, 10, 255} {
			f.Add([]byte(tc.text), step)
		}
	}
	for _, tc := range listCases() {
		f.Add([]byte(tc.text[:min(len(tc.text), 2000)]), uint8(9))
	}
	f.Fuzz(func(t *testing.T, text []byte, step uint8) {
		var sniffer manifestSniffer
		reader := newManifestReader()
		for piece := range slices.Chunk(text, int(step)+1) {
			_, _ = sniffer.Write(piece)
			_, _ = reader.Write(piece)
		}
		got := reader.finish()
		wantPrintable(t, got.remark)
		if !sniffer.suspect() && !reflect.DeepEqual(got, sniffer.start.read()) {
			t.Error("the sniffer ruled out a manifest")
		}
		if whole := readWhole(text); !reflect.DeepEqual(got, whole) {
			t.Errorf("in pieces it is %+v, and whole %+v", got, whole)
		}
		var object map[string]any
		declared := json.Unmarshal(text, &object) == nil && object["format"] == manifestFormat
		if declared && got.shards == nil && got.refusal == "" {
			t.Error("a manifest was read as a plain file")
		}
		if object != nil && object["format"] != manifestFormat && got.shards != nil {
			t.Error("a plain file was read as a manifest")
		}
	})
}
