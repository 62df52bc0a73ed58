package main

import (
	"database/sql"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/postgres"
	"github.com/arcv-indexer/arcv-indexer/anvil/tools"
	"github.com/arcv-indexer/arcv-indexer/bench/world"
)

func TestRowCheckPassesTheFloorAndCatchesAnyWrongField(t *testing.T) {
	server := world.New(world.Options{Datasets: 3000}) // more than one of the floor's ranges
	listener := httptest.NewServer(server)
	defer listener.Close()
	address := postgres.NewDatabase(t)
	floor := exec.Command("go", "run", "./floor", "-rpc", listener.URL, "-registry", server.Chain.Registry().Hex(), "-db", address)
	if err := tools.RunQuietly(floor); err != nil {
		t.Fatal(err)
	}
	db, err := sql.Open("postgres", address)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	db.SetMaxOpenConns(1) // so that the check reads inside the spoiling transaction

	for _, spoil := range []string{
		"",
		"DELETE FROM submissions WHERE dataset_id = 5",
		"DELETE FROM payments WHERE dataset_id = 1",
		"UPDATE payments SET amount = amount + 2 * dataset_id - 3 WHERE dataset_id < 3", // the sum stays
		"UPDATE payments SET contributor = tx_hash WHERE dataset_id = 1",
		"UPDATE submissions SET bounty_id = 0 WHERE dataset_id = 1",
		"UPDATE submissions SET data_sha256 = tx_hash WHERE dataset_id = 1",
		"UPDATE submissions SET arweave_tx_id = lower(arweave_tx_id) WHERE dataset_id = 1",
	} {
		if _, err := db.Exec("ROLLBACK; BEGIN; " + spoil); err != nil {
			t.Fatal(err)
		}
		if err := checkRows(db, server.Chain.Head(), floorRows); (err == nil) != (spoil == "") {
			t.Errorf("after %q: %v", spoil, err)
		}
	}
}

func TestTheBooksKeepToTheirBudgetOfCalls(t *testing.T) {
	run, err := countMoneyCalls(t.Context(), t.TempDir(), 100)
	if err != nil {
		t.Fatal(err)
	}
	var figures table
	run.judge(&figures)
	var printed strings.Builder
	figures.print(&printed)
	if strings.Contains(printed.String(), "missed") || run.audit.transferLogs == 0 || run.audit.balances == 0 {
		t.Errorf("%+v\n%s", run, &printed)
	}
}

func TestTheVerifyingFloorHashesEveryPaymentAndCatchesAWrongArtifact(t *testing.T) {
	server := world.New(world.Options{Datasets: 200, Shape: genchain.Shape{Others: 130}, Validators: 3})
	honest := httptest.NewServer(server)
	defer honest.Close()
	wrong := httptest.NewServer(http.NotFoundHandler())
	defer wrong.Close()
	for gateway, want := range map[string]string{honest.URL: "160 payments in 40 blocks", wrong.URL: "has another digest"} {
		flags := []string{"-rpc", honest.URL, "-registry", server.Chain.Registry().Hex(), "-gateway", gateway, "-certificates"}
		output, err := exec.Command("go", append([]string{"run", "./floor"}, flags...)...).CombinedOutput()
		if !strings.Contains(string(output), want) {
			t.Errorf("want %q, got %s: %v", want, output, err)
		}
	}
}

func TestMissingFigureIsNeitherMetNorMissed(t *testing.T) {
	var figures table
	figures.atMost("a", count, median([]float64{9, 1, 3}), 3)
	figures.atLeast("b", count, median([]float64{1, 3}), 3)
	figures.atMost("c", count, median(nil), 3)
	figures.atLeast("d", count, 1, unmeasured/2)
	var got strings.Builder
	figures.print(&got)
	want := `| Measure | Result | Target | Verdict |
|---|--:|--:|---|
| a | 3 | at most 3 | met |
| b | 2 | at least 3 | **missed** |
| c | not measured | at most 3 |  |
| d | 1 |  |  |
`
	if diff := cmp.Diff(want, got.String()); diff != "" {
		t.Error(diff)
	}
}
