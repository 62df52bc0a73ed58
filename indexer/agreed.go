package indexer

import (
	"context"
	"time"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
)

// Voters holds single votes of a client's endpoints, for a caller that follows no chain.
type Voters struct {
	Client *chain.Client
	// Quorum is how many endpoints must have a block, or 0 for more than half of those that vote.
	Quorum int
}

// AgreedBlock is the highest block that is final by the policy, or nil if that is below lowest.
// The vote also keeps the client's later calls from an endpoint on a minority fork.
func (v Voters) AgreedBlock(ctx context.Context, policy finality.Policy, lowest uint64) (*finality.BlockRef, error) {
	result, err := NewPoller(v.Client, policy, v.Quorum).Vote(ctx, Question{Now: time.Now()})
	if err != nil {
		return nil, err
	}
	if result.Final != nil && result.Final.Number >= lowest {
		return result.Final, nil
	}
	if result.Split == nil && result.NothingIsFinalYet() {
		return nil, nil
	}
	// A split, an outage or a lacking tag is no answer, and so refutes nothing.
	_, _, err = result.Readers()
	return nil, err
}
