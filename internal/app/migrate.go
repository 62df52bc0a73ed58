package app

import (
	"context"

	"github.com/arcv-indexer/arcv-indexer/internal/jobs"
	"github.com/arcv-indexer/arcv-indexer/ledger"
)

// Migrate creates the database, or brings it up to this release. It returns its name.
func Migrate(ctx context.Context, config ledger.Config) (name string, err error) {
	err = withMigrated(ctx, config, func(s *ledger.Store) error {
		name = s.Name()
		return nil
	})
	return name, err
}

func withMigrated(ctx context.Context, config ledger.Config, use func(*ledger.Store) error) error {
	config.Access = ledger.Migrate
	s, err := ledger.Open(ctx, config)
	if err != nil {
		return err
	}
	defer s.Close()
	if err := jobs.Migrate(ctx, s); err != nil {
		return err
	}
	return use(s)
}

// Copy is what CopyFromSQLite has done.
type Copy struct {
	DB          string             `json:"db"`
	Deployments []CopiedDeployment `json:"deployments"`
	Rows        int64              `json:"rows"`
	// SharesOperators is set if operators of one database may now call on deployments of the other.
	SharesOperators bool `json:"shares_operators"`
}

// CopiedDeployment names one that a copy has brought.
type CopiedDeployment struct {
	ChainID  uint64 `json:"chain_id"`
	Registry string `json:"registry"`
}

// CopyFromSQLite copies a ledger into the configured PostgreSQL database. A source that is refused leaves that untouched.
func CopyFromSQLite(ctx context.Context, path string, config *Config) (done Copy, err error) {
	config.Logger.Info("reading the source for damage", "file", path)
	source, err := ledger.OpenSource(ctx, path)
	if err != nil {
		return done, err
	}
	defer source.Close()
	for _, d := range source.Deployments {
		done.Deployments = append(done.Deployments, CopiedDeployment{d.ChainID, d.RegistryHex()})
	}
	err = withMigrated(ctx, config.Store, func(target *ledger.Store) (err error) {
		done.DB = target.Name()
		done.SharesOperators, err = target.CopyFrom(ctx, source, func(table string, rows int64) {
			if done.Rows += rows; rows > 0 {
				config.Logger.Info("copied and checked", "table", table, "rows", rows)
			}
		})
		return err
	})
	return done, err
}
