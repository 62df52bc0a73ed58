package app

import (
	"cmp"
	"context"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/indexer"
	"github.com/arcv-indexer/arcv-indexer/validators"
)

// AgreedValidators reads the present validator set from the endpoints, which must all give the same.
func (c *Config) AgreedValidators(ctx context.Context) (*validators.Set, error) {
	client, err := c.dial(ctx)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	chainID := client.Identity().ChainID
	if err := c.checkChainID(client); err != nil {
		return nil, err
	}
	if err := (indexer.Options{Validators: c.Validators}).CheckValidators(chainID, nil); err != nil {
		return nil, WrongSettings(err)
	}
	if nodes, _ := chain.Nodes(c.RPC.URLs); nodes == 1 {
		c.Logger.Warn("this set is one endpoint's word: before you pin it, add an independent --rpc")
	}
	return indexer.Voters{Client: client}.AgreedValidators(ctx, cmp.Or(c.Validators, validators.Genesis(chainID)))
}
