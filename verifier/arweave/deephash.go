package arweave

import (
	"crypto/sha512"
	"strconv"
)

// deepHash is Arweave's hash of nested lists of byte strings. It is what wallets sign.
type deepHash [sha512.Size384]byte

func (h deepHash) then(next deepHash) deepHash { return sha512.Sum384(append(h[:], next[:]...)) }

func label(kind string, count int64) deepHash {
	return sha512.Sum384(strconv.AppendInt([]byte(kind), count, 10))
}

func hashBlob[T ~string | ~[]byte](data T) deepHash {
	return hashStream(int64(len(data)), sha512.Sum384([]byte(data)))
}

// hashStream is hashBlob for bytes of which only the length and SHA-384 were kept.
func hashStream(size int64, sha384 deepHash) deepHash { return label("blob", size).then(sha384) }

func hashList(elements ...deepHash) deepHash {
	h := label("list", int64(len(elements)))
	for _, element := range elements {
		h = h.then(element)
	}
	return h
}
