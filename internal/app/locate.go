package app

import (
	"context"
	"errors"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/indexer"
	"github.com/arcv-indexer/arcv-indexer/ledger"
)

// Location is where a registry is.
type Location struct {
	ChainID uint64
	// FirstBlock is the one in which it was deployed, or nil if no endpoint keeps the old state that shows it.
	FirstBlock *uint64
}

// Locate fails as Open does if the database is unusable, the node does not answer, or the registry is not there.
func Locate(ctx context.Context, config Config) (Location, error) {
	if _, err := config.storedSpecs(ctx); err != nil && !errors.Is(err, ledger.ErrNeedsMigration) {
		return Location{}, err
	}
	node, err := connect(ctx, &config)
	if err != nil {
		return Location{}, err
	}
	defer node.Close()
	location := Location{ChainID: node.Identity().ChainID}
	block, found, err := indexer.SearchDeployment(ctx, chain.Registry{Client: node.Client, Address: config.Registry}, node.Head.Number)
	if found {
		location.FirstBlock = &block
	}
	return location, err
}
