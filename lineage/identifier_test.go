package lineage

import (
	"encoding/base32"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"testing"
)

const (
	pastedDigest  = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08"
	pastedHash    = "0x5c504ed432cb51138bcf09aa5e8a410dd4a1e204ef84bfed1be16dfba1b22060"
	pastedAddress = "0x70997970c51812dc3a010c7d01b50e0d17dc79c8"
	pastedArweave = "-NbA3TEQVL60xlgCcqdz4ZPHFZ711cZ3hmkpGttD_tU"
	otherArweave  = "bNbA3TEQVL60xlgCcqdz4ZPHFZ711cZ3hmkpGttDt_U"
)

// wrappings may stand around any identifier.
var wrappings = []string{
	"%s", " %s\r\n", `"%s"`, "'%s',", "`%s`", "“%s”", "‘%s’.", "„%s“", "« %s »", "「%s」。",
	"<%s>", "(%s).", "[%s];", "**%s**", "_%s_", "%s?!",
	"\u200b%s\u200d", "\ufeff%s", "\u202a%s\u202c", "\u2066%s\u2069\u200e", "\u00a0%s\u3000", "%s\ufe0f", "\u3164%s", "\x1b[1;32m%s\x1b[0m",
}

func wantIdentifier(t *testing.T, pasted string, kind IdentifierKind, value string) {
	t.Helper()
	if got, err := FindIdentifier(pasted); err != nil || got.Kind != kind || got.Value != value {
		t.Errorf("%q gives %s, %v; want %s %s", pasted, got, err, kind, value)
	}
}

func TestAnIdentifierIsFoundInAnyWrapping(t *testing.T) {
	for value, kind := range map[string]IdentifierKind{
		"42": AnyNumber, pastedDigest: HashIdentifier, pastedHash: HashIdentifier,
		pastedAddress: AddressIdentifier, pastedArweave: ArweaveIdentifier, otherArweave: ArweaveIdentifier,
	} {
		for _, wrapping := range wrappings {
			wantIdentifier(t, fmt.Sprintf(wrapping, value), kind, value)
			wantIdentifier(t, fmt.Sprintf(wrapping, value[:1]+"\u00ad\u2060"+value[1:]), kind, value)
		}
	}
}

func TestAnIdentifierIsFoundInALink(t *testing.T) {
	bytes, _ := base64.RawURLEncoding.DecodeString(pastedArweave)
	sandbox := "https://" + strings.ToLower(strings.TrimRight(base32.StdEncoding.EncodeToString(bytes), "=")) + ".arweave.net"
	for want, links := range map[Identifier][]string{
		{Kind: HashIdentifier, Value: pastedHash}: {
			"https://explorer.arc.io/tx/@", "explorer.arc.io/tx/@/", "https://scan.example/tx/@?tab=logs&page=2#eventlog",
			"https://scan.example/tx/@/logs?from=" + pastedAddress, "https://scan.example/#/tx/@",
			"https://scan.example/txs?hash=@&chain=5",
			"https://scan.example/address/" + pastedAddress + "/tx/@", "https://scan.example/block/12/tx/@", "http://[::1]:8080/search?q=@",
			"http://localhost:8080/datasets?chain_id=1&q=@&registry=" + pastedAddress, "[0x5c50…2060](https://scan.example/tx/@)",
			"https://mail.example/?n=1&url=" + url.QueryEscape("https://scan.example/tx/") + "@", "<https://scan.example/tx/@|@>",
		},
		{Kind: AddressIdentifier, Value: pastedAddress}: {
			"https://explorer.arc.io/address/@?tab=txs", "ethereum:@", "eip155:5042:@", "127.0.0.1:8080/contributors/@?status=final",
		},
		{Kind: ArweaveIdentifier, Value: pastedArweave}: {
			"ar://@", "AR://@/part/1.csv", "https://arweave.net/@", "arweave.net/raw/@?download=1", "https://arweave.net/tx/@/data.json",
			"https://arweave.net/@/" + otherArweave, "https://arweave.net/@/tx/" + pastedHash, "https://viewblock.io/arweave/tx/@#tags",
			sandbox + "/@/index.html", sandbox, sandbox + "/index.html", "https://arweave.net/@%E2%80%8B",
		},
		{Kind: DatasetNumber, Value: "42"}: {"http://127.0.0.1:8080/datasets/42#history", "https://arcv.example/v1/datasets/42/proof"},
		{Kind: BountyNumber, Value: "7"}:   {"https://arcv.example/bounties/7?status=final"},
		{Kind: BlockNumber, Value: "42"}:   {"https://explorer.arc.io/block/42"},
	} {
		for _, link := range links {
			for _, wrapping := range []string{"%s", "see %s.", "(%s)", "“%s”,", "\u202a%s\u202c"} {
				wantIdentifier(t, fmt.Sprintf(wrapping, strings.ReplaceAll(link, "@", want.Value)), want.Kind, want.Value)
			}
		}
	}

	id, _ := FindIdentifier("https://arcv.example/datasets/42?chain_id=5&registry=" + pastedAddress)
	if id.Value != "42" || *id.ChainID != 5 || !strings.EqualFold(id.Registry.Hex(), pastedAddress) {
		t.Errorf("a link that names its deployment gives %+v", id)
	}
}

func TestADigestIsFoundInWhatChecksumToolsPrint(t *testing.T) {
	pairs := strings.TrimSpace(regexp.MustCompile("..").ReplaceAllString(pastedDigest, "$0 "))
	for _, file := range []string{"tides.csv", "-", "my data #2 (1).csv", otherArweave, pastedAddress + ".json", "out/" + pastedHash} {
		for _, output := range []string{
			"DIGEST  FILE\n", "DIGEST *FILE", `\DIGEST  a\\FILE`, "$ sha256sum FILE\nDIGEST  FILE", `"DIGEST  FILE"`,
			"SHA256 (FILE) = DIGEST", "SHA2-256(FILE)= DIGEST", "SHA256(FILE)= " + strings.ReplaceAll(pairs, " ", ":"),
			"SHA256 hash of FILE:\r\nDIGEST\r\nCertUtil: -hashfile command completed successfully.",
			"SHA256 hash of file FILE:\r\n" + pairs + "\r\nCertUtil: -hashfile command completed successfully.",
			"Algorithm       Hash        Path\r\n---------       " + strings.Repeat("-", 43) +
				"  ----\r\nSHA256          UPPER       C:\\data\\FILE",
			"Algorithm : SHA256\nHash      : UPPER\nPath      : C:\\data\\FILE", "SHA256          UPPER       C:\\data\\FILE",
			"sha256:DIGEST", "SHA256=UPPER", "sha256-DIGEST", "image@sha256:DIGEST", `"data_sha256": "DIGEST",`,
		} {
			pasted := strings.NewReplacer("DIGEST", pastedDigest, "UPPER", strings.ToUpper(pastedDigest), "FILE", file).Replace(output)
			wantIdentifier(t, pasted, HashIdentifier, pastedDigest)
			wantIdentifier(t, strings.ReplaceAll(pasted, "\r\n", " "), HashIdentifier, pastedDigest)
			wantIdentifier(t, strings.ReplaceAll(pasted, "\r\n", ""), HashIdentifier, pastedDigest)
		}
	}
}

func TestAnIdentifierIsFoundHoweverItIsSpelt(t *testing.T) {
	for _, pasted := range []string{
		strings.ToUpper(pastedHash), "HTTPS://SCAN.EXAMPLE/TX/" + strings.ToUpper(pastedHash), pastedHash[:30] + "\n" + pastedHash[30:],
		"Dataset 42 was paid in " + pastedHash + ".", pastedHash + " " + pastedHash[2:], "０ｘ" + pastedHash[2:], pastedHash + ".json",
	} {
		wantIdentifier(t, pasted, HashIdentifier, pastedHash)
	}
	wantIdentifier(t, strings.Replace(pastedArweave, "-", "\u2011", 1), ArweaveIdentifier, pastedArweave)
	for pasted, kind := range map[string]IdentifierKind{
		"#42": AnyNumber, "# 42.": AnyNumber, "＃４２": AnyNumber, "№42": AnyNumber, "where is #42?": AnyNumber, "Bounty 42": BountyNumber,
		"Dataset #42": DatasetNumber, "DATASET ID: 42": DatasetNumber, `"dataset_id": "42",`: DatasetNumber, "finding 42": FindingNumber,
	} {
		wantIdentifier(t, pasted, kind, "42")
	}
}

func TestNoIdentifierIsGuessed(t *testing.T) {
	for _, pasted := range []string{
		"", "tides", "-1", "+1", "1.5", ".5", "1,000", "1e3", "0x10", "#1.5", "#7b", "25 USDC", "2026-03", "https://scan.example/42?page=3",
		pastedHash[:65], pastedHash + "0", pastedAddress + "0", pastedAddress[:41], otherArweave[1:], otherArweave + "A", "\xff\x00",
		pastedDigest + pastedDigest,
	} {
		if id, err := FindIdentifier(pasted); !errors.Is(err, ErrNoIdentifier) || CheckSearch(pasted) != nil {
			t.Errorf("%q gives %s, %v", pasted, id, err)
		}
	}
	if _, err := FindIdentifier("0x5c504e…b22060"); !errors.Is(err, ErrShortened) {
		t.Errorf("a shortened hash gives %v", err)
	}
	for pasted, want := range map[string]string{
		"to " + pastedAddress + " in " + pastedHash:            "2 identifiers (address 0x709979…, hash 0x5c504e…)",
		pastedDigest + "  a.csv " + pastedHash[2:] + "  b.csv": "2 identifiers",
		"ar://" + pastedArweave + ",ar://" + otherArweave:      "2 identifiers",
		"dataset 1, bounty 1":                                  "(dataset 1, bounty 1)",
		"1, 2, 3, 4":                                           "4 identifiers (number 1, number 2, number 3, …)",
		"https://explorer.arc.io/block/42":                     "names block 42",
		strings.Repeat(" ", MaxPasted) + "1":                   "the limit is 4096",
	} {
		if err := CheckSearch(pasted); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q gives %v, want %q", pasted, err, want)
		}
	}
}

func TestAFieldTakesOnlyItsOwnKind(t *testing.T) {
	long := strings.Repeat("1", 64)
	for pasted, want := range map[string]string{
		"#7": "7", "“Bounty 7”": "7", long: long, "dataset 7": "0", pastedHash: "0",
		"arcv.example/bounties/7": "7", "arcv.example/bounties/7?chain_id=5": "0",
	} {
		if id, err := FindBountyID(pasted); id.String() != want || (err != nil) != (want == "0") {
			t.Errorf("%q gives bounty %s, %v", pasted, id, err)
		}
	}
	_, err := FindAddress("https://scan.example/tx/" + pastedHash)
	if err == nil || !strings.Contains(err.Error(), "got hash, want address") {
		t.Errorf("a transaction's link gives %v as an address", err)
	}
}

func FuzzFindIdentifier(f *testing.F) {
	for _, seed := range []string{
		"#42", pastedDigest + "  a.csv", "ar://" + pastedArweave, "https://a.example/#/tx/" + pastedHash, "“" + pastedAddress + "”",
		"https://a.example/?u=https%3A%2F%2Fb.example%2Fdatasets%2F7%3Fchain_id%3D1", "Bounty 7",
	} {
		f.Add(seed)
	}
	shape := regexp.MustCompile(`^(?:\d+|(?:0x)?[0-9a-f]{40}|(?:0x)?[0-9a-f]{64}|[\w-]{43})$`)
	f.Fuzz(func(t *testing.T, pasted string) {
		id, err := FindIdentifier(pasted)
		if err != nil {
			return
		}
		if !shape.MatchString(id.Value) {
			t.Fatalf("%q gives %s", pasted, id)
		}
		if again, err := FindIdentifier("\u200b“" + id.Value + "”."); err != nil || again.Value != id.Value {
			t.Fatalf("%q gives %s, which in quotes gives %s, %v", pasted, id, again, err)
		}
	})
}
