package app

import (
	"context"

	"github.com/arcv-indexer/arcv-indexer/internal/jobs"
	"github.com/arcv-indexer/arcv-indexer/ledger"
)

// Migrate creates the database, or brings it up to this release. It returns its name.
func Migrate(ctx context.Context, config ledger.Config) (string, error) {
	config.Access = ledger.Migrate
	s, err := ledger.Open(ctx, config)
	if err != nil {
		return "", err
	}
	defer s.Close()
	return s.Name(), jobs.Migrate(ctx, s)
}
