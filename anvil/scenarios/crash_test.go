package scenarios

import (
	"crypto/sha256"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// traffic mines blocks of ten submissions each, most of them paid, and one with a wrong artifact.
func traffic(w *world.Arc, blocks int) {
	for range blocks {
		next := w.Chain.Head().DatasetCount() + 1
		var transactions []genchain.Tx
		for id := next; id < next+10; id++ {
			submission := w.Submission(fmt.Sprint("dataset ", id))
			if id == 5 {
				submission.Digest = sha256.Sum256([]byte("something else"))
			}
			transactions = append(transactions, submission)
		}
		for id := next; id < next+8; id++ {
			transactions = append(transactions, genchain.Pay{Dataset: id})
		}
		w.Mine(append(transactions, genchain.Reject{Dataset: next + 8})...)
		w.Chain.MineEmpty(3)
	}
}

// wantAsIfUnbroken compares the ledger with a fresh index of the same chain, but for when things were checked.
func wantAsIfUnbroken(t *testing.T, w *world.Arc) {
	t.Helper()
	w.WantConsistent()
	list := func(args ...string) (datasets []lineage.Dataset) {
		output := w.CLI(append([]string{"list", "--json"}, args...)...).Want(0)
		output.Stdout = "[" + strings.ReplaceAll(strings.TrimSpace(output.Stdout), "\n", ",") + "]"
		output.JSON(&datasets)
		return datasets
	}
	fresh := world.SQLite.Location(t)
	w.CLI("sync", "--db", fresh).Want(3)
	sameResult := cmp.Comparer(func(a, b lineage.Check) bool { return a.Result == b.Result })
	if diff := cmp.Diff(list("--db", fresh), list(), sameResult, cmpopts.IgnoreFields(lineage.Dataset{}, "FinalizedAt")); diff != "" {
		t.Fatalf("(-unbroken +broken)\n%s", diff)
	}
	var repeated int
	w.Do(w.SQL().Get(&repeated, `
		SELECT count(*) - count(DISTINCT type || dataset_id) FROM ledger_changes
		WHERE type IN ('settlement.final', 'artifact.verified', 'finding.opened')`))
	if repeated != 0 {
		t.Fatalf("%d changes were published twice", repeated)
	}
}

func TestKill9AtAnyPointGivesTheSameLedger(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		var callsLeft atomic.Int64
		w.Proxy.Add(proxy.Rewrite("", func(c proxy.Call, next proxy.Next) proxy.Answer {
			callsLeft.Add(-1)
			return next(c)
		}))
		random := rand.New(rand.NewPCG(1, 2))
		for round := range 24 {
			traffic(w, 2)
			// The first kills land in the migration. A pause after a call lands the others in the commit that follows it.
			callsLeft.Store(int64(min(round/2+3, 6+random.IntN(14))))
			run := w.Start("run", "--lease", "1s")
			for callsLeft.Load() > 0 && run.Running() {
				time.Sleep(time.Millisecond)
			}
			time.Sleep(time.Duration(random.IntN(30_000)) * time.Microsecond)
			if result := run.Kill(); result.Code != -1 {
				t.Fatalf("round %d ended by itself:\n%s", round, result.Stderr)
			}
		}
		w.CLI("sync").Want(3)
		wantAsIfUnbroken(t, w)
	})
}

// downloader is a process with a gateway of its own, so that the test can tell who is downloading.
type downloader struct {
	*world.Process
	gateway *gateway.Gateway
}

func TestAKilledWorkersDownloadResumesOnAnother(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.Postgres, genchain.Config{})
	w.CLI("migrate").Want(0)
	var all []downloader
	for _, command := range []string{"run", "work", "work", "work"} {
		g := w.Gateway.Mirror()
		w.Do(g.Start())
		t.Cleanup(g.Close)
		all = append(all, downloader{w.Start(command, "--gateway", g.URL(), "--lease", "3s"), g})
	}
	for _, worker := range all[1:] {
		worker.AwaitLog("taking downloads")
	}
	traffic(w, 10)

	const size, perSecond = 16 << 20, 100 << 10
	huge := w.Submission(strings.Repeat("tide", size/4))
	for _, d := range all {
		d.gateway.SetFault(huge.ArweaveID, gateway.Fault{BytesPerSecond: perSecond})
	}
	id := w.Mine(huge).DatasetCount()
	w.Mine(genchain.Pay{Dataset: id})
	sentBy := func(downloaders ...downloader) (bytes int64) {
		for _, d := range downloaders {
			bytes += d.gateway.Sent(huge.ArweaveID)
		}
		return bytes
	}

	// Each turn goes to any process. The victim is a worker that has one, once the progress of several is saved.
	var victim downloader
	lastSent := map[downloader]int64{}
	world.Eventually(t, "a worker has its turn", func() bool {
		for _, victim = range all[1:] {
			before := lastSent[victim]
			lastSent[victim] = sentBy(victim)
			if lastSent[victim] > before && sentBy(all...) > 5*perSecond {
				return true
			}
		}
		return false
	})
	victim.Kill()
	for _, d := range all {
		d.gateway.Heal(huge.ArweaveID)
	}
	// River looks for lost jobs every 30 seconds.
	w.AwaitStatus(id, lineage.StatusFinal)
	if again := sentBy(all...) - size; again > 4*perSecond {
		t.Fatalf("%d bytes were fetched again", again)
	}
	w.CLI("sync").Want(3)
	wantAsIfUnbroken(t, w)
}

func TestAStandbyTakesOverFromAKilledIndexer(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		w.Env["ARCV_LEASE"] = "3s"
		first := w.Start("run")
		first.AwaitLog("msg=indexing")
		standby := w.Start("run")
		standby.AwaitLog("standing by")
		w.AwaitStatus(w.SubmitAndPay("before"), lineage.StatusFinal)
		if strings.Contains(standby.Logs(), "msg=indexing") {
			t.Fatal("both were indexing")
		}
		first.Kill()
		w.AwaitStatus(w.SubmitAndPay("after"), lineage.StatusFinal)
		standby.Stop().Want(0)
		w.WantConsistent()
	})
}

// freezer forwards connections to PostgreSQL, and once armed stops forwarding the first that begins to copy events.
type freezer struct {
	armed, froze atomic.Bool
}

func (f *freezer) listen(t *testing.T, server string) string {
	listener := world.Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	var connections sync.WaitGroup
	t.Cleanup(func() { _ = listener.Close(); connections.Wait() })
	connections.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			connections.Go(func() { f.forward(t, client, server) })
		}
	})
	return listener.Addr().String()
}

func (f *freezer) forward(t *testing.T, client net.Conn, address string) {
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer server.Close()
	go func() { _, _ = io.Copy(client, server); _ = client.Close() }()
	for buffer := make([]byte, 64<<10); ; {
		n, err := client.Read(buffer)
		if strings.Contains(string(buffer[:n]), "COPY ledger_datasets") && f.armed.CompareAndSwap(true, false) {
			// The server hears neither the rest nor the client's goodbye, and holds the deployment's lock.
			f.froze.Store(true)
			<-t.Context().Done()
			return
		}
		if _, failed := server.Write(buffer[:n]); err != nil || failed != nil {
			return
		}
	}
}

func TestADatabaseThatHangsMidTransactionIsSurvived(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.Postgres, genchain.Config{})
	location := world.Must(url.Parse(w.Config.Store.Location))(t)
	var network freezer
	location.Host = network.listen(t, location.Host)
	run := w.Start("run", "--db", location.String(), "--db-timeout", "4s")
	w.AwaitStatus(w.SubmitAndPay("before"), lineage.StatusFinal)

	network.armed.Store(true)
	traffic(w, 2)
	world.Eventually(t, "all is verified", func() bool { return w.Status().Counts.Final == 16 })
	if run.Stop().Want(0); !network.froze.Load() {
		t.Fatal("no connection was frozen")
	}
	w.CLI("sync").Want(3)
	wantAsIfUnbroken(t, w)
}
