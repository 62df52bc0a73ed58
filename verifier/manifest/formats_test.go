package manifest

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var (
	Batch     = mappingOf("batch/2", "format=schema", "shards=parts", "arweaveTxId=tx", "sha256=digest", "size=bytes")
	Croissant = mappingOf("http://mlcommons.org/croissant/1.0", "format=conformsTo", "shards=distribution", "arweaveTxId=contentUrl")
)

func mappingOf(name string, pairs ...string) (mapping lineage.Mapping) {
	err := mapping.AddFormat(name)
	for _, pair := range pairs {
		err = errors.Join(err, mapping.AddKey(pair))
	}
	if err != nil {
		panic(err)
	}
	return mapping
}

// fill puts the id and the digest of TideTable into a text.
var fill = strings.NewReplacer("$ID", gateway.ID(TideTable), "$HEX", fmt.Sprintf("%x", sha256.Sum256(TideTable))).Replace

func aliasOf(id string) string { return id[:42] + string(id[42]+1) }

// PathCases name the one file TideTable.
func PathCases() map[string]Case {
	const (
		pass, unsupported = lineage.ArtifactVerified, lineage.ArtifactManifestUnsupported
		followed          = "manifest of Arweave paths"
		good              = `{"manifest":"arweave/paths","version":"0.2.0","index":{"path":"a.csv"},"paths":{"a.csv":{"id":"$ID"}}}`
	)
	swap := func(from, to string) string { return fill(strings.Replace(good, from, to, 1)) }
	return map[string]Case{
		"0.2.0":              {fill(good), pass, followed},
		"0.1.0":              {swap("0.2.0", "0.1.0"), pass, followed},
		"escaped slash":      {swap("e/p", `e\/p`), pass, followed},
		"UTF-16":             {encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), fill(good)), pass, followed},
		"empty index":        {swap(`{"path":"a.csv"}`, `{"path":""},"fallback":{"id":""}`), pass, followed},
		"fallback to a path": {swap(`"paths":`, `"fallback":{"id":"$ID"},"paths":`), pass, followed},
		"only an index":      {fill(`{"version":"0.2.0","index":{"id":"$ID"},"manifest":"arweave/paths"}`), pass, followed},
		"bad fallback":       {swap(`"paths":`, `"fallback":{"id":"404"},"paths":`), unsupported, `shard 2 of 2 ("fallback")`},
		"no id":              {swap(`{"id":"$ID"}`, `"$ID"`), unsupported, `("a.csv"): it has no id`},
		"alias":              {swap("$ID", aliasOf(fill("$ID"))), unsupported, "non-canonical"},
		"no paths":           {swap(`"a.csv":{"id":"$ID"}`, ""), unsupported, "no shards"},
		"paths as a list":    {swap(`{"a.csv":{"id":"$ID"}}`, `[{"id":"$ID"}]`), unsupported, "not an object"},
		"repeated path":      {swap(`"a.csv":{`, `"a.csv":{},"a.csv":{`), unsupported, "repeats"},
		"later version":      {swap("0.2.0", "0.3.0"), unsupported, "version"},
		"trailing comma":     {swap("}}}", "}},}"), unsupported, "not one valid JSON object"},
		"a mention":          {`{"about":{"manifest":"arweave/paths"}}`, pass, "plain file"},
	}
}

// MappedCases are read under Batch, and name the one shard TideTable.
func MappedCases() map[string]Case {
	const (
		pass, unsupported = lineage.ArtifactVerified, lineage.ArtifactManifestUnsupported
		followed          = "manifest and every shard"
		entry             = `{"name":"a.csv","tx":"$ID","digest":"$HEX","bytes":15000}`
		good              = `{"parts":[` + entry + `],"schema":"batch/2"}`
	)
	swap := func(from, to string) string { return fill(strings.Replace(good, from, to, 1)) }
	cases := map[string]Case{
		"as it is":           {fill(good), pass, followed},
		"one of two formats": {swap(`"batch/2"`, `["other/1","batch\/2"]`), pass, followed},
		"shards by name":     {swap("["+entry+"]", `{"b.csv":`+entry+"}"), pass, followed},
		"a lone shard":       {swap("["+entry+"]", entry), pass, followed},
		"a version of 7":     {swap("{", `{"version":7,"merkleRoot":"theirs",`), pass, followed},
		"size as text":       {swap("15000", `"117 KB"`), pass, followed},
		"a size of its own":  {swap(`"bytes":15000`, `"size":3`), pass, followed},
		"wrong size":         {swap("15000", "15001"), lineage.ArtifactManifestInvalid, "15001"},
		"wrong digest":       {swap("$HEX", strings.Repeat("0", 64)), lineage.ArtifactMismatchProven, `("a.csv")`},
		"no digest":          {swap(`"digest"`, `"md5"`), unsupported, `("a.csv"): it has no "digest"`},
		"no location":        {swap("}]", `},{"@id":"images","includes":"*.jpg"}]`), unsupported, `("images"): it has no "tx"`},
		"null entry":         {swap(entry, "null"), unsupported, "shard 1 of 1"},
		"two locations":      {swap(`"$ID"`, `["$ID","$ID"]`), unsupported, "not one text"},
		"alias":              {swap("$ID", aliasOf(fill("$ID"))), unsupported, "non-canonical"},
		"hostile location":   {swap("$ID", `\u001b[2J`+strings.Repeat("\u00e9", 999)), unsupported, `\x1b`},
		"other shards key":   {swap("parts", "files"), unsupported, "--manifest-field shards="},
		"repeated key":       {swap(`"tx"`, `"tx":"a","tx"`), unsupported, "repeats"},
		"trailing comma":     {swap("}]", "},]"), unsupported, "declares the format batch/2"},
		"other version":      {swap("batch/2", "batch/3"), unsupported, "--manifest-field"},
		"ours comes first":   {swap("{", `{"format":"arcv-manifest","version":1,`), lineage.ArtifactManifestInvalid, "no shards"},
		"under another key":  {`{"about":"batch/2","rows":[{"schema":"batch/2"}],"a":{"schema":"batch/2"}}`, pass, "plain file"},
		"a column":           {strings.Repeat(`{"schema":"batch/2"}`+"\n", 2), pass, "plain file"},
	}
	for _, location := range []string{
		`"ar://$ID"`, `"AR://$ID/"`, `"https://a.test/$ID"`, `"http://a.test:1984/raw/$ID/?ext=csv#top"`, `["ar://$ID"]`, `" $ID\n"`,
	} {
		cases["at "+location] = Case{swap(`"$ID"`, location), pass, followed}
	}
	for _, location := range []string{
		"data/a.csv", "data/$ID", "ar://$ID/a.csv", "https://a.test/$ID/a.csv", "https://a.test/x$ID", "%", "",
	} {
		cases["at "+location] = Case{swap("$ID", location), unsupported, `("a.csv"): its location`}
	}
	for _, digest := range []string{"0x$HEX", "sha256:$HEX", "SHA256:" + strings.ToUpper(fill("$HEX"))} {
		cases["with "+digest] = Case{swap("$HEX", digest), pass, followed}
	}
	for _, digest := range []string{fill("$HEX")[:32], "sha3-256:$HEX", "sha256", "https://a.test/sums"} {
		cases["with "+digest] = Case{swap("$HEX", digest), unsupported, `("a.csv"): its digest`}
	}
	return cases
}

func TestPathManifests(t *testing.T) {
	for name, tc := range PathCases() {
		contents := Read([]byte(tc.Text), lineage.Mapping{})
		got := contents.Describe(lineage.ArtifactEvidence{Outcome: lineage.ArtifactVerified})
		if got.Outcome != tc.Want || !strings.Contains(got.Detail, tc.Detail) || got.List != "" {
			t.Errorf("%s: got %+v, want %s with %q", name, got, tc.Want, tc.Detail)
		}
		if shards := contents.Shards; shards != nil && (len(shards) != 1 || !shards[0].NoDigest || shards[0].ArweaveTxID != fill("$ID")) {
			t.Errorf("%s: it lists %+v", name, shards)
		}
	}
}

func TestADotLeadsIntoAnObjectUnlessAKeyHasIt(t *testing.T) {
	mapping := mappingOf("2", "format=meta.kind.version", "shards=data.files", "arweaveTxId=org.example.at", "sha256=sums.sha.256")
	file := fill(`{"meta":{"a":[{"b":1}],"kind":{"version":2}},"data":{"files":[{"org.example.at":"$ID","sums":{"sha.256":"$HEX"}}]}}`)
	if got := Read([]byte(file), mapping); len(got.Shards) != 1 || got.Shards[0].DataSHA256 != sha256.Sum256(TideTable) {
		t.Errorf("got %+v", got)
	}
}

func TestWhichFilesANewFormatBearsOn(t *testing.T) {
	for file, want := range map[string]bool{
		`{"schema":"batch/2"}`:                                            true,
		"{\"a\":\"\x00\",\"schema\":\"batch/2\"}":                         true,
		`{"a":{"b":{"c":["x","batch/2"]}}}`:                               true,
		`{"a":"` + strings.Repeat("x", startSize) + `"}`:                  true,
		`{"station":"Dover","level":4.13,"rows":[{"schema":"batch/2"}]}`:  false,
		strings.Repeat(`{"schema":"batch/2"}`+"\n", 2):                    false,
		`[{"schema":"batch/2"}]`:                                          false,
		"schema,batch/2\n":                                                false,
		`{"schema":"batch/2","format":"arcv-manifest","version":1}`:       false,
		`{"schema":"batch/2","manifest":"arweave/paths","version":"0.1"}`: false,
	} {
		before, _ := download(t, []byte(file), startSize, lineage.Mapping{})
		after, _ := download(t, []byte(file), startSize, Batch)
		if before.verdict.Reading.MayDifferUnder(Batch) != want || after.verdict.Reading.MayDifferUnder(Batch) {
			t.Errorf("%.70s: was %+v, and is %+v", file, before.verdict.Reading, after.verdict.Reading)
		}
	}
}

func TestTheFindingSuggestsFlagsThatAreSafeToPaste(t *testing.T) {
	const inGeneral = "; --manifest-format and --manifest-field describe a JSON format,"
	const parts = `"tags":["a"],"parts":[{"name":"a.csv","tx":"ar://$ID","digest":"sha256:$HEX"}]}`
	const fields = " --manifest-field shards=parts --manifest-field arweaveTxId=tx --manifest-field sha256=digest would follow it if added"
	for file, want := range map[string]string{
		`{"schema":"batch/2",` + parts:           "; --manifest-format batch/2 --manifest-field format=schema" + fields,
		`{"$schema":"https://a.test/2",` + parts: "; --manifest-format https://a.test/2 --manifest-field 'format=$schema'" + fields,
		`{"schema":"a;reboot",` + parts:          inGeneral,
		`{"schema":"--rescope",` + parts:         inGeneral,
		`{"schema":"none",` + parts:              inGeneral,
		`{` + parts:                              inGeneral,
		"$ID $HEX\n":                             inGeneral,
	} {
		if got := Read([]byte(fill(file)), lineage.Mapping{}).verdict.Detail; !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
	}
}

func TestSuggestedFlagsLeaveOutNoListOfShards(t *testing.T) {
	const list, train = `[{"tx":"ar://$ID","digest":"$HEX"}]`, `{"schema":"batch/2","train":`
	const both = "shards=train --manifest-field arweaveTxId=tx --manifest-field sha256=digest --manifest-field shards=test would follow"
	for file, want := range map[string]string{
		train + list + `,"test":` + list + `}`:            both,
		train + list + `,"others":{"test":` + list + `}}`: "--manifest-field describe a JSON format",
		train + list + `,"the test set":` + list + `}`:    "--manifest-field describe a JSON format",
	} {
		if got := Read([]byte(fill(file)), lineage.Mapping{}).verdict.Detail; !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
	}
}

func TestNoListOfShardsHidesAnother(t *testing.T) {
	mapping := mappingOf("batch/2", "shards=parts", "shards=files", "arweaveTxId=tx", "arweaveTxId=url")
	file := fill(`{"format":"batch/2","parts":[{"tx":"$ID","sha256":"$HEX"}],"files":[{"url":"ar://$ID","sha256":"$HEX"}]}`)
	if got := Read([]byte(file), mapping); len(got.Shards) != 2 {
		t.Errorf("got %+v", got)
	}
}
