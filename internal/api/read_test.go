package api_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/google/go-cmp/cmp"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/internal/api"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var otherContributor = common.HexToAddress("0xAbCdEf0000000000000000000000000000000002")

// mixedLedger has 12 datasets. 1 to 10 are final, 11 is pending in another bounty by another contributor, and 12 is disputed.
func mixedLedger(t *testing.T, database world.Database) *world.Arc {
	t.Helper()
	w := world.NewArc(t, database, genchain.Config{})
	for i := range 10 {
		w.SubmitAndPay(fmt.Sprint("file ", i))
	}
	other, bad := w.Submission("other"), w.Submission("noncanonical")
	other.Bounty, other.Contributor, bad.ArweaveID = 2, otherContributor, strings.Repeat("A", 42)+"B"
	w.Mine(genchain.CreateBounty{Reward: big.NewInt(1), Target: 5}, other, bad, genchain.Pay{Dataset: 12})
	w.Sync()
	return w
}

func idsOf(datasets []lineage.Dataset) string {
	ids := make([]string, len(datasets))
	for i := range datasets {
		ids[i] = datasets[i].DatasetID.String()
	}
	return strings.Join(ids, " ")
}

func TestReadRoutes(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := mixedLedger(t, database)
		c := serve(t, w.Indexer)
		for name, check := range map[string]func(*testing.T, client, *world.Arc){
			"filters": checkFilters, "totals": checkTotals, "bad input": checkBadInput, "OpenAPI": checkOpenAPI,
		} {
			t.Run(name, func(t *testing.T) { check(t, client{t, c.url}, w) })
		}
	})
}

func checkFilters(t *testing.T, c client, w *world.Arc) {
	third := w.Dataset(3)
	for query, want := range map[string]string{
		"limit=5":                               "1 2 3 4 5 6 7 8 9 10 11 12",
		"limit=4&order=desc":                    "12 11 10 9 8 7 6 5 4 3 2 1",
		"limit=3&status=FINAL":                  "1 2 3 4 5 6 7 8 9 10",
		"status=disputed":                       "12",
		"status=pending&bounty_id=1":            "",
		"status=pending&status=disputed":        "11 12",
		"status=&status=disputed,PENDING":       "11 12",
		"limit=5&status=final&status=disputed":  "1 2 3 4 5 6 7 8 9 10 12",
		"payable=yes":                           "11",
		"payable=no":                            "",
		"bounty_id=2":                           "11",
		"to=2000-01-01":                         "",
		"from=2000-01-01&status=pending":        "",
		"from=2000-01-01&status=disputed":       "12",
		"q=3":                                   "3",
		"q=%00%ff'":                             "",
		"q=" + third.DataSHA256.Hex()[2:]:       "3",
		"q=" + third.Payment.TxHash.Hex():       "3",
		"q=" + *third.ArweaveTxID:               "3",
		"q=" + otherContributor.Hex():           "11",
		"contributor=" + otherContributor.Hex(): "11",
	} {
		if got := idsOf(all[lineage.Dataset](c, "/v1/datasets?"+query)); got != want {
			t.Errorf("%s gave %q, want %q", query, got, want)
		}
	}
	c.get("/v1/datasets?limit=12").want(http.StatusOK, `"next":null`)
	c.get("/v1/datasets?limit=11").want(http.StatusOK, `"next":"11"`)
	c.get("/v1/datasets?status=rejected").want(http.StatusOK, `{"items":[],"next":null}`)
	if diff := cmp.Diff(third, fetch[lineage.Dataset](c, "/v1/datasets/3")); diff != "" {
		t.Error(diff)
	}
	c.get("/v1/datasets/13").want(http.StatusNotFound, "dataset 13")

	w.Update(func(tx *ledger.Tx) error { _, err := tx.Acknowledge(1, "ops", "known"); return err })
	for query, want := range map[string]int{
		"limit=1": 1, "state=unacknowledged": 0, "kind=noncanonical_id&dataset_id=12": 1, "kind=logs_missing": 0, "dataset_id=1": 0,
	} {
		if got := all[lineage.Finding](c, "/v1/findings?"+query); len(got) != want {
			t.Errorf("%s gave the findings %+v, want %d", query, got, want)
		}
	}
}

func checkTotals(t *testing.T, c client, w *world.Arc) {
	bounties := all[api.Bounty](c, "/v1/bounties?limit=1")
	if len(bounties) != 2 || bounties[0].Reward.Big().Cmp(world.Reward) != 0 || bounties[0].Datasets != 11 || bounties[1].Pending != 1 ||
		bounties[0].FinalAmount.String() != "250000000000000000000" || bounties[0].DisputedAmount.String() != "25000000000000000000" {
		t.Errorf("the bounties are %+v", bounties)
	}
	contributors := all[api.Contributor](c, "/v1/contributors?limit=1")
	if len(contributors) != 2 || contributors[1].PaidAmount.String() != "275000000000000000000" {
		t.Errorf("the contributors are %+v", contributors)
	}
	if one := all[api.Contributor](c, "/v1/contributors?contributor="+otherContributor.Hex()); !cmp.Equal(one, contributors[:1]) {
		t.Errorf("one contributor is %+v", one)
	}
	c.get("/v1/bounties?bounty_id=9").want(http.StatusOK, `"items":[]`)
	if diff := cmp.Diff(w.Status(), fetch[ledger.Status](c, "/v1/status")); diff != "" {
		t.Error(diff)
	}
}

func checkBadInput(_ *testing.T, c client, _ *world.Arc) {
	for path, name := range map[string]string{
		"datasets?status=settled": "status", "datasets?bounty_id=-1": "bounty_id", "datasets?contributor=0x12": "contributor",
		"datasets?bounty_id=1" + strings.Repeat("0", 78): "bounty_id", "datasets?cursor=abc": "cursor", "datasets?order=up": "order",
		"datasets?limit=0": "limit", "datasets?limit=1001": "limit", "datasets?limit=ten": "limit", "datasets?bounty=1": "bounty",
		"datasets?bounty_id=1&bounty_id=2": "bounty_id", "datasets?status=final;limit=1": "status",
		"datasets?status=final&status=paid": "status", "export?payable=yes&payable=no": "payable", "datasets?payable=ready": "payable",
		"findings?kind=logs_missing&kind=check_stalled": "kind", "findings?status=final&status=pending": "status",
		"datasets?contributor=%zz": "contributor",
		"datasets/0x1":             "id",
		"status?chain_id=arc":      "chain_id",
		"status?registry=%00":      "registry",
		"deployments?limit=1":      "limit",
		"bounties?cursor=x":        "cursor",
		"contributors?cursor=%00":  "cursor",
		"findings?cursor=-1":       "cursor",
		"findings?kind=%ff":        "kind",

		"findings?state=closed": "state", "changes?cursor=7": "cursor", "changes?limit=-1": "limit", "export?format=xlsx": "format",
		"export?from=yesterday": "from", "report": "month", "report?month=2026-13": "month", "report?month=2026-01&tz=Mars": "tz",
		"report?from=2026-02-01&to=2026-01-01": "to", "report?month=2026-01&as_of=99999": "as_of",
	} {
		c.get("/v1/"+path).want(http.StatusBadRequest, `"detail":"`+name+": ")
	}
	c.get("/v1/datasets?status=x&contributor=y").want(http.StatusBadRequest, "status: ", "contributor: ")
	c.get("/v1/changes?cursor=x", "Accept", "text/event-stream").want(http.StatusBadRequest, "cursor: ")
	c.get("/v1/dataset").want(http.StatusNotFound, "/openapi.json")
	c.do(http.MethodDelete, "/v1/datasets/1").want(http.StatusMethodNotAllowed, "GET")
}

func checkOpenAPI(t *testing.T, c client, _ *world.Arc) {
	c.get("/openapi.json").want(http.StatusOK, `"status":{"enum":["pending","confirming",`, `"reason":{"enum":["","rejected",`,
		`"items":{"enum":["pending",`, `"attested_by":{"enum":["validators","endpoints","node",null]`)
	wantSchemasFit(t, c, map[string]string{
		"/v1/deployments": "", "/v1/status": "", "/v1/datasets": "", "/v1/datasets/{id}": "/v1/datasets/11",
		"/v1/bounties": "", "/v1/contributors": "",
		"/v1/findings": "", "/v1/changes": "", "/v1/events": "",
		"/v1/report": "/v1/report?from=2000-01-01&to=2100-01-01", "/healthz": "", "/readyz": "",
	})
}

// wantSchemasFit holds real replies to the schemas that the document publishes. A route with no path is its own.
func wantSchemasFit(t *testing.T, c client, paths map[string]string) {
	type media struct{ Schema map[string]any }
	document := fetch[struct {
		Paths map[string]map[string]struct {
			Responses map[string]struct{ Content map[string]media }
		}
		Components struct{ Schemas map[string]map[string]any }
	}](c, "/openapi.json")
	for route, path := range paths {
		if path == "" {
			path = route
		}
		schema := document.Paths[route]["get"].Responses["200"].Content["application/json"].Schema
		if fault := mismatch(document.Components.Schemas, schema, fetch[any](c, path)); fault != "" {
			t.Errorf("%s does not fit its schema: %s", path, fault)
		}
	}
}

func mismatch(schemas map[string]map[string]any, schema map[string]any, value any) string {
	if ref, ok := schema["$ref"].(string); ok {
		schema = schemas[strings.TrimPrefix(ref, "#/components/schemas/")]
	}
	if choices, ok := schema["anyOf"].([]any); ok {
		if mismatch(schemas, choices[1].(map[string]any), value) == "" {
			return ""
		}
		return mismatch(schemas, choices[0].(map[string]any), value)
	}
	kind := map[string]string{
		"<nil>": "null", "string": "string", "float64": "integer", "bool": "boolean",
		"[]interface {}": "array", "map[string]interface {}": "object",
	}[fmt.Sprintf("%T", value)]
	if !strings.Contains(fmt.Sprint(schema["type"]), kind) {
		return fmt.Sprintf("%v is not %v", value, schema["type"])
	}
	if values, closed := schema["enum"].([]any); closed && !slices.Contains(values, value) {
		return fmt.Sprintf("%v is none of %v", value, values)
	}
	items, _ := value.([]any)
	for _, item := range items {
		if fault := mismatch(schemas, schema["items"].(map[string]any), item); fault != "" {
			return fault
		}
	}
	fields, _ := value.(map[string]any)
	properties, described := schema["properties"].(map[string]any)
	for name, field := range fields {
		property, _ := properties[name].(map[string]any)
		if fault := mismatch(schemas, property, field); described && fault != "" {
			return name + ": " + fault
		}
	}
	return ""
}

func TestMarkupFromTheChainStaysText(t *testing.T) {
	world.OnBoth(t, world.Options{Variant: anvil.Faulty}, func(t *testing.T, w *world.World) {
		markup := anvil.Submission{BountyID: w.Bounty, ArweaveTxID: "<script>alert(1)</script>\n\ndata: forged", Contributor: w.Contributor}
		world.Must(w.Registry.SubmitUnchecked(markup))(t)
		w.Sync()
		c := serve(t, w.Indexer)
		for _, path := range []string{
			"/v1/datasets/1", "/v1/findings", "/v1/export", "/v1/datasets?status=" + url.QueryEscape("<script>"),
		} {
			header := c.get(path, "Accept", "text/html").header
			if strings.Contains(header.Get("Content-Type"), "html") || header.Get("X-Content-Type-Options") != "nosniff" ||
				!strings.HasPrefix(header.Get("Content-Security-Policy"), "default-src 'none'") {
				t.Errorf("a browser could run what %s gives: %v", path, header)
			}
		}
		if id := *fetch[lineage.Dataset](c, "/v1/datasets/1").ArweaveTxID; id != `<script>alert(1)</script>\n\ndata: forged` {
			t.Errorf("the id is %q", id)
		}
	})
}

func TestSeveralDeploymentsNeedAChoice(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		w.SubmitAndPay("tides.csv")
		w.Sync()
		first, second := w.Registry.Address, world.Must(w.Node.Deploy(anvil.Reference))(t).Address
		w.Config.Registry = second
		w.Do(w.TrySync())
		c := serve(t, w.Indexer)

		datasets := map[common.Address]int64{}
		for _, status := range fetch[api.Page[ledger.Status]](c, "/v1/deployments").Items {
			datasets[status.Registry] = status.Datasets
		}
		if !maps.Equal(datasets, map[common.Address]int64{first: 1, second: 0}) {
			t.Errorf("the deployments have %v", datasets)
		}
		for _, route := range []string{
			"status?", "datasets?", "datasets/1?", "bounties?", "contributors?", "findings?",
			"changes?", "export?", "report?month=2026-01&",
		} {
			c.get("/v1/"+route).want(http.StatusBadRequest, strings.ToLower(first.Hex()), strings.ToLower(second.Hex()), "chain_id")
			c.get("/v1/" + route + "chain_id=31337&registry=" + first.Hex()).want(http.StatusOK)
		}
		c.get("/v1/datasets/1?registry=" + second.Hex()).want(http.StatusNotFound)
		c.get("/v1/status?chain_id=1").want(http.StatusNotFound, "chain 31337")
		cursor := fetch[api.Changes](c, "/v1/changes?registry="+first.Hex()).Cursor
		c.get(fmt.Sprint("/v1/changes?registry=", second, "&cursor=", cursor)).want(http.StatusGone, "cursor")
	})
}

func TestTheCommandLineAndTheAPIGiveTheSameFiles(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := mixedLedger(t, database)
		server := w.Start("serve")
		c := client{t, server.URL()}
		csv := c.get("/v1/export?status=final&bounty_id=1").want(http.StatusOK)
		printed := w.CLI("export", "--status", "final", "--bounty", "1").Want(0).Stdout
		if printed != csv.body || strings.Count(printed, "\n") != 11 {
			t.Errorf("export printed:\n%s\nand the API gave:\n%s", printed, csv.body)
		}
		if length := csv.header.Get("Content-Length"); length != fmt.Sprint(len(csv.body)) {
			t.Errorf("a cut download would look whole: Content-Length is %q", length)
		}
		lines := c.get("/v1/export?format=jsonl&from=2000-01-01").want(http.StatusOK).body
		w.CLI("export", "--format", "jsonl", "--from", "2000-01-01").Want(0, lines)
		var paid []lineage.Dataset
		w.Do(json.Unmarshal([]byte("["+strings.ReplaceAll(strings.TrimSpace(lines), "\n", ",")+"]"), &paid))
		if diff := cmp.Diff(slices.Delete(w.Datasets(), 10, 11), paid); diff != "" {
			t.Error(diff)
		}
		w.CLI("export", "--month", "March").Want(2, "--month", "YYYY-MM")
		if page := c.get("/").want(http.StatusOK); !strings.Contains(page.header.Get("Content-Type"), "text/html") {
			t.Errorf("the dashboard is %v", page.header)
		}
		c.stream("/v1/changes")
		server.Stop().Want(0)
	})
}
