package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"math/big"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/bench/world"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	tideRow = `{"station":"Dover","level":4.13,"note":"a very average tide, observed at the harbour's caf\u00e9"}`

	percent   = "%.0f%%"
	mebibytes = "%.0f MiB"
)

// An archive is a small chain whose new submissions are uploads to a gateway that takes ranges and faults.
type archive struct {
	*stage
	gateway    *gateway.Gateway
	gatewayURL string
	bounty     uint64
	// firstRequest is when the gateway was first asked, since it was last cleared.
	firstRequest atomic.Pointer[time.Time]
}

func newArchive() *archive {
	a := &archive{stage: newStage(world.Options{}), gateway: gateway.New()}
	a.bounty = a.Chain.Mine(genchain.CreateBounty{Reward: big.NewInt(1), Target: 1_000_000}).BountyCount()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		a.firstRequest.CompareAndSwap(nil, new(time.Now()))
		a.gateway.ServeHTTP(w, r)
	}))
	closeStage := a.close
	a.gatewayURL, a.close = server.URL, func() { server.Close(); closeStage() }
	return a
}

// submit returns the id of the last dataset.
func (a *archive) submit(uploads ...lineage.Artifact) (uint64, error) {
	submissions := make([]genchain.Tx, len(uploads))
	for i, upload := range uploads {
		submissions[i] = genchain.Submit{
			Bounty: a.bounty, Digest: upload.DataSHA256, ArweaveID: upload.ArweaveTxID, Contributor: common.Address{0xc0, 1},
		}
	}
	block := a.Chain.Mine(submissions...)
	return block.DatasetCount(), block.Err()
}

// awaitArtifact returns once a dataset's artifact has passed.
func (c *contender) awaitArtifact(ctx context.Context, id uint64) error {
	_, err := c.await(ctx, func() (passed bool, err error) {
		if err := c.db.ready(); err != nil {
			return false, err
		}
		err = c.db.QueryRow(`SELECT artifact_check = 'pass' FROM datasets WHERE dataset_id = $1`, id).Scan(&passed)
		return passed, err
	})
	return err
}

// An artifactRun has seconds, and the process's peak in MiB.
type artifactRun struct {
	ours, bare, memory float64
}

// artifact measures one very large download by `run`, from its first request until the ledger says that it has passed.
func (b *bench) artifact(ctx context.Context) {
	b.table.section("One artifact of %s", humanize.IBytes(uint64(b.artifactSize)))
	for _, kind := range []struct{ name, pattern string }{
		{"JSON Lines", tideRow + "\n"},
		{"One JSON object", `{"rows":[` + tideRow + ","}, // It never closes, so it is searched to its end.
	} {
		b.artifactOf(ctx, kind.name, []byte(kind.pattern))
	}
}

func (b *bench) artifactOf(ctx context.Context, kind string, pattern []byte) {
	a := newArchive()
	defer a.close()
	var upload lineage.Artifact
	upload.ArweaveTxID, upload.DataSHA256 = a.gateway.PutRepeated(pattern, b.artifactSize)
	id, submitErr := a.submit(upload)
	for _, latency := range b.latencies {
		a.gateway.SetFault(gateway.All, gateway.Fault{Latency: latency})
		name := fmt.Sprintf("%s, %s of latency", kind, latency)
		var runs []artifactRun
		for range b.runs {
			attempt(ctx, b, name, &runs, func(ctx context.Context) (artifactRun, error) {
				if submitErr != nil {
					return artifactRun{}, submitErr
				}
				return b.downloadArtifact(ctx, a, id, upload)
			})
		}
		ours := medianOf(runs, func(r artifactRun) float64 { return r.ours })
		b.table.note(name+": speed", "%.0f MB/s", float64(b.artifactSize)/1e6/ours)
		ofBare := medianOf(runs, func(r artifactRun) float64 { return 100 * r.bare / r.ours })
		b.table.atLeast(name+": of a bare download and hash", percent, ofBare, 80)
		b.table.atMost(name+": peak memory", mebibytes, medianOf(runs, func(r artifactRun) float64 { return r.memory }), 100)
	}
}

func (b *bench) downloadArtifact(ctx context.Context, a *archive, id uint64, upload lineage.Artifact) (run artifactRun, err error) {
	began := time.Now()
	if err := bareDownload(ctx, a.gatewayURL+"/raw/"+upload.ArweaveTxID, upload.DataSHA256); err != nil {
		return run, err
	}
	run.bare = time.Since(began).Seconds()

	a.firstRequest.Store(nil)
	c, err := b.startOurs(b.freshPostgres, a.stage, a.url, a.gatewayURL)
	if err != nil {
		return run, err
	}
	defer c.close()
	if err := c.awaitArtifact(ctx, id); err != nil {
		return run, err
	}
	run.ours, run.memory = time.Since(*a.firstRequest.Load()).Seconds(), c.peakMegabytes()*1e6/(1<<20)
	return run, nil
}

func bareDownload(ctx context.Context, url string, want common.Hash) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, response.Body); err != nil {
		return err
	}
	if got := common.Hash(hash.Sum(nil)); got != want {
		return fmt.Errorf("the bare download has SHA-256 %s, not %s", got, want)
	}
	return nil
}
