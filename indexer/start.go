package indexer

import (
	"context"
	"errors"

	"github.com/arcv-indexer/arcv-indexer/chain"
)

// shortChain is the length up to which reading all logs takes fewer calls than a search for the deployment block.
const shortChain = 100_000

// DeploymentBlock finds the first block at which the registry has code, in at most 64 calls.
// It reports false, with block 0, if no endpoint keeps the old state that the search needs.
func DeploymentBlock(ctx context.Context, registry chain.Registry, head uint64) (block uint64, found bool, err error) {
	if head <= shortChain {
		return 0, true, nil
	}
	return SearchDeployment(ctx, registry, head)
}

// SearchDeployment is DeploymentBlock without its shortcut, which is block 0 on a short chain.
func SearchDeployment(ctx context.Context, registry chain.Registry, head uint64) (block uint64, found bool, err error) {
	hasCode := func(height uint64) (bool, error) { return registry.Client.HasCode(ctx, registry.Address, &height) }
	block, err = lowestWhere(0, head, hasCode)
	if errors.Is(err, chain.ErrStateUnavailable) || errors.Is(err, chain.ErrHistoryUnavailable) {
		return 0, false, nil
	}
	return block, err == nil, err
}

// lowestWhere finds the first height at which something holds that, once true, stays true. It is taken to hold at high.
func lowestWhere(low, high uint64, holds func(uint64) (bool, error)) (uint64, error) {
	for low < high {
		middle := low + (high-low)/2
		yes, err := holds(middle)
		if err != nil {
			return 0, err
		}
		if yes {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return low, nil
}
