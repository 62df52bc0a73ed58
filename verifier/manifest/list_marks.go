package manifest

import (
	"bytes"
	"slices"
	"unicode"

	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

// marks says which of the things that identify a file were seen.
type marks uint8

const (
	hasID marks = 1 << iota
	// hasDigest is SHA-256 or longer. A short one may be a UUID or an address, so it counts only beside a name.
	hasDigest
	hasShortDigest
	hasName
)

// count is 1 if all the wanted marks are there.
func (m marks) count(wanted marks) int {
	if m&wanted == wanted {
		return 1
	}
	return 0
}

const (
	// An Arweave id is 32 bytes in base64, as a SHA-256 may be.
	idSize        = 43
	sha256HexSize = 64
	// proseWords is how many ordinary words make a value a sentence, whatever else it holds.
	proseWords = 3
	// textWeight is that of a value with ordinary words. A mark or a number weighs 1.
	textWeight = 3
	// maxKey bounds the cost of matching a key.
	maxKey = 64
)

var (
	// The sizes of MD5, SHA-1 and the SHA-2 family.
	hexDigests    = map[int]marks{32: hasShortDigest, 40: hasShortDigest, 56: hasShortDigest, 64: hasDigest, 96: hasDigest, 128: hasDigest}
	base64Digests = map[int]marks{24: hasShortDigest, 28: hasShortDigest, 44: hasDigest, 88: hasDigest}

	base64Digest = lazyRegexp(`^(?:.*[:=]|(?i:md5|sha-?\d+)-)?([\w+/-]+==?)$`)
	digestKey    = lazyRegexp(`(?i)sha.?(256|512)|digest|checksum`)
	filesKey     = lazyRegexp(`(?i)(file|path|shard|part|chunk|upload|checksum)s\W*$|arweave|(file|shard|chunk).?(tx|id)`)
	txHashKey    = lazyRegexp(`(?i)(txn?|transaction).?hash`)
	blockHashKey = lazyRegexp(`(?i)block.?hash`)
	// slug is four or more words, which fewer than one id in a million is.
	slug       = lazyRegexp(`^[A-Z]?[a-z\d]+([_-][A-Z]?[a-z\d]+){3,}$`)
	accountKey = lazyRegexp(`(?i)owner|account|wallet|mint|signer|pubkey|authority`)

	topLevelDomains = []string{"com", "org", "net", "edu", "gov", "info", "io", "co", "uk", "de", "fr", "ru", "cn", "jp", "br", "xyz"}
	mediaKinds      = []string{"application", "text", "image", "audio", "video"}
)

// marker finds the marks in the values of one text.
type marker struct {
	// chainExport is set once a field has held a transaction's hash. A block's hash is then no file's digest either.
	chainExport bool
}

// marksOf also weighs the value: how much it adds to a record.
func (m *marker) marksOf(key, value []byte) (found marks, weight int) {
	key = key[:min(len(key), maxKey)]
	words := 0
	for word := range bytes.FieldsSeq(value) {
		ofWord := m.marksOfWord(key, word)
		found |= ofWord
		switch {
		case ofWord != 0, '0' <= word[0] && word[0] <= '9', isMediaType(word):
			weight++
		case len(bytes.Trim(word, "-=:%*/")) > 0:
			words++
		}
		if words == proseWords {
			return 0, textWeight
		}
	}
	if words > 0 && found != hasName { // A name may have spaces.
		weight += textWeight
	}
	return found, weight
}

// marksOfWord finds ids and digests that are bare, in a URL or behind a prefix.
func (m *marker) marksOfWord(key, word []byte) (found marks) {
	if bytes.HasSuffix(word, []byte("=")) {
		if match := base64Digest().FindSubmatch(word); match != nil && base64Digests[len(match[1])] != 0 {
			return base64Digests[len(match[1])]
		}
	}
	for part := range bytes.FieldsFuncSeq(word, func(c rune) bool { return !isIDLetter(c) }) {
		if len(part) == idSize {
			found |= marksOfBase64(key, part)
		} else if digest := marksOfHex(part); digest != 0 && !m.namesChainHash(key) {
			found |= digest
		}
	}
	if found == 0 && isFileName(word) {
		return hasName
	}
	return found
}

// isFileName is true of a word with an extension or a folder, unless it is a URL, an email address or a domain.
func isFileName(word []byte) bool {
	last := bytes.LastIndexAny(word, "./")
	isURL := bytes.Contains(word, []byte("://")) || bytes.Contains(word, []byte(`:\/`))
	if last <= 0 || isURL || bytes.IndexByte(word, '@') >= 0 || isMediaType(word) {
		return false
	}
	ending := bytes.TrimLeft(word[last+1:], "0123456789")
	isTime := string(ending) == "Z"
	isDomain := bytes.IndexByte(word, '/') < 0 && slices.Contains(topLevelDomains, string(ending))
	return len(ending) > 0 && unicode.IsLetter(rune(ending[0])) && !isTime && !isDomain
}

func isMediaType(word []byte) bool {
	kind, rest, _ := bytes.Cut(word, []byte("/"))
	return len(rest) > 0 && slices.Contains(mediaKinds, string(kind)) && !bytes.ContainsAny(rest, "./")
}

func (m *marker) namesChainHash(key []byte) bool {
	if !bytes.Contains(bytes.ToLower(key), []byte("hash")) {
		return false
	}
	if txHashKey().Match(key) {
		m.chainExport = true
		return true
	}
	return m.chainExport && blockHashKey().Match(key)
}

// marksOfBase64 takes another spelling of an id too, unless it reads more like a name or an account.
func marksOfBase64(key, word []byte) marks {
	lower, upper := bytes.Equal(word, bytes.ToLower(word)), bytes.Equal(word, bytes.ToUpper(word))
	isSlug := slug().Match(word)
	isBase58 := !bytes.ContainsAny(word, "0OIl-_")
	switch {
	case isSlug, (lower || upper) && arweave.CheckID(string(word)) != nil, isBase58 && accountKey().Match(key):
		return 0
	case digestKey().Match(key):
		return hasDigest
	case filesKey().Match(key):
		return hasID | hasName
	}
	return hasID
}

func marksOfHex(word []byte) marks {
	const addressSize = 42
	if len(word) == addressSize {
		return 0
	}
	for _, prefix := range []string{"0x", "0X", "sha256-", "sha512-"} {
		word = bytes.TrimPrefix(word, []byte(prefix))
	}
	if digest := hexDigests[len(word)]; digest != 0 && len(bytes.TrimLeft(word, "0123456789abcdefABCDEF")) == 0 {
		return digest
	}
	return 0
}

func isIDLetter(c rune) bool {
	letter := ('a' <= c && c <= 'z') || ('A' <= c && c <= 'Z')
	digit := '0' <= c && c <= '9'
	return letter || digit || c == '-' || c == '_'
}
