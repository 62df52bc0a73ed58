package app

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/indexer"
	"github.com/arcv-indexer/arcv-indexer/internal/api"
	"github.com/arcv-indexer/arcv-indexer/internal/jobs"
	"github.com/arcv-indexer/arcv-indexer/internal/payable"
	"github.com/arcv-indexer/arcv-indexer/internal/webhook"
	"github.com/arcv-indexer/arcv-indexer/ledger"
)

const (
	// A backfill has the machine to itself while it moves at least every backfillCheck and will end within
	// shortBackfill. Its rows then appear sooner, and the last is verified no later.
	backfillCheck = 5 * time.Second
	shortBackfill = 5 * time.Minute
	// leadRetry is the wait after losing the database, before asking to be the indexer again.
	leadRetry = time.Second
)

// leaderTask is work that only a deployment's one indexer does. It runs until ctx ends.
type leaderTask func(ctx context.Context) error

// Follow indexes, verifies and audits until ctx ends or the ledger is lost. Once a block is indexed, no node can end it.
// While another process follows the deployment, it stands by to take over.
func (e *Engine) Follow(ctx context.Context) error {
	return e.follow(ctx, func(context.Context) error { return nil }, nil)
}

// follow calls prepare each time that it becomes the indexer, before it indexes anything, and runs the tasks beside that.
func (e *Engine) follow(ctx context.Context, prepare func(context.Context) error, tasks []leaderTask) error {
	logger := e.config.Logger
	standby := func() { logger.Info("another process is indexing this deployment: standing by to take over") }
	for {
		var failed error
		err := e.Ledger.Lead(ctx, standby, func(ctx context.Context) error {
			if err := prepare(ctx); err != nil {
				return err
			}
			failed = e.lead(ctx, tasks)
			return failed
		})
		if errors.Is(err, ledger.ErrSharedSession) {
			return err
		}
		failedWhileLeading := failed != nil && !errors.Is(err, ledger.ErrLeadLost)
		if ctx.Err() != nil || indexer.LostLedger(err) || failedWhileLeading {
			return err
		}
		logger.Warn("the database is out of reach; trying again", "error", err)
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(leadRetry):
		}
	}
}

func (e *Engine) lead(ctx context.Context, tasks []leaderTask) error {
	group, ctx := errgroup.WithContext(ctx)
	logger := e.config.Logger
	logger.Info("indexing", "chain_id", e.node.Identity().ChainID, "registry", e.config.Registry,
		"rpc", e.node.Name(), "db", e.store.Name())
	group.Go(func() error { return e.Indexer.Follow(ctx) })
	group.Go(func() error { return e.endpointWatch().Run(ctx) })
	for _, task := range tasks {
		group.Go(func() error { return task(ctx) })
	}
	e.awaitShortBackfill(ctx)
	if ctx.Err() != nil {
		return group.Wait()
	}
	group.Go(func() error { return e.ChainChecks.Run(ctx, logger) })
	group.Go(func() error { return e.Downloads.Run(ctx, e.Ledger) })
	caughtUp := func() bool { return e.progress.Load().CaughtUp }
	group.Go(func() error { return e.Indexer.KeepAuditing(ctx, caughtUp) })
	group.Go(func() error { return e.Indexer.KeepReadingAgain(ctx, caughtUp) })
	group.Go(func() error { return e.Indexer.KeepFillingLogs(ctx, caughtUp) })
	group.Go(func() error { return e.Indexer.KeepProvingSubmissions(ctx, caughtUp) })
	group.Go(func() error { return e.Indexer.Certifier.Run(ctx) })
	group.Go(func() error { return e.Upkeep.Run(ctx, logger) })
	return group.Wait()
}

func (e *Engine) awaitShortBackfill(ctx context.Context) {
	began := time.Now()
	for {
		before := e.progress.Load()
		select {
		case <-ctx.Done():
			return
		case <-e.reachedHead:
			return
		case <-time.After(backfillCheck):
		}
		now := e.progress.Load()
		stalled := now.Indexed == before.Indexed
		if stalled || time.Since(began)+now.Left > shortBackfill {
			return
		}
	}
}

// Run follows the deployment, sends webhooks and serves the API until ctx ends.
// It serves an existing ledger while it waits for a node. watch runs beside it while this process is the indexer.
func Run(
	ctx context.Context, config Config, settings api.Config, webhooks webhook.Config, watch func(context.Context, *ledger.Ledger),
) error {
	// The port comes first, so that a busy one is an error before anything is indexed.
	server, err := listen(settings)
	if err != nil {
		return err
	}
	defer server.listener.Close()
	config.RPC.Observe, config.Gateways.Observe = server.requests.ObserveRPC, server.requests.ObserveGateway
	var serving ledger.Config
	config.Store, serving = config.Store.Split()
	starter := &starter{config: config}
	engine, err := starter.start(ctx)
	if err != nil {
		return err
	}
	server.Watched = starter.selector()
	server.Payable = payable.NewQueue(config.PayableRate, config.Logger)
	if engine != nil {
		server.Watched.ChainID = new(engine.node.Identity().ChainID)
		server.Payable.Use(engine.guestRPC())
	} else {
		server.NodeMissingAt = time.Now()
	}

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return server.serve(ctx, &config, serving) })
	group.Go(func() (err error) {
		if engine == nil {
			if engine, err = starter.awaitNode(ctx); err != nil {
				return err
			}
			server.Payable.Use(engine.guestRPC())
		}
		defer engine.Close()
		return engine.run(ctx, webhooks, watch)
	})
	return group.Wait()
}

func (e *Engine) run(ctx context.Context, webhooks webhook.Config, watch func(context.Context, *ledger.Ledger)) error {
	if err := e.store.CheckSessions(ctx); err != nil {
		return err
	}
	sender := webhook.NewSender(webhooks, e.Ledger, e.config.Logger)
	tasks := []leaderTask{sender.Run, func(ctx context.Context) error {
		watch(ctx, e.Ledger)
		return nil
	}}
	return e.follow(ctx, sender.Register, tasks)
}

// guestRPC reaches the engine's chain within the engine's rate, behind all its own calls.
func (e *Engine) guestRPC() chain.Config {
	rpc := e.config.RPC
	rpc.Host, rpc.Chain = e.node.Client, new(e.node.Identity())
	return rpc
}

func (e *Engine) endpointWatch() jobs.EndpointWatch {
	return jobs.EndpointWatch{Ledger: e.Ledger, Client: e.node.Client, Obstacles: &e.Indexer.Obstacles, Logger: e.config.Logger}
}
