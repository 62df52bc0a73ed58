package app

import (
	"context"
	"errors"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// PaysIn is the token that the settings name, or else the ledger's. It is zero for the chain's own coin. known may be nil.
// A ledger keeps the symbol and decimals that it first read, so that its journals stay alike, until it is rescoped.
func (c *Config) PaysIn(ctx context.Context, node *chain.Client, known *ledger.Deployment) (lineage.Currency, error) {
	var stored lineage.Currency
	if known != nil {
		stored = known.Currency()
	}
	address := stored.Address
	if c.Token != nil {
		address = *c.Token
	}
	switch {
	case address == common.Address{}:
		return lineage.Currency{}, nil
	case address == stored.Address && !c.Rescope:
		return stored, nil
	}
	token, err := node.Token(ctx, address, c.Registry)
	if errors.Is(err, chain.ErrNotAToken) {
		err = WrongSettings(err)
	}
	return token, err
}
