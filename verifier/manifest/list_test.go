package manifest

import (
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// rows repeats a pattern, with other values for $ID, $HEX, $MD5, $B64, $B64URL and $N each time.
func rows(count int, pattern, separator string) string {
	all := make([]string, count)
	for i := range all {
		digest := sha256.Sum256([]byte{byte(i), byte(i >> 8)})
		id := sha256.Sum256(digest[:])
		all[i] = strings.NewReplacer(
			"$ID", base64.RawURLEncoding.EncodeToString(id[:]), "$N", strconv.Itoa(i),
			"$HEX", hex.EncodeToString(digest[:]), "$MD5", hex.EncodeToString(digest[:16]),
			"$B64URL", base64.RawURLEncoding.EncodeToString(digest[:]), "$B64", base64.StdEncoding.EncodeToString(digest[:]),
		).Replace(pattern)
	}
	return strings.Join(all, separator)
}

func gzipped(text string) string {
	var stream strings.Builder
	writer := gzip.NewWriter(&stream)
	_, _ = writer.Write([]byte(text)) // A strings.Builder cannot fail.
	_ = writer.Close()
	return stream.String()
}

type ListCase struct {
	Text string
	Want lineage.ListKind
}

func ListCases() map[string]ListCase {
	const (
		sums, list = lineage.ListChecksums, lineage.ListUploads
		plain      = lineage.ListKind("")
		file       = `{"tx":"$ID","digest":"$HEX"}`
		row        = `{"n":$N,"text":"a tide"}`
	)
	array := func(count int, entry string) string { return "[" + rows(count, entry, ",") + "]" }
	object := func(count int, entry string) string { return "{" + rows(count, entry, ",") + "}" }
	lines := func(count int, line string) string { return rows(count, line, "\n") + "\n" }
	signed := "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n" + lines(1, "$HEX  a") + "-----BEGIN PGP SIGNATURE-----\na\nb\n"
	one := rows(1, file, "")
	const webFile = `{"@type":"cr:FileObject","name":"$N.csv","contentUrl":"https://a.test/$N","sha256":"$HEX"}`
	globs := "," + rows(2, `{"@type":"cr:FileSet","includes":"$N/*"}`, ",") + `],"recordSet":` + array(9, row) + `}`
	const hashdeep = "%%%% HASHDEEP-1.0\n%%%% size,md5,sha256,filename\n## $ hashdeep\n"
	const mint = `{"blockHash":"0x$HEX","transactionHash":"0x$HEX","to":"0x$MD5abcdef12","uri":"ar://$ID"}`
	columns := `{"ids":` + array(3, `"$ID"`) + `,"sha256":` + array(3, `"$HEX"`) + `,"as":` + array(3, `"a"`) + `}`
	digestBytes := array(32, "2$N")
	wideYAML := "- id: $ID\n  sha256: $HEX\n" + strings.Repeat("  note: a tide\n", 8)
	return map[string]ListCase{
		"path manifest in an array": {`[{"manifest":"arweave/paths","paths":` + object(2, `"$N":{"id":"$ID"}`) + `}]`, list},
		"Croissant on the web":      {`{"name":"Tides","distribution":` + array(2, webFile) + `,"recordSet":` + array(9, row) + `}`, sums},
		"an archive and its globs":  {`{"name":"Tides","distribution":[` + one + globs, list},
		"the same with no digest":   {`{"name":"Tides","distribution":[` + rows(1, `{"contentUrl":"ar://$ID"}`, "") + globs, list},
		"one resource of three":     {`{"name":"Tides","resources":[` + one + globs, list},
		"one source of three":       {`{"name":"Tides","sources":[` + one + globs, plain},
		"a Data Package":            {`{"resources":` + array(2, `{"path":"$N.csv","hash":"$MD5","title":"the tides"}`) + `}`, sums},
		"GNU":                       {lines(3, "$HEX  part $N"), sums},
		"GNU, one line":             {rows(1, "$HEX *part", ""), sums},
		"GNU, escaped":              {lines(3, `\$HEX  a\nb`), sums},
		"GNU, long with CRLF":       {rows(2000, "$HEX  $N.csv", "\r\n"), sums},
		"MD5 with a comment":        {"# made today\n\n" + lines(1, "$MD5  a.csv"), sums},
		"BSD":                       {lines(2, "SHA256 (part $N) = $HEX"), sums},
		"BSD in base64":             {lines(2, "SHA256 ($N.csv) = $B64"), sums},
		"openssl":                   {lines(2, "SHA2-256($N.csv)= $HEX"), sums},
		"BagIt":                     {lines(2, "$HEX data/part $N"), sums},
		"BagIt with tabs":           {lines(2, "$HEX\tbag-info.txt"), sums},
		"signed":                    {signed, sums},
		"checksums in UTF-16":       {encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), lines(2, "$HEX  a.csv")), sums},
		"array":                     {array(3, file), list},
		"array of one":              {`{"schema":"batch/2","parts":[` + one + `]}`, list},
		"long array":                {"\ufeff" + `{"a":{"b":` + array(2000, file) + `}}`, list},
		"most of an array":          {"[" + rows(3, file, ",") + "," + rows(2, row, ",") + "]", list},
		"map by name":               {object(2, `"$N.csv":`+file), list},
		"map of one":                {`{"v":1,"files":{"a.csv":` + one + `}}`, list},
		"map by id":                 {object(2, `"$ID":"0x$HEX"`), list},
		"map by digest":             {object(2, `"$HEX":{"url":"ar://$ID"}`), list},
		"pairs":                     {array(2, `["$ID","sha256:$HEX"]`), list},
		"nested fields":             {array(1, `{"at":{"url":"https:\/\/arweave.net\/raw\/$ID?x=1"},"sum":{"value":"$HEX"}}`), list},
		"both in one string":        {array(2, `"ar://$ID/a.csv#sha256=$HEX"`), list},
		"digests in base64":         {array(9, `{"id":"$ID","integrity":"sha256-$B64"}`), list},
		"digests in base64url":      {array(9, `{"id":"$ID","sha256":"$B64URL"}`), list},
		"JSON Lines":                {lines(2, file), list},
		"JSON Lines with header":    {`{"batch":7}` + "\n" + lines(2000, file), list},
		"loose JSON":                {"// batch 7\n[" + rows(2, `{tx:'$ID',digest:'$HEX',},`, "\n") + "]", list},
		"large entries":             {array(3, `{"notes":"`+strings.Repeat("x", startSize*2/3)+`","tx":"$ID","sum":"$HEX"}`), list},
		"CSV":                       {"name,id,sha256\n" + lines(1, `$N.csv,"$ID",$HEX`), list},
		"TSV":                       {lines(2, "ar://$ID\t$HEX\t$N"), list},

		"parallel arrays":          {columns, list},
		"digests as bytes":         {array(2, `{"id":"$ID","sha256":`+digestBytes+`}`), list},
		"a header and one line":    {`{"v":1}` + "\n" + lines(1, `{"id":"$ID","sum":"$HEX","a":"b","c":"d"}`), list},
		"one object":               {rows(1, `{"name":"a.csv","id":"$ID","sha256":"$HEX"}`, ""), list},
		"called a block hash":      {array(3, `{"id":"$ID","block_hash":"$HEX","size":5}`), list},
		"called a tx hash":         {array(3, `{"arweaveTxId":"$ID","tx_hash":"0x$HEX","size":5}`), list},
		"SHA-512":                  {array(3, `{"id":"$ID","sum":"$HEX$HEX"}`), list},
		"ids of files":             {`{"files":` + array(3, `{"tx":"$ID","about":"a tide"}`) + `}`, list},
		"ids and names":            {array(3, `{"path":"$N.csv","tx":"$ID","size":3}`), list},
		"a small part of its text": {`{"rows":` + array(99, row) + `,"sources":` + array(2, file) + `}`, list},
		"ids and digests":          {lines(3, "$ID $HEX"), list},
		"wide CSV":                 {strings.Repeat("c,", 40) + "id,sum\n" + lines(3, strings.Repeat("a,", 40)+"$ID,$HEX"), list},
		"CSV in base64url":         {"id,sha256\n" + lines(3, "$ID,$B64URL"), list},
		"YAML":                     {"files:\n" + lines(3, "  - id: $ID\n    sha256: $HEX"), list},
		"wide YAML":                {lines(2000, wideYAML), list},
		"TOML":                     {lines(3, "[[files]]\nid = \"$ID\"\nsha256 = \"$HEX\""), list},
		"XML attributes":           {"<all>" + rows(3, `<f id="$ID" sha256="$HEX"/>`, "") + "</all>", list},
		"XML elements":             {`<?xml version="1.0"?><all>` + lines(3, "<f><id>$ID</id><sum>$HEX</sum></f>") + "</all>", list},
		"gzipped":                  {gzipped(array(9000, file)), list},
		"name first":               {lines(9, "my part-$N.csv  $HEX"), sums},
		"with sizes":               {lines(9, "$HEX 123 $N.csv"), sums},
		"with a prefix":            {lines(9, "sha256:$HEX  $N.csv"), sums},
		"hashdeep":                 {hashdeep + lines(2, "12,$MD5,$HEX,/d/$N.csv"), sums},
		"CSV of names":             {"path,sha256\n" + lines(9, "$N.csv,$HEX"), sums},
		"map of names":             {object(9, `"$N.csv":"$HEX"`), sums},
		"names in JSON":            {array(9, `{"path":"$N.csv","sha256":"$HEX","size":$N,"type":"text/csv"}`), sums},
		"names in a document":      {`{"files":` + object(1, `"$N.csv":"$HEX"`) + `,"rows":` + array(9, row) + `}`, sums},
		"names in YAML":            {lines(9, "- path: $N.csv\n  md5: $MD5\n  size: 3"), sums},
		"names in XML":             {lines(9, `<file name="$N.csv"><sha256>$HEX</sha256></file>`), sums},
		"gzipped checksums":        {gzipped(lines(2, "$HEX  $N.csv")), sums},

		"gzipped rows":            {gzipped(lines(9000, row)), plain},
		"gzipped zeros":           {gzipped(strings.Repeat("\x00", 64*startSize)), plain},
		"broken gzip":             {"\x1f\x8b\x08 and no more", plain},
		"prefixed base64":         {lines(9, "tide v1.$N h1:$B64 h2:$B64"), plain},
		"slugs with capitals":     {array(3, `{"slug":"The-Quick-Brown-Fox-Jumps-Over-The-Lazy-Dog","sha256":"$HEX"}`), plain},
		"slugs":                   {array(3, `{"slug":"the-quick-brown-fox-jumps-over-the-lazy-dog","sha256":"$HEX"}`), plain},
		"Solana accounts":         {array(3, `{"owner":"So11111111111111111111111111111111111111114","hash":"$HEX"}`), plain},
		"hashes and domains":      {lines(3, "$MD5 example$N.com"), plain},
		"labelled images":         {"file,sha256,label,split\n" + lines(9, "$N.jpg,$HEX,cat,train"), plain},
		"measured images":         {lines(9, `{"file":"$N.jpg","sha256":"$HEX","width":640,"height":480,"class":3}`), plain},
		"a server's log":          {lines(9, "2026-01-01T10:00:0$NZ INFO stored /d/$N.csv sha256=$HEX"), plain},
		"transactions":            {"hash,block_hash,from,value\n" + lines(9, "0x$HEX,0x$HEX,0x$MD5abcdef12,1"), plain},
		"mints":                   {lines(9, mint), plain},
		"token metadata":          {array(9, `{"name":"Tide $N","image":"ar://$ID/$N.png"}`), plain},
		"Arweave transactions":    {array(9, `{"id":"$ID","owner":"$ID","type":"image/png","fee":1}`), plain},
		"empty array":             {"[]", plain},
		"rows":                    {lines(9, row), plain},
		"rows with digests":       {array(9, `{"sha256":"$HEX","base64":"$B64","text":"a"}`), plain},
		"rows with ids":           {array(9, `{"tx":"$ID","owner":"$ID"}`), plain},
		"rows of tokens":          {array(9, `{"uri":"ar://$ID","transactionHash":"0x$HEX"}`), plain},
		"rows that speak of both": {lines(9, `{"text":"We put $ID there, and it has $HEX."}`), plain},
		"a few of an array":       {"[" + rows(2, file, ",") + "," + rows(2, row, ",") + "]", plain},
		"a few lines":             {lines(1, file) + lines(3, row), plain},
		"a cited source":          {`{"data":{"source":` + one + `,"rows":` + array(9000, row) + `}}`, plain},
		"a source at the top":     {rows(1, `{"tx":"$ID","sha256":"$HEX","rows":[1,2,3]}`, ""), plain},
		"a list after the start":  {`{"rows":` + array(9000, row) + `,"files":` + array(2, file) + `}`, plain},
		"other paths":             {`{"manifest":"cargo","paths":{"/a":{"get":1}}}`, plain},
		"a bare digest":           {lines(3, "$HEX"), plain},
		"hashes and labels":       {lines(3, "$HEX\tspam"), plain},
		"hashes and numbers":      {lines(3, "$HEX  0.$N  17"), plain},
		"hashes and columns":      {lines(3, "$MD5\ta.jpg\tcat"), plain},
		"hashes and URLs":         {lines(3, "$MD5 https://a.test/$N.html"), plain},
		"hashes and dates":        {lines(3, "$MD5 2026/01/0$N"), plain},
		"a log of commits":        {lines(3, "$MD5abcdef12 mend a/b.go"), plain},
		"a digest in prose":       {"Check it so:\n" + lines(1, "$HEX  a.csv") + "Then unpack it.\n", plain},
		"a sentence with both":    {rows(1, "The upload is $ID, and its digest is $HEX.", ""), plain},
		"CSV of tokens":           {"uri,tx_hash\n" + lines(3, "ar://$ID,0x$HEX"), plain},
	}
}

func TestAGzippedManifestIsNoPlainFileAndNoList(t *testing.T) {
	const start = `{"format":"arcv-manifest","version":1,"shards":[`
	const shard = `{"arweaveTxId":"$ID","sha256":"$HEX"}`
	for name, text := range map[string]string{
		"small":  start + rows(1, shard, ",") + "]}",
		"large":  start + rows(9000, shard, ",") + "]}",
		"paths":  `{"manifest":"arweave/paths","version":"0.1.0","paths":{}}`,
		"broken": start + rows(1, shard, ",") + ",]}",
	} {
		got := readWhole([]byte(gzipped(text))).verdict
		if got.Refusal != lineage.ArtifactManifestUnsupported || got.List != "" {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

// BenchmarkPlainStart judges the first 64 KiB of files that are no lists.
func BenchmarkPlainStart(b *testing.B) {
	for name, row := range map[string]string{
		"rows":   `{"n":$N,"text":"a tide"}`,
		"spaces": "$HEX, a" + strings.Repeat(" ", startSize/2) + "a tide at Dover",
		"hashes": `{"file":"$N.jpg","sha256":"$HEX","label":"cat"}`,
	} {
		b.Run(name, func(b *testing.B) {
			start := []byte(rows(startSize/len(row)+1, row, "\n"))
			for b.Loop() {
				if readWhole(start).verdict.Refusal != "" {
					b.Fatal("it was taken for a list")
				}
			}
		})
	}
}
