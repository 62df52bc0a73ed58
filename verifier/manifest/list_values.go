package manifest

import "bytes"

// identifiers is a set of the things that identify a file.
type identifiers uint8

const (
	arweaveID identifiers = 1 << iota
	// longDigest is SHA-256 or longer. A shortDigest may be a UUID or an address, so it counts only beside a name.
	longDigest
	shortDigest
	fileName
)

func (set identifiers) has(wanted identifiers) bool { return set&wanted == wanted }

func (set identifiers) isUpload() bool { return set.has(arweaveID | longDigest) }

func (set identifiers) isChecksum() bool {
	return set.has(fileName|longDigest) || set.has(fileName|shortDigest)
}

// tally counts values or entries by what they hold.
type tally struct {
	total, ids, longDigests, shortDigests, names, uploads, checksums int
}

func (t *tally) add(set identifiers) {
	count := func(counter *int, holds bool) {
		if holds {
			*counter++
		}
	}
	t.total++
	count(&t.ids, set.has(arweaveID))
	count(&t.longDigests, set.has(longDigest))
	count(&t.shortDigests, set.has(shortDigest))
	count(&t.names, set.has(fileName))
	count(&t.uploads, set.isUpload())
	count(&t.checksums, set.isChecksum())
}

func (t *tally) mostly(count int) bool { return 2*count > t.total }

// A value's weight is how much it says. Lists say little besides what identifies their files.
const (
	// factWeight is that of an identifier, a number or a media type, and textWeight that of ordinary words.
	factWeight = 1
	textWeight = 3
	// sentenceWords is how many ordinary words make a value a sentence, which identifies nothing.
	sentenceWords = 3
	// maxKey bounds the cost of matching a key.
	maxKey = 64
)

// valueReader reads the values of one text, in order.
type valueReader struct {
	// chainExport is set once a field has held a transaction's hash. A block's hash is then no file's digest either.
	chainExport bool
}

// read says what a value holds, and weighs it. Its key may be empty.
func (r *valueReader) read(key, value []byte) (found identifiers, weight int) {
	key = key[:min(len(key), maxKey)]
	ordinaryWords := 0
	for word := range bytes.FieldsSeq(value) {
		inWord := r.readWord(key, word)
		found |= inWord
		switch {
		case inWord != 0, isNumber(word), isMediaType(word):
			weight += factWeight
		case !isPunctuation(word):
			ordinaryWords++
		}
		if ordinaryWords == sentenceWords {
			return 0, textWeight
		}
	}
	isNameWithSpaces := found == fileName
	if ordinaryWords > 0 && !isNameWithSpaces {
		weight += textWeight
	}
	return found, weight
}

// readWord finds ids and digests that are bare, in a URL or behind a prefix.
func (r *valueReader) readWord(key, word []byte) (found identifiers) {
	if digest := base64Digest(word); digest != 0 {
		return digest
	}
	for part := range bytes.FieldsFuncSeq(word, func(c rune) bool { return !isIDLetter(c) }) {
		if len(part) == idSize {
			found |= idOrDigest(key, part)
		} else if digest := hexDigest(part); digest != 0 && !r.namesChainHash(key) {
			found |= digest
		}
	}
	if found == 0 && isFileName(word) {
		return fileName
	}
	return found
}

var (
	txHashKey    = lazyRegexp(`(?i)(txn?|transaction).?hash`)
	blockHashKey = lazyRegexp(`(?i)block.?hash`)
)

func (r *valueReader) namesChainHash(key []byte) bool {
	if !bytes.Contains(bytes.ToLower(key), []byte("hash")) {
		return false
	}
	if txHashKey().Match(key) {
		r.chainExport = true
		return true
	}
	return r.chainExport && blockHashKey().Match(key)
}
