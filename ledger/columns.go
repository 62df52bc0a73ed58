package ledger

import (
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math/big"
	"strings"
	"time"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// sortableKey writes an id so that text order is number order.
func sortableKey(id lineage.Uint256) string {
	digits := id.String()
	return string([]byte{'0' + byte(len(digits)/10), '0' + byte(len(digits)%10), ':'}) + digits
}

// number scans an id or an amount from either database.
type number struct {
	lineage.Uint256
	valid bool
}

func (n *number) Scan(value any) (err error) {
	*n = number{valid: value != nil}
	if n.valid {
		digits := textOf(value)
		n.Uint256, err = lineage.ParseUint256(digits[strings.IndexByte(digits, ':')+1:])
	}
	return err
}

func (n number) pointer() *lineage.Uint256 {
	if !n.valid {
		return nil
	}
	return &n.Uint256
}

func textOf(value any) string {
	switch v := value.(type) {
	case string:
		return v
	case []byte:
		return string(v)
	default:
		return fmt.Sprint(v)
	}
}

// Amount is a sum of money, which may pass 2^256. It is a decimal string in JSON.
type Amount struct{ value big.Int }

// Big is the amount itself, not a copy.
func (a *Amount) Big() *big.Int { return &a.value }

func (a Amount) String() string { return a.value.String() }

// Equal reports whether two amounts are the same number.
func (a Amount) Equal(other Amount) bool { return a.value.Cmp(&other.value) == 0 }

// MarshalText writes decimal digits.
func (a Amount) MarshalText() ([]byte, error) { return a.value.MarshalText() }

// UnmarshalText reads decimal digits.
func (a *Amount) UnmarshalText(text []byte) error { return a.value.UnmarshalText(text) }

// Scan reads an amount from either database.
func (a *Amount) Scan(value any) error { return a.UnmarshalText([]byte(textOf(value))) }

// fixed scans a column into a hash or an address, which NULL leaves zero.
type fixed []byte

func (f fixed) Scan(value any) error {
	b, _ := value.([]byte)
	if len(b) != len(f) && value != nil {
		return fmt.Errorf("a stored hash has %d bytes, want %d", len(b), len(f))
	}
	clear(f)
	copy(f, b)
	return nil
}

// tagOf shortens a hash for an index.
func tagOf(hash common.Hash) int64 { return int64(binary.BigEndian.Uint64(hash[:])) }

// searchTag is the index entry for a value that outsiders choose, and so could make share a prefix.
func (d *Deployment) searchTag(value []byte) int64 {
	return tagOf(sha256.Sum256(value)) ^ d.id
}

// moment reads one of our own times. People see whole seconds.
func moment(micros int64) time.Time { return time.UnixMicro(micros).Truncate(time.Second).UTC() }

func optionalMoment(micros sql.NullInt64) *time.Time {
	if !micros.Valid {
		return nil
	}
	return new(moment(micros.Int64))
}

func optionalBlockTime(seconds sql.NullInt64) *time.Time {
	if !seconds.Valid {
		return nil
	}
	return new(time.Unix(seconds.Int64, 0).UTC())
}

func optionalHeight(height sql.NullInt64) *uint64 {
	if !height.Valid {
		return nil
	}
	return new(uint64(height.Int64))
}

func someInt(n int64) sql.NullInt64 { return sql.NullInt64{Int64: n, Valid: true} }

func nullableInt(n sql.NullInt64) any {
	if !n.Valid {
		return nil
	}
	return n.Int64
}

// mustJSON is for our own types, all of which marshal.
func mustJSON(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}
