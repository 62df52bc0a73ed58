package manifest

import (
	"bytes"
	"slices"
	"unicode"

	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

// idSize is that of 32 bytes in base64 with no padding: an Arweave id, or a SHA-256.
const idSize = 43

var (
	filesKey = lazyRegexp(`(?i)(file|path|shard|part|chunk|upload|checksum|resource)s\W*$|` +
		`distribution|arweave|(file|shard|chunk).?(tx|id)`)
	digestKey  = lazyRegexp(`(?i)sha.?(256|512)|digest|checksum`)
	accountKey = lazyRegexp(`(?i)owner|account|wallet|mint|signer|pubkey|authority`)
	// slug is four or more words, which fewer than one id in a million is.
	slug = lazyRegexp(`^[A-Z]?[a-z\d]+([_-][A-Z]?[a-z\d]+){3,}$`)
)

// idOrDigest judges a word of idSize letters by its key.
func idOrDigest(key, word []byte) identifiers {
	switch {
	case isNameOrAccount(key, word):
		return 0
	case digestKey().Match(key):
		return longDigest
	case filesKey().Match(key):
		return arweaveID | fileName
	}
	return arweaveID
}

func isNameOrAccount(key, word []byte) bool {
	inOneCase := bytes.Equal(word, bytes.ToLower(word)) || bytes.Equal(word, bytes.ToUpper(word))
	if slug().Match(word) || (inOneCase && arweave.CheckID(string(word)) != nil) {
		return true
	}
	isBase58 := !bytes.ContainsAny(word, "0OIl-_")
	return isBase58 && accountKey().Match(key)
}

// The lengths of MD5, SHA-1 and the SHA-2 family.
var (
	digestByHexLength = map[int]identifiers{
		32: shortDigest, 40: shortDigest, 56: shortDigest, 64: longDigest, 96: longDigest, 128: longDigest,
	}
	digestByBase64Length = map[int]identifiers{24: shortDigest, 28: shortDigest, 44: longDigest, 88: longDigest}

	paddedBase64 = lazyRegexp(`^(?:.*[:=]|(?i:md5|sha-?\d+)-)?([\w+/-]+==?)$`)
)

func hexDigest(word []byte) identifiers {
	const addressSize = 42
	if len(word) == addressSize {
		return 0
	}
	for _, prefix := range []string{"0x", "0X", "sha256-", "sha512-"} {
		word = bytes.TrimPrefix(word, []byte(prefix))
	}
	digest := digestByHexLength[len(word)]
	if digest == 0 || len(bytes.TrimLeft(word, "0123456789abcdefABCDEF")) > 0 {
		return 0
	}
	return digest
}

func base64Digest(word []byte) identifiers {
	if !bytes.HasSuffix(word, []byte("=")) {
		return 0
	}
	match := paddedBase64().FindSubmatch(word)
	if match == nil {
		return 0
	}
	return digestByBase64Length[len(match[1])]
}

var (
	topLevelDomains = []string{"com", "org", "net", "edu", "gov", "info", "io", "co", "uk", "de", "fr", "ru", "cn", "jp", "br", "xyz"}
	mediaKinds      = []string{"application", "text", "image", "audio", "video"}
)

// isFileName is true of a word with an extension or a folder, unless it is a URL, an email address, a time or a domain.
func isFileName(word []byte) bool {
	last := bytes.LastIndexAny(word, "./")
	isURL := bytes.Contains(word, []byte("://")) || bytes.Contains(word, []byte(`:\/`))
	isEmail := bytes.IndexByte(word, '@') >= 0
	if last <= 0 || isURL || isEmail || isMediaType(word) {
		return false
	}
	ending := bytes.TrimLeft(word[last+1:], "0123456789")
	endsInWord := len(ending) > 0 && unicode.IsLetter(rune(ending[0]))
	isTime := string(ending) == "Z"
	isDomain := bytes.IndexByte(word, '/') < 0 && slices.Contains(topLevelDomains, string(ending))
	return endsInWord && !isTime && !isDomain
}

func isMediaType(word []byte) bool {
	kind, rest, _ := bytes.Cut(word, []byte("/"))
	return len(rest) > 0 && slices.Contains(mediaKinds, string(kind)) && !bytes.ContainsAny(rest, "./")
}

// isNumber also takes a date, a time, and a size with its unit.
func isNumber(word []byte) bool { return '0' <= word[0] && word[0] <= '9' }

func isPunctuation(word []byte) bool { return len(bytes.Trim(word, "-=:%*/")) == 0 }

func isIDLetter(c rune) bool {
	letter := ('a' <= c && c <= 'z') || ('A' <= c && c <= 'Z')
	digit := '0' <= c && c <= '9'
	return letter || digit || c == '-' || c == '_'
}
