package scenarios

import (
	"encoding/csv"
	"fmt"
	"math/big"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/math"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// exportedRows runs export, and gives each row by column name.
func exportedRows(t *testing.T, w *world.World, flags ...string) (rows []map[string]string, file string) {
	t.Helper()
	file = w.CLI(append([]string{"export"}, flags...)...).Want(0).Stdout
	records := world.Must(csv.NewReader(strings.NewReader(file)).ReadAll())(t)
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, name := range records[0] {
			row[name] = record[i]
		}
		rows = append(rows, row)
	}
	return rows, file
}

func TestHugeAmountsAreExactInSQLAndJSONAndCSV(t *testing.T) {
	world.OnBoth(t, world.Options{Variant: anvil.Faulty}, func(t *testing.T, w *world.World) {
		const (
			beyondFloat, beyondInt64 = "9007199254740993", "10000000000000000000"
			largest                  = "115792089237316195423570985008687907853269984665640564039457584007913129639935"
			largestInCoins           = "115792089237316195423570985008687907853269984665640564039457.584007913129639935"
			final                    = "10009007199254740993"
			disputed                 = "231584178474632390847141970017375815706539969331281128078915168015826259279870"
			paid                     = "231584178474632390847141970017375815706539969331281128078925177023025514020863"
		)
		w.Do(w.Node.SetNextTimestamp(time.Now().UTC().Truncate(24 * time.Hour).Add(48 * time.Hour)))
		for _, reward := range []string{beyondFloat, beyondInt64} {
			w.Bounty = world.Must(w.Registry.CreateBounty(math.MustParseBig256(reward), 3))(t)
			w.SubmitAndPay(reward)
		}
		for i := range 2 {
			id := w.Submit(fmt.Sprint("largest ", i))
			payment := anvil.Mispayment{DatasetID: id, Recipient: w.Contributor, Amount: math.MaxBig256, MarkPaid: true, Announce: true}
			world.Must(w.Registry.Mispay(payment))(t)
		}
		// No chain has so much. With no trace to show that it did not move, the books take each event at its word.
		w.Proxy.Add(proxy.NoTraces())
		w.Sync()

		queries := map[string][]string{
			`SELECT amount FROM datasets ORDER BY payment_block_number`:          {beyondFloat, beyondInt64, largest, largest},
			`SELECT amount FROM final_settlements ORDER BY payment_block_number`: {beyondFloat, beyondInt64},
			`SELECT reward FROM bounty_totals ORDER BY bounty_id`:                {world.Reward.String(), beyondFloat, beyondInt64},
			`SELECT disputed_amount FROM bounty_totals ORDER BY bounty_id`:       {"0", "0", disputed},
		}
		for _, view := range []string{"contributor_totals", "daily_totals", "sync_status"} {
			query := `SELECT final_amount || ' ' || unresolved_amount || ' ' || disputed_amount FROM ` + view
			queries[query] = []string{final + " 0 " + disputed}
		}
		db := w.SQL()
		if db.DriverName() == "postgres" {
			queries[`SELECT sum(amount) FROM datasets`] = []string{paid}
		}
		for query, want := range queries {
			var got []string
			if w.Do(db.Select(&got, query)); !slices.Equal(got, want) {
				t.Errorf("%s gave %v, want %v", query, got, want)
			}
		}

		w.CLI("list", "--json").Want(0, `"amount":"`+beyondFloat+`"`, `"amount":"`+beyondInt64+`"`, `"amount":"`+largest+`"`)
		report := w.CLI("report", "--from", "2000-01-01", "--to", "2200-01-01", "--json")
		report.Want(3, `"paid_amount":"`+paid+`"`, `"final_amount":"`+final+`"`)
		var totals struct{ Items []map[string]any }
		if getJSON(t, w.Start("serve").URL()+"/v1/contributors", &totals); totals.Items[0]["paid_amount"] != paid {
			t.Errorf("the API gave %v", totals)
		}
		rows, _ := exportedRows(t, w)
		for i, want := range [][3]string{
			{beyondFloat, "0.009007199254740993", "transfer"}, {beyondInt64, "10", "transfer"}, {largest, largestInCoins, ""},
		} {
			row := rows[i]
			got := [...]string{row["amount"], row["amount_decimal"], row["amount_text"], row["skipped_checks"]}
			if got != [...]string{want[0], want[1], want[1] + " ETH", want[2]} {
				t.Errorf("the CSV has %v, want %v", row, want)
			}
		}
	})
}

func TestNoCellOfAnExportIsAFormula(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{Variant: anvil.Faulty})
	ids := []string{"-" + strings.Repeat("A", 42), "=1+1", "+1", "@SUM(1)", " =1+1", "a;=1+1", `a",=1+1,"`, "'quoted", "100%"}
	for i, id := range ids {
		digest := common.Hash{byte(i + 1)}
		submission := anvil.Submission{BountyID: w.Bounty, DataSHA256: digest, ArweaveTxID: id, Contributor: w.Contributor}
		world.Must(w.Registry.SubmitUnchecked(submission))(t)
	}
	w.Sync()
	rows, file := exportedRows(t, w)
	// Spreadsheets split at whatever their locale or their user says.
	for _, cell := range strings.FieldsFunc(file, func(r rune) bool { return strings.ContainsRune(",;\t\n\" ", r) }) {
		if strings.IndexAny(cell, "=+-@") == 0 {
			t.Errorf("the cell %q would run", cell)
		}
	}
	for i, id := range ids {
		if got := world.Must(url.PathUnescape(strings.TrimPrefix(rows[i]["arweave_tx_id"], "'")))(t); got != id {
			t.Errorf("%q reads back as %q", id, got)
		}
	}
}

func TestTheViewsSayWhatTheJSONSays(t *testing.T) {
	world.OnBoth(t, world.Options{Variant: anvil.Faulty}, func(t *testing.T, w *world.World) {
		w.SubmitAndPay("final")
		w.Submit("pending")
		w.Reject(w.Submit("rejected"))
		w.Pay(w.SubmitArtifact("-"+strings.Repeat("B", 42), common.Hash{1}))
		world.Must(w.Registry.Mispay(anvil.Mispayment{DatasetID: 77, Recipient: w.Contributor, Amount: big.NewInt(1), Announce: true}))(t)
		w.Sync()

		db := w.SQL()
		read := func(query string, args ...any) map[string]string {
			values, row := map[string]any{}, map[string]string{}
			w.Do(db.QueryRowx(query, args...).MapScan(values))
			for name, value := range values {
				switch v := value.(type) {
				case nil:
					row[name] = ""
				case time.Time:
					row[name] = v.UTC().Format(time.RFC3339)
				case []byte:
					row[name] = string(v)
				default:
					row[name] = fmt.Sprint(v)
				}
			}
			return row
		}
		rows, _ := exportedRows(t, w)
		for i, dataset := range w.Datasets() {
			want, got := rows[i], read(`SELECT * FROM datasets WHERE dataset_id = $1`, dataset.DatasetID.String())
			want["arweave_tx_id"], _ = url.PathUnescape(strings.TrimPrefix(want["arweave_tx_id"], "'"))
			got["archived"] = strings.NewReplacer("1", "true", "0", "false").Replace(got["archived"])
			for _, onlyExported := range []string{"amount_decimal", "amount_text", "payable", "payable_reason"} {
				delete(want, onlyExported)
			}
			want["attested_by"] = ""
			if dataset.Payment != nil {
				want["attested_by"] = string(*dataset.Payment.AttestedBy)
			}
			for j, check := range dataset.Checks.InOrder() {
				want[string(lineage.CheckNames[j])+"_check"] = check.Result.String()
			}
			if fmt.Sprint(got) != fmt.Sprint(want) {
				t.Errorf("the view has\n%v, want\n%v", got, want)
			}
		}
		for _, finding := range w.Findings(false) {
			got := read(`SELECT * FROM findings WHERE id = $1`, finding.ID)
			want := [...]string{string(finding.Kind), finding.Detail, finding.OpenedAt.Format(time.RFC3339), ""}
			if want != [...]string{got["kind"], got["detail"], got["opened_at"], got["resolved_at"]} {
				t.Errorf("the view has %v, want %+v", got, finding)
			}
		}
		status, got := w.Status(), read(`SELECT * FROM sync_status`)
		want := [...]string{fmt.Sprint(status.OpenFindings), "5", fmt.Sprint(w.Head())}
		if status.OpenFindings == 0 || want != [...]string{got["open_findings"], got["datasets"], got["indexed_block"]} {
			t.Errorf("the view has %v, want %+v", got, status)
		}
		views := []string{
			"events", "datasets", "final_settlements", "bounty_totals", "contributor_totals", "daily_totals", "findings", "sync_status",
		}
		for _, view := range views {
			got := read(`SELECT chain_id, registry FROM ` + view)
			if got["chain_id"] != "31337" || got["registry"] != strings.ToLower(w.Registry.Address.Hex()) {
				t.Errorf("%s has %v", view, got)
			}
		}
	})
}
