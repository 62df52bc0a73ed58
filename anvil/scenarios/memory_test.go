package scenarios

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"io"
	"math/big"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/prometheus/procfs"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// memoryCap is enough for the worst case of any one budget, in MiB. It counts all that is mapped, which is more than is resident.
const memoryCap = 512

// capped is one run under a cap on its memory.
type capped struct {
	*world.Arc
	t   *testing.T
	run *world.Process
}

func newCapped(t *testing.T, mebibytes int) *capped {
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	return &capped{Arc: w, t: t, run: w.StartCapped(mebibytes, "run")}
}

// await fails as soon as the process has died.
func (c *capped) await(what string, holds func() bool) {
	c.t.Helper()
	world.Eventually(c.t, what, func() bool {
		if !c.run.Running() {
			c.t.Fatalf("the process has ended before %s", what)
		}
		return holds()
	})
}

// payForAll registers uploads in one block, pays for them in the next, and returns the last one's dataset.
func (c *capped) payForAll(uploads ...[]byte) (last uint64) {
	var submissions, payments []genchain.Tx
	for _, upload := range uploads {
		submissions = append(submissions, c.Submission(string(upload)))
	}
	last = c.Mine(submissions...).DatasetCount()
	for i := range uint64(len(uploads)) {
		payments = append(payments, genchain.Pay{Dataset: last - i})
	}
	c.Mine(payments...)
	return last
}

// datasetHas asks the process, since the test's own reading of a ledger this busy would be slow.
func (c *capped) datasetHas(id uint64, member string) bool {
	address := fmt.Sprint(c.run.URL(), "/v1/datasets/", id)
	return statusOf(address) == http.StatusOK && strings.Contains(getPage(c.t, address), member)
}

// payForLargestManifests pays for one with the most shards, and one with the most keys.
func (c *capped) payForLargestManifests() (areRead func() bool) {
	var shards, keys bytes.Buffer
	var firstShard string
	for i := range 100_000 {
		id := base64.RawURLEncoding.EncodeToString(common.BigToHash(big.NewInt(int64(i))).Bytes())
		fmt.Fprintf(&shards, `,{"path":"part-%d.jsonl","arweaveTxId":"%s","sha256":"%064x"}`, i, id, i)
		firstShard = cmp.Or(firstShard, id)
	}
	for i := int64(0); keys.Len() < 16<<20-1000; i++ {
		keys.WriteString(`"` + strconv.FormatInt(i, 36) + `_":0,`)
	}
	const start = `{"format":"arcv-manifest","version":1,`
	wide := fmt.Appendf(nil, `%s%s"shards":[{"arweaveTxId":"%s","sha256":"%064x"}]}`, start, &keys, firstShard, 0)
	long := fmt.Appendf(nil, `%s"shards":[%s]}`, start, shards.Bytes()[1:])
	last := c.payForAll(wide, long)
	return func() bool {
		return c.datasetHas(last-1, `"artifact_kind":"manifest"`) && c.datasetHas(last, `"artifact_kind":"manifest"`)
	}
}

// stallBodies has more downloads than there are places stop halfway, each of which might be a manifest.
func (c *capped) stallBodies() (release func()) {
	const bodies = 450
	var quick, slow [][]byte
	var holds []*gateway.Hold
	for i := range bodies {
		quick = append(quick, fmt.Append(nil, "file ", i))
		slow = append(slow, fmt.Appendf(nil, `{"number":%d,"text":"%s"}`, i, strings.Repeat("x", 130<<10)))
		holds = append(holds, c.Gateway.Hold(gateway.ID(slow[i])))
	}
	release = func() {
		for _, hold := range holds {
			hold.Release()
		}
	}
	c.t.Cleanup(release)
	// Only quick answers raise the number of places to its limit.
	c.awaitFinal(c.payForAll(quick...))
	before := c.Gateway.Downloads(gateway.All)
	c.payForAll(slow...)
	c.await("most downloads have stalled", func() bool { return c.Gateway.Downloads(gateway.All) > before+2*bodies/3 })
	return release
}

func (c *capped) send(request string) net.Conn {
	connection := world.Must(net.Dial("tcp", strings.TrimPrefix(c.run.URL(), "http://")))(c.t)
	c.t.Cleanup(func() { _ = connection.Close() })
	_, _ = io.WriteString(connection, request) // the server may refuse a long one halfway
	return connection
}

// holdReplies has clients ask for the largest page, and read only its status.
func (c *capped) holdReplies() {
	large := genchain.Emit{{Address: c.Chain.Registry(), Data: make([]byte, 1<<20)}}
	last := c.Mine(large, large, large, large).Number
	c.awaitFinal(c.SubmitAndPay(fmt.Sprint("after block ", last)))
	var clients []net.Conn
	for range 70 {
		clients = append(clients, c.send(fmt.Sprintf("GET /v1/events?cursor=%d-9999-9999 HTTP/1.1\r\nHost: localhost\r\n\r\n", last-1)))
	}
	statuses := map[string]int{}
	for _, client := range clients {
		status := make([]byte, len("HTTP/1.1 200"))
		world.Must(io.ReadFull(client, status))(c.t)
		statuses[string(status)]++
	}
	for _, client := range clients {
		c.Do(client.Close())
	}
	if statuses["HTTP/1.1 200"] == 0 || statuses["HTTP/1.1 503"] == 0 {
		c.t.Errorf("the replies have not filled their budget: %v", statuses)
	}
}

// fillConnections takes every place for a stream, and all others for requests with as many headers as fit.
func (c *capped) fillConnections() {
	for range 1024 {
		c.send("GET /v1/changes?cursor=now HTTP/1.1\r\nHost: localhost\r\nAccept: text/event-stream\r\n\r\n")
	}
	request := []byte("GET /healthz HTTP/1.1\r\nHost: localhost\r\n")
	for i := range 9000 {
		request = fmt.Appendf(request, "%x:\r\n", i)
	}
	for range 1024 {
		c.send(string(request))
	}
}

func (c *capped) floodReplies() {
	c.Proxy.Add(proxy.Respond(proxy.Answer{Result: proxy.Flood("0", 60<<20)}).On("eth_getLogs").Once())
}

func (c *capped) awaitFinal(id uint64) {
	c.await("a payment settles", func() bool { return c.datasetHas(id, `"finalized_at":"`) })
}

func (c *capped) wantStillWorking() {
	c.awaitFinal(c.SubmitAndPay("tides.csv"))
	c.logPeak()
	c.run.Stop().Want(0)
}

// logPeak gives the figures of docs/performance.md, on a system that has /proc.
func (c *capped) logPeak() {
	if process, err := procfs.NewProc(c.run.PID()); err == nil {
		status := world.Must(process.NewStatus())(c.t)
		c.t.Logf("peak resident size: %d MiB", status.VmHWM>>20)
	}
}

func TestTheWorstCaseOfEachBudgetFitsUnderAMemoryCap(t *testing.T) {
	t.Parallel()
	for budget, fill := range map[string]func(*capped){
		"none":         func(*capped) {},
		"manifests":    func(c *capped) { c.await("the manifests are read", c.payForLargestManifests()) },
		"slow bodies":  func(c *capped) { c.stallBodies()() },
		"held replies": (*capped).holdReplies,
		"requests":     (*capped).fillConnections,
		"RPC replies":  (*capped).floodReplies,
	} {
		t.Run(budget, func(t *testing.T) {
			c := newCapped(t, memoryCap)
			fill(c)
			c.wantStillWorking()
		})
	}
}

func worldWithBurst(t *testing.T, blocks, logsInBlock int) *world.Arc {
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	w.Chain.MineEmpty(18)
	for range blocks {
		w.Mine(slices.Repeat(genchain.Emit{{Address: w.Chain.Registry()}}, logsInBlock))
	}
	return w
}

func wantCommittedInParts(t *testing.T, w *world.Arc, total, mostAtOnce int) {
	t.Helper()
	var commits []int
	w.Do(w.SQL().Select(&commits, `SELECT count(*) FROM ledger_events WHERE kind = 'other' GROUP BY scan`))
	stored := 0
	for _, logs := range commits {
		stored += logs
	}
	if stored != total || slices.Max(commits) > mostAtOnce {
		t.Errorf("%d logs were committed as %v", total, commits)
	}
}

func TestABurstOfLogsIsTakenInPartsFromReceiptsToo(t *testing.T) {
	t.Parallel()
	const blocks, logsInBlock, mostAtOnce = 10, 1000, 8000
	w := worldWithBurst(t, blocks, logsInBlock)
	id := w.SubmitAndPay("tides.csv")
	w.Proxy.Add(proxy.ServerError().On("eth_getLogs"))
	w.Config.RPC.Timeout = time.Hour
	w.Sync()
	w.WantStatus(id, lineage.StatusFinal)
	wantCommittedInParts(t, w, blocks*logsInBlock, mostAtOnce)
}

func TestABurstOfLogsIsTakenInParts(t *testing.T) {
	t.Parallel()
	const blocks, logsInBlock, mostAtOnce = 11, 4000, 40_000
	w := worldWithBurst(t, blocks, logsInBlock)
	// On a busy machine, the node takes longer than the default to write so many logs.
	w.Env["ARCV_RPC_TIMEOUT"] = "1h"
	w.Chain.MineEmpty(300)
	id := w.SubmitAndPay("tides.csv")
	w.StartCapped(memoryCap, "sync").Wait().Want(0)
	w.WantStatus(id, lineage.StatusFinal)
	wantCommittedInParts(t, w, blocks*logsInBlock, mostAtOnce)

	var mostAskedFor atomic.Int64
	second := newEndpoint(t, w.Chain, proxy.Rewrite("eth_getLogs", func(c proxy.Call, next proxy.Next) proxy.Answer {
		answer := next(c)
		mostAskedFor.Store(max(mostAskedFor.Load(), int64(bytes.Count(answer.Result, []byte("logIndex")))))
		return answer
	}))
	useEndpoints(w.Indexer, w.Proxy, second)
	w.StartCapped(memoryCap, "sync").Wait().Want(0)
	if most := mostAskedFor.Load(); most < logsInBlock || most > mostAtOnce {
		t.Errorf("the second reading has asked for %d logs at once", most)
	}
}
