package main

import (
	"context"
	"fmt"
	"time"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	pollEvery = 50 * time.Millisecond
	// patience turns an indexer that does not do what the story expects into an error, even on a busy machine.
	patience = 3 * time.Minute
)

type story struct {
	market  *market
	indexer *indexer
	beat    time.Duration
}

func report(format string, args ...any) { fmt.Printf("   → "+format+"\n", args...) }

func (s *story) pause(ctx context.Context, beats int) error {
	return sleep(ctx, time.Duration(beats)*s.beat)
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

func (s *story) await(ctx context.Context, what string, holds func() (bool, error)) error {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		if done, err := holds(); done || err != nil {
			return err
		}
		if err := sleep(ctx, pollEvery); err != nil {
			return err
		}
	}
	return fmt.Errorf("gave up waiting until %s", what)
}

// thread is one dataset's part in the story. After an error, its steps do nothing.
type thread struct {
	*story
	ctx  context.Context
	id   uint64
	seen lineage.Dataset
	// quiet leaves the telling to the caller.
	quiet bool
	err   error
}

// submit registers an artifact, and begins its thread.
func (s *story) submit(ctx context.Context, a lineage.Artifact, line string) *thread {
	t := &thread{story: s, ctx: ctx}
	t.do(line, func() (err error) {
		t.id, err = s.market.submit(a)
		return err
	})
	return t
}

// do tells what happens next on the chain or the gateway, a beat after the last thing, and makes it happen.
func (t *thread) do(line string, act func() error) {
	if t.err == nil {
		t.err = t.pause(t.ctx, 1)
	}
	if t.err != nil {
		return
	}
	if line != "" {
		fmt.Println("   " + line)
	}
	t.err = act()
}

// pay leaves the payment in the newest block, once the indexer has seen it there.
func (t *thread) pay(line string) {
	t.do(line, func() error {
		_, err := t.market.registry.Pay(t.id)
		return err
	})
	t.until(statusIs(lineage.StatusConfirming))
}

// until waits, while the chain stands still, for the API to report something of the dataset.
func (t *thread) until(holds func(*lineage.Dataset) bool) {
	t.watch(holds, func() error { return nil })
}

// settle is until, with a block at each beat.
func (t *thread) settle(holds func(*lineage.Dataset) bool) { t.watch(holds, t.miner()) }

// miner returns a function that mines a block if a beat has passed since its last.
func (s *story) miner() func() error {
	mined := time.Now()
	return func() error {
		if time.Since(mined) < s.beat {
			return nil
		}
		mined = time.Now()
		return s.market.node.Mine(1)
	}
}

func (t *thread) watch(holds func(*lineage.Dataset) bool, meanwhile func() error) {
	if t.err != nil {
		return
	}
	t.err = t.await(t.ctx, fmt.Sprintf("dataset %d moves on from %q", t.id, t.seen.Status), func() (bool, error) {
		t.seen = lineage.Dataset{}
		if err := t.indexer.get(t.ctx, fmt.Sprint("/v1/datasets/", t.id), &t.seen); err != nil || holds(&t.seen) {
			return true, err
		}
		return false, meanwhile()
	})
	if t.err == nil && !t.quiet {
		report("%s", describe(&t.seen))
	}
}

func describe(d *lineage.Dataset) string {
	line := fmt.Sprintf("dataset %s is %s", d.DatasetID, d.Status)
	switch artifact := d.Checks.Artifact; d.Status {
	case lineage.StatusFinal:
		amount := d.Currency.Format(d.Amount.Big())
		return fmt.Sprintf("%s: %s paid, and %d checks passed", line, amount, len(d.Checks.With(lineage.Pass)))
	case lineage.StatusPending, lineage.StatusVerifying:
		return fmt.Sprintf("%s (%s)\n     artifact check, %s: %s", line, d.Reason, artifact.Result, artifact.Detail)
	}
	return fmt.Sprintf("%s (%s)", line, d.Reason)
}
