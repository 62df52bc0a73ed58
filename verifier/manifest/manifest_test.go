package manifest

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

type Case struct {
	Text   string
	Want   lineage.ArtifactOutcome
	Detail string
}

// Cases all name the one shard TideTable.
func Cases() map[string]Case {
	const (
		pass, invalid, unsupported = lineage.ArtifactVerified, lineage.ArtifactManifestInvalid, lineage.ArtifactManifestUnsupported
		manifest, plain            = "manifest and every shard", "plain file"
	)
	id, digest := gateway.ID(TideTable), fmt.Sprintf("%#x", sha256.Sum256(TideTable))
	entry := fmt.Sprintf(`{"path":"p","arweaveTxId":%q,"sha256":%q,"size":15000}`, id, digest)
	good := `{"version":1,"shards":[` + entry + `],"format":"arcv-manifest"}`
	swap := func(from, to string) string { return strings.Replace(good, from, to, 1) }
	with := func(field string) string { return swap("{", "{"+field+",") }
	inUTF16 := func(order unicode.Endianness) string {
		return encoded(unicode.UTF16(order, unicode.UseBOM), good)
	}
	hostilePath := `"\u0000\u001b[2J` + strings.Repeat("x", 999) + `"`
	alias := id[:42] + string(id[42]+1)
	cases := map[string]Case{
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
		"other format":       {swap("arcv-manifest", "arcv-manifest2"), unsupported, "list of Arweave uploads"},
		"other key":          {swap(`"format"`, `"Format"`), unsupported, "list of Arweave uploads"},
		"nested format":      {`{"a":{"format":"arcv-manifest","version":1,"shards":[]}}`, pass, plain},
		"nested manifest":    {`{"a":` + good + `}`, unsupported, "list of Arweave uploads"},
		"format in a list":   {`{"format":["arcv-manifest"]}`, pass, plain},
		"format as a value":  {`{"a":"format","arcv-manifest":"arcv-manifest"}`, pass, plain},
		"huge number":        {with(`"a":1e999`), pass, manifest},
		"keys in two cases":  {swap(`"size"`, `"SHA256":"0x00","Size":1,"size"`), pass, manifest},
		"shards as a map":    {swap("["+entry+"]", `{"a":`+entry+"}"), invalid, "no shards"},
		"shard as a number":  {swap(entry, "1e999"), invalid, "must be an object"},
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
		"hostile path":       {swap(`"p","arweaveTxId":"`, hostilePath+`,"arweaveTxId":"\n`), invalid, `\x1b`},
		"alias for an id":    {swap(id, alias), lineage.ArtifactNoncanonicalID, id},
		"version 2":          {swap(":1,", ":2,"), unsupported, "version"},
		"version as text":    {swap(":1,", `:"1",`), unsupported, "the number 1"},
		"no version":         {swap(`"version":1,`, ""), unsupported, "version"},
		"deep":               {with(`"a":` + strings.Repeat("[", 200) + strings.Repeat("]", 200)), unsupported, "nests"},
	}
	for name, text := range brokenManifests(good) {
		cases[name] = Case{text, invalid, ""}
	}
	for name, text := range mentions(good) {
		cases[name] = Case{text, pass, plain}
	}
	for name, text := range misplacedManifests(good) {
		cases[name] = Case{text, unsupported, "inside other text"}
	}
	return cases
}

// LargeCases lie on both sides of each limit.
func LargeCases() map[string]Case {
	small, cases := Cases(), map[string]Case{}
	good, nested := small["format last"].Text, small["nested format"].Text
	padded := func(text string, size int) string {
		return `{"a":"` + strings.Repeat("x", size-len(text)-7) + `",` + text[1:]
	}
	cases["at the size limit"] = Case{padded(good, MaxSize), lineage.ArtifactVerified, "manifest and"}
	cases["over the size limit"] = Case{padded(good, MaxSize+1), lineage.ArtifactManifestUnsupported, "16 MiB"}
	cases["huge, with a nested format"] = Case{padded(nested, MaxSize+1), lineage.ArtifactVerified, "plain file"}
	const size = 2 * startSize
	late := padded(good, size)
	for name, text := range map[string]string{
		"a comment":     "/* batch 7 */" + late,
		"single quotes": strings.ReplaceAll(late, `"`, "'"),
		"an array":      "[" + late + "]",
		"no end":        late[:len(late)-1],
		"YAML":          "notes:\n" + strings.Repeat("  - it's a line\n", size/16) + "version: 1\nformat: arcv-manifest\n",
		"UTF-16":        encoded(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), late),
	} {
		cases["declared late, with "+name] = Case{text, lineage.ArtifactManifestInvalid, ""}
	}
	deep := `{"a":` + strings.Repeat("[", 1e6) + strings.Repeat("]", 1e6) + "," + good[1:]
	cases["a million deep"] = Case{deep, lineage.ArtifactManifestUnsupported, "nests"}
	many := strings.Replace(good, "[", "["+strings.Repeat("{},", MaxShards), 1)
	cases["too many shards"] = Case{many, lineage.ArtifactManifestUnsupported, "100000 shards"}
	return cases
}

// TideTable is the one shard of every case.
var TideTable = bytes.Repeat([]byte("06:12,high,4.1\n"), 1000)

func shardFiles(count int) (files [][]byte) {
	for i := range count {
		files = append(files, fmt.Appendf(nil, "row %d", i))
	}
	return files
}

func WantPrintable(t *testing.T, detail string) {
	t.Helper()
	if len(detail) > 800 || strings.ContainsFunc(detail, func(r rune) bool { return r < ' ' || r > '~' }) {
		t.Errorf("detail %q is not short and printable", detail)
	}
}

// The gateway builds its roots bottom-up, while merkleRoot splits from the top.
func TestMerkleRootOfAnyNumberOfShards(t *testing.T) {
	for count := 1; count <= 33; count++ {
		_, manifest := gateway.New().PutManifest(shardFiles(count)...)
		if got := readWhole(manifest); len(got.Shards) != count || !bytes.Contains(manifest, []byte(merkleRoot(got.Shards).Hex())) {
			t.Errorf("%d shards: %s", count, got.verdict.Detail)
		}
	}
}
