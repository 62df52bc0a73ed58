package deploy

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/tools"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func contentOf(t *testing.T, path string) string {
	t.Helper()
	return string(world.Must(os.ReadFile(path))(t))
}

// namesIn lists what a pattern's group matches in a file, which must be something.
func namesIn(t *testing.T, path, pattern string) (names []string) {
	t.Helper()
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(contentOf(t, path), -1) {
		names = append(names, match[1])
	}
	if names == nil {
		t.Fatalf("nothing in %s matches %s", path, pattern)
	}
	return names
}

func wantEach(t *testing.T, where, text, before string, names []string) {
	t.Helper()
	for _, name := range names {
		if !regexp.MustCompile(before + name + `\b`).MatchString(text) {
			t.Errorf("%s lacks %s", where, name)
		}
	}
}

func alerts(t *testing.T) []string {
	t.Helper()
	return namesIn(t, "prometheus/alerts.yml", `- alert: (\w+)`)
}

func TestEveryAlertFiresWhenItShould(t *testing.T) {
	t.Parallel()
	for _, args := range [][]string{{"check", "rules", "prometheus/alerts.yml"}, {"test", "rules", "prometheus/alerts_test.yml"}} {
		if output, err := exec.Command(world.Must(tools.Promtool())(t), args...).CombinedOutput(); err != nil {
			t.Errorf("promtool %v: %v\n%s", args, err, output)
		}
	}
	wantEach(t, "the test of the rules", contentOf(t, "prometheus/alerts_test.yml"), `\n +alertname: `, alerts(t))
}

func TestTheRunbookHasEveryFindingAndAlert(t *testing.T) {
	names := alerts(t)
	for _, kind := range lineage.FindingKinds {
		names = append(names, string(kind))
	}
	wantEach(t, "the runbook", contentOf(t, "../docs/runbook.md"), `\n### `, names)
}

func TestAlertsUseMetricsThatExistAndAllAreDocumented(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	id, address := w.SubmitAndPay("tides.csv"), w.Start("run").URL()
	w.AwaitStatus(id, lineage.StatusFinal)
	world.Eventually(t, "the audit has held", func() bool { return w.Status().AuditedAt != nil && w.Status().Balance != nil })
	response := world.Must(http.Get(address + "/metrics"))(t) //nolint:bodyclose // The next line does.
	defer response.Body.Close()
	scrape := string(world.Must(io.ReadAll(response.Body))(t))
	wantEach(t, "/metrics", scrape, `\n`, namesIn(t, "prometheus/alerts.yml", `\b(arcv_\w+)`))
	wantEach(t, "docs/deploy.md", contentOf(t, "../docs/deploy.md"), "`", regexp.MustCompile(`\barcv_\w+`).FindAllString(scrape, -1))
}

func TestTheBacklogCountsWhatAReceiverHasNotTaken(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	w.Sync()
	w.Update(func(tx *ledger.Tx) error {
		_, err := tx.RegisterWebhooks([]string{"wh_dead"})
		return err
	})
	w.SubmitAndPay("tides.csv")
	w.SubmitAndPay("winds.csv")
	w.Sync()
	response := world.Must(http.Get(w.Start("serve").URL() + "/metrics"))(t) //nolint:bodyclose // The next line does.
	defer response.Body.Close()
	metrics := world.Must(io.ReadAll(response.Body))(t)
	got := regexp.MustCompile(`\narcv_webhook_backlog.*`).Find(metrics)
	if !strings.HasSuffix(string(got), "} 4") {
		t.Errorf("got %q, want 4: artifact.verified and settlement.final for each dataset", got)
	}
}

func TestServiceFilesNameSettingsThatExist(t *testing.T) {
	t.Parallel()
	help := world.Start(t, nil, "run", "--help").Wait().Want(0).Stdout
	for _, path := range []string{"docker/Dockerfile", "docker/compose.yaml", "../docs/deploy.md"} {
		wantEach(t, "the help of run", help, `\$`, namesIn(t, path, `\b(ARCV_[A-Z_]+)`))
	}
}

// asReader logs in as a dashboard does, through the role of reader.sql.
func asReader(t *testing.T, w *world.Arc) *sqlx.DB {
	t.Helper()
	owner, login := w.SQL(), "dashboard_"+strings.ToLower(rand.Text())
	for range 2 {
		world.Must(owner.Exec(contentOf(t, "postgres/reader.sql")))(t)
	}
	password := rand.Text()
	world.Must(owner.Exec("CREATE ROLE " + login + " LOGIN PASSWORD '" + password + "' IN ROLE arcv_reader"))(t)
	address := world.Must(url.Parse(w.Config.Store.Location))(t)
	address.User = url.UserPassword(login, password)
	reader := world.Must(sqlx.Open("postgres", address.String()))(t)
	t.Cleanup(func() {
		w.Do(reader.Close())
		world.Must(owner.Exec("DROP ROLE " + login))(t)
	})
	return reader
}

func TestTheReaderRunsEveryPanelAndReachesNothingPrivate(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.Postgres, genchain.Config{})
	w.SubmitAndPay("tides.csv")
	w.Mine(genchain.Pay{Dataset: w.Submit("winds.csv"), LeavePending: true})
	w.Mine(genchain.Sweep{To: w.Contributor, Amount: world.Reward})
	w.Sync()
	reader := asReader(t, w)

	var dashboard struct {
		Templating struct{ List []struct{ Query string } }
		Panels     []struct {
			Title   string
			Targets []struct{ RawSQL string }
		}
	}
	w.Do(json.Unmarshal([]byte(contentOf(t, "grafana/dashboard.json")), &dashboard))
	var deployment string
	w.Do(reader.Get(&deployment, dashboard.Templating.List[1].Query))
	grafana := strings.NewReplacer("${deployment:sqlstring}", pq.QuoteLiteral(deployment),
		"$__timeFilter(day)", "day BETWEEN '2000-01-01T00:00:00Z' AND '2100-01-01T00:00:00Z'",
		"$__timeFilter(time)", "time BETWEEN '2000-01-01T00:00:00Z' AND '2100-01-01T00:00:00Z'")
	shown := map[string]string{}
	for _, panel := range dashboard.Panels {
		var row string
		if err := reader.Get(&row, "SELECT row_to_json(panel) FROM ("+grafana.Replace(panel.Targets[0].RawSQL)+") panel"); err != nil {
			t.Errorf("%s: %v", panel.Title, err)
		}
		shown[panel.Title] = row
	}
	for title, want := range map[string]string{
		"Largest bounties":     `"final":"25","unresolved":"0","disputed":"25","escrow":"24999950"`,
		"The registry's money": `"balance":24999925.000000000000000000,"escrow":24999950.0`,
		"Balance":              `"balance":24999925.0`,
		"Unexplained money":    `"unexplained":25.0`,
	} {
		if !strings.Contains(shown[title], want) {
			t.Errorf("%s shows %s, want %s", title, shown[title], want)
		}
	}

	var tables, views []string
	w.Do(reader.Select(&tables, `SELECT tablename FROM pg_tables WHERE schemaname = 'public'`))
	w.Do(reader.Select(&views, `SELECT viewname FROM pg_views WHERE schemaname = 'public'`))
	if len(tables) == 0 || len(views) == 0 {
		t.Fatalf("the database has the tables %v and the views %v", tables, views)
	}
	for _, table := range tables {
		for _, statement := range []string{"SELECT FROM ", "DELETE FROM "} {
			_, err := reader.Exec(statement + table)
			if refusal, ok := errors.AsType[*pq.Error](err); !ok || refusal.Code.Name() != "insufficient_privilege" {
				t.Errorf("%s%s gave %v", statement, table, err)
			}
		}
	}
	for _, view := range views {
		var columns []string
		w.Do(reader.Select(&columns, "SELECT json_object_keys(row_to_json(sample)) FROM (SELECT * FROM "+view+" LIMIT 1) sample"))
		wantEach(t, "docs/sql.md", contentOf(t, "../docs/sql.md"), "`", append(columns, view))
	}
}
