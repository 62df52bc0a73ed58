package api

import (
	"context"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/text"
)

const (
	// readTimeout is far above any page's cost, so it ends only requests that queue behind too many others.
	readTimeout = 30 * time.Second
	// longReads is how many exports and reports read at once. It is half of the smaller pool, so pages never queue behind them.
	longReads = 2
	// longReadTimeout bounds the life of a snapshot, which keeps the database from reclaiming space.
	longReadTimeout = 15 * time.Minute
)

// Choice is the parameters that choose among deployments.
type Choice struct {
	ChainID  string `query:"chain_id" doc:"The deployment's chain. Needed only if the database holds several."`
	Registry string `query:"registry" doc:"The deployment's registry address. Needed only if the database holds several."`
}

func (c Choice) selector(bad *badParameters) ledger.Selector {
	return ledger.Selector{
		ChainID:  optional(bad, "chain_id", c.ChainID, text.ParseNumber),
		Registry: optional(bad, "registry", c.Registry, lineage.FindAddress),
	}
}

// ledger finds the chosen deployment, unless a parameter was bad.
func (s *server) ledger(ctx context.Context, choice Choice, bad badParameters) (*ledger.Ledger, error) {
	selector := choice.selector(&bad)
	if err := bad.err(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	return s.Store.Find(ctx, selector)
}

// view replies with what read finds in the chosen deployment.
func view[T any](
	ctx context.Context, s *server, choice Choice, bad badParameters, read func(*ledger.Snapshot) (T, error),
) (*reply[T], error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	l, err := s.ledger(ctx, choice, bad)
	if err != nil {
		return nil, err
	}
	body, err := ledger.Get(ctx, l, read)
	return &reply[T]{body}, err
}

// viewAtLength is for reads whose cost grows with the ledger. They take turns.
func (s *server) viewAtLength(ctx context.Context, ledger *ledger.Ledger, read func(*ledger.Snapshot) error) error {
	defer allowWriting(ctx)
	if err := s.longReads.take(ctx, readTimeout, "exports and reports"); err != nil {
		return err
	}
	defer s.longReads.free()
	ctx, cancel := context.WithTimeout(ctx, longReadTimeout)
	defer cancel()
	return ledger.View(ctx, read)
}

// places bounds how many requests do one thing at once.
type places chan struct{}

func (p places) take(ctx context.Context, timeout time.Duration, what string) error {
	select {
	case p <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(timeout):
		return busy("too many " + what + " are under way: try again shortly")
	}
}

func (p places) free() { <-p }
