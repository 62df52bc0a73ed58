package indexer

import (
	"context"
	"slices"
	"time"

	"github.com/arcv-indexer/arcv-indexer/escrow"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// pageLogs is about how many logs are booked in one commit.
	pageLogs = 2000
	// settleRounds bounds how often one audit corrects the books and books them again. The next audit goes on.
	settleRounds = 32
)

// bookkeeper is the part of an audit that follows the money: it reads the transfers, books them, compares the books
// with the balance, settles what is in doubt, and reports what is left.
type bookkeeper struct {
	*audit
	// booked is the blocks that this audit books, as far as its state.
	booked finality.Range
	// correctedLogs is set once a block's receipts have changed the registry's logs.
	correctedLogs bool
}

// keepBooks reports whether the audit should be made again at once.
func (a *audit) keepBooks(ctx context.Context) (again bool, err error) {
	var keeping ledger.Bookkeeping
	var backlog *finality.Range
	k := &bookkeeper{audit: a}
	err = a.Ledger.View(ctx, func(s *ledger.Snapshot) (err error) {
		k.booked.First = s.BookedTo()
		if backlog, err = s.LogBacklog(); err != nil {
			return err
		}
		keeping, err = s.Bookkeeping()
		return err
	})
	// The logs that explain a format 1 ledger's movements come first.
	if awaitsLogs := backlog != nil && !a.triedBacklog.Load(); err != nil || awaitsLogs {
		return false, err
	}
	k.booked.Last = max(a.state.CountersThrough+1, k.booked.First) - 1

	k.doubts.retryIfDue(time.Now())
	if !keeping.Begun {
		if err := k.openBooks(ctx); err != nil {
			return false, err
		}
	}
	if err := k.reviewTraces(ctx); err != nil {
		return false, err
	}
	if err := k.readTransfers(ctx, keeping.ReadTo); err != nil {
		return false, err
	}
	if err := k.storeState(ctx); err != nil {
		return false, err
	}
	settled, err := k.settle(ctx)
	if err != nil {
		return false, err
	}
	if !settled {
		return true, nil
	}
	return k.correctedLogs, k.report(ctx)
}

func (k *bookkeeper) logsTransfers() bool { return k.Registry.Asset().Logged() }

// openingBlock is the one whose balance the books begin with. A genesis block has no transactions, so it stands for itself.
func (k *bookkeeper) openingBlock() uint64 { return max(k.held.FromBlock, 1) - 1 }

// openBooks goes on without a balance that cannot be read. If it was not zero, the search for the difference asks again.
func (k *bookkeeper) openBooks(ctx context.Context) error {
	var opening *lineage.Amount
	balance, err := k.balanceAt(ctx, k.openingBlock())
	if mustStop(ctx, err) {
		return err
	}
	if err == nil {
		opening = &balance.amount
	}
	return k.Ledger.Update(ctx, func(tx *ledger.Tx) error { return tx.OpenBooks(opening) })
}

// storeState keeps the balance and the bounties' terms that the audit has read.
func (k *bookkeeper) storeState(ctx context.Context) error {
	block, err := k.blockOfBalance(ctx)
	if err != nil {
		return err
	}
	return k.Ledger.Update(ctx, func(tx *ledger.Tx) error {
		if block != nil {
			if _, err := tx.SetBalance(k.held.Epoch, *block, *k.state.Balance); err != nil {
				return err
			}
		}
		return tx.SaveTerms(k.state.Block.Number, k.state.Terms)
	})
}

// blockOfBalance is where the audit's balance may be compared with the books, or nil.
func (k *bookkeeper) blockOfBalance(ctx context.Context) (*finality.TimedBlock, error) {
	first := k.state.Block
	last := finality.TimedBlock{BlockRef: finality.BlockRef{Number: k.state.CountersThrough}, Timestamp: k.state.CountersTime}
	if k.state.Balance == nil {
		k.warnOfBalance.Do(func() {
			k.Logger.Warn("the endpoint does not offer eth_getBalance, so the books cannot be compared with the registry's balance")
		})
	}
	if k.state.Balance == nil || first.Number < k.held.FromBlock {
		return nil, nil
	}
	if first.Number == last.Number {
		return &first, nil
	}

	if err := k.book(ctx); err != nil {
		return nil, err
	}
	balance := escrow.UndatedBalance{Balance: *k.state.Balance}
	err := k.Ledger.View(ctx, func(s *ledger.Snapshot) (err error) {
		if balance.AtFirst, err = s.BookedBalance(first.Number); err != nil {
			return err
		}
		balance.AtLast, err = s.BookedBalance(last.Number)
		return err
	})
	switch atFirst, atLast := balance.End(); {
	case atFirst:
		return &first, err
	case atLast:
		return &last, err
	}
	return nil, err
}

// book derives the movements of the blocks that have none yet, a page at a time.
// Where transfers are not logged, it first traces the page's blocks in which money may have moved.
func (k *bookkeeper) book(ctx context.Context) error {
	for {
		var page finality.Range
		var untraced []uint64
		err := k.Ledger.View(ctx, func(s *ledger.Snapshot) (err error) {
			page.First = s.BookedTo()
			if page.Last, err = s.EndOfRange(page.First, k.booked.Last, pageLogs); err != nil || k.logsTransfers() {
				return err
			}
			untraced, err = s.BlocksToTrace(page.First, page.Last)
			return err
		})
		if err != nil || page.First > page.Last {
			return err
		}
		if _, err := k.examineUntried(ctx, untraced); err != nil {
			return err
		}

		err = k.Ledger.Update(ctx, func(tx *ledger.Tx) error {
			if tx.BookedTo() != page.First {
				// An earlier block has been corrected meanwhile.
				return nil
			}
			irregular, err := tx.Book(k.held.Epoch, page.Last)
			if irregular {
				k.doubts.reviewed = false
			}
			return err
		})
		if err != nil {
			return err
		}
	}
}

// settle books, and corrects what the books rest on, until nothing changes. It reports whether it came that far.
func (k *bookkeeper) settle(ctx context.Context) (settled bool, err error) {
	for range settleRounds {
		if err := k.book(ctx); err != nil {
			return false, err
		}
		changed, err := k.correct(ctx)
		if err != nil || !changed {
			return err == nil, err
		}
	}
	return false, nil
}

// correct makes the first of its steps that changes anything. Each relies on books that the earlier ones leave alone.
func (k *bookkeeper) correct(ctx context.Context) (changed bool, err error) {
	steps := []func(context.Context) (bool, error){k.readTerms, k.examineUnmoved}
	if !k.doubts.reviewed {
		steps = append(steps, k.examineDoubtful, k.proveOutflows, k.searchUnplaced, k.presumeOpening)
	}
	for _, step := range steps {
		if changed, err := step(ctx); changed || err != nil {
			return changed, err
		}
	}
	return false, nil
}

func (k *bookkeeper) presumeOpening(ctx context.Context) (changed bool, err error) {
	err = k.Ledger.Update(ctx, func(tx *ledger.Tx) (err error) {
		if changed = tx.BookedTo() <= k.booked.Last; !changed {
			changed, err = tx.PresumeOpening()
		}
		return err
	})
	return changed, err
}

// report opens and resolves the findings about money.
func (k *bookkeeper) report(ctx context.Context) error {
	format := func(amount lineage.Amount) string { return k.held.Currency().Format(amount.Big()) }
	reported := false
	err := k.Ledger.Update(ctx, func(tx *ledger.Tx) error {
		if reported = tx.BookedTo() > k.booked.Last; !reported {
			// A correction has taken movements back. Their findings stand until the next audit books them again.
			return nil
		}
		awaitingProof := slices.Sorted(k.doubts.awaitingProof())
		if !k.doubts.reviewed {
			if err := tx.ReportOutflows(awaitingProof, format); err != nil {
				return err
			}
		}
		// An outflow that awaits its proof may yet be a bounty's payment.
		if len(awaitingProof) == 0 {
			if err := tx.ReportShortfall(format); err != nil {
				return err
			}
		}
		return tx.PruneBalances()
	})
	if err == nil && reported {
		k.doubts.reviewed = true
	}
	return err
}
