package jobs

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/arcv-indexer/arcv-indexer/indexer"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier"
)

const (
	// A batch is sized to take about batchTime, so that on a slow endpoint a new payment does not wait
	// behind many old ones. The least spreads a batch's fixed calls, and the most bounds memory.
	batchTime = 30 * time.Second
	minBatch  = 16
	maxBatch  = 4 * partSize
	// partSize is about how many tasks are gathered together, and share a commit.
	partSize = 1000
	// partsAtOnce keeps the node and the database busy while a part waits for the other.
	partsAtOnce = 2
)

// ChainChecks gathers and publishes chain evidence for one deployment.
type ChainChecks struct {
	ledger             *ledger.Ledger
	verifier           *verifier.Chain
	certifier          *indexer.Certifier
	fit                indexer.Fit
	obstacles          *indexer.Obstacles
	batch, partsAtOnce int
}

// NewChainChecks returns the worker for the chain checks of an indexer's ledger.
func NewChainChecks(ix *indexer.Indexer, verifier *verifier.Chain) *ChainChecks {
	return &ChainChecks{
		ledger: ix.Ledger, verifier: verifier, certifier: ix.Certifier, fit: ix.Fit(), obstacles: &ix.Obstacles,
		batch: minBatch, partsAtOnce: min(partsAtOnce, ix.Registry.Client.Concurrency()),
	}
}

// Step works on one batch of what is due by the given time, and reports whether there was any.
func (c *ChainChecks) Step(ctx context.Context, dueBy time.Time) (bool, error) {
	var held ledger.Deployment
	var tasks []lineage.ChainTask
	if err := c.ledger.View(ctx, func(s *ledger.Snapshot) (err error) {
		if held = s.Deployment; held.Halted() {
			return nil
		}
		tasks, err = s.ChainWork(dueBy, c.batch)
		return err
	}); err != nil || len(tasks) == 0 {
		return false, err
	}

	began := time.Now()
	parts, ctx := errgroup.WithContext(ctx)
	parts.SetLimit(c.partsAtOnce)
	for _, part := range partsOf(tasks) {
		parts.Go(func() error { return c.check(ctx, &held, part) })
	}
	if err := parts.Wait(); err != nil {
		return errors.Is(err, ledger.ErrStale), err
	}
	c.resize(len(tasks), time.Since(began))
	return true, nil
}

// partsOf puts the newest tasks first, and keeps those of one block together so that it is fetched once.
func partsOf(tasks []lineage.ChainTask) (parts [][]lineage.ChainTask) {
	if len(tasks) <= partSize {
		return [][]lineage.ChainTask{tasks}
	}
	slices.SortStableFunc(tasks, func(a, b lineage.ChainTask) int { return cmp.Compare(b.NewestBlock, a.NewestBlock) })
	for len(tasks) > 0 {
		end := min(partSize, len(tasks))
		for end < len(tasks) && tasks[end].NewestBlock == tasks[end-1].NewestBlock {
			end++
		}
		parts, tasks = append(parts, tasks[:end]), tasks[end:]
	}
	return parts
}

func (c *ChainChecks) check(ctx context.Context, held *ledger.Deployment, tasks []lineage.ChainTask) error {
	// Certificates come first, so that a settlement's first announcement says who signed it, and a forked block settles nothing.
	signed, err := c.certifier.Certify(ctx, lineage.HeightsToCertify(tasks, held.Rules))
	if err != nil {
		return err
	}
	gathered, err := c.verifier.Under(signed).Gather(ctx, held.Horizon.Final, tasks)
	if err != nil {
		return err
	}
	if err := c.weighState(ctx, tasks, &gathered); err != nil {
		return err
	}
	return c.ledger.Update(ctx, func(tx *ledger.Tx) error {
		if _, err := tx.TakeReceipts(held.Epoch, gathered.Readings); err != nil {
			return err
		}
		for i, task := range tasks {
			tx.PublishChain(task, gathered.Evidence[i])
		}
		if gathered.Misfit != nil {
			return tx.NoteUnreadState(tasks)
		}
		return nil
	})
}

func (c *ChainChecks) resize(done int, took time.Duration) {
	// A short batch that was quick says nothing about how large one could be.
	if done < c.batch && took <= batchTime {
		return
	}
	fits := int(float64(done) * float64(batchTime) / float64(took+1))
	c.batch = max(minBatch, min(fits, 8*c.batch, maxBatch))
}

// Drain tries once everything that waits for no clock.
func (c *ChainChecks) Drain(ctx context.Context) error {
	for {
		busy, err := c.Step(ctx, ledger.Untried)
		if !busy || unlessStale(err) != nil {
			return err
		}
	}
}

// Run makes checks as they fall due, until ctx ends or the ledger is lost.
func (c *ChainChecks) Run(ctx context.Context, logger *slog.Logger) error {
	return keepWorking(ctx, logger, "checking the chain", c.ledger.Updated, func(ctx context.Context) (bool, error) {
		busy, err := c.Step(ctx, c.ledger.Store().Now())
		c.obstacles.Note("chain checks", err)
		return busy, err
	})
}
