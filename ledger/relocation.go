package ledger

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/relocate"
)

// These are cases of ErrRefused, for a copy from SQLite.
var (
	ErrBadSource    = fmt.Errorf("%w", ErrRefused)
	ErrSourceInUse  = fmt.Errorf("%w", ErrRefused)
	ErrCopyConflict = fmt.Errorf("%w", ErrRefused)
)

// Source is a SQLite ledger that is being copied. No other process can use it meanwhile, and none of its bytes changes.
type Source struct {
	frozen *database.Frozen
	// original reads the file itself, and store is what gets copied. They differ if the file needed recovery or an upgrade.
	original    *database.DB
	store       *Store
	Deployments []Deployment
}

// OpenSource takes a ledger of this or an earlier release, also one that a crash has left with a log. It refuses a damaged one.
func OpenSource(ctx context.Context, path string) (*Source, error) {
	s := &Source{}
	err := s.open(ctx, path)
	if err == nil {
		return s, nil
	}
	s.Close()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return nil, sourceError(err)
}

// sourceError keeps only the cause's words, since the advice that goes with its kind is about the target.
func sourceError(err error) error {
	if errors.Is(err, database.ErrInUse) {
		return fmt.Errorf("%w: %s", ErrSourceInUse, err.Error())
	}
	return fmt.Errorf("%w: %s", ErrBadSource, err.Error())
}

func (s *Source) open(ctx context.Context, path string) (err error) {
	if s.frozen, err = database.Freeze(path); err != nil {
		return err
	}
	if !s.frozen.HasLog() {
		if err := s.openInPlace(ctx, path); err != nil {
			return err
		}
	}
	if s.store == nil {
		if err := s.openWorkingCopy(ctx); err != nil {
			return err
		}
	}
	if s.Deployments, err = s.store.Deployments(ctx); err == nil && len(s.Deployments) == 0 {
		return fmt.Errorf("nothing has been indexed into %s", path)
	}
	return err
}

// openInPlace leaves store nil if the ledger is from an earlier release.
func (s *Source) openInPlace(ctx context.Context, path string) (err error) {
	if s.original, err = database.OpenImmutable(Config{Location: path}.database()); err != nil {
		return err
	}
	if s.store, err = readUndamaged(ctx, s.original); errors.Is(err, ErrNeedsMigration) {
		return nil
	}
	return err
}

// openWorkingCopy removes the copy's name once it is open, so that a kill after that leaves nothing on the disk.
func (s *Source) openWorkingCopy(ctx context.Context) error {
	path, remove, err := s.frozen.Duplicate(ctx)
	if err != nil {
		return err
	}
	defer remove()
	upgraded, err := Open(ctx, Config{Location: path, Access: Migrate})
	if err != nil {
		return err
	}
	if err := errors.Join(upgraded.db.Checkpoint(ctx), upgraded.Close()); err != nil {
		return err
	}
	db, err := database.OpenImmutable(Config{Location: path}.database())
	if err != nil {
		return err
	}
	if s.store, err = readUndamaged(ctx, db); err != nil {
		return errors.Join(err, db.Close())
	}
	return nil
}

// readUndamaged looks for damage first, since a broken table could give too few rows and no error.
func readUndamaged(ctx context.Context, db *database.DB) (*Store, error) {
	damage, err := db.FindDamage(ctx)
	if err != nil {
		return nil, err
	}
	if len(damage) > 0 {
		return nil, fmt.Errorf("%s: %s", db.Name(), strings.Join(damage[:min(len(damage), 3)], "; "))
	}
	if err := db.CheckSchema(ctx); err != nil {
		return nil, err
	}
	store := &Store{db: db, now: time.Now}
	if err := store.prepareRules(ctx, Read); err != nil {
		return nil, err
	}
	return store, nil
}

// Close lets other processes use the file again.
func (s *Source) Close() {
	// Nothing was written, so nothing can be lost.
	if s.store != nil {
		_ = s.store.Close()
	}
	if s.original != nil {
		_ = s.original.Close()
	}
	if s.frozen != nil {
		s.frozen.Close()
	}
}

// CopyFrom copies all of a source into this PostgreSQL store, checks the copy, and then commits it whole.
// It calls progress after each table, and reports whether operators of one database may now call on deployments of the other.
func (s *Store) CopyFrom(ctx context.Context, source *Source, progress func(table string, rows int64)) (sharesOperators bool, err error) {
	err = s.db.Write(ctx, func(to *database.Tx) error {
		return source.store.db.Read(ctx, func(from *database.Tx) error {
			hadOthers, err := relocate.Copy(from, to, progress)
			if err != nil {
				return err
			}
			err = to.Get(&sharesOperators,
				`SELECT $1::boolean AND EXISTS (SELECT 1 FROM ledger_operator_keys WHERE revoked_at IS NULL)`, hadOthers)
			return errors.Join(err, source.frozen.Unchanged())
		})
	})
	switch {
	case errors.Is(err, relocate.ErrConflict):
		return false, fmt.Errorf("%w: %w", ErrCopyConflict, err)
	case errors.Is(err, database.ErrInUse):
		return false, sourceError(err)
	case err != nil:
		return false, err
	}
	s.makeDueComparisons(ctx)
	return sharesOperators, nil
}
