package manifest

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"strconv"
	"strings"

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

type ListCase struct {
	Text string
	Want lineage.ListKind
}

func ListCases() map[string]ListCase {
	const (
		paths, sums, list, table = lineage.ListArweavePaths, lineage.ListChecksums, lineage.ListJSON, lineage.ListTable
		plain                    = lineage.ListKind("")
		file                     = `{"tx":"$ID","digest":"$HEX"}`
		row                      = `{"n":$N,"text":"a tide"}`
	)
	array := func(count int, entry string) string { return "[" + rows(count, entry, ",") + "]" }
	object := func(count int, entry string) string { return "{" + rows(count, entry, ",") + "}" }
	lines := func(count int, line string) string { return rows(count, line, "\n") + "\n" }
	signed := "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n" + lines(1, "$HEX  a") + "-----BEGIN PGP SIGNATURE-----\na\nb\n"
	one := rows(1, file, "")
	return map[string]ListCase{
		"path manifest":           {`{"manifest":"arweave\/paths","version":"0.2.0","paths":{}}`, paths},
		"paths before the name":   {`{"paths":` + object(2000, `"$N.csv":{"id":"$ID"}`) + `,"manifest":"arweave/paths"}`, paths},
		"GNU":                     {lines(3, "$HEX  part $N"), sums},
		"GNU, one line":           {rows(1, "$HEX *part", ""), sums},
		"GNU, escaped":            {lines(3, `\$HEX  a\nb`), sums},
		"GNU, long with CRLF":     {rows(2000, "$HEX  $N.csv", "\r\n"), sums},
		"MD5 with a comment":      {"# made today\n\n" + lines(1, "$MD5  a.csv"), sums},
		"BSD":                     {lines(2, "SHA256 (part $N) = $HEX"), sums},
		"BSD in base64":           {lines(2, "SHA256 ($N.csv) = $B64"), sums},
		"openssl":                 {lines(2, "SHA2-256($N.csv)= $HEX"), sums},
		"BagIt":                   {lines(2, "$HEX data/part $N"), sums},
		"BagIt with tabs":         {lines(2, "$HEX\tbag-info.txt"), sums},
		"signed":                  {signed, sums},
		"checksums in UTF-16":     {encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), lines(2, "$HEX  a.csv")), sums},
		"array":                   {array(3, file), list},
		"array of one":            {`{"schema":"batch/2","parts":[` + one + `]}`, list},
		"long array":              {"\ufeff" + `{"a":{"b":` + array(2000, file) + `}}`, list},
		"most of an array":        {"[" + rows(3, file, ",") + "," + rows(2, row, ",") + "]", list},
		"map by name":             {object(2, `"$N.csv":`+file), list},
		"map of one":              {`{"v":1,"files":{"a.csv":` + one + `}}`, list},
		"map by id":               {object(2, `"$ID":"0x$HEX"`), list},
		"map by digest":           {object(2, `"$HEX":{"url":"ar://$ID"}`), list},
		"pairs":                   {array(2, `["$ID","sha256:$HEX"]`), list},
		"nested fields":           {array(1, `{"at":{"url":"https:\/\/arweave.net\/raw\/$ID?x=1"},"sum":{"value":"$HEX"}}`), list},
		"both in one string":      {array(2, `"ar://$ID/a.csv#sha256=$HEX"`), list},
		"digests in base64":       {array(9, `{"id":"$ID","integrity":"sha256-$B64"}`), list},
		"digests in base64url":    {array(9, `{"id":"$ID","sha256":"$B64URL"}`), list},
		"JSON Lines":              {lines(2, file), list},
		"JSON Lines with header":  {`{"batch":7}` + "\n" + lines(2000, file), list},
		"loose JSON":              {"// batch 7\n[" + rows(2, `{tx:'$ID',digest:'$HEX',},`, "\n") + "]", list},
		"large entries":           {array(3, `{"notes":"`+strings.Repeat("x", startSize*2/3)+`","tx":"$ID","sum":"$HEX"}`), list},
		"CSV":                     {"name,id,sha256\n" + lines(1, `$N.csv,"$ID",$HEX`), table},
		"TSV":                     {lines(2, "ar://$ID\t$HEX\t$N"), table},
		"empty array":             {"[]", plain},
		"rows":                    {lines(9, row), plain},
		"rows with digests":       {array(9, `{"sha256":"$HEX","base64":"$B64","text":"a"}`), plain},
		"rows with ids":           {array(9, `{"tx":"$ID","owner":"$ID"}`), plain},
		"rows of tokens":          {array(9, `{"uri":"ar://$ID","transactionHash":"0x$HEX"}`), plain},
		"rows that speak of both": {lines(9, `{"text":"We put $ID there, and it has $HEX."}`), plain},
		"a few of an array":       {"[" + rows(2, file, ",") + "," + rows(2, row, ",") + "]", plain},
		"a few lines":             {lines(1, file) + lines(3, row), plain},
		"a cited source":          {`{"data":{"source":` + one + `,"rows":` + array(9000, row) + `}}`, plain},
		"a source at the top":     {rows(1, `{"tx":"$ID","sha256":"$HEX","rows":[1,2]}`, ""), plain},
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
		"CSV with digests":        {"sha256,label\n" + lines(3, "$HEX,a.jpg"), plain},
		"CSV of tokens":           {"uri,tx_hash\n" + lines(3, "ar://$ID,0x$HEX"), plain},
	}
}
