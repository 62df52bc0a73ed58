package jobs

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"log/slog"
	"net/http"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/jmoiron/sqlx"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

// site is a ledger that a test feeds by hand, and two gateways with the same uploads. Its time is simulated,
// so the downloads run with their real limits.
type site struct {
	t        *testing.T
	ledger   *ledger.Ledger
	location string
	// a is http://a.test, which is the only one in use until gateways says otherwise. b is http://b.test.
	a, b     *gateway.Gateway
	pipes    *gateway.Pipes
	gateways []string
	budget   int64
	places   int
	lease    time.Duration

	block, datasets uint64
}

func onSite(t *testing.T, test func(t *testing.T, s *site)) {
	synctest.Test(t, func(t *testing.T) {
		s := &site{
			t: t, a: gateway.New(), gateways: []string{"http://a.test"},
			budget: DefaultUnpaidBudget, places: DefaultDownloads, lease: DefaultLease,
		}
		s.b = s.a.Mirror()
		s.pipes = gateway.NewPipes(map[string]http.Handler{"a.test": s.a, "b.test": s.b})
		t.Cleanup(s.pipes.Close)

		s.location = filepath.Join(t.TempDir(), "arcv.db")
		store, err := ledger.Open(t.Context(), ledger.Config{Location: s.location, Access: ledger.Migrate})
		s.do(err)
		t.Cleanup(func() { _ = store.Close() })
		scope := lineage.Scope{ChainID: 1, Registry: common.Address{1}}
		s.ledger, err = store.Bind(t.Context(), ledger.Binding{Scope: scope, Rules: lineage.Rules{StallAfter: 1000 * time.Hour}})
		s.do(err)
		test(t, s)
	})
}

func (s *site) do(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *site) useBothGateways() { s.gateways = []string{"http://a.test", "http://b.test"} }

// process is the downloads of a new process, which knows nothing but the ledger.
func (s *site) process() Downloads {
	client, err := arweave.New(arweave.Config{Gateways: s.gateways, Transport: s.pipes})
	s.do(err)
	return Downloads{
		Artifacts: verifier.NewArtifacts(client), Places: s.places, Lease: s.lease, UnpaidBudget: s.budget,
		Logger: slog.New(slog.DiscardHandler),
	}
}

// run starts a process. It saves nothing more once it is killed, which the end of the test does too.
func (s *site) run() (kill func()) {
	ctx, cancel := context.WithCancel(s.t.Context())
	downloads, ended := s.process(), make(chan struct{})
	go func() {
		defer close(ended)
		if err := downloads.Run(ctx, s.ledger); !errors.Is(err, context.Canceled) {
			s.t.Error(err)
		}
	}()
	kill = func() { cancel(); <-ended }
	s.t.Cleanup(kill)
	return kill
}

// sync does what the command does about downloads, and returns the simulated time that it took.
func (s *site) sync() time.Duration {
	s.t.Helper()
	began := time.Now()
	s.do(s.ledger.Update(s.t.Context(), (*ledger.Tx).RetryNow))
	s.do(s.process().Drain(s.t.Context(), s.ledger))
	if untried, err := ledger.Get(s.t.Context(), s.ledger, (*ledger.Snapshot).HasUntriedWork); untried || err != nil {
		s.t.Fatalf("work is left untried, %v", err)
	}
	return time.Since(began)
}

// upload stores a file of about this size, which is like no other.
func (s *site) upload(name string, size int) lineage.Artifact {
	return s.put(bytes.Repeat([]byte(name+"\n"), size/(len(name)+1)))
}

func (s *site) put(data []byte) lineage.Artifact {
	return lineage.Artifact{ArweaveTxID: s.a.Put(data), DataSHA256: sha256.Sum256(data)}
}

func (s *site) mine(events ...lineage.Event) {
	s.t.Helper()
	s.block++
	block := finality.BlockRef{Number: s.block, Hash: common.Hash{0xb0, byte(s.block)}}
	logs := make([]lineage.Log, len(events))
	for i, event := range events {
		event.Position, event.Timestamp = lineage.Position{Block: block, LogIndex: uint64(i)}, 1
		logs[i].Event = event
	}
	s.do(s.ledger.Update(s.t.Context(), func(tx *ledger.Tx) error {
		sighting := ledger.Sighting{Scan: lineage.Scan{Prior: tx.Cursor}, LastBlock: s.block, Logs: logs, Endpoint: "node"}
		return tx.Advance(ledger.Advance{Sighting: sighting, Blocks: []finality.BlockRef{block}})
	}))
}

// submit returns the id of the last dataset.
func (s *site) submit(artifacts ...lineage.Artifact) (id lineage.Uint256) {
	events := make([]lineage.Event, len(artifacts))
	for i, artifact := range artifacts {
		s.datasets++
		id = lineage.NewUint256(s.datasets)
		events[i] = lineage.Event{
			Kind: lineage.DatasetSubmitted, DatasetID: id, DataSHA256: artifact.DataSHA256, ArweaveTxID: artifact.ArweaveTxID,
		}
	}
	s.mine(events...)
	return id
}

func (s *site) pay(id lineage.Uint256) lineage.Uint256 {
	s.mine(lineage.Event{Kind: lineage.DatasetPaid, DatasetID: id, Amount: lineage.NewUint256(5)})
	return id
}

func (s *site) dataset(id lineage.Uint256) lineage.Dataset {
	s.t.Helper()
	dataset, err := ledger.Get(s.t.Context(), s.ledger, func(snapshot *ledger.Snapshot) (lineage.Dataset, error) {
		return snapshot.Dataset(id)
	})
	s.do(err)
	return dataset
}

func (s *site) want(id lineage.Uint256, result lineage.Result) lineage.Check {
	s.t.Helper()
	check := s.dataset(id).Checks.Artifact
	if check.Result != result {
		s.t.Fatalf("the artifact of dataset %s has %+v; want %s", id, check, result)
	}
	return check
}

// await lets simulated time pass until something holds, and fails if that takes too long.
func (s *site) await(within time.Duration, holds func() bool) {
	s.t.Helper()
	for began := time.Now(); !holds(); time.Sleep(within / 50) {
		if time.Since(began) > within {
			s.t.Fatalf("it did not happen within %s", within)
		}
	}
}

func (s *site) awaitPass(id lineage.Uint256, within time.Duration) {
	s.t.Helper()
	s.await(within, func() bool { return s.dataset(id).Checks.Artifact.Result == lineage.Pass })
}

// wantNothingSaved requires that finished and unwanted downloads leave nothing behind.
func (s *site) wantNothingSaved() {
	s.t.Helper()
	db := sqlx.MustOpen("sqlite", s.location)
	defer db.Close()
	var rows int
	s.do(db.Get(&rows, `SELECT (SELECT count(*) FROM ledger_downloads) + (SELECT count(*) FROM ledger_download_parts)`))
	if rows != 0 {
		s.t.Errorf("%d rows of progress are left", rows)
	}
}
