// Package journal writes the registry's movements as double entries, for accounting tools.
//
// An entry has its movement's id, and reads the same in every period that holds it, so that overlapping journals can be
// merged. Amounts are in whole coins or tokens, and exact. The only words from outside are the accounts' names and a token's
// symbol, which are checked first.
package journal

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/arcv-indexer/arcv-indexer/escrow"
	"github.com/arcv-indexer/arcv-indexer/ledger"
)

// Format is a kind of journal.
type Format string

// The formats.
const (
	CSV     Format = "csv"
	Hledger Format = "hledger"
)

// ParseFormat reads a format's name.
func ParseFormat(name string) (Format, error) {
	if format := Format(strings.ToLower(name)); format == CSV || format == Hledger {
		return format, nil
	}
	return "", fmt.Errorf("%.40q is not a format: use csv or hledger", name)
}

// Options choose a journal. The zero value is all time, as CSV, with the default accounts.
type Options struct {
	Format Format
	// From is inclusive and To exclusive. Without To the journal ends where a statement does, at the last audited block.
	From, To time.Time
	// Zone gives each entry its date. If it is nil, From's is used.
	Zone     *time.Location
	Accounts Accounts
}

// encoder writes one format.
type encoder interface {
	begin() error
	write(*entry) error
	flush() error
}

// errPastTheEnd stops the reading of movements.
var errPastTheEnd = errors.New("past the journal's end")

// Write writes a period's movements, holding one page at a time. It writes nothing if the options are wrong.
func Write(w io.Writer, s *ledger.Snapshot, options Options) error {
	if err := options.Accounts.Check(); err != nil {
		return err
	}
	format, err := ParseFormat(string(cmp.Or(options.Format, CSV)))
	if err != nil {
		return err
	}
	options.Accounts = options.Accounts.withDefaults()
	options.Zone = cmp.Or(options.Zone, options.From.Location())
	summary, err := s.MoneySummary()
	if err != nil {
		return err
	}

	var journal encoder = newCSVEncoder(w, s.Currency())
	if format == Hledger {
		if journal, err = newHledgerEncoder(w, s, &options); err != nil {
			return err
		}
	}
	if err := journal.begin(); err != nil {
		return err
	}
	err = s.EachMovement(ledger.MovementQuery{From: options.From, To: options.To}, func(m *escrow.Movement) error {
		isAudited := summary.Audited != nil && m.BlockNumber <= summary.Audited.Number
		if options.To.IsZero() && !isAudited {
			return errPastTheEnd
		}
		return journal.write(entryOf(m, &options))
	})
	if err != nil && !errors.Is(err, errPastTheEnd) {
		return err
	}
	return journal.flush()
}
