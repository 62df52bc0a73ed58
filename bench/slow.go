package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/manifest"
)

const (
	// slowRate brings a body past what is held of its start within its first look.
	slowRate = 20 << 10
	// longManifests are each near both limits of a manifest.
	longManifests = 4
)

// A slowRun has the peak in MB, and the seconds that a small paid artifact took.
type slowRun struct {
	memory, paid float64
}

// slow measures `run` while many bodies arrive slowly, each of which looks like a manifest, and the longest manifests are read.
func (b *bench) slow(ctx context.Context) {
	var runs []slowRun
	attempt(ctx, b, "slow bodies", &runs, b.runSlow)
	b.table.section("%d slow bodies, and %d manifests of %d shards", b.slowBodies, longManifests, manifest.MaxShards)
	b.table.atMost("Peak memory", megabytes, medianOf(runs, func(r slowRun) float64 { return r.memory }), memoryTarget)
	b.table.note("A small paid artifact passes after", seconds, medianOf(runs, func(r slowRun) float64 { return r.paid }))
}

func (b *bench) runSlow(ctx context.Context) (run slowRun, err error) {
	a := newArchive()
	defer a.close()
	put := func(data []byte) lineage.Artifact {
		return lineage.Artifact{ArweaveTxID: a.gateway.Put(data), DataSHA256: sha256.Sum256(data)}
	}
	var uploads []lineage.Artifact
	slowBody := manifestOfUnknownShards(0)
	for i := range b.slowBodies {
		upload := put(fmt.Append(nil, "slow ", i))
		a.gateway.SetFault(upload.ArweaveTxID, gateway.Fault{Body: slowBody, BytesPerSecond: slowRate})
		uploads = append(uploads, upload)
	}
	if _, err := a.submit(uploads...); err != nil {
		return run, err
	}
	c, err := b.startOurs(b.freshPostgres, a.stage, a.url, a.gatewayURL)
	if err != nil {
		return run, err
	}
	defer c.close()
	if err := c.awaitBegun(ctx, a, uploads, len(uploads)/2); err != nil {
		return run, err
	}

	began := time.Now()
	id, err := a.submit(put([]byte("small and paid")))
	if err != nil {
		return run, err
	}
	a.Chain.Mine(genchain.Pay{Dataset: id})
	if err := c.awaitArtifact(ctx, id); err != nil {
		return run, err
	}
	run.paid = time.Since(began).Seconds()

	// A manifest has been read once its first shard is asked for.
	var manifests []lineage.Artifact
	for i := 1; i <= longManifests; i++ {
		manifests = append(manifests, put(manifestOfUnknownShards(i)))
		uploads = append(uploads, unknownShard(i, 0))
	}
	if _, err := a.submit(manifests...); err != nil {
		return run, err
	}
	err = c.awaitBegun(ctx, a, uploads, len(uploads))
	run.memory = c.peakMegabytes()
	return run, err
}

// awaitBegun returns once the gateway has been asked for so many of the uploads.
func (c *contender) awaitBegun(ctx context.Context, a *archive, uploads []lineage.Artifact, count int) error {
	_, err := c.await(ctx, func() (bool, error) {
		begun := 0
		for _, upload := range uploads {
			begun += min(a.gateway.Downloads(upload.ArweaveTxID), 1)
		}
		return begun >= count, nil
	})
	return err
}

func unknownShard(manifestNumber, index int) lineage.Artifact {
	digest := sha256.Sum256(fmt.Append(nil, manifestNumber, index))
	return lineage.Artifact{ArweaveTxID: base64.RawURLEncoding.EncodeToString(digest[:]), DataSHA256: digest}
}

func manifestOfUnknownShards(number int) []byte {
	text := []byte(`{"format":"arcv-manifest","version":1,"shards":[`)
	for i := range manifest.MaxShards {
		shard := unknownShard(number, i)
		text = fmt.Appendf(text, `{"path":"part-%06d","arweaveTxId":%q,"sha256":"%x"},`, i, shard.ArweaveTxID, shard.DataSHA256[:])
	}
	return append(bytes.TrimSuffix(text, []byte(",")), "]}"...)
}
