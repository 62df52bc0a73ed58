package app

import (
	"context"
	"errors"

	"github.com/arcv-indexer/arcv-indexer/ledger"
)

// Work downloads artifacts for the deployments that the selector fits, until ctx ends.
func Work(ctx context.Context, config Config, selector ledger.Selector) error {
	if !ledger.IsPostgres(config.Store.Location) {
		return WrongSettings(errors.New("work shares downloads through PostgreSQL: give --db postgres://…; on SQLite, run does them all"))
	}
	gateways, err := config.OpenGateways()
	if err != nil {
		return err
	}
	defer gateways.Close()
	config.Store.Access = ledger.Write
	s, err := ledger.Open(ctx, config.Store)
	if err != nil {
		return err
	}
	defer s.Close()
	return config.downloads(gateways).Work(ctx, s, selector)
}
