// Package text is plumbing for text that people write and read. It imports nothing else of ours.
package text

import (
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode turns a file as an editor saved it (UTF-8, or UTF-16 with a byte order mark) into plain UTF-8.
func Decode(file []byte) ([]byte, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), file)
	return decoded, err
}
