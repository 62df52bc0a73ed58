package jobs

import (
	"context"
	"log/slog"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// The rota's defaults cost what no gateway minds. A round takes a week, or a day for each GiB if that is longer.
const (
	DefaultRefetchBudget = 1 << 30
	DefaultRefetchEvery  = 7 * 24 * time.Hour
)

const (
	// leastCharge is what a fetch counts for however small it is, so that the budget bounds requests too.
	leastCharge = 64 << 10
	rotaPage    = 100
	// upkeepEvery is the longest wait between two looks at the rota and at stalled checks.
	upkeepEvery = time.Minute
)

// Upkeep is the slow work on a ledger: the rota that fetches final artifacts again, and noticing stalled checks.
type Upkeep struct {
	Ledger *ledger.Ledger
	// RefetchBudget is the bytes a day that the rota may fetch. Zero switches it off.
	RefetchBudget int64
	// RefetchEvery is the least time between two rounds of the rota.
	RefetchEvery time.Duration
	StallAfter   time.Duration
}

// rota is how far the present round has come.
type rota struct {
	Began time.Time        `json:"began"`
	After *lineage.Uint256 `json:"after"`
	// Resting is set between rounds.
	Resting bool `json:"resting"`
	// Debt is the bytes asked for that the budget had not covered at the time Reckoned.
	Debt     float64   `json:"debt"`
	Reckoned time.Time `json:"reckoned"`
}

// Step reports stalled checks, and asks for the next final artifacts as far as the budget allows.
func (u Upkeep) Step(ctx context.Context) error {
	if err := u.Ledger.NoticeStalls(ctx); err != nil || u.RefetchBudget == 0 {
		return err
	}
	return u.Ledger.Update(ctx, func(tx *ledger.Tx) error {
		now := u.Ledger.Store().Now()
		r := rota{Began: now, Resting: true}
		if err := tx.Bookmark(ledger.BookmarkRota, &r); err != nil {
			return err
		}
		r.Debt, r.Reckoned = max(0, r.Debt-u.budgetFor(now.Sub(r.Reckoned))), now
		if r.Resting && now.Sub(r.Began) >= u.RefetchEvery {
			r.Began, r.After, r.Resting = now, nil, false
		}
		if !r.Resting && r.Debt == 0 {
			if err := u.turn(tx, &r); err != nil {
				return err
			}
		}
		return tx.SetBookmark(ledger.BookmarkRota, r)
	})
}

func (u Upkeep) budgetFor(d time.Duration) float64 { return float64(u.RefetchBudget) * d.Hours() / 24 }

// turn spends the budget until the next step. An artifact above that is still fetched, and the rota then waits the longer.
func (u Upkeep) turn(tx *ledger.Tx, r *rota) error {
	artifacts, err := tx.FinalArtifacts(r.After, rotaPage)
	if err != nil {
		return err
	}
	for _, artifact := range artifacts {
		if r.Debt >= u.budgetFor(upkeepEvery) {
			return nil
		}
		if err := tx.Refetch(artifact.Dataset); err != nil {
			return err
		}
		r.After, r.Debt = &artifact.Dataset, r.Debt+float64(max(artifact.Size, leastCharge))
	}
	r.Resting = len(artifacts) < rotaPage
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
