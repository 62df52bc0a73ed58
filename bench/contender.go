package main

import (
	"context"
	"database/sql"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/tools"
	"github.com/arcv-indexer/arcv-indexer/bench/world"
)

// A stage is a world being served on loopback.
type stage struct {
	*world.World
	url   string
	close func()
}

func newStage(options world.Options) *stage {
	options.MaxRange, options.MaxBatch = world.DefaultMaxRange, world.DefaultMaxBatch
	w := world.New(options)
	runtime.GC() // now, and not during the first measurement
	server := httptest.NewServer(w)
	return &stage{World: w, url: server.URL, close: server.Close}
}

// A contender is an indexer running on a database of its own.
type contender struct {
	*process
	db      *database
	api     string
	sources []rowSource

	progressQuery string
	prepared      *sql.Stmt
}

// progress counts what a contender's readers can see.
type progress struct {
	datasets, paid, final uint64
}

func (b *bench) startContender(
	fresh freshDatabase, launch func(db *database, port string) (*process, error),
	progressQuery string, sources ...rowSource,
) (*contender, error) {
	port, err := tools.FreePort()
	if err != nil {
		return nil, err
	}
	db, err := fresh()
	if err != nil {
		return nil, err
	}
	p, err := launch(db, port)
	if err != nil {
		db.drop()
		return nil, err
	}
	return &contender{process: p, db: db, api: "http://127.0.0.1:" + port, sources: sources, progressQuery: progressQuery}, nil
}

func (c *contender) close() {
	c.stop()
	c.db.drop()
}

func (c *contender) progress() (p progress, err error) {
	if c.prepared == nil {
		if err := c.db.ready(); err != nil {
			return p, err
		}
		if c.prepared, err = c.db.Prepare(c.progressQuery); err != nil {
			return p, err
		}
	}
	err = c.prepared.QueryRow().Scan(&p.datasets, &p.paid, &p.final)
	return p, err
}

// awaitRows returns the seconds from start until this many datasets and their payments are visible.
func (c *contender) awaitRows(ctx context.Context, datasets uint64) (float64, error) {
	return c.await(ctx, func() (bool, error) {
		p, err := c.progress()
		return p.shows(datasets), err
	})
}

func (p progress) shows(datasets uint64) bool {
	return p.datasets >= datasets && p.paid >= paymentsIn(datasets)
}

// awaitFinal returns the seconds from start until every payment among this many datasets is final.
func (c *contender) awaitFinal(ctx context.Context, datasets uint64) (float64, error) {
	return c.await(ctx, func() (bool, error) {
		p, err := c.progress()
		return p.final >= paymentsIn(datasets), err
	})
}

func (c *contender) checkRows(head *genchain.Block) error {
	return checkRows(c.db.DB, head, c.sources...)
}

var ourRows = []rowSource{
	{
		query:      `SELECT dataset_id, bounty_id, contributor, data_sha256, arweave_tx_id, amount, status FROM datasets`,
		paidStatus: "final",
	},
	{
		query:      `SELECT dataset_id, bounty_id, contributor, data_sha256, arweave_tx_id, amount, status FROM final_settlements`,
		paidStatus: "final",
		paidOnly:   true,
	},
}

// startOurs starts `arcv-indexer run` with its default settings.
func (b *bench) startOurs(fresh freshDatabase, s *stage, rpc, gateway string) (*contender, error) {
	command := []string{"run", "--rpc", rpc, "--registry", s.Chain.Registry().Hex(), "--gateway", gateway}
	if genesis := s.Chain.Block(0); genesis.Validators() != nil {
		path := filepath.Join(b.scratch, "validators.json")
		if err := os.WriteFile(path, genesis.ValidatorFile(), 0o600); err != nil {
			return nil, err
		}
		command = append(command, "--validators", path)
	}
	return b.startContender(fresh, func(db *database, port string) (*process, error) {
		return b.start(exec.Command(b.binary, append(command, "--db", db.address, "--listen", "127.0.0.1:"+port)...))
	}, `SELECT datasets, confirming + verifying + disputed + final, final FROM sync_status`, ourRows...)
}
