package ledger

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Ledger is one deployment's part of a store.
type Ledger struct {
	store *Store
	id    int64
	// scope is set for an indexer, which must stop when another process changes it.
	scope *lineage.Scope
	// contract spares each update the fitting of the stored ABI.
	contract atomic.Pointer[bindings.Contract]

	mu      sync.Mutex
	updated chan struct{}
}

// Ledger gives access to a deployment that Deployments listed.
func (s *Store) Ledger(d *Deployment) *Ledger { return s.LedgerByID(d.id) }

// LedgerByID is for jobs, which name their deployment by Ledger.ID.
func (s *Store) LedgerByID(id int64) *Ledger { return &Ledger{store: s, id: id} }

// ID is the deployment's number within its database.
func (l *Ledger) ID() int64 { return l.id }

// Store is the database that holds the ledger.
func (l *Ledger) Store() *Store { return l.store }

// Lead runs do as the deployment's only indexer. While another process is that, it calls standby once and waits.
func (l *Ledger) Lead(ctx context.Context, standby func(), do func(context.Context) error) error {
	return l.store.db.Holding(ctx, l.id, standby, do)
}

// Snapshot reads a ledger as it was at one moment. It is valid only inside View or Update.
type Snapshot struct {
	Deployment
	ledger *Ledger
	db     tables.Tables
}

// View runs read on one consistent state of the ledger, and blocks no writer.
func (l *Ledger) View(ctx context.Context, read func(*Snapshot) error) error {
	return l.store.db.Read(ctx, func(db *database.Tx) error {
		snapshot, err := l.snapshot(db, selectDeployment)
		if err != nil {
			return err
		}
		return read(&snapshot)
	})
}

// Get is View for a read that returns a value.
func Get[T any](ctx context.Context, l *Ledger, read func(*Snapshot) (T, error)) (value T, err error) {
	err = l.View(ctx, func(s *Snapshot) error {
		value, err = read(s)
		return err
	})
	return value, err
}

// Deployment reads how far the ledger has come.
func (l *Ledger) Deployment(ctx context.Context) (Deployment, error) {
	return Get(ctx, l, func(s *Snapshot) (Deployment, error) { return s.Deployment, nil })
}

func (l *Ledger) snapshot(db *database.Tx, query string) (Snapshot, error) {
	deployments, err := readDeployments(db, query, l.id)
	if err != nil {
		return Snapshot{}, err
	}
	if len(deployments) == 0 {
		return Snapshot{}, fmt.Errorf("%w: the deployment is gone from %s: start again", ErrNoLedger, l.store.Name())
	}
	if l.scope != nil && deployments[0].Scope != *l.scope {
		return Snapshot{}, fmt.Errorf("%w: another process has rescoped it: start this one again with the same settings",
			lineage.ErrScopeChanged)
	}
	return Snapshot{Deployment: deployments[0], ledger: l, db: tables.Tables{Tx: db, ID: l.id}}, nil
}

// basis is what showing a dataset or a finding needs of the deployment.
func (s *Snapshot) basis() *plan.Basis {
	return &plan.Basis{ChainID: s.ChainID, Registry: s.Registry, Rules: s.Rules, Horizon: s.Horizon}
}

// Updated is closed when an Update through this Ledger next decides a dataset or adds to the feed.
// Other processes' updates are seen only by asking again.
func (l *Ledger) Updated() <-chan struct{} {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.updated == nil {
		l.updated = make(chan struct{})
	}
	return l.updated
}

func (l *Ledger) wake() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.updated != nil {
		close(l.updated)
		l.updated = nil
	}
}
