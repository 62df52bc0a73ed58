package indexer

import (
	"context"
	"errors"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/escrow"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// These bound one search for unplaced money. A later one takes other movements and other blocks.
const (
	// searchMovements is how many that cannot be found are searched for between two retries, beside the newest.
	searchMovements = 16
	// searchBlocks is how many blocks are examined on a guess, where old state is refused.
	searchBlocks = 128
)

// searchUnplaced looks for the transfers behind each difference from the balance, and reports whether it changed the books' facts.
func (k *bookkeeper) searchUnplaced(ctx context.Context) (changed bool, err error) {
	var unplaced []escrow.Movement
	err = k.Ledger.View(ctx, func(s *ledger.Snapshot) error {
		return s.EachMovement(ledger.MovementQuery{Kind: escrow.Unplaced}, func(m *escrow.Movement) error {
			unplaced = append(unplaced, *m)
			return nil
		})
	})
	if err != nil || len(unplaced) == 0 {
		return false, err
	}

	newest := unplaced[max(0, len(unplaced)-searchMovements):]
	wide := slices.DeleteFunc(slices.Clone(unplaced), func(m escrow.Movement) bool { return m.FirstBlock == m.BlockNumber })
	for _, m := range slices.Concat(newest, wide[:min(len(wide), searchMovements)], nextToSearch(unplaced, k.doubts.retries)) {
		if k.doubts.unfound[m.ID] {
			continue
		}
		found, err := k.searchFor(ctx, &m)
		if found || err != nil {
			return found, err
		}
		k.doubts.unfound[m.ID] = true
	}
	return k.dropFalseBalances(ctx, unplaced)
}

// searchFor tries the cheapest way first. A node's failure is no error: that way only finds nothing.
func (k *bookkeeper) searchFor(ctx context.Context, m *escrow.Movement) (changed bool, err error) {
	ways := [...]func(context.Context, *escrow.Movement) (bool, error){k.readBalancesAgain, k.readTransfersAgain, k.halve, k.guess}
	for _, way := range ways {
		changed, err := way(ctx, m)
		if mustStop(ctx, err) {
			return false, err
		}
		if changed {
			return true, nil
		}
	}
	return false, nil
}

// readBalancesAgain asks for the two balances that the difference rests on, since either may have been a false answer.
func (k *bookkeeper) readBalancesAgain(ctx context.Context, m *escrow.Movement) (changed bool, err error) {
	if changed, err := k.storeBalanceAt(ctx, m.BlockNumber); changed || err != nil {
		return changed, err
	}
	if m.FirstBlock > k.held.FromBlock {
		return k.storeBalanceAt(ctx, m.FirstBlock-1)
	}
	opening, err := k.balanceAt(ctx, k.openingBlock())
	if err != nil {
		return false, err
	}
	err = k.Ledger.Update(ctx, func(tx *ledger.Tx) error {
		keeping, err := tx.Bookkeeping()
		if changed = keeping.Opening == nil || !keeping.Opening.Equal(opening.amount); err != nil || !changed {
			return err
		}
		return tx.OpenBooks(&opening.amount)
	})
	return changed, err
}

func (k *bookkeeper) storeBalanceAt(ctx context.Context, height uint64) (changed bool, err error) {
	balance, err := k.balanceAt(ctx, height)
	if err != nil {
		return false, err
	}
	err = k.Ledger.Update(ctx, func(tx *ledger.Tx) (err error) {
		changed, err = tx.SetBalance(k.held.Epoch, balance.block, balance.amount)
		return err
	})
	return changed, err
}

// window is the newest so many blocks of a movement's range, and earlier ones after each retry.
func (k *bookkeeper) window(m *escrow.Movement, width uint64) (first, last uint64) {
	windows := (m.BlockNumber-m.FirstBlock)/width + 1
	last = m.BlockNumber - k.doubts.retries%windows*width
	return last - min(last-m.FirstBlock, width-1), last
}

// readTransfersAgain asks each endpoint for the range's Transfer logs, whole and then in parts, as for any missing log.
func (k *bookkeeper) readTransfersAgain(ctx context.Context, m *escrow.Movement) (changed bool, err error) {
	if !k.logsTransfers() {
		return false, nil
	}
	first, last := k.window(m, repairRanges*k.Registry.Client.LogSpan())
	for _, parts := range [...]uint64{1, narrowParts} {
		for _, endpoint := range k.Registry.Client.Endpoints() {
			changed, err := k.askForTransfers(ctx, endpoint, first, last, (last-first)/parts+1)
			if changed || mustStop(ctx, err) {
				return changed, err
			}
		}
		if first == last {
			break
		}
	}
	return false, nil
}

func (k *bookkeeper) askForTransfers(ctx context.Context, endpoint *chain.Client, first, last, width uint64) (changed bool, err error) {
	if _, err := endpoint.HeadersUnder(ctx, *k.held.Horizon.Final, nil); err != nil {
		return false, err
	}
	for first <= last {
		through, added, err := k.addTransfers(ctx, endpoint, first, min(last, first+width-1))
		if err != nil {
			return changed, err
		}
		changed = changed || added
		first = through + 1
	}
	return changed, nil
}

// halve finds the blocks in which the books' error changes, and examines them. One that this does not explain gets
// the balances on both its sides, so that its unplaced money lies in that block alone.
func (k *bookkeeper) halve(ctx context.Context, m *escrow.Movement) (changed bool, err error) {
	discrepancy := escrow.Discrepancy{First: m.FirstBlock, Last: m.BlockNumber, After: m.Signed()}
	heights, err := discrepancy.Halve(examineBlocks, func(height uint64) (lineage.Amount, error) { return k.errorAt(ctx, height) })
	if len(heights) == 0 && isAny(err, chain.ErrStateUnavailable, chain.ErrHistoryUnavailable) {
		return k.splitAtOldestState(ctx, m)
	}
	if len(heights) == 0 || mustStop(ctx, err) {
		return false, err
	}
	if _, changed, err := k.examine(ctx, heights); changed || err != nil {
		return changed, err
	}

	for _, height := range heights {
		isolated, err := k.isolate(ctx, height)
		if err != nil {
			return false, err
		}
		changed = changed || isolated
	}
	return changed, nil
}

func (k *bookkeeper) errorAt(ctx context.Context, height uint64) (lineage.Amount, error) {
	balance, err := k.balanceAt(ctx, height)
	if err != nil {
		return lineage.Amount{}, err
	}
	booked, err := ledger.Get(ctx, k.Ledger, func(s *ledger.Snapshot) (lineage.Amount, error) { return s.BookedBalance(height) })
	return balance.amount.Minus(booked), err
}

// splitAtOldestState parts a range into the blocks whose state is pruned, and those that can be halved.
func (k *bookkeeper) splitAtOldestState(ctx context.Context, m *escrow.Movement) (changed bool, err error) {
	isServed := func(height uint64) (bool, error) {
		_, err := k.balanceAt(ctx, height)
		if isAny(err, chain.ErrStateUnavailable, chain.ErrHistoryUnavailable) {
			return false, nil
		}
		return true, err
	}
	if served, err := isServed(m.BlockNumber - 1); !served || err != nil {
		return false, err
	}
	oldest, err := lowestWhere(m.FirstBlock, m.BlockNumber-1, isServed)
	if err != nil {
		return false, err
	}
	return k.storeBalanceAt(ctx, oldest)
}

// guess examines the blocks in which money is likeliest to have moved: those where some is known to have, and then
// on Arc those whose blooms admit a transfer, and elsewhere the newest.
func (k *bookkeeper) guess(ctx context.Context, m *escrow.Movement) (changed bool, err error) {
	busy, err := ledger.Get(ctx, k.Ledger, func(s *ledger.Snapshot) ([]uint64, error) {
		return s.BusyBlocks(m.FirstBlock, m.BlockNumber, searchBlocks)
	})
	if err != nil {
		return false, err
	}
	quiet, err := k.quietCandidates(ctx, m)
	if mustStop(ctx, err) {
		return false, err
	}
	quiet, err = ledger.Get(ctx, k.Ledger, func(s *ledger.Snapshot) ([]uint64, error) { return s.Unexamined(quiet) })
	if err != nil {
		return false, err
	}
	heights := slices.Concat(busy, quiet)
	slices.Sort(heights)
	return k.examineUntried(ctx, slices.Compact(heights))
}

func (k *bookkeeper) quietCandidates(ctx context.Context, m *escrow.Movement) ([]uint64, error) {
	width := uint64(searchBlocks)
	if k.logsTransfers() {
		width = k.bloomWidth()
	}
	first, last := k.window(m, width)
	var heights []uint64
	for height := first; height <= last; height++ {
		heights = append(heights, height)
	}
	if !k.logsTransfers() {
		return heights, nil
	}

	headers, err := k.finalHeaders(ctx, heights...)
	heights = nil
	for _, header := range headers {
		if k.Registry.Asset().MayBeIn(header, k.Registry.Address) {
			heights = append(heights, header.Number)
		}
	}
	return heights, err
}

// dropFalseBalances forgets a balance that can no longer be read again, if the next one undoes its whole difference.
// On Arc that is one false answer far more likely than two lost logs. Elsewhere it may be money that came and went.
func (k *bookkeeper) dropFalseBalances(ctx context.Context, unplaced []escrow.Movement) (changed bool, err error) {
	for i := 1; i < len(unplaced) && k.logsTransfers(); i++ {
		if !unplaced[i].Cancels(&unplaced[i-1]) || !k.doubts.unfound[unplaced[i].ID] {
			continue
		}
		height := unplaced[i-1].BlockNumber
		if _, err := k.balanceAt(ctx, height); errors.Is(err, chain.ErrStateUnavailable) {
			return true, k.Ledger.Update(ctx, func(tx *ledger.Tx) error { return tx.DropBalance(height) })
		}
	}
	return false, ctx.Err()
}
