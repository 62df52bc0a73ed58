package jobs

import (
	"context"
	"log/slog"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// The defaults for refetching cost what no gateway minds. A round takes a week, or a day for each GiB if that is longer.
const (
	DefaultRefetchBudget = 1 << 30
	DefaultRefetchEvery  = 7 * 24 * time.Hour
)

const (
	// minCharge is what a fetch counts for however small it is, so that the budget bounds requests too.
	minCharge   = 64 << 10
	refetchPage = 100
	// upkeepEvery is the longest wait between two looks at what to refetch and at stalled checks.
	upkeepEvery = time.Minute
)

// Upkeep is the slow work on a ledger: fetching final artifacts again, noticing stalled checks, and clearing out unwanted downloads.
type Upkeep struct {
	Ledger *ledger.Ledger
	// RefetchBudget is the bytes a day that refetching may take. Zero switches it off.
	RefetchBudget int64
	// RefetchEvery is the least time between two rounds of refetching.
	RefetchEvery time.Duration
	StallAfter   time.Duration
}

// refetchRound is how far the present round has come. It is stored, so its JSON names must not change.
type refetchRound struct {
	Began time.Time        `json:"began"`
	After *lineage.Uint256 `json:"after"`
	// Finished is set between rounds.
	Finished bool `json:"resting"`
	// BytesAhead is the bytes asked for that the budget had not covered at the time Updated.
	BytesAhead float64   `json:"debt"`
	Updated    time.Time `json:"reckoned"`
}

// Step ends waits that a fast clock set, reports stalled checks, and asks for the next final artifacts as far as the budget allows.
func (u Upkeep) Step(ctx context.Context) error {
	if err := u.Ledger.EndOverlongWaits(ctx); err != nil {
		return err
	}
	if err := u.Ledger.ForgetUnwantedDownloads(ctx); err != nil {
		return err
	}
	if err := u.Ledger.NoticeStalls(ctx); err != nil || u.RefetchBudget == 0 {
		return err
	}
	return u.Ledger.Update(ctx, func(tx *ledger.Tx) error {
		now := u.Ledger.Store().Now()
		r := refetchRound{Began: now, Finished: true}
		if err := tx.Bookmark(ledger.BookmarkRefetch, &r); err != nil {
			return err
		}
		r.BytesAhead = max(0, r.BytesAhead-u.budgetFor(max(now.Sub(r.Updated), 0)))
		r.Updated = now
		if r.Finished && lineage.HasPassed(u.RefetchEvery, r.Began, now) {
			r.Began = now
			r.After = nil
			r.Finished = false
		}
		if !r.Finished && r.BytesAhead == 0 {
			if err := u.refetchNext(tx, &r); err != nil {
				return err
			}
		}
		return tx.SetBookmark(ledger.BookmarkRefetch, r)
	})
}

func (u Upkeep) budgetFor(d time.Duration) float64 { return float64(u.RefetchBudget) * d.Hours() / 24 }

// refetchNext spends the budget until the next step. An artifact above that is still fetched, and the next then waits longer.
func (u Upkeep) refetchNext(tx *ledger.Tx, r *refetchRound) error {
	artifacts, err := tx.FinalArtifacts(r.After, refetchPage)
	if err != nil {
		return err
	}
	for _, artifact := range artifacts {
		if r.BytesAhead >= u.budgetFor(upkeepEvery) {
			return nil
		}
		if err := tx.Refetch(artifact.Dataset); err != nil {
			return err
		}
		r.After = &artifact.Dataset
		r.BytesAhead += float64(max(artifact.Size, minCharge))
	}
	r.Finished = len(artifacts) < refetchPage
	return nil
}

// Run repeats Step until ctx ends.
func (u Upkeep) Run(ctx context.Context, logger *slog.Logger) error {
	var last time.Time
	return keepWorking(ctx, logger, "upkeep", never, func(ctx context.Context) (bool, error) {
		if time.Since(last) < min(upkeepEvery, u.StallAfter/2, u.RefetchEvery/2) {
			return false, nil
		}
		last = time.Now()
		return false, u.Step(ctx)
	})
}
