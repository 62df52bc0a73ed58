package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/ledger"
)

// checkLocally finds the mistakes that need no node, so that a slow or dead one does not hide them. It creates and migrates nothing.
func (c *Config) checkLocally(ctx context.Context) error {
	if c.Spec.ABI != nil {
		if _, err := c.indexedContract(bindings.Spec{}); err != nil {
			return err
		}
	}
	stored, err := c.storedSpecs(ctx)
	if errors.Is(err, ledger.ErrNeedsMigration) {
		// Its ABIs can be read once it is migrated.
		return nil
	} else if err != nil || c.Spec.ABI != nil {
		return err
	}
	// Only the node can tell which chain is meant, and so which stored ABI the mappings are for, or if the deployment is new.
	var misfit error
	for _, spec := range append(stored, bindings.Spec{}) {
		_, err := c.indexedContract(spec)
		if err == nil {
			return nil
		}
		misfit = cmp.Or(misfit, err)
	}
	return misfit
}

// storedSpecs tries the database, and reads the ABIs of the deployments that the settings may mean.
func (c *Config) storedSpecs(ctx context.Context) (specs []bindings.Spec, err error) {
	config := c.Store
	config.Access = ledger.Write
	store, err := ledger.Open(ctx, config)
	switch {
	case errors.Is(err, ledger.ErrNoFile):
		return nil, checkFolder(config.Location)
	case errors.Is(err, ledger.ErrNoLedger):
		return nil, nil
	case err != nil:
		return nil, err
	}
	defer store.Close()
	fitting, err := store.FindAll(ctx, ledger.Selector{ChainID: c.ChainID, Registry: &c.Registry})
	if _, isNew := errors.AsType[*ledger.ChoiceError](err); isNew {
		return nil, nil
	}
	for i := range fitting {
		spec, err := ledger.Get(ctx, store.Ledger(&fitting[i]), (*ledger.Snapshot).Spec)
		if err != nil {
			return nil, err
		}
		specs = append(specs, spec)
	}
	return specs, err
}

// checkFolder tries whether a SQLite file could be created.
func checkFolder(path string) error {
	trial, err := os.CreateTemp(filepath.Dir(path), ".arcv-trial-")
	if err != nil {
		return fmt.Errorf("database %s: %w: %w", path, ledger.ErrUnwritable, errors.Unwrap(err))
	}
	return errors.Join(trial.Close(), os.Remove(trial.Name()))
}
