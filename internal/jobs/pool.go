package jobs

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/arcv-indexer/arcv-indexer/internal/store"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier"
)

const (
	// DefaultDownloads keeps a distant gateway busy without tripping its limits on connections.
	DefaultDownloads = 32
	// A download that has taken longAfter gives up its place to the next one, so that huge and dead
	// artifacts hold up no small ones. longPerPlace bounds how many may run on in that way.
	longAfter    = 2 * time.Second
	longPerPlace = 8
	// Results are published together, up to maxResults at a time, after waiting up to linger for more.
	maxResults = 2048
	linger     = 100 * time.Millisecond
)

// pool downloads artifacts concurrently, and publishes what it finds.
type pool struct {
	artifacts    *verifier.Artifacts
	places, long chan struct{}
	results      chan result
	running      sync.WaitGroup
	published    chan struct{}
}

// errand is a download for some ledger. finished is called once its result is published or lost.
type errand struct {
	store.Download
	ledger   *store.Ledger
	finished func(store.Ticket, error)
}

type result struct {
	errand
	evidence lineage.ArtifactEvidence
}

func newPool(ctx context.Context, artifacts *verifier.Artifacts, places int) *pool {
	p := &pool{
		artifacts: artifacts, places: make(chan struct{}, places), long: make(chan struct{}, places*longPerPlace),
		results: make(chan result, maxResults), published: make(chan struct{}),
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

// start begins a download as soon as a place is free.
func (p *pool) start(ctx context.Context, e errand) {
	select {
	case p.places <- struct{}{}:
	case <-ctx.Done():
		e.finished(e.Ticket, ctx.Err())
		return
	}
	p.running.Go(func() {
		done := make(chan struct{})
		defer close(done)
		makeWay := time.AfterFunc(longAfter, func() { p.runOnAsLong(done) })
		evidence, err := p.fetch(ctx, e)
		if err != nil {
			e.finished(e.Ticket, err)
		} else {
			p.results <- result{e, evidence}
		}
		if makeWay.Stop() {
			<-p.places
		}
	})
}

// runOnAsLong trades a download's place for one among the long ones, and frees whichever it holds when it is done.
func (p *pool) runOnAsLong(done <-chan struct{}) {
	select {
	case p.long <- struct{}{}:
		<-p.places
		<-done
		<-p.long
	case <-done:
		<-p.places
	}
}

func (p *pool) fetch(ctx context.Context, e errand) (lineage.ArtifactEvidence, error) {
	if e.OnlyAwaitsArchive() {
		evidence := *e.Prior
		evidence.Archived = p.artifacts.Archived(ctx, e.Artifact.ArweaveTxID)
		return evidence, ctx.Err()
	}
	return p.artifacts.Check(ctx, e.Artifact, e.ledger.ShardLog(e.Dataset, e.Artifact))
}

func (p *pool) publishResults(ctx context.Context) {
	defer close(p.published)
	for first := range p.results {
		byLedger := map[*store.Ledger][]result{}
		for _, r := range p.gather(first) {
			byLedger[r.ledger] = append(byLedger[r.ledger], r)
		}
		for ledger, results := range byLedger {
			err := ledger.Update(ctx, func(tx *store.Tx) error {
				for _, r := range results {
					tx.PublishArtifact(r.Dataset, r.Artifact, r.evidence)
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
			if len(p.places) == 0 || time.Now().After(deadline) {
				return results
			}
			time.Sleep(linger / 50)
		}
	}
	return results
}

// lost is the error of a finished download, unless it only went stale.
func lost(err error) error {
	if errors.Is(err, store.ErrStale) {
		return nil
	}
	return err
}
