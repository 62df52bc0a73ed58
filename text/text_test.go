package text

import (
	"math/big"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestDecimal(t *testing.T) {
	for amount, want := range map[string]string{
		"0":                     "0",
		"1":                     "0.000000000000000001",
		"25000000000000000000":  "25",
		"100500000000000000000": "100.5",
		"9007199254740993":      "0.009007199254740993",
	} {
		value, _ := new(big.Int).SetString(amount, 10)
		if got := Decimal(value, 18); got != want {
			t.Errorf("%s is %s, want %s", amount, got, want)
		}
	}
	if got := Decimal(big.NewInt(100), 0); got != "100" {
		t.Errorf("with no decimals 100 is %s", got)
	}
}

func TestPrintableEscapesOnlyWhatCannotBeShown(t *testing.T) {
	const want = `"q" C:\é <b>\n\x1b[2J\xff\u202e`
	if got := Printable("\"q\" C:\\é <b>\n\x1b[2J\xff\u202e", 100); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzPrintable(f *testing.F) {
	for _, seed := range []string{"plain é", "nul\x00", "\xff", "\x1b[2J", "\u202egnp.exe", "ééééééééééé"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		got := Printable(s, 15)
		if !utf8.ValidString(got) || strings.ContainsAny(got, "\x00\x1b\n\u202e") || len(got) > 15*4+len("…") {
			t.Fatalf("%q gives %q", s, got)
		}
	})
}

func TestParseNumberTakesWhatADatabaseHolds(t *testing.T) {
	if got, err := ParseNumber("9223372036854775807"); got != 1<<63-1 || err != nil {
		t.Errorf("the largest number is %d: %v", got, err)
	}
	for _, bad := range []string{"", "-1", "0x10", "1.0", "9223372036854775808"} {
		if got, err := ParseNumber(bad); err == nil {
			t.Errorf("%q is read as %d", bad, got)
		}
	}
}
