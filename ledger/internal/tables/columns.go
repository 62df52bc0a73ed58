package tables

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// sortableKey puts a number's length before it, so that text order is number order.
func sortableKey(digits string) string {
	length := []byte{'0' + byte(len(digits)/10), '0' + byte(len(digits)%10), ':'}
	return string(length) + digits
}

// DigitsOf undoes sortableKey, and leaves plain digits as they are.
func DigitsOf(key string) string { return key[strings.IndexByte(key, ':')+1:] }

// Number scans an id or an amount from either database.
type Number plan.Number

// Scan implements sql.Scanner.
func (n *Number) Scan(value any) (err error) {
	*n = Number{Valid: value != nil}
	if n.Valid {
		n.Uint256, err = lineage.ParseUint256(DigitsOf(textOf(value)))
	}
	return err
}

// Pointer is nil for NULL.
func (n Number) Pointer() *lineage.Uint256 { return plan.Number(n).Pointer() }

// Amount scans a sum of money from either database.
type Amount lineage.Amount

// Scan implements sql.Scanner.
func (a *Amount) Scan(value any) error {
	return (*lineage.Amount)(a).UnmarshalText([]byte(textOf(value)))
}

// result scans a check's result by its name.
type result lineage.Result

func (r *result) Scan(value any) error {
	return (*lineage.Result)(r).UnmarshalText([]byte(textOf(value)))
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

// Fixed scans a column into a hash or an address, which NULL leaves zero.
type Fixed []byte

// Scan implements sql.Scanner.
func (f Fixed) Scan(value any) error {
	b, _ := value.([]byte)
	if len(b) != len(f) && value != nil {
		return fmt.Errorf("a stored hash has %d bytes, want %d", len(b), len(f))
	}
	clear(f)
	copy(f, b)
	return nil
}

// Time reads one of our own times, which are stored in Unix microseconds, as people see it.
func Time(micros int64) time.Time { return plan.ShownTime(time.UnixMicro(micros)) }

// OptionalTime is Time, or nil for NULL.
func OptionalTime(micros sql.NullInt64) *time.Time {
	if !micros.Valid {
		return nil
	}
	return new(Time(micros.Int64))
}

// OptionalMicros is one of our own times as it is stored, or NULL.
func OptionalMicros(t *time.Time) any {
	if t == nil {
		return nil
	}
	return t.UnixMicro()
}

func optionalText(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func optionalAmount(n plan.Number) any {
	if !n.Valid {
		return nil
	}
	return n.String()
}

// JSON is for our own types, all of which marshal.
func JSON(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}
