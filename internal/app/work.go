package app

import (
	"context"
	"errors"

	"github.com/arcv-indexer/arcv-indexer/internal/arweave"
	"github.com/arcv-indexer/arcv-indexer/internal/store"
)

// Work downloads artifacts for the deployments that the selector fits, until ctx ends.
func Work(ctx context.Context, config Config, selector store.Selector) error {
	if !store.IsPostgres(config.Store.Location) {
		return WrongSettings(errors.New("work shares downloads through PostgreSQL: give --db postgres://…; on SQLite, run does them all"))
	}
	gateways, err := arweave.New(config.Gateways)
	if err != nil {
		return WrongSettings(err)
	}
	defer gateways.Close()
	config.Store.Access = store.Write
	s, err := store.Open(ctx, config.Store)
	if err != nil {
		return err
	}
	defer s.Close()
	return config.downloads(gateways).Work(ctx, s, selector)
}
