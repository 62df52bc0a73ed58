package web

import (
	"fmt"
	"html/template"
	"math/big"
	"regexp"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// longAmount is the length above which an amount is set smaller, and its table needs more room.
	longAmount = 14
	// hugeAmount is the most that fits across a phone. A longer number scrolls in its place.
	hugeAmount = 28
)

// amount writes money exactly. It takes any type that prints itself in base units.
func (s site) amount(baseUnits fmt.Stringer) template.HTML {
	value, _ := new(big.Int).SetString(baseUnits.String(), 10)
	digits, class := coins(value, s.Currency), "amount"
	if value.Sign() == 0 {
		class += " zero"
	}
	return template.HTML(fmt.Sprintf(`<data class="%s" value="%d">%s <small>%s</small></data>`,
		class, value, unbroken(digits), template.HTMLEscapeString(s.Currency.Symbol)))
}

// unbroken keeps a number on one line, since its halves would read as two numbers.
func unbroken(digits string) string {
	if len(digits) > hugeAmount {
		return `<span class="digits long huge" tabindex="0" title="` + digits + `">` + digits + `</span>`
	}
	if len(digits) > longAmount {
		return `<span class="digits long">` + digits + `</span>`
	}
	return `<span class="digits">` + digits + `</span>`
}

// figures keeps each long number in a sentence on one line.
func figures(prose string) template.HTML {
	return template.HTML(longNumber.ReplaceAllStringFunc(template.HTMLEscapeString(prose), func(number string) string {
		if len(number) <= longAmount {
			return number
		}
		return unbroken(number)
	}))
}

var longNumber = regexp.MustCompile(`\b\d+(?:\.\d+)?\b`)

// parseAmount reads an amount from a finding's evidence.
func parseAmount(digits string) (amount lineage.Amount, err error) {
	err = amount.UnmarshalText([]byte(digits))
	return amount, err
}

// coins is a decimal amount with its thousands marked.
func coins(baseUnits *big.Int, currency lineage.Currency) string {
	if baseUnits.Sign() < 0 {
		return "−" + coins(new(big.Int).Neg(baseUnits), currency)
	}
	exact := currency.Decimal(baseUnits)
	digits, _, _ := strings.Cut(exact, ".")
	whole, _ := new(big.Int).SetString(digits, 10)
	return humanize.BigComma(whole) + exact[len(digits):]
}

// plain writes a value as the API does, with addresses in lower case.
func plain(value any) string {
	switch value := value.(type) {
	case common.Address, *common.Address:
		return strings.ToLower(fmt.Sprint(value))
	case *bool:
		return fmt.Sprint(*value)
	case *int64:
		return fmt.Sprint(*value)
	case *uint64:
		return fmt.Sprint(*value)
	}
	return fmt.Sprint(value)
}

// short keeps the ends of a hash, an address or a very long id.
func short(value any) string {
	whole := plain(value)
	if len(whole) <= 16 {
		return whole
	}
	return whole[:8] + "…" + whole[len(whole)-6:]
}

// number writes a count or a block height with its thousands marked.
func number(value any) string {
	n, _ := new(big.Int).SetString(plain(value), 10)
	return humanize.BigComma(n)
}

// counted is "1 payment" or "2 payments".
func counted(count any, noun string) string {
	if plain(count) != "1" {
		noun = english.PluralWord(2, noun, "")
	}
	return number(count) + " " + noun
}

// words turns a code such as artifact_mismatch into a label.
func words(code any) string { return capitalized(spelling.Replace(plain(code))) }

var spelling = strings.NewReplacer("_", " ", "sha256", "SHA-256", "arweave_tx", "Arweave", "tx_", "transaction ")

// sentence finishes a detail from the ledger, which has neither capital nor full stop.
func sentence(detail string) string {
	if strings.HasSuffix(detail, "?") {
		return capitalized(detail)
	}
	return capitalized(strings.TrimSuffix(detail, ".")) + "."
}

// capitalized leaves alone a text that starts with a host, an id or anything else but a word.
func capitalized(text string) string {
	first, _, _ := strings.Cut(text, " ")
	if first == "" || strings.Trim(first, "abcdefghijklmnopqrstuvwxyz") != "" {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// code sets the `commands` and --flags in a piece of advice as code.
func code(advice string) template.HTML {
	marked := typed.ReplaceAllString(template.HTMLEscapeString(advice), "<code>$1$2</code>")
	// A line may break after any hyphen, and "-- db" is not what must be typed.
	return template.HTML(flagName.ReplaceAllString(marked, `$1<span class="flag">$2</span>`))
}

var (
	typed    = regexp.MustCompile("`([^`]+)`|(--[a-z-]+)")
	flagName = regexp.MustCompile(`([ >])(--[a-z-]{1,24})\b`)
)

// ago does not count seconds, so that a page at rest stays still.
func ago(then, now time.Time) string {
	if now.Sub(then).Abs() < time.Minute {
		return "just now"
	}
	return humanize.RelTime(then, now, "ago", "from now")
}

func moment(t time.Time) string { return zoned(t, time.UTC) }

func zoned(t time.Time, zone *time.Location) string {
	return t.In(zone).Format("2 Jan 2006, 15:04:05 ") + zone.String()
}
