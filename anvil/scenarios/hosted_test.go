package scenarios

import (
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// statusOf is 0 if the request fails.
func statusOf(address string) int {
	response, err := http.Get(address)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	if _, err := io.Copy(io.Discard, response.Body); err != nil {
		return 0
	}
	return response.StatusCode
}

func TestAHostsURLConnectsOrIsRefusedByName(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.Postgres, genchain.Config{})
	location := w.Config.Store.Location
	w.Env["PGCHANNELBINDING"] = "prefer"
	w.CLI("migrate", "--db", location+"&keepalives=1&keepalives_idle=30&gssencmode=disable").Want(0)
	w.CLI("migrate", "--db", location+"&channel_binding=require").Want(2, "cannot honour channel_binding", "verify-full")
	w.CLI("migrate", "--db", location+"&pgbouncer=true").Want(2, `"pgbouncer"`)
}

// limitedRole returns the world's database as a new role that may open so many connections.
func limitedRole(t *testing.T, w *world.Arc, connections int) string {
	role, password := "limited_"+strings.ToLower(rand.Text()), rand.Text()
	owner := w.SQL()
	owner.MustExec(fmt.Sprintf(`CREATE ROLE %s LOGIN PASSWORD '%s' CONNECTION LIMIT %d`, role, password, connections))
	t.Cleanup(func() { owner.MustExec(fmt.Sprintf(`DROP OWNED BY %s CASCADE; DROP ROLE %[1]s`, role)) })
	owner.MustExec(`GRANT ALL ON SCHEMA public TO ` + role)
	owner.MustExec(`GRANT ALL ON ALL TABLES IN SCHEMA public TO ` + role)
	owner.MustExec(`GRANT ALL ON ALL SEQUENCES IN SCHEMA public TO ` + role)
	address := world.Must(url.Parse(w.Config.Store.Location))(t)
	address.User = url.UserPassword(role, password)
	return address.String()
}

func TestReadersQueueForARolesFewConnections(t *testing.T) {
	t.Parallel()
	for command, connections := range map[string]int{"run": 10, "serve": 2} {
		t.Run(command, func(t *testing.T) {
			w := world.NewArc(t, world.Postgres, genchain.Config{})
			w.CLI("migrate").Want(0)
			w.SubmitAndPay("tides")
			w.Sync()
			process := w.Start(command, "--db", limitedRole(t, w, connections))
			address := process.URL() + "/v1/datasets"
			var readers sync.WaitGroup
			for range 16 {
				readers.Go(func() {
					for range 10 {
						if status := statusOf(address); status != http.StatusOK {
							t.Errorf("a reader got %d", status)
						}
					}
				})
			}
			readers.Wait()
			if logs := process.Stop().Want(0).Stderr; strings.Contains(logs, "no more connections") {
				t.Errorf("the process ran out of connections")
			}
		})
	}
}

// refuseEvidence lets smaller writes through, as a disk does that is nearly full.
func refuseEvidence(w *world.Arc) (end func()) {
	w.SQL().MustExec(`
		CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
		CREATE TRIGGER full_disk BEFORE INSERT ON ledger_evidence FOR EACH ROW EXECUTE FUNCTION no_room()`)
	return func() { w.SQL().MustExec(`DROP FUNCTION no_room CASCADE`) }
}

func TestAFullDatabaseShowsAndIsOutlasted(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.Postgres, genchain.Config{})
	run := w.Start("run")
	w.AwaitStatus(w.SubmitAndPay("tides"), lineage.StatusFinal)

	makeRoom := refuseEvidence(w)
	id := w.SubmitAndPay("winds")
	world.Eventually(t, "the metric shows it", func() bool {
		return strings.Contains(getPage(t, run.URL()+"/metrics"), "arcv_database_up 0")
	})
	for path, want := range map[string]int{"/readyz": 503, "/healthz": 200, "/v1/datasets/1": 200} {
		if status := statusOf(run.URL() + path); status != want {
			t.Errorf("%s answers %d, want %d", path, status, want)
		}
	}

	makeRoom()
	w.AwaitStatus(id, lineage.StatusFinal)
	world.Eventually(t, "it is ready again", func() bool { return statusOf(run.URL()+"/readyz") == http.StatusOK })
	run.Stop().Want(0)
}

func TestNoJobWaitsForAClockThatWasFast(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.Postgres, genchain.Config{})
	w.Env["ARCV_LEASE"] = "2s"
	id := w.SubmitAndPay("tides")
	hold := w.Gateway.Hold(gateway.All)
	run := w.Start("run")
	<-hold.Begun
	run.Kill()
	hold.Release()

	w.SQL().MustExec(`
		UPDATE river_job SET scheduled_at = scheduled_at + interval '1 year', attempted_at = attempted_at + interval '1 year';
		UPDATE river_leader SET elected_at = elected_at + interval '1 year', expires_at = expires_at + interval '1 year'`)
	w.Start("run")
	w.AwaitStatus(id, lineage.StatusFinal)
}

func TestNoRetryWaitsForAClockThatWasFast(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		const year = 365 * 24 * time.Hour
		w := world.NewArc(t, database, genchain.Config{})
		rightClock := w.Config.Store.Now
		w.Config.Store.Now = func() time.Time { return time.Now().Add(year) }
		id := w.SubmitAndPay("tides")
		w.Gateway.Hide(gateway.All)
		w.Sync()
		w.WantStatus(id, lineage.StatusVerifying)

		w.Config.Store.Now = rightClock
		w.Gateway.Reveal(gateway.All)
		defer w.Follow()()
		w.AwaitStatus(id, lineage.StatusFinal)
	})
}
