package journal_test

import (
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/internal/journal"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var (
	registry = common.Address{0xaa}
	outsider = common.Address{0xbb}
)

// books is a ledger whose money is written in directly, a block at a time.
type books struct {
	t      *testing.T
	ledger *ledger.Ledger
	height uint64
}

func openBooks(t *testing.T, database world.Database, opening string) *books {
	return openBooksIn(t, lineage.Coin(5042), database, opening)
}

func openBooksIn(t *testing.T, currency lineage.Currency, database world.Database, opening string) *books {
	store := world.Must(ledger.Open(t.Context(), ledger.Config{Location: database.Location(t), Access: ledger.Migrate}))(t)
	t.Cleanup(func() { _ = store.Close() })
	rules := lineage.Rules{Currency: currency, StallAfter: time.Hour}
	binding := ledger.Binding{Scope: lineage.Scope{ChainID: 5042, Registry: registry}, Rules: rules}
	b := &books{t: t, ledger: world.Must(store.Bind(t.Context(), binding))(t)}
	b.update(func(tx *ledger.Tx) error { return tx.OpenBooks(new(amountOf(opening))) })
	return b
}

func baseUnits(coins string) *big.Int {
	exact, _ := new(big.Rat).SetString(coins)
	return exact.Mul(exact, big.NewRat(1e18, 1)).Num()
}

func amountOf(coins string) (amount lineage.Amount) {
	amount.Add(baseUnits(coins))
	return amount
}

func (b *books) update(write func(*ledger.Tx) error) {
	b.t.Helper()
	if err := b.ledger.Update(b.t.Context(), write); err != nil {
		b.t.Fatal(err)
	}
}

func (b *books) nextBlock(at string) finality.TimedBlock {
	b.height++
	return finality.TimedBlock{
		BlockRef:  finality.BlockRef{Number: b.height},
		Timestamp: world.Must(time.Parse(time.RFC3339, at))(b.t).Unix(),
	}
}

func (b *books) book() {
	b.update(func(tx *ledger.Tx) error {
		_, err := tx.Book(tx.Epoch, b.height)
		return err
	})
}

// move books one transaction with a transfer for each amount of coins. A negative one leaves the registry.
func (b *books) move(at string, amounts ...string) {
	block := b.nextBlock(at)
	var transfers []ledger.TimedTransfer
	for i, coins := range amounts {
		coins, leaves := strings.CutPrefix(coins, "-")
		transfer := lineage.Transfer{From: outsider, To: registry, TxHash: common.Hash{byte(b.height)}, LogIndex: uint64(i)}
		transfer.Amount = world.Must(lineage.ParseUint256(baseUnits(coins).String()))(b.t)
		if leaves {
			transfer.From, transfer.To = registry, outsider
		}
		transfers = append(transfers, ledger.TimedTransfer{Transfer: transfer, Block: block.Number, Time: block.Timestamp})
	}
	b.update(func(tx *ledger.Tx) error {
		_, err := tx.AddTransfers(tx.Epoch, transfers)
		return err
	})
	b.book()
}

// audit compares the books with a balance.
func (b *books) audit(at, coins string) {
	b.update(func(tx *ledger.Tx) error {
		_, err := tx.SetBalance(tx.Epoch, b.nextBlock(at), amountOf(coins))
		return err
	})
	b.book()
}

func (b *books) journal(options journal.Options) string {
	b.t.Helper()
	var out strings.Builder
	if err := b.ledger.View(b.t.Context(), func(s *ledger.Snapshot) error { return journal.Write(&out, s, options) }); err != nil {
		b.t.Fatal(err)
	}
	return out.String()
}

// between is the journal from one date of 2026 to another, each written MM-DD.
func (b *books) between(format journal.Format, from, to string) string {
	b.t.Helper()
	options := journal.Options{Format: format}
	options.From = world.Must(time.Parse(time.DateOnly, "2026-"+from))(b.t)
	options.To = world.Must(time.Parse(time.DateOnly, "2026-"+to))(b.t)
	return b.journal(options)
}

// quarterClosing is what the registry of quarter holds in the end.
const quarterClosing = "1000000000000000000000000006.500999999999999999"

// quarter opens with money, and has like movements on one day, an amount that could be read as a thousand,
// the least amount and a vast one, and unplaced money both ways.
func quarter(t *testing.T, database world.Database) *books {
	b := openBooks(t, database, "7")
	b.move("2026-01-10T09:00:00Z", "1.001")
	b.move("2026-01-20T09:00:00Z", "5", "-5", "5", "-5")
	b.move("2026-02-01T00:00:00Z", "-0.000000000000000001")
	b.move("2026-02-01T00:00:00Z", "1000000000000000000000000000")
	b.audit("2026-02-10T00:00:00Z", "1000000000000000000000000009.000999999999999999")
	b.move("2026-02-28T23:59:59Z", "-2")
	b.audit("2026-03-05T00:00:00Z", quarterClosing)
	b.audit("2026-05-01T00:00:00Z", quarterClosing)
	return b
}
