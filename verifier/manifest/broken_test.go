package manifest

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func encoded(as encoding.Encoding, text string) string {
	text, _ = as.NewEncoder().String(text)
	return text
}

func readWhole(text []byte) Contents { return Read(text, lineage.Mapping{}) }

// brokenManifests spoils a valid manifest that has its format last.
func brokenManifests(good string) map[string]string {
	swap := func(from, to string) string { return strings.Replace(good, from, to, 1) }
	const header = `{"format":"arcv-manifest","version":1}`
	return map[string]string{
		"trailing comma":          swap("}]", "},]"),
		"comma after the format":  swap(`manifest"}`, `manifest",}`),
		"line comment before":     "// it's batch 7 {\n" + good,
		"hash comment before":     "# batch 7\r\n" + good,
		"block comment before":    `/** "batch" 7 **/` + good,
		"HTML comment before":     "<!-- batch 7 --->" + good,
		"comment inside":          swap(`"shards"`, "// the \"parts\n\"shards\""),
		"comment in declaration":  swap(`"format":`, `"format" /* ours */ :`),
		"comment after":           good + " // end",
		"cut short":               good[:len(good)-1],
		"cut in the name's quote": good[:len(good)-2],
		"cut early":               `{"format":"arcv-manifest","ver`,
		"trailing text":           good + "\nDone.",
		"trailing zeros":          good + "\x00\x00\x00",
		"twice":                   good + "\n" + good,
		"after another object":    `{"log":"start"}` + good,
		"a line for each shard":   header + "\n" + `{"arweaveTxId":"a"}`,
		"single quotes":           strings.ReplaceAll(good, `"`, "'"),
		"curly quotes":            strings.ReplaceAll(good, `"`, "”"),
		"no quotes":               strings.ReplaceAll(good, `"`, ""),
		"bare key":                `{format: "arcv-manifest"}`,
		"lost brace":              swap("}]", "]"),
		"lost quote":              swap(`"p"`, `"p`),
		"NaN":                     swap("15000", "NaN"),
		"in an array":             "[" + good + "]",
		"header in an array":      "[[" + header + "]]",
		"in a code fence":         "```json\n" + good + "\n```\n",
		"two byte order marks":    "\ufeff\ufeff\n" + good,
		"escaped and broken":      `{"f\u006frmat":"arc\u0076\u002dmanifest",}`,
		"YAML":                    "---\n# batch 7\nversion: 1\nshards:\n- path: it's\n  size: 1\nformat: arcv-manifest",
		"TOML":                    "format = \"arcv-manifest\"\nversion = 1\n\n[[shards]]\npath = \"p\"\n",
		"broken UTF-16":           encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "// c\n"+good),
		"unmarked UTF-16LE":       encoded(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), good),
		"unmarked UTF-16BE":       encoded(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), good),
		"UTF-32LE":                encoded(utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), good),
		"UTF-32BE":                encoded(utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), good),
	}
}

func misplacedManifests(good string) map[string]string {
	return map[string]string{
		"after a sentence": "Here is the manifest:\n```json\n" + good + "\n```",
		"as JavaScript":    "export default " + good + ";",
		"encoded twice":    strconv.Quote(good),
	}
}

// mentions are datasets that only speak of the format.
func mentions(good string) map[string]string {
	return map[string]string{
		"prose":              `A file with "format": "arcv-manifest" lists shards.`,
		"prose with a colon": "Note: it begins with\nformat: arcv-manifest\nand goes on.\nversion: 1\n",
		"front matter":       "---\ntitle: Formats\nformat: arcv-manifest\n---\nSome text.",
		"a manual": "# Manifests\n\nWrite one so:\n\n```json\n" +
			`{"format":"arcv-manifest","version":1,"shards":[{"arweaveTxId":"…"}]}` + "\n```\n",
		"CSV":                "format,arcv-manifest\nversion,1\n",
		"CSV cell":           "id,text\n1,\"" + strings.ReplaceAll(good, `"`, `""`) + "\"\n2,b\n",
		"JSON string":        `{"text":` + strconv.Quote(good) + `}`,
		"JSON Lines string":  `{"text":` + strconv.Quote(good) + "}\n" + `{"text":"b"}`,
		"JSON Lines column":  `{"id":1,"format":"arcv-manifest","version":1}` + "\n" + `{"id":2,"format":"csv","version":1}`,
		"JSON Lines, nested": `{"a":{"format":"arcv-manifest"}}` + "\n" + `{"a":{"format":"arcv-manifest"}}`,
		"array column":       `[{"format":"arcv-manifest","shards":3},{"format":"csv","shards":1}]`,
		"array of one row":   `[{"id":1,"format":"arcv-manifest"}]`,
		"nested and broken":  `{"a":{"format":"arcv-manifest"},"b":NaN,}`,
		"in a comment":       `{/* "format":"arcv-manifest" */ "a":1}`,
		"nested in YAML":     "version: 1\nsource:\n  format: arcv-manifest\n",
		"in a tar archive":   "manifest.json\x00\x00\x00" + good + "\x00\x00part-0",
	}
}

// Whatever one slip does to the brackets and quotes, the file is not plain, with any --manifest-format.
func TestNoSlipMakesAManifestAPlainFile(t *testing.T) {
	_, formatFirst := gateway.New().PutManifest(shardFiles(2)...)
	var indented bytes.Buffer
	formatLast := []byte(Cases()["format last"].Text)
	if err := json.Indent(&indented, formatLast, "", " "); err != nil {
		t.Fatal(err)
	}
	for _, good := range []string{string(formatFirst), string(formatLast), indented.String()} {
		for i := range len(good) {
			for _, slip := range []string{"", `"`, "{", "}", "[", "]", ","} {
				text := good[:i] + slip + good[i+1:]
				spelt := declaration().MatchString(text) && shardID().MatchString(text)
				if !spelt || json.Valid([]byte(text)) {
					continue
				}
				if got := readWhole([]byte(text)); got.verdict.Refusal == "" || got.verdict.List != "" {
					t.Errorf("%s is read as %+v", text, got)
				}
			}
		}
	}
}
