package proof

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sort"
	"time"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// DefaultSearchTime bounds a search of the logs: reading all of Arc's from its public endpoint would take an hour.
const DefaultSearchTime = 20 * time.Second

// logSearch reads the registry's logs outwards from a payment's block, and keeps those that bear on its dataset.
type logSearch struct {
	registry chain.Registry
	id       lineage.Uint256
	record   *lineage.Record
	advise   func(error) error

	found LogSearch
	// createdReward is from the log that created the record's bounty, if that was met.
	createdReward *lineage.Uint256
}

// run searches later and earlier blocks in turn, so that a search that runs out of time has seen both sides.
// within must hold the payment's block. A side ends at its first error.
func (s *logSearch) run(ctx context.Context, payment uint64, within BlockRange, limit time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	// The blocks from first up to next, which is left out, have been searched.
	first, next := payment, payment
	var laterErr, earlierErr error
	for ctx.Err() == nil {
		later := laterErr == nil && next <= within.Last
		if later {
			next, laterErr = s.read(ctx, next, within.Last)
		}
		if next == payment && errors.Is(laterErr, chain.ErrHistoryUnavailable) {
			// The node has pruned the payment's block, and may still show what came later.
			next = s.firstKept(ctx, payment+1, within.Last)
			first, earlierErr, laterErr = next, laterErr, nil
		}
		earlier := earlierErr == nil && first > within.First
		if earlier {
			first, earlierErr = s.readBefore(ctx, first, within.First)
		}
		if !later && !earlier {
			break
		}
	}

	if first < next {
		s.found.Searched = &BlockRange{First: first, Last: next - 1}
	}
	switch {
	case first <= within.First && next > within.Last:
	case ctx.Err() != nil:
		s.found.Obstacle = fmt.Sprintf("the search ended after %s; --search-time allows more, and --from-block bounds it", limit)
	case laterErr != nil:
		s.found.Obstacle = explain(laterErr, s.advise)
	default:
		s.found.Obstacle = explain(earlierErr, s.advise)
	}
	slices.SortFunc(s.found.Events, func(a, b lineage.Event) int { return a.Compare(b.Position) })
}

// firstKept finds by halving the first block whose logs are served, or else returns last+1.
func (s *logSearch) firstKept(ctx context.Context, first, last uint64) uint64 {
	pruned := sort.Search(int(last+1-first), func(i int) bool {
		block := first + uint64(i)
		_, err := s.registry.Client.Logs(ctx, s.registry.Address, block, block)
		return err == nil
	})
	return first + uint64(pruned)
}

// readBefore reads about one call's worth of the blocks below first, and returns the new first.
func (s *logSearch) readBefore(ctx context.Context, first, lowest uint64) (uint64, error) {
	start := first - min(s.registry.Client.LogSpan(), first-lowest)
	for next := start; next < first; {
		var err error
		if next, err = s.read(ctx, next, first-1); err != nil {
			return first, err
		}
	}
	return start, nil
}

// read makes one call, and returns the first block that is still to be read.
func (s *logSearch) read(ctx context.Context, from, to uint64) (next uint64, err error) {
	logs, err := s.registry.Client.Logs(ctx, s.registry.Address, from, to)
	if err != nil {
		return from, err
	}
	for i := range logs.Items {
		event, ours, err := s.registry.Contract.Decode(&logs.Items[i])
		if err != nil {
			return from, err
		}
		if ours {
			s.take(&event)
		}
	}
	return logs.Through + 1, nil
}

func (s *logSearch) take(event *lineage.Event) {
	switch {
	case event.Kind == lineage.BountyCreated:
		if s.record != nil && event.BountyID == s.record.BountyID {
			s.createdReward = &event.Amount
		}
	case event.DatasetID == s.id:
		s.found.Events = append(s.found.Events, *event)
	case event.Kind == lineage.DatasetSubmitted && s.duplicates(event):
		s.found.Duplicates = append(s.found.Duplicates, *event)
	}
}

func (s *logSearch) duplicates(submission *lineage.Event) bool {
	if s.record == nil || s.record.Status == lineage.RecordNone {
		return false
	}
	return submission.DataSHA256 == s.record.DataSHA256 || namesArweaveID(submission, s.record.ArweaveTxID)
}
