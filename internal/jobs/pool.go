package jobs

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier"
)

const (
	// Results are published together, up to maxResults at a time, after waiting up to linger for more.
	maxResults = 2048
	linger     = 100 * time.Millisecond
)

// pool downloads artifacts concurrently, and publishes what it finds.
type pool struct {
	artifacts *verifier.Artifacts
	slots     *slots
	results   chan result
	running   sync.WaitGroup
	published chan struct{}
}

// task is a download for some ledger. finished is called once its result is published or lost.
type task struct {
	ledger.Download
	ledger   *ledger.Ledger
	finished func(ledger.Ticket, error)
}

type result struct {
	task
	evidence lineage.ArtifactEvidence
}

func newPool(ctx context.Context, artifacts *verifier.Artifacts, maxSlots int) *pool {
	p := &pool{
		artifacts: artifacts,
		slots:     newSlots(maxSlots),
		results:   make(chan result, maxResults),
		published: make(chan struct{}),
	}
	go p.publishResults(ctx)
	return p
}

// close waits for all that was started.
func (p *pool) close() {
	p.running.Wait()
	close(p.results)
	<-p.published
}

// start begins a download as soon as a slot is free.
func (p *pool) start(ctx context.Context, t task) {
	slot := p.slots.acquire()
	p.running.Go(func() {
		evidence, err := p.fetch(ctx, t)
		if err != nil {
			t.finished(t.Ticket, err)
		} else {
			p.results <- result{t, evidence}
		}
		slot.release(evidence.Outcome != lineage.ArtifactInconclusive)
	})
}

func (p *pool) fetch(ctx context.Context, t task) (lineage.ArtifactEvidence, error) {
	if t.OnlyAwaitsArchive() {
		evidence := *t.Prior
		evidence.SetConfirmation(p.artifacts.Confirmation(ctx, t.Artifact.ArweaveTxID))
		return evidence, ctx.Err()
	}
	return p.artifacts.WithMapping(t.Mapping).Check(ctx, t.Artifact, t.ledger.ShardLog(t.Dataset, t.Artifact))
}

func (p *pool) publishResults(ctx context.Context) {
	defer close(p.published)
	for first := range p.results {
		byLedger := map[*ledger.Ledger][]result{}
		for _, r := range p.gather(first) {
			byLedger[r.ledger] = append(byLedger[r.ledger], r)
		}
		for l, results := range byLedger {
			err := l.Update(ctx, func(tx *ledger.Tx) error {
				for _, r := range results {
					tx.PublishArtifact(r.Dataset, r.ArtifactTask, r.evidence)
				}
				return nil
			})
			for _, r := range results {
				r.finished(r.Ticket, err)
			}
		}
	}
}

// gather collects the results that follow the first, for as long as short downloads are running.
func (p *pool) gather(first result) []result {
	results := []result{first}
	for deadline := time.Now().Add(linger); len(results) < maxResults; {
		select {
		case r, open := <-p.results:
			if !open {
				return results
			}
			results = append(results, r)
		default:
			if p.slots.allFree() || time.Now().After(deadline) {
				return results
			}
			time.Sleep(linger / 50)
		}
	}
	return results
}

// unlessStale is the error of a finished download, unless it only went stale.
func unlessStale(err error) error {
	if errors.Is(err, ledger.ErrStale) {
		return nil
	}
	return err
}
