package journal

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/arcv-indexer/arcv-indexer/escrow"
)

// Accounts name the registry's account, and the other side of each kind of entry. An empty name is the default.
type Accounts struct {
	Registry    string
	Funding     string
	Payments    string
	Fees        string
	Refunds     string
	Unexplained string
	Unplaced    string
	// Opening is the other side of an opening balance, which only hledger's format has.
	Opening string
}

// DefaultAccounts start with the words by which hledger knows an account's type.
var DefaultAccounts = Accounts{
	Registry:    "Assets:Registry",
	Funding:     "Income:Funding",
	Payments:    "Expenses:Payments",
	Fees:        "Expenses:Fees",
	Refunds:     "Income:Refunds",
	Unexplained: "Expenses:Unexplained",
	Unplaced:    "Expenses:Unplaced",
	Opening:     "Equity:Opening",
}

// maxAccountLength is far above any chart of accounts' names, and bounds what a request can have repeated on every row.
const maxAccountLength = 200

func (a Accounts) withDefaults() Accounts {
	return Accounts{
		Registry:    cmp.Or(a.Registry, DefaultAccounts.Registry),
		Funding:     cmp.Or(a.Funding, DefaultAccounts.Funding),
		Payments:    cmp.Or(a.Payments, DefaultAccounts.Payments),
		Fees:        cmp.Or(a.Fees, DefaultAccounts.Fees),
		Refunds:     cmp.Or(a.Refunds, DefaultAccounts.Refunds),
		Unexplained: cmp.Or(a.Unexplained, DefaultAccounts.Unexplained),
		Unplaced:    cmp.Or(a.Unplaced, DefaultAccounts.Unplaced),
		Opening:     cmp.Or(a.Opening, DefaultAccounts.Opening),
	}
}

func (a Accounts) of(kind escrow.Kind) string {
	switch kind {
	case escrow.Funding:
		return a.Funding
	case escrow.Payment:
		return a.Payments
	case escrow.Fee:
		return a.Fees
	case escrow.Refund:
		return a.Refunds
	case escrow.Unplaced:
		return a.Unplaced
	}
	return a.Unexplained
}

// Check refuses a name that ParseAccount does, and a registry's account that is also the other side of some entry.
func (a Accounts) Check() error {
	a = a.withDefaults()
	if _, err := ParseAccount(a.Registry); err != nil {
		return err
	}
	for _, name := range [...]string{a.Funding, a.Payments, a.Fees, a.Refunds, a.Unexplained, a.Unplaced, a.Opening} {
		if _, err := ParseAccount(name); err != nil {
			return err
		}
		if strings.EqualFold(name, a.Registry) {
			return fmt.Errorf("%q would be on both sides of an entry: give the registry an account of its own", name)
		}
	}
	return nil
}

// ParseAccount takes a name that both hledger and a spreadsheet read as just that name. It escapes nothing,
// since a changed name would match no account in the books.
func ParseAccount(name string) (string, error) {
	if err := checkAccount(name); err != nil {
		return "", fmt.Errorf("%.60q is not an account's name: %w", name, err)
	}
	return name, nil
}

func checkAccount(name string) error {
	first, _ := utf8.DecodeRuneInString(name)
	isUnprintable := func(r rune) bool { return !strconv.IsPrint(r) }
	switch {
	case utf8.RuneCountInString(name) > maxAccountLength:
		return fmt.Errorf("use at most %d characters", maxAccountLength)
	case !utf8.ValidString(name), strings.ContainsFunc(name, isUnprintable):
		return errors.New("use printable characters and plain spaces, on one line")
	case !unicode.IsLetter(first) && !unicode.IsDigit(first):
		// A spreadsheet takes = + - @ for a formula, and hledger takes ( [ * ! for marks on the posting.
		return errors.New("start it with a letter or a digit")
	case strings.ContainsAny(name, `;="`):
		return errors.New(`leave out ; = and ", which can start a comment, a formula or a cell`)
	case strings.Contains(name, "  "):
		return errors.New("leave out the double space, which ends a name in hledger")
	}
	for part := range strings.SplitSeq(name, ":") {
		if part == "" || part != strings.TrimSpace(part) {
			return errors.New("each part between colons needs a name, with no space at either end")
		}
	}
	return nil
}
