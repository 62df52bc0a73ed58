package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// flowBeats is the pause between datasets once the story is told.
const flowBeats = 10

func (s *story) tell(ctx context.Context) error {
	scenes := []struct {
		title string
		play  func(context.Context) error
	}{
		{"The indexer catches up with the registry's past", s.history},
		{"A good dataset settles", s.goodDataset},
		{"A manifest settles, once each of its three shards is verified", s.manifest},
		{"An altered artifact is paid for, and held back", s.alteredArtifact},
		{"An artifact is missing, and arrives late", s.lateArtifact},
		{"A reorg undoes a payment", s.reorg},
		{"A bounty is funded, topped up and refunded", s.bountyFunds},
		{"An admin sweeps the registry, and is caught", s.sweep},
		{"From here on, new datasets keep coming until you press Ctrl-C", s.flow},
	}
	for i, scene := range scenes {
		fmt.Printf("\n%d. %s\n", i+1, scene.title)
		if err := scene.play(ctx); err != nil {
			return err
		}
		if err := s.pause(ctx, 2); err != nil {
			return err
		}
	}
	return nil
}

func (s *story) history(ctx context.Context) error {
	var status ledger.Status
	err := s.await(ctx, "the past is settled", func() (bool, error) {
		err := s.indexer.get(ctx, "/v1/status", &status)
		return status.Datasets == int64(s.market.files) && status.Counts.Final+status.Counts.Rejected == status.Datasets, err
	})
	if err == nil {
		report("%d datasets: %d final, worth %s, and %d rejected",
			status.Datasets, status.Counts.Final, status.Currency.Format(status.FinalAmount.Big()), status.Counts.Rejected)
	}
	return err
}

func (s *story) goodDataset(ctx context.Context) error {
	d := s.submit(ctx, s.market.upload(), "A contributor uploads a file, and its SHA-256 is registered.")
	d.until(artifactIs(lineage.Pass))
	d.pay("A validator pays for it.")
	d.settle(statusIs(lineage.StatusFinal))
	return d.err
}

func (s *story) manifest(ctx context.Context) error {
	id, manifest := s.market.gateway.PutManifest(s.market.newFile(), s.market.newFile(), s.market.newFile())
	d := s.submit(ctx, lineage.Artifact{ArweaveTxID: id, DataSHA256: sha256.Sum256(manifest)}, "The manifest's SHA-256 is registered.")
	d.until(artifactIs(lineage.Pass))
	d.pay("A validator pays for it.")
	d.settle(statusIs(lineage.StatusFinal))
	return d.err
}

func (s *story) alteredArtifact(ctx context.Context) error {
	promised := s.market.newFile()
	id := s.market.gateway.Put(slices.Concat(promised, []byte("altered\n")))
	artifact := lineage.Artifact{ArweaveTxID: id, DataSHA256: sha256.Sum256(promised)}
	d := s.submit(ctx, artifact, "One file's SHA-256 is registered, and another is uploaded. The contract cannot tell.")
	d.until(artifactIs(lineage.Fail))
	d.pay("A validator pays without looking.")
	d.settle(statusIs(lineage.StatusDisputed))
	if d.err != nil {
		return d.err
	}
	var findings struct{ Items []lineage.Finding }
	err := s.indexer.get(ctx, fmt.Sprint("/v1/findings?dataset_id=", d.id), &findings)
	for _, f := range findings.Items {
		report("finding %d is open: %s, proven: %t. See %s/findings/%d", f.ID, f.Kind, f.Proven != nil && *f.Proven, s.indexer.url, f.ID)
	}
	return err
}

func (s *story) lateArtifact(ctx context.Context) error {
	late := s.market.upload()
	s.market.gateway.Hide(late.ArweaveTxID)
	d := s.submit(ctx, late, "A dataset is registered before the gateway has its file.")
	d.pay("A validator pays for it.")
	d.settle(func(d *lineage.Dataset) bool { return d.Reason == lineage.ReasonArtifactUnavailable })
	d.do("The file reaches the gateway.", func() error { s.market.gateway.Reveal(late.ArweaveTxID); return nil })
	d.settle(statusIs(lineage.StatusFinal))
	return d.err
}

func (s *story) reorg(ctx context.Context) error {
	d := s.submit(ctx, s.market.upload(), "Another good dataset is registered.")
	d.until(artifactIs(lineage.Pass))
	d.pay("A validator pays for it.")
	d.do("The chain replaces the payment's block before it is final.", func() error { return s.market.node.Reorg(1) })
	d.settle(statusIs(lineage.StatusPending))
	if d.err != nil {
		return d.err
	}
	for _, entry := range d.seen.History {
		if entry.Orphaned {
			page := fmt.Sprintf("%s/datasets/%d", s.indexer.url, d.id)
			report("its history keeps the %s event of block %d as %s. See %s", entry.Event, entry.BlockNumber, entry.Standing, page)
		}
	}
	return nil
}

func (s *story) flow(ctx context.Context) error {
	for {
		d := s.submit(ctx, s.market.upload(), "")
		d.quiet = true
		d.pay("")
		d.settle(statusIs(lineage.StatusFinal))
		if d.err != nil {
			return d.err
		}
		report("%s", describe(&d.seen))
		if err := s.pause(ctx, flowBeats); err != nil {
			return err
		}
	}
}

func statusIs(status lineage.Status) func(*lineage.Dataset) bool {
	return func(d *lineage.Dataset) bool { return d.Status == status }
}

func artifactIs(result lineage.Result) func(*lineage.Dataset) bool {
	return func(d *lineage.Dataset) bool { return d.Checks.Artifact.Result == result }
}
