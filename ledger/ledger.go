package ledger

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var (
	// ErrStale means that work was begun on inputs that no longer stand. Nothing of it was written.
	ErrStale = errors.New("the ledger changed while the work was under way")
	// ErrNotFound means that the ledger has no such dataset or finding.
	ErrNotFound = errors.New("not found")
	// ErrRefused means that an operator's action does not fit the ledger as it stands.
	ErrRefused = errors.New("refused")
)

// Ledger is one deployment's part of a store.
type Ledger struct {
	store *Store
	id    int64
	// scope is set for an indexer, which must stop when another process changes it.
	scope *Scope

	mu      sync.Mutex
	updated chan struct{}
}

// Ledger gives access to a deployment that Deployments listed.
func (s *Store) Ledger(d *Deployment) *Ledger { return &Ledger{store: s, id: d.id} }

// LedgerByID is for jobs, which name their deployment by Ledger.ID.
func (s *Store) LedgerByID(id int64) *Ledger { return &Ledger{store: s, id: id} }

// ID is the deployment's number within its database.
func (l *Ledger) ID() int64 { return l.id }

// Store is the database that holds the ledger.
func (l *Ledger) Store() *Store { return l.store }

// Snapshot reads a ledger as it was at one moment. It is valid only inside View or Update.
type Snapshot struct {
	session
	Deployment
}

// Tx changes a ledger. Its reads do not show what it has decided, which happens as it commits.
type Tx struct {
	Snapshot
	now time.Time
	// priorRules are those that the ledger had as the Tx began.
	priorRules lineage.Rules

	// touched holds each dataset to decide again, with what this Tx has learnt of it.
	touched map[lineage.Uint256]*news
	// touchedAll is set when a change bears on every dataset.
	touchedAll bool
	// added events are written together as the Tx commits.
	added []*eventRow
	// shifted are the submissions and bounties that came, went or turned final: they bear on other datasets.
	shifted       []*lineage.Event
	rivalsChanged bool
	// corrections counts the events that became or ceased to be canonical.
	corrections int
	changes     []change
	hasWebhook  bool
}

// View runs read on one consistent state of the ledger, and blocks no writer.
func (l *Ledger) View(ctx context.Context, read func(*Snapshot) error) error {
	return l.store.reading(ctx, func(session session) error {
		snapshot, err := l.snapshot(session, `WHERE id = $1`)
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

// Update is the one write path. It holds the deployment's lock while write runs, so write must make no network call.
func (l *Ledger) Update(ctx context.Context, write func(*Tx) error) error {
	var touched bool
	err := l.store.writing(ctx, func(session session) error {
		// NO KEY leaves other tables free to refer to the row meanwhile.
		snapshot, err := l.snapshot(session, `WHERE id = $1 FOR NO KEY UPDATE`)
		if err != nil {
			return err
		}
		tx := &Tx{Snapshot: snapshot, now: l.store.now(), priorRules: snapshot.Rules, touched: map[lineage.Uint256]*news{}}
		if err := tx.get(&tx.hasWebhook, `SELECT EXISTS (SELECT 1 FROM ledger_webhooks WHERE deployment_id = $1)`, l.id); err != nil {
			return err
		}
		if err := write(tx); err != nil {
			return err
		}
		if err := tx.settle(); err != nil {
			return err
		}
		touched = len(tx.touched) > 0 || tx.touchedAll || tx.FeedPosition != snapshot.FeedPosition
		return tx.saveDeployment()
	})
	if err == nil && touched {
		l.wake()
	}
	return err
}

func (l *Ledger) snapshot(session session, clause string) (Snapshot, error) {
	deployments, err := session.deployments(clause, l.id)
	if err != nil {
		return Snapshot{}, err
	}
	if len(deployments) == 0 {
		return Snapshot{}, fmt.Errorf("%w: the deployment is gone from %s: start again", ErrNoLedger, l.store.Name())
	}
	if l.scope != nil && deployments[0].Scope != *l.scope {
		return Snapshot{}, fmt.Errorf("%w: another process ran --rescope: start this one again with the same settings", ErrScopeChanged)
	}
	return Snapshot{session, deployments[0]}, nil
}

// Updated is closed when an Update through this Ledger next touches a dataset or the feed.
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

// news is what a Tx has learnt of one dataset.
type news struct {
	// added are its new events, and restood is set if a stored one changed standing.
	added   []*eventRow
	restood bool
	// unheardOf is set if no event was ever stored under its id, so that there is nothing to look up.
	unheardOf bool
	// mayHaveTwin is set if another submission has the same search tag.
	mayHaveTwin bool
	reverify    bool
	refetch     bool

	chain    *lineage.Stamped[lineage.ChainEvidence]
	artifact *lineage.Stamped[lineage.ArtifactEvidence]
	audit    *lineage.Stamped[lineage.AuditEvidence]
	waivers  []lineage.Stamped[lineage.Waiver]
	// chainAgain and artifactAgain are set if that evidence answers a request to check again.
	chainAgain, artifactAgain bool
}

func (tx *Tx) touch(id lineage.Uint256) *news {
	n := tx.touched[id]
	if n == nil {
		n = &news{}
		tx.touched[id] = n
	}
	return n
}

func (tx *Tx) touchWhere(query string, args ...any) error {
	ids, err := tx.ids(query, args...)
	for _, id := range ids {
		tx.touch(id)
	}
	return err
}
