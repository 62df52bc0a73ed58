package lineage

import (
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/ethereum/go-ethereum/common"
)

// ParseAddress reads 40 hex digits in any letter case, with or without 0x.
func ParseAddress(text string) (address common.Address, err error) {
	err = parseHex(address[:], text, "an address")
	return address, err
}

// ParseHash reads a digest or hash of 64 hex digits in any letter case, with or without 0x.
func ParseHash(text string) (hash common.Hash, err error) {
	err = parseHex(hash[:], text, "a 32-byte hash")
	return hash, err
}

func parseHex(into []byte, text, what string) error {
	decoded, err := hex.DecodeString(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), "0x"))
	if err != nil || len(decoded) != len(into) {
		return fmt.Errorf("%.80q is not %s: give 0x and %d hex digits", text, what, 2*len(into))
	}
	copy(into, decoded)
	return nil
}
