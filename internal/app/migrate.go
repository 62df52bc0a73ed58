package app

import (
	"context"

	"github.com/arcv-indexer/arcv-indexer/internal/jobs"
	"github.com/arcv-indexer/arcv-indexer/internal/store"
)

// Migrate creates the database, or brings it up to this release. It returns its name.
func Migrate(ctx context.Context, config store.Config) (string, error) {
	config.Access = store.Migrate
	s, err := store.Open(ctx, config)
	if err != nil {
		return "", err
	}
	defer s.Close()
	return s.Name(), jobs.Migrate(ctx, s)
}
