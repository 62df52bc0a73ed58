package journal

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"

	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/escrow"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// hledgerEncoder asserts the registry's balance in every entry. hledger checks assertions by date, and within a day in
// the order of the file, which is the chain's.
type hledgerEncoder struct {
	out      *bufio.Writer
	title    string
	currency lineage.Currency
	accounts Accounts
	opening  opening
}

// opening is the balance that a period starts with.
type opening struct {
	id, date string
	balance  lineage.Amount
}

func newHledgerEncoder(w io.Writer, s *ledger.Snapshot, options *Options) (*hledgerEncoder, error) {
	opening, err := readOpening(s, options)
	return &hledgerEncoder{
		out:      bufio.NewWriter(w),
		title:    fmt.Sprintf("Registry %s on chain %d", hexutil.Encode(s.Registry[:]), s.ChainID),
		currency: s.Currency(),
		accounts: options.Accounts,
		opening:  opening,
	}, err
}

// readOpening dates the opening on the last movement before the period. `hledger import` skips what is no later than the
// last entry that it took, so it books an opening only into books that lack that movement. With no such movement, the
// date must still be the same for every period.
func readOpening(s *ledger.Snapshot, options *Options) (opening, error) {
	if !options.From.IsZero() {
		earlier, err := s.Movements(ledger.MovementQuery{To: options.From, Descending: true, Limit: 1})
		if err != nil {
			return opening{}, err
		}
		if len(earlier) > 0 {
			last := earlier[0]
			return opening{id: "opening-" + last.ID, date: dateOf(last.Time, options.Zone), balance: last.Balance}, nil
		}
	}
	balance, err := s.BalanceBefore(time.Time{})
	id := fmt.Sprintf("opening-%d-%s", s.ChainID, hexutil.Encode(s.Registry[:]))
	return opening{id: id, date: dateOf(time.Unix(0, 0), time.UTC), balance: balance}, err
}

// commodity quotes a unit that is more than letters, as hledger requires.
func commodity(unit string) string {
	if strings.ContainsFunc(unit, func(r rune) bool { return !unicode.IsLetter(r) }) {
		return `"` + unit + `"`
	}
	return unit
}

func (h *hledgerEncoder) amount(a lineage.Amount) string {
	return h.currency.Decimal(a.Big()) + " " + commodity(h.currency.Symbol)
}

func (h *hledgerEncoder) begin() error {
	// Without the first directive, 1.001 is a thousand and one in books that write their decimals with a comma.
	// Without the second, `hledger import` rounds every later period to as many decimals as the first one happened to have.
	baseUnit := h.amount(lineage.NewUint256(1).Amount())
	if h.currency.Decimals == 0 {
		// The directive must have a decimal mark.
		baseUnit = "1. " + commodity(h.currency.Symbol)
	}
	_, err := fmt.Fprintf(h.out, "; %s\ndecimal-mark .\ncommodity %s\n", h.title, baseUnit)
	if err != nil || h.opening.balance.Sign() == 0 {
		return err
	}
	// A posting with no amount sets the balance. So it books nothing where the period before is in the same books.
	_, err = fmt.Fprintf(h.out, "\n%s * (%s) Opening balance\n    %s  = %s\n    %s\n",
		h.opening.date, h.opening.id, h.accounts.Registry, h.amount(h.opening.balance), h.accounts.Opening)
	return err
}

func (h *hledgerEncoder) write(e *entry) error {
	fmt.Fprintf(h.out, "\n%s * (%s) %s\n    ; %s\n", e.date, e.ID, e.summary(), strings.Join(tagsOf(e), ", "))
	debit, credit := h.amount(e.Amount), "-"+h.amount(e.Amount)
	assertion := " = " + h.amount(e.Balance)
	if e.Direction == escrow.In {
		debit += assertion
	} else {
		credit += assertion
	}
	// The buffer keeps its first error, so this one stands for both writes.
	_, err := fmt.Fprintf(h.out, "    %s  %s\n    %s  %s\n", e.debited, debit, e.credited, credit)
	return err
}

func (h *hledgerEncoder) flush() error { return h.out.Flush() }

func tagsOf(e *entry) []string {
	tags := []string{"id:" + e.ID, "kind:" + string(e.Kind), fmt.Sprint("block:", e.BlockNumber)}
	if e.BountyID != nil {
		tags = append(tags, "bounty:"+e.BountyID.String())
	}
	if e.DatasetID != nil {
		tags = append(tags, "dataset:"+e.DatasetID.String())
	}
	if e.TxHash != nil {
		tags = append(tags, "counterparty:"+e.counterparty(), "tx:"+e.TxHash.Hex())
	}
	return tags
}
