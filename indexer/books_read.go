package indexer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// termsPerCall is how many bounties' terms are read together.
const termsPerCall = 500

// readTransfers reads the Transfer logs of the blocks that are new to the books, at two calls for each range.
func (k *bookkeeper) readTransfers(ctx context.Context, first uint64) error {
	for k.logsTransfers() && first <= k.booked.Last {
		// A dataset has two logs and one transfer.
		last, err := ledger.Get(ctx, k.Ledger, func(s *ledger.Snapshot) (uint64, error) {
			return s.EndOfRange(first, k.booked.Last, 2*rangeLogs)
		})
		if err != nil {
			return err
		}
		through, _, err := k.addTransfers(ctx, k.Registry.Client, first, last)
		if errors.Is(err, chain.ErrHistoryUnavailable) {
			through, err = k.skipPruned(ctx, first)
		} else if chain.FailsOnLogs(err) {
			through, err = k.examineByBlooms(ctx, first, err)
		}
		if err != nil {
			return fmt.Errorf("read the registry's transfers in blocks %d to %d: %w", first, last, err)
		}
		first = through + 1
	}
	return nil
}

// addTransfers stores a node's Transfer logs from one block as far towards another as it takes in one call.
func (k *bookkeeper) addTransfers(ctx context.Context, node *chain.Client, first, last uint64) (through uint64, added bool, err error) {
	logs, err := node.TransfersOf(ctx, k.Registry.Asset(), k.Registry.Address, first, last)
	if errors.Is(err, chain.ErrTooManyLogs) {
		return first, true, k.examineInstead(ctx, finality.Range{First: first, Last: first}, []uint64{first}, err)
	}
	if err != nil {
		return 0, false, err
	}
	transfers, err := k.timed(ctx, logs.Items)
	if err != nil {
		return 0, false, err
	}
	err = k.Ledger.Update(ctx, func(tx *ledger.Tx) error {
		if added, err = tx.AddTransfers(k.held.Epoch, transfers); err != nil {
			return err
		}
		return tx.NoteTransfersRead(k.held.Epoch, finality.Range{First: first, Last: logs.Through})
	})
	return logs.Through, added, err
}

// examineInstead stands in for eth_getLogs on blocks where that failed with cause. heights are those that may hold transfers.
func (k *bookkeeper) examineInstead(ctx context.Context, blocks finality.Range, heights []uint64, cause error) error {
	examined, _, err := k.examine(ctx, heights)
	if err != nil {
		return err
	}
	if len(examined) < len(heights) {
		return cause
	}
	return k.Ledger.Update(ctx, func(tx *ledger.Tx) error { return tx.NoteTransfersRead(k.held.Epoch, blocks) })
}

// timed gives each transfer its block's time: from its log, or else from the registry's logs, or else from the header.
func (k *bookkeeper) timed(ctx context.Context, logs []chain.TransferLog) ([]ledger.TimedTransfer, error) {
	lacksTime := func(log chain.TransferLog) bool { return log.Time <= 0 || log.Time > lastTimestamp }
	var heights []uint64
	for _, log := range logs {
		if lacksTime(log) {
			heights = append(heights, log.Block)
		}
	}
	heights = slices.Compact(heights)
	times, err := ledger.Get(ctx, k.Ledger, func(s *ledger.Snapshot) (map[uint64]int64, error) { return s.BlockTimes(heights) })
	if err != nil {
		return nil, err
	}
	headers, err := k.finalHeaders(ctx, slices.DeleteFunc(heights, func(height uint64) bool { return times[height] != 0 })...)
	if err != nil {
		return nil, err
	}
	for _, header := range headers {
		times[header.Number] = min(header.Timestamp, lastTimestamp)
	}

	transfers := make([]ledger.TimedTransfer, len(logs))
	for i, log := range logs {
		transfers[i] = ledger.TimedTransfer{Transfer: log.Transfer, Block: log.Block, Time: log.Time}
		if lacksTime(log) {
			transfers[i].Time = times[log.Block]
		}
	}
	return transfers, nil
}

// skipPruned passes over the blocks from a height on whose Transfer logs every endpoint has pruned, and returns the last of them.
func (k *bookkeeper) skipPruned(ctx context.Context, first uint64) (last uint64, err error) {
	served, err := lowestWhere(first+1, k.booked.Last+1, func(height uint64) (bool, error) {
		_, err := k.Registry.Client.TransfersBetween(ctx, k.Registry.Asset(), &k.Registry.Address, nil, height, height)
		if errors.Is(err, chain.ErrHistoryUnavailable) {
			return false, nil
		}
		return true, err
	})
	if err != nil {
		return 0, err
	}
	k.Logger.Warn("every endpoint has pruned the older transfers, so the books are exact only after them", "last_block", served-1)
	return served - 1, k.Ledger.Update(ctx, func(tx *ledger.Tx) error { return tx.NoteTransfersPruned(k.held.Epoch, served) })
}

// blockBalance is the registry's balance at the end of a final block.
type blockBalance struct {
	block  finality.TimedBlock
	amount lineage.Amount
}

// balanceAt needs old state.
func (k *bookkeeper) balanceAt(ctx context.Context, height uint64) (blockBalance, error) {
	if k.Registry.Client.OnlyLatest() {
		return blockBalance{}, chain.ErrStateUnavailable
	}
	headers, err := k.finalHeaders(ctx, height)
	if err != nil {
		return blockBalance{}, err
	}
	state, err := k.Registry.State(ctx, headers[0].BlockRef, chain.StateQuery{Balance: true})
	if err != nil {
		return blockBalance{}, err
	}
	if state.Balance == nil {
		return blockBalance{}, chain.ErrStateUnavailable
	}
	return blockBalance{block: blockOf(headers[0]), amount: *state.Balance}, nil
}

// readTerms reads the bounties that are new to the books, or that the blocks just booked may have changed.
// A bounty's sponsor can explain an outflow, so it reports whether the books must be derived again.
func (k *bookkeeper) readTerms(ctx context.Context) (changed bool, err error) {
	if !k.Registry.Contract.Features().Bounties || k.misfit != nil {
		return false, nil //nolint:nilerr // State that does not fit the ABI has no terms to give. The audit reports it.
	}
	for {
		ids, err := ledger.Get(ctx, k.Ledger, func(s *ledger.Snapshot) ([]lineage.Uint256, error) {
			return s.OutdatedBounties(k.booked, termsPerCall)
		})
		if err != nil {
			return false, err
		}
		if len(ids) == 0 {
			return k.isUnbooked(ctx)
		}
		state, err := k.termsAtFinal(ctx, chain.StateQuery{Bounties: ids})
		if err != nil {
			return false, fmt.Errorf("read the bounties' terms: %w", err)
		}
		err = k.Ledger.Update(ctx, func(tx *ledger.Tx) error { return tx.SaveTerms(k.booked.Last, lineage.TermsOf(ids, state.Bounties)) })
		if err != nil {
			return false, err
		}
	}
}

// termsAtFinal reads the newest state where that of the final block is refused.
func (k *bookkeeper) termsAtFinal(ctx context.Context, query chain.StateQuery) (*chain.State, error) {
	if k.refusals == 0 {
		state, err := k.Registry.State(ctx, *k.held.Horizon.Final, query)
		if !errors.Is(err, chain.ErrStateUnavailable) {
			return state, err
		}
	}
	reading, err := k.Registry.LatestFrom(ctx, k.booked.Last, query)
	return reading.State, err
}
