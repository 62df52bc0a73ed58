package app

import (
	"context"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/internal/advice"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// The wait for a node that is down at the start doubles from the first to the longest.
const (
	firstNodeWait   = 500 * time.Millisecond
	longestNodeWait = 10 * time.Second
)

// starter opens the engine of a Run.
type starter struct {
	config Config
	// failure is why the last try failed.
	failure error
}

// start returns an error unless there is an engine, or else a ledger to serve while the node is waited for.
// With no ledger, a node that does not answer is most often a typing error.
func (s *starter) start(ctx context.Context) (*Engine, error) {
	engine, err := Open(ctx, s.config)
	otherChain := isOtherChain(err) || errors.Is(err, errNoContract)
	if !otherChain && !isNodeFault(err) || !s.findLedger(ctx) {
		return engine, err
	}
	if s.failure = err; !otherChain {
		return nil, nil
	}
	if s.config.RPC.Chain == nil {
		return nil, err
	}
	// One endpoint, or one answer, may be wrong. The settings are blamed only if no endpoint has the ledger's chain.
	engine, s.failure = Open(ctx, s.config)
	switch {
	case isOtherChain(s.failure):
		return nil, err
	case isNodeFault(s.failure):
		return nil, nil
	}
	return engine, s.failure
}

// findLedger reports whether the registry has been indexed. If that was on one chain, only that chain is accepted from then on.
func (s *starter) findLedger(ctx context.Context) bool {
	database := s.config.Store
	database.Access = ledger.Read
	store, err := ledger.Open(ctx, database)
	if errors.Is(err, ledger.ErrNeedsMigration) {
		database.Access = ledger.Migrate
		store, err = ledger.Open(ctx, database)
	}
	if err != nil {
		return false
	}
	defer store.Close()
	known, err := store.FindAll(ctx, s.selector())
	if len(known) == 1 && !s.config.Rescope {
		s.config.RPC.Chain = &chain.Identity{ChainID: known[0].ChainID, Genesis: known[0].Genesis}
	}
	return err == nil
}

// selector is as narrow as it can be without a node.
func (s *starter) selector() ledger.Selector {
	if known := s.config.RPC.Chain; known != nil {
		return ledger.Selector{ChainID: &known.ChainID, Registry: &s.config.Registry}
	}
	return ledger.Selector{ChainID: s.config.ChainID, Registry: &s.config.Registry}
}

// awaitNode tries until the engine opens, or fails for a reason that is not the node's.
func (s *starter) awaitNode(ctx context.Context) (engine *Engine, err error) {
	waits := &backoff.ExponentialBackOff{InitialInterval: firstNodeWait, MaxInterval: longestNodeWait, Multiplier: 2}
	for err = s.failure; isNodeFault(err) || errors.Is(err, ledger.ErrUnreachable); engine, err = Open(ctx, s.config) {
		s.config.Logger.Warn("indexing cannot start yet; trying again", "error", advice.Add(err))
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(waits.NextBackOff()):
		}
	}
	return engine, err
}

func isOtherChain(err error) bool {
	scope, ok := errors.AsType[*lineage.ScopeError](err)
	return errors.Is(err, chain.ErrOtherChain) || ok && scope.OtherChain()
}

// isNodeFault reports whether an error rests on what a node said, or failed to say.
func isNodeFault(err error) bool {
	_, failedCall := errors.AsType[*chain.CallError](err)
	return failedCall || isOtherChain(err) || errors.Is(err, errNoContract) || errors.Is(err, chain.ErrUnconfirmed)
}
