package main

import (
	"context"
	"fmt"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/bench/world"
)

const (
	othersPerBlock = 200
	// mainnetValidators is how many Arc began with.
	mainnetValidators = 11
	// busyShare leaves the busy chain a part of -datasets whose replies can be prerendered.
	busyShare = 4
)

// busy verifies payments in blocks like Arc's: full of strangers' transactions and system logs, and signed by validators.
func (b *bench) busy(ctx context.Context) {
	for _, latency := range b.latencies {
		b.busyAt(ctx, latency)
	}
}

func (b *bench) busyAt(ctx context.Context, latency time.Duration) {
	s := newStage(world.Options{
		Datasets: b.datasets / busyShare, Shape: genchain.Shape{Others: othersPerBlock}, Validators: mainnetValidators,
		Latency: latency, Prerender: true,
	})
	defer s.close()
	var floors []float64
	var runs []backfillRun
	for range b.runs {
		attempt(ctx, b, "verifying floor", &floors, func(ctx context.Context) (float64, error) { return b.verifyingFloor(ctx, s) })
		attempt(ctx, b, "PostgreSQL", &runs, func(ctx context.Context) (backfillRun, error) {
			return b.backfillOurs(ctx, b.freshPostgres, s, (*contender).checkAllAreSigned)
		})
	}
	ours, t := medianRun(runs), &b.table
	t.section("%d payments among %d others in each block, with certificates, %s latency",
		paymentsIn(s.Chain.Head().DatasetCount()), othersPerBlock, latency)
	t.note("Verifying floor", seconds, median(floors))
	t.note("PostgreSQL: all final", seconds, ours.final)
	t.atMost("PostgreSQL: all final, against the verifying floor", times, ours.final/median(floors), finalTarget)
	t.atMost("PostgreSQL: peak memory", megabytes, ours.memory, memoryTarget)
}

func (c *contender) checkAllAreSigned() error {
	var unsigned int
	err := c.db.QueryRow(`SELECT count(*) FROM final_settlements WHERE attested_by <> 'validators'`).Scan(&unsigned)
	if err == nil && unsigned > 0 {
		err = fmt.Errorf("%d settlements are not attested by the validators", unsigned)
	}
	return err
}
