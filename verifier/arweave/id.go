package arweave

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
)

const (
	idLength   = 43
	idAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
	// idEndings leave unset the two bits by which 43 characters exceed 32 bytes.
	idEndings = "AEIMQUYcgkosw048"
)

// ErrAlias marks an id that decodes to the same bytes as a canonical one. The registry compares
// ids as text, so an alias would let one upload be paid for again.
var ErrAlias = errors.New("the Arweave id is a non-canonical spelling")

// CheckID returns nil for a canonical Arweave id, and otherwise says what is wrong with it.
func CheckID(id string) error {
	if rest := strings.TrimLeft(id, idAlphabet); rest != "" {
		return fmt.Errorf("the Arweave id holds %+.1q; only letters, digits, - and _ are allowed", rest)
	}
	if len(id) != idLength {
		return fmt.Errorf("the Arweave id has %d characters; it must have %d", len(id), idLength)
	}
	if last := id[idLength-1]; strings.IndexByte(idEndings, last) < 0 {
		return fmt.Errorf("%w of %s%c", ErrAlias, id[:idLength-1], idEndings[strings.IndexByte(idAlphabet, last)/4])
	}
	return nil
}

// idOf returns the id of the transaction or item that has this signature.
func idOf(signature []byte) string {
	digest := sha256.Sum256(signature)
	return base64.RawURLEncoding.EncodeToString(digest[:])
}
