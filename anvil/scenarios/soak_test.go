//go:build soak

package scenarios

import (
	"flag"
	"fmt"
	"net"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var soakRounds = flag.Int("rounds", 12, "how often the soak goes through its faults")

const (
	// Each fault lasts this long, while so many datasets are paid.
	soakFaultTime = 1500 * time.Millisecond
	soakPayments  = 10
	// soakConnections is the role's limit, which the default --db-connections must keep within.
	soakConnections = 10
)

// badDay is one run of the real binary on PostgreSQL.
type badDay struct {
	*world.Arc
	t    *testing.T
	run  *world.Process
	paid []uint64
}

// faults each begin at once, and return what ends them.
func (d *badDay) faults() []func() (end func()) {
	onNode := func(fault proxy.Fault) func() func() { return func() func() { return d.Proxy.Add(fault) } }
	return []func() func(){
		onNode(proxy.Respond(proxy.Refusal(3, "execution reverted")).On("eth_call")),
		onNode(proxy.All(proxy.ServerError().Once(), proxy.Respond(proxy.Result("0x1")).On("eth_chainId"))),
		onNode(proxy.ServerError()),
		onNode(proxy.NullForNoLogs()),
		onNode(proxy.Unexplained().On("eth_getBlockReceipts")),
		onNode(proxy.Respond(proxy.Refusal(-32000, "index out of range")).On("eth_getLogs")),
		onNode(proxy.Respond(proxy.Answer{Result: proxy.Flood("0", 8<<20)}).On("eth_getLogs")),
		d.failGateway, d.cutConnections, d.fillDisk, d.idleClients,
	}
}

func (d *badDay) failGateway() func() {
	d.Gateway.SetFault(gateway.All, gateway.Fault{Answer: gateway.ServerError})
	return func() { d.Gateway.Heal(gateway.All) }
}

const ofTheProcess = `FROM pg_stat_activity WHERE datname = current_database() AND usename LIKE 'limited\_%'`

func (d *badDay) cutConnections() func() {
	d.SQL().MustExec(`SELECT pg_terminate_backend(pid) ` + ofTheProcess)
	return func() {}
}

func (d *badDay) fillDisk() func() { return refuseEvidence(d.Arc) }

func (d *badDay) idleClients() func() {
	var connections []net.Conn
	for range 2100 {
		connections = append(connections, world.Must(net.Dial("tcp", strings.TrimPrefix(d.run.URL(), "http://")))(d.t))
	}
	return func() {
		for _, connection := range connections {
			_ = connection.Close()
		}
	}
}

// endure pays and reads while each fault lasts, and then waits for every payment to be final.
func (d *badDay) endure() {
	first := len(d.paid)
	for _, begin := range d.faults() {
		end := begin()
		var readers sync.WaitGroup
		for range soakPayments {
			d.paid = append(d.paid, d.SubmitAndPay(fmt.Sprint("file ", len(d.paid))))
			readers.Go(func() { statusOf(d.run.URL() + "/v1/datasets") })
			time.Sleep(soakFaultTime / soakPayments)
		}
		readers.Wait()
		if status := statusOf(d.run.URL() + "/v1/status"); status != 200 {
			d.t.Errorf("during a fault, /v1/status answers %d", status)
		}
		end()
	}
	for _, id := range d.paid[first:] {
		d.AwaitStatus(id, lineage.StatusFinal)
	}
	world.Eventually(d.t, "it is ready again", func() bool {
		d.Mine()
		return statusOf(d.run.URL()+"/readyz") == 200
	})
}

func metricOf(t *testing.T, run *world.Process, name string) float64 {
	t.Helper()
	line := regexp.MustCompile(`(?m)^` + name + ` (\S+)$`).FindStringSubmatch(getPage(t, run.URL()+"/metrics"))
	return world.Must(strconv.ParseFloat(line[1], 64))(t)
}

// measure takes the lowest of several readings, since work that is under way would hide a slow leak.
func (d *badDay) measure() map[string]float64 {
	readings := map[string][]float64{}
	for range 10 {
		time.Sleep(200 * time.Millisecond)
		for _, name := range []string{"process_resident_memory_bytes", "go_goroutines", "process_open_fds"} {
			readings[name] = append(readings[name], metricOf(d.t, d.run, name))
		}
		var connections float64
		d.Do(d.SQL().Get(&connections, `SELECT count(*) `+ofTheProcess))
		readings["connections"] = append(readings["connections"], connections)
	}
	figures := map[string]float64{}
	for name, values := range readings {
		figures[name] = slices.Min(values)
	}
	// Idle connections to the node and the gateway come and go, with two goroutines each.
	figures["other goroutines"] = figures["go_goroutines"] - 2*figures["process_open_fds"]
	return figures
}

func TestABadDayEndsWithTheRightLedgerAndNoGrowth(t *testing.T) {
	d := &badDay{Arc: world.NewArc(t, world.Postgres, genchain.Config{}), t: t}
	d.CLI("migrate").Want(0)
	d.run = d.Start("run", "--db", limitedRole(t, d.Arc, soakConnections))
	d.AwaitStatus(d.SubmitAndPay("the first"), lineage.StatusFinal)

	series := map[string][]float64{}
	for round := range *soakRounds {
		d.endure()
		figures := d.measure()
		t.Logf("round %d: %v", round+1, figures)
		for name, figure := range figures {
			series[name] = append(series[name], figure)
		}
	}
	// A leak raises even the lowest of the later figures above all of the earlier ones.
	third := max(*soakRounds/3, 1)
	for name, figures := range series {
		early, late := slices.Max(figures[:third]), slices.Min(figures[len(figures)-third:])
		if late > 1.1*early+2 {
			t.Errorf("%s has grown: %.0f", name, figures)
		}
	}

	d.run.Stop().Want(0)
	d.Sync()
	payments := 25 * (len(d.paid) + 1)
	wantStatement(t, d.Indexer, fmt.Sprintf("0, funding 25000000, payments %d = %d", payments, 25_000_000-payments))
	wantComplete(t, d.Indexer)
	d.WantFindings()
}

func TestTheWorstCasesOfAllBudgetsFitUnderOneMemoryCap(t *testing.T) {
	c := newCapped(t, 1024)
	release := c.stallBodies()
	manifestsAreRead := c.payForLargestManifests()
	c.fillConnections()
	for range 3 {
		c.floodReplies()
		c.holdReplies()
		release() // the manifests wait for the stalled downloads' places
	}
	c.await("the manifests are read", manifestsAreRead)
	c.wantStillWorking()
}
