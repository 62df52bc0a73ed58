package escrow

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var registry, sponsor, contributor, thief = common.Address{1}, common.Address{2}, common.Address{3}, common.Address{4}

func amount(n int64) (a lineage.Amount) {
	a.Add(big.NewInt(n))
	return a
}

// part adds one thing to a block, in the transaction with the given index.
type part func(block *Block, tx *uint64)

func transfer(from, to common.Address, n uint64) part {
	return func(b *Block, tx *uint64) {
		b.Transfers = append(b.Transfers, lineage.Transfer{From: from, To: to, Amount: lineage.NewUint256(n), TxIndex: *tx})
	}
}

func in(n uint64) part                     { return transfer(sponsor, registry, n) }
func out(to common.Address, n uint64) part { return transfer(registry, to, n) }

func logged(event Event) part {
	return func(b *Block, tx *uint64) {
		event.TxIndex = *tx
		b.Events = append(b.Events, event)
	}
}

func created(bounty uint64, by common.Address) part {
	id := lineage.NewUint256(bounty)
	return logged(Event{Event: lineage.Event{Kind: lineage.BountyCreated, BountyID: id, Account: by}, NamedBounty: &id})
}

// costing is a creation whose terms call for so much.
func costing(bounty uint64, by common.Address, budget uint64) part {
	id := lineage.NewUint256(bounty)
	creation := lineage.Event{Kind: lineage.BountyCreated, BountyID: id, Account: by}
	creation.Amount, creation.TargetCount = lineage.NewUint256(budget/2), lineage.NewUint256(2)
	return logged(Event{Event: creation, NamedBounty: &id})
}

func submittedTo(bounty uint64) part {
	submission := lineage.Event{Kind: lineage.DatasetSubmitted}
	return logged(Event{Event: submission, NamedBounty: new(lineage.NewUint256(bounty)), NamesDataset: true})
}

func names(bounty uint64) part {
	return logged(Event{Event: lineage.Event{Kind: lineage.OtherEvent}, NamedBounty: new(lineage.NewUint256(bounty))})
}

func paid(bounty, n uint64) part {
	payment := lineage.Event{Kind: lineage.DatasetPaid, Account: contributor, Amount: lineage.NewUint256(n)}
	return logged(Event{Event: payment, NamesDataset: true, PaidFrom: new(lineage.NewUint256(bounty))})
}

func balance(n int64) part { return func(b *Block, _ *uint64) { b.Balance = new(amount(n)) } }

func nextTransaction(_ *Block, tx *uint64) { *tx++ }
func examined(b *Block, _ *uint64)         { b.Examined = FromReceipt }

func block(number uint64, parts ...part) *Block {
	b := &Block{Number: number, Time: int64(number)}
	var tx uint64
	for _, add := range parts {
		add(b, &tx)
	}
	return b
}

// openBooks has 100 in bounty 1's escrow, 40 in bounty 2's, and 30 that is tied to none.
// Bounties 8 and 9 have the same sponsor, and were created before the first block.
func openBooks() *Books {
	books := &Books{Registry: registry, Totals: Totals{Opening: amount(30)}, Bounties: map[lineage.Uint256]*Bounty{
		lineage.NewUint256(8): {StateSponsor: &sponsor},
		lineage.NewUint256(9): {StateSponsor: &sponsor},
	}}
	books.Book([]*Block{block(1, created(1, sponsor), in(100), nextTransaction, created(2, sponsor), in(40), balance(170))})
	return books
}

func describe(entries []Entry) string {
	var lines []string
	for _, entry := range entries {
		line := fmt.Sprint(entry.Kind, " ", entry.Signed())
		if entry.BountyID != nil {
			line += fmt.Sprint(" of ", entry.BountyID)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, ", ")
}

func TestTheKindOfEachMovement(t *testing.T) {
	for name, test := range map[string]struct {
		parts []part
		want  string
	}{
		"a top-up":                {[]part{names(1), names(1), in(5)}, "funding 5 of 1"},
		"an inflow with no event": {[]part{in(5)}, "funding 5"},
		"an inflow for two":       {[]part{names(1), names(2), in(5)}, "funding 5"},
		"nothing, and to itself":  {[]part{in(0), out(thief, 0), out(registry, 5), transfer(sponsor, thief, 5)}, ""},
		"a payment":               {[]part{paid(1, 25), out(contributor, 25)}, "payment -25 of 1"},
		"two alike": {
			[]part{paid(1, 25), paid(2, 25), out(contributor, 25), out(contributor, 25)}, "payment -25 of 1, payment -25 of 2",
		},
		"one sent twice":            {[]part{paid(1, 25), out(contributor, 25), out(contributor, 25)}, "payment -25 of 1, unexplained -25"},
		"one with no transfer read": {[]part{paid(1, 25)}, "payment -25 of 1"},
		"one that did not move":     {[]part{examined, paid(1, 25)}, ""},
		"one of another amount":     {[]part{examined, paid(1, 25), out(contributor, 26)}, "unexplained -26"},
		"one to another":            {[]part{examined, paid(1, 25), out(thief, 25)}, "unexplained -25"},
		"one in the next":           {[]part{examined, paid(1, 25), nextTransaction, out(contributor, 25)}, "unexplained -25"},
		"a refund":                  {[]part{names(1), out(sponsor, 100)}, "refund -100 of 1"},
		"a refund of too much":      {[]part{names(1), out(sponsor, 101)}, "unexplained -101"},
		"a refund to another":       {[]part{names(1), out(thief, 1)}, "unexplained -1"},
		"a refund with no event":    {[]part{out(sponsor, 1)}, "unexplained -1"},
		"an event in the next":      {[]part{out(sponsor, 1), nextTransaction, names(1)}, "unexplained -1"},
		"two refunds":               {[]part{names(2), names(1), out(sponsor, 30), out(sponsor, 5)}, "refund -30 of 2, refund -5 of 1"},
		"one transfer for two":      {[]part{names(1), names(2), out(sponsor, 140)}, "refund -100 of 1, refund -40 of 2"},
		"one for a part of two":     {[]part{names(1), names(2), out(sponsor, 139)}, "unexplained -139"},
		"one for more than two":     {[]part{names(1), names(2), out(sponsor, 141)}, "unexplained -141"},
		"one for two, to another":   {[]part{names(1), names(2), out(thief, 140)}, "unexplained -140"},
		"a bounty created again":    {[]part{created(1, thief), out(thief, 100)}, "unexplained -100"},
		"a bounty with no funds":    {[]part{examined, created(3, thief), out(thief, 1)}, "unexplained -1"},
		"older bounties share what is untied": {
			[]part{names(8), out(sponsor, 20), nextTransaction, names(9), out(sponsor, 10), out(sponsor, 1)},
			"refund -20 of 8, refund -10 of 9, unexplained -1",
		},
		"a bounty that nobody knows": {[]part{names(7), out(sponsor, 1)}, "unexplained -1"},
		"a higher balance":           {[]part{in(5), balance(177)}, "funding 5, unplaced 2"},
		"a lower one":                {[]part{balance(169)}, "unplaced -1"},
	} {
		if got := describe(openBooks().Book([]*Block{block(2, test.parts...)}).Entries); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestABatchsFundingGoesBackToItsSponsorsAndNoMore(t *testing.T) {
	// Each batch is followed by refunds of bounties 3 and 4, and then of one more unit of each.
	for name, test := range map[string]struct {
		batch       []part
		three, four uint64
	}{
		"two creations with one value":  {[]part{costing(3, thief, 10), costing(4, thief, 6), in(16)}, 10, 6},
		"each with its own":             {[]part{created(3, thief), in(7), created(4, thief), names(4), in(9)}, 7, 9},
		"one with terms, one without":   {[]part{created(3, thief), costing(4, thief, 6), in(16)}, 10, 6},
		"terms that were not paid for":  {[]part{costing(3, thief, 10), costing(4, thief, 20), in(11)}, 10, 1},
		"a creation and a submission":   {[]part{created(3, thief), submittedTo(1), in(7)}, 7, 0},
		"a refund that funds a new one": {[]part{names(1), out(sponsor, 100), created(3, thief), in(7)}, 7, 0},
		"nothing to divide it by":       {[]part{created(3, thief), created(4, thief), in(16)}, 0, 0},
	} {
		books := openBooks()
		books.Book([]*Block{block(2, test.batch...)})
		refunds := books.Book([]*Block{block(3,
			names(3), out(thief, test.three), nextTransaction, names(4), out(thief, test.four), nextTransaction,
		)})
		if slices.ContainsFunc(refunds.Entries, func(e Entry) bool { return e.Kind != Refund }) {
			t.Errorf("%s: its own money leaves as %s", name, describe(refunds.Entries))
		}
		more := books.Book([]*Block{block(4, names(3), names(4), out(thief, 1))})
		if got := describe(more.Entries); got != "unexplained -1" {
			t.Errorf("%s: one more unit leaves as %s", name, got)
		}
	}
}

func TestAShareIsNotRefundedFromAnotherBountysEscrow(t *testing.T) {
	books := openBooks()
	books.Book([]*Block{block(2, created(3, sponsor), submittedTo(1), in(7))})
	booking := books.Book([]*Block{block(3, names(8), out(sponsor, 37), nextTransaction, names(3), out(sponsor, 7))})
	if got, want := describe(booking.Entries), "refund -37 of 8, unexplained -7"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestATransferThatNoEventBearsOutIsInDoubt(t *testing.T) {
	for name, test := range map[string]struct {
		parts    []part
		doubtful bool
	}{
		"a payment":                      {[]part{paid(1, 25), out(contributor, 25)}, false},
		"one that closes its bounty":     {[]part{paid(1, 25), names(1), out(contributor, 25)}, false},
		"a submission":                   {[]part{submittedTo(1)}, false},
		"a creation with its budget":     {[]part{costing(3, sponsor, 10), in(10)}, false},
		"one with another amount":        {[]part{costing(3, sponsor, 10), in(11)}, true},
		"one with another's money":       {[]part{costing(3, thief, 10), in(10)}, true},
		"one with a second inflow":       {[]part{costing(3, sponsor, 10), in(10), in(10)}, true},
		"one with no money":              {[]part{costing(3, sponsor, 10), submittedTo(3)}, true},
		"a top-up":                       {[]part{names(1), in(5)}, true},
		"a top-up whose log is left out": {[]part{names(1)}, true},
		"a refund":                       {[]part{names(1), out(sponsor, 5)}, true},
		"a sweep":                        {[]part{out(thief, 5)}, true},
		"one that was examined":          {[]part{examined, out(thief, 5)}, false},
	} {
		if got := openBooks().Book([]*Block{block(2, test.parts...)}).Doubtful; slices.Contains(got, 2) != test.doubtful {
			t.Errorf("%s: the blocks in doubt are %v", name, got)
		}
	}
}

func TestAnOutflowsFindingSaysWhyItIsNoRefund(t *testing.T) {
	books := openBooks()
	context := OutflowContext{Events: []string{"BountyRefunded"}, Bounties: books.Bounties}
	for recipient, want := range map[common.Address]string{
		sponsor: "the recipient sponsored bounty 1, but that bounty did not hold so much",
		thief:   "the recipient is not the first sponsor of bounty 1",
	} {
		outflow := books.Book([]*Block{block(2, names(1), out(recipient, 101))}).Entries[0]
		if detail := OutflowCause(&outflow.Movement, context, lineage.Amount.String).Detail; !strings.HasSuffix(detail, want) {
			t.Errorf("the finding says %q", detail)
		}
	}
}

func TestEscrowIsKnownOnlyFromACreationWithItsMoney(t *testing.T) {
	for name, test := range map[string]struct {
		parts []part
		want  string
	}{
		"funded":               {[]part{created(3, sponsor), in(9), nextTransaction, paid(3, 2), out(contributor, 2)}, "7"},
		"shown to be empty":    {[]part{examined, created(3, sponsor)}, "0"},
		"its money was unread": {[]part{created(3, sponsor)}, "<nil>"},
		"no creation":          {[]part{names(3), in(9)}, "<nil>"},
		"money came before":    {[]part{names(3), in(9), nextTransaction, created(3, thief), in(1)}, "<nil>"},
	} {
		books := openBooks()
		books.Book([]*Block{block(2, test.parts...)})
		if got := fmt.Sprint(books.Bounties[lineage.NewUint256(3)].Escrow()); got != test.want {
			t.Errorf("%s: the escrow is %s, want %s", name, got, test.want)
		}
	}
}

func TestAPresumedOpeningCountsOnlyUntilItIsBooked(t *testing.T) {
	books := &Books{Registry: registry, Presumed: amount(50), Bounties: map[lineage.Uint256]*Bounty{
		lineage.NewUint256(8): {StateSponsor: &sponsor},
	}}
	booking := books.Book([]*Block{block(1, names(8), out(sponsor, 30), balance(20)), block(2, names(8), out(sponsor, 21))})
	if got, want := describe(booking.Entries), "refund -30 of 8, unplaced 50, unexplained -21"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestABountyThatWasMadeInSecretDrawsOnNoMoneyButItsOwn(t *testing.T) {
	for want, history := range map[string]*Block{
		"refund -5 of 8, unexplained -1": block(1, in(100), nextTransaction, examined, created(1, sponsor)),
		// This registry may log no creations at all.
		"refund -5 of 8, refund -1 of 8": block(1, in(100)),
	} {
		books := &Books{Registry: registry, Bounties: map[lineage.Uint256]*Bounty{lineage.NewUint256(8): {StateSponsor: &thief}}}
		books.Book([]*Block{history, block(2, names(8), in(5))})
		if got := describe(books.Book([]*Block{block(3, names(8), out(thief, 5), out(thief, 1))}).Entries); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheEscrowIsShortOnlyBelowWhatTheBountiesHold(t *testing.T) {
	for taken, want := range map[uint64]int{30: 0, 31: 1} {
		books := openBooks()
		books.Book([]*Block{block(2, out(thief, taken))})
		if causes := ShortfallCauses(books.Totals, lineage.Amount.String); len(causes) != want {
			t.Errorf("with %d taken, the causes are %+v", taken, causes)
		}
	}
}

func randomBlocks(random *rand.Rand) (blocks []*Block) {
	for number := range uint64(20) {
		var parts []part
		for range random.IntN(6) {
			bounty, n := random.Uint64N(4), random.Uint64N(4)*10
			choices := []part{
				in(n), out(sponsor, n), out(contributor, n), out(thief, n), paid(bounty, n), names(bounty), created(bounty, sponsor),
				nextTransaction, examined, balance(random.Int64N(200)),
			}
			parts = append(parts, choices[random.IntN(len(choices))])
		}
		blocks = append(blocks, block(number+2, parts...))
	}
	return blocks
}

// overdraws reports whether an entry refunds more than has come in for a bounty whose escrow is known.
func overdraws(books *Books, entry Entry) bool {
	if entry.Kind != Refund {
		return false
	}
	bounty := books.Bounties[*entry.BountyID]
	return bounty.Escrow() != nil && entry.Bounty.Net().Plus(bounty.Shares).Sign() < 0
}

func TestAnyHistoryBalancesHoweverItIsPaged(t *testing.T) {
	for seed := range uint64(300) {
		blocks := randomBlocks(rand.New(rand.NewPCG(seed, 0)))
		whole := openBooks().Book(blocks).Entries

		books := openBooks()
		running, ids := books.Totals.Balance(), map[string]bool{}
		var paged []Entry
		for _, block := range blocks {
			for _, entry := range books.Book([]*Block{block}).Entries {
				running = running.Plus(entry.Signed())
				if !running.Equal(entry.Balance) || ids[entry.ID] || entry.Amount.Sign() <= 0 || overdraws(books, entry) {
					t.Fatalf("seed %d: at a balance of %s, the entry is %+v", seed, running, entry)
				}
				ids[entry.ID] = true
				paged = append(paged, entry)
			}
			if block.Balance != nil && !running.Equal(*block.Balance) {
				t.Fatalf("seed %d: block %d has %s, and the books %s", seed, block.Number, block.Balance, running)
			}
		}
		if describe(paged) != describe(whole) {
			t.Fatalf("seed %d: by blocks %s, and whole %s", seed, describe(paged), describe(whole))
		}
	}
}

func TestHalvingFindsEachBlockInWhichTheErrorChanges(t *testing.T) {
	changes := []uint64{0, 17, 18, 999_999}
	calls := 0
	errorAt := func(height uint64) (lineage.Amount, error) {
		calls++
		passed, _ := slices.BinarySearch(changes, height+1)
		return amount(int64(passed)), nil
	}
	for _, limit := range []int{2, 4, 9} {
		calls = 0
		found, err := Discrepancy{First: 0, Last: 999_999, After: amount(4)}.Halve(limit, errorAt)
		if err != nil || !slices.Equal(found, changes[:min(limit, 4)]) || calls > 20*len(found) {
			t.Errorf("up to %d: found %v in %d calls, with the error %v", limit, found, calls, err)
		}
	}
}

func TestABalanceOfAnUnknownBlockIsComparedOnlyWhereThatIsSafe(t *testing.T) {
	for name, test := range map[string]struct {
		balance, atFirst, atLast int64
		first, last              bool
	}{
		"as at the first block":           {5, 5, 7, true, false},
		"as at the last":                  {7, 5, 7, false, true},
		"wrong, while nothing moved":      {4, 5, 5, false, true},
		"perhaps between known movements": {6, 5, 7, false, false},
	} {
		first, last := UndatedBalance{amount(test.balance), amount(test.atFirst), amount(test.atLast)}.End()
		if first != test.first || last != test.last {
			t.Errorf("%s: got %t and %t", name, first, last)
		}
	}
}
