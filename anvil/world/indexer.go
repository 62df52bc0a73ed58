package world

import (
	"context"
	"crypto/sha256"
	"errors"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/jmoiron/sqlx"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/anvil/postgres"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/internal/app"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Database is a kind of database.
type Database string

// The databases. The zero value is SQLite.
const (
	SQLite   Database = ""
	Postgres Database = "postgres"
)

// Location is the --db of a new, empty database.
func (d Database) Location(t testing.TB) string {
	if d == Postgres {
		return postgres.NewDatabase(t)
	}
	return filepath.Join(t.TempDir(), "arcv.db")
}

// EachDatabase runs a test on both databases, in parallel with other tests.
func EachDatabase(t *testing.T, test func(t *testing.T, database Database)) {
	t.Helper()
	t.Parallel()
	for name, database := range map[string]Database{"sqlite": SQLite, "postgres": Postgres} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, database)
		})
	}
}

// Indexer is the product's side of a world: its database, and the proxy and gateway that it talks to.
// It can be run in the test's process, or as the real binary.
type Indexer struct {
	t       testing.TB
	Proxy   *proxy.Proxy
	Gateway *gateway.Gateway
	// Config is for Sync and Follow, and Env for the binary. A test may change either between runs.
	Config app.Config
	Env    map[string]string

	store *ledger.Store
}

func newIndexer(t testing.TB, database Database, rpc *proxy.Proxy, registry common.Address) *Indexer {
	ix := &Indexer{t: t, Proxy: rpc, Gateway: gateway.New(), Config: app.Defaults()}
	t.Cleanup(rpc.Close)
	ix.Do(ix.Gateway.Start())
	t.Cleanup(ix.Gateway.Close)
	c := &ix.Config
	c.Store.Location, c.Registry = database.Location(t), registry
	c.RPC.URLs, c.Gateways.Gateways = []string{rpc.URL()}, []string{ix.Gateway.URL()}
	// Most faults in a story last until it ends them, and waiting on one only costs time.
	c.RPC.Patience = time.Second
	c.Logger = slog.New(slog.NewTextHandler(t.Output(), nil))
	ix.Env = map[string]string{
		"ARCV_RPC": rpc.URL(), "ARCV_GATEWAY": ix.Gateway.URL(), "ARCV_DB": c.Store.Location,
		"ARCV_REGISTRY": registry.Hex(), "ARCV_LISTEN": "127.0.0.1:0",
	}
	return ix
}

func (ix *Indexer) useSpec(abiFile string) {
	ix.Env["ARCV_ABI"] = abiFile
	ix.Env["ARCV_ABI_FIELD"] = strings.Join(ix.Config.Spec.Fields, ",")
	ix.Env["ARCV_STATUS_ENUM"] = strings.Join(ix.Config.Spec.StatusEnum, ",")
}

// Do ends the test if a step failed.
func (ix *Indexer) Do(err error) {
	ix.t.Helper()
	if err != nil {
		ix.t.Fatal(err)
	}
}

// Upload puts a file on the gateway, and returns its id and digest.
func (ix *Indexer) Upload(content string) (arweaveID string, digest common.Hash) {
	return ix.Gateway.Put([]byte(content)), sha256.Sum256([]byte(content))
}

// TrySync is `sync` in this process, from a cold start.
func (ix *Indexer) TrySync() error {
	ctx, cancel := context.WithTimeout(ix.t.Context(), patience)
	defer cancel()
	engine, err := app.Open(ctx, ix.Config)
	if err != nil {
		return err
	}
	defer engine.Close()
	return engine.Sync(ctx)
}

// Sync is TrySync that must succeed, and leave a ledger that follows from its facts.
func (ix *Indexer) Sync() {
	ix.t.Helper()
	ix.Do(ix.TrySync())
	ix.WantConsistent()
}

// Follow is `run` without its server, in this process, until stop is called or the test ends.
func (ix *Indexer) Follow() (stop func()) {
	ix.t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	engine := Must(app.Open(ctx, ix.Config))(ix.t)
	ended := make(chan error, 1)
	go func() { ended <- engine.Follow(ctx) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-ended; !errors.Is(err, context.Canceled) {
			ix.t.Errorf("following ended with: %v", err)
		}
		engine.Close()
	})
	ix.t.Cleanup(stop)
	return stop
}

// Ledger is the test's own connection to the deployment. It waits for a process that is just creating it.
func (ix *Indexer) Ledger() (l *ledger.Ledger) {
	ix.t.Helper()
	Eventually(ix.t, "the ledger exists", func() bool {
		if ix.store == nil {
			s, err := ledger.Open(ix.t.Context(), ledger.Config{Location: ix.Config.Store.Location, Access: ledger.Write})
			if err != nil {
				return false
			}
			ix.store = s
			ix.t.Cleanup(func() { _ = s.Close() })
		}
		l, _ = ix.store.Find(ix.t.Context(), ledger.Selector{Registry: &ix.Config.Registry})
		return l != nil
	})
	return l
}

// Update changes the ledger, as an operator's command does.
func (ix *Indexer) Update(write func(*ledger.Tx) error) {
	ix.t.Helper()
	ix.Do(ix.Ledger().Update(ix.t.Context(), write))
}

// SQL connects as a dashboard would.
func (ix *Indexer) SQL() *sqlx.DB {
	ix.t.Helper()
	driver, location := "sqlite", ix.Config.Store.Location
	if ledger.IsPostgres(location) {
		driver = "postgres"
	} else {
		location += "?_pragma=busy_timeout(60000)"
	}
	db := Must(sqlx.Open(driver, location))(ix.t)
	ix.t.Cleanup(func() { _ = db.Close() })
	return db
}

func read[T any](ix *Indexer, get func(*ledger.Snapshot) (T, error)) T {
	ix.t.Helper()
	return Must(ledger.Get(ix.t.Context(), ix.Ledger(), get))(ix.t)
}

// Status is what `status` shows.
func (ix *Indexer) Status() ledger.Status {
	ix.t.Helper()
	return read(ix, (*ledger.Snapshot).Status)
}

// Datasets lists the whole ledger.
func (ix *Indexer) Datasets() []lineage.Dataset {
	ix.t.Helper()
	return read(ix, func(s *ledger.Snapshot) ([]lineage.Dataset, error) { return s.Datasets(ledger.DatasetQuery{}) })
}

// Dataset is what `show` shows. It is the zero value if the ledger does not list the id.
func (ix *Indexer) Dataset(id uint64) lineage.Dataset {
	ix.t.Helper()
	return read(ix, func(s *ledger.Snapshot) (lineage.Dataset, error) {
		dataset, err := s.Dataset(lineage.NewUint256(id))
		if errors.Is(err, ledger.ErrNotFound) {
			return dataset, nil
		}
		return dataset, err
	})
}

// Findings lists the open findings, or with resolved all of them.
func (ix *Indexer) Findings(resolved bool) []lineage.Finding {
	ix.t.Helper()
	return read(ix, func(s *ledger.Snapshot) ([]lineage.Finding, error) {
		return s.Findings(ledger.FindingQuery{Resolved: resolved})
	})
}

// WantStatus checks a dataset's status, and returns the dataset.
func (ix *Indexer) WantStatus(id uint64, want lineage.Status) lineage.Dataset {
	ix.t.Helper()
	dataset := ix.Dataset(id)
	if dataset.Status != want {
		ix.t.Fatalf("dataset %d is %q (%s), want %q; checks: %+v", id, dataset.Status, dataset.Reason, want, dataset.Checks)
	}
	return dataset
}

// WantHeldBack checks a dataset's status and its reason, and returns the dataset.
func (ix *Indexer) WantHeldBack(id uint64, status lineage.Status, reason lineage.Reason) lineage.Dataset {
	ix.t.Helper()
	dataset := ix.WantStatus(id, status)
	if dataset.Reason != reason {
		ix.t.Fatalf("dataset %d has the reason %q, want %q; checks: %+v", id, dataset.Reason, reason, dataset.Checks)
	}
	return dataset
}

// AwaitStatus waits for a running indexer to give a dataset a status.
func (ix *Indexer) AwaitStatus(id uint64, want lineage.Status) (dataset lineage.Dataset) {
	ix.t.Helper()
	Eventually(ix.t, "dataset "+lineage.NewUint256(id).String()+" is "+string(want), func() bool {
		dataset = ix.Dataset(id)
		return dataset.Status == want
	})
	return dataset
}

// WantFindings checks the kinds of all open findings, in any order, and returns the findings.
func (ix *Indexer) WantFindings(want ...lineage.FindingKind) []lineage.Finding {
	ix.t.Helper()
	findings := ix.Findings(false)
	var kinds []lineage.FindingKind
	for _, finding := range findings {
		kinds = append(kinds, finding.Kind)
	}
	if !slices.Equal(slices.Sorted(slices.Values(kinds)), slices.Sorted(slices.Values(want))) {
		ix.t.Fatalf("the open findings are %+v, want %v", findings, want)
	}
	return findings
}

// WantConsistent is `check`.
func (ix *Indexer) WantConsistent() {
	ix.t.Helper()
	if result := read(ix, (*ledger.Snapshot).Check); len(result.Differences) > 0 {
		ix.t.Fatalf("the ledger does not follow from its facts:\n%s", strings.Join(result.Differences, "\n"))
	}
}

// patience is for a machine under heavy load. A test that passes never waits it out.
const patience = 3 * time.Minute

// Eventually waits for a condition.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
