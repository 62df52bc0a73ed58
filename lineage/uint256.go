package lineage

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/holiman/uint256"
)

// Uint256 is an id or an amount: exact, comparable with ==, and a decimal string in JSON.
type Uint256 struct{ value uint256.Int }

// NewUint256 widens n.
func NewUint256(n uint64) Uint256 { return Uint256{uint256.Int{n}} }

// Uint256FromBytes reads a big-endian number of at most 32 bytes.
func Uint256FromBytes(b []byte) Uint256 {
	var u Uint256
	u.value.SetBytes(b)
	return u
}

// ParseUint256 reads decimal digits.
func ParseUint256(text string) (Uint256, error) {
	var u Uint256
	if strings.HasPrefix(text, "+") || u.value.SetFromDecimal(text) != nil {
		return Uint256{}, fmt.Errorf("%q is not a whole decimal number below 2^256", text)
	}
	return u, nil
}

func (u Uint256) String() string { return u.value.Dec() }

// Big returns a copy to calculate with.
func (u Uint256) Big() *big.Int { return u.value.ToBig() }

// Bytes32 is the number as an ABI word.
func (u Uint256) Bytes32() [32]byte { return u.value.Bytes32() }

// Uint64 narrows the number, and reports whether it fits.
func (u Uint256) Uint64() (uint64, bool) { return u.value.Uint64(), u.value.IsUint64() }

// IsZero reports whether the number is 0.
func (u Uint256) IsZero() bool { return u.value.IsZero() }

// Compare orders numbers as cmp.Compare does.
func (u Uint256) Compare(other Uint256) int { return u.value.Cmp(&other.value) }

// Equal lets go-cmp compare numbers.
func (u Uint256) Equal(other Uint256) bool { return u == other }

// MarshalBinary writes the number in big-endian bytes, without leading zeros.
func (u Uint256) MarshalBinary() ([]byte, error) { return u.value.Bytes(), nil }

// UnmarshalBinary reads what MarshalBinary writes.
func (u *Uint256) UnmarshalBinary(data []byte) error {
	if len(data) > len(u.Bytes32()) {
		return fmt.Errorf("a number of %d bytes is not below 2^256", len(data))
	}
	*u = Uint256FromBytes(data)
	return nil
}

// MarshalText writes decimal digits.
func (u Uint256) MarshalText() ([]byte, error) { return []byte(u.String()), nil }

// UnmarshalText reads decimal digits.
func (u *Uint256) UnmarshalText(text []byte) (err error) {
	*u, err = ParseUint256(string(text))
	return err
}
