package api_test

import (
	"encoding/json"
	"fmt"
	"math/big"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/escrow"
	"github.com/arcv-indexer/arcv-indexer/internal/api"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const e18 = "000000000000000000"

func coins(whole int64) *big.Int { return new(big.Int).Mul(big.NewInt(whole), big.NewInt(1e18)) }

// sweptLedger has bounty 1 untouched, 2 topped up and paid beyond its first funding, and 3 refunded. Then 625 is swept.
func sweptLedger(t *testing.T, database world.Database) *world.Arc {
	w := world.NewArc(t, database, genchain.Config{})
	w.Mine(genchain.CreateBounty{Reward: coins(25), Target: 1})
	w.Mine(genchain.CreateBounty{Reward: coins(10), Target: 9})
	w.Mine(genchain.TopUp{Bounty: 2, Amount: coins(50)})
	for id := range uint64(2) {
		submission := w.Submission(fmt.Sprint("file ", id))
		submission.Bounty = 2
		w.Mine(submission)
		w.Mine(genchain.Pay{Dataset: id + 1})
	}
	w.Mine(genchain.Refund{Bounty: 3})
	w.Mine(genchain.Sweep{To: common.Address{0xba, 0xd0}, Amount: coins(625)})
	w.Sync()
	return w
}

func kindsOf(movements []escrow.Movement) string {
	var kinds []string
	for _, movement := range movements {
		kinds = append(kinds, string(movement.Kind))
	}
	return strings.Join(kinds, " ")
}

// rowsOf joins each row's columns with spaces.
func rowsOf(t *testing.T, w *world.Arc, query string) (lines []string) {
	t.Helper()
	rows := world.Must(w.SQL().Queryx(query))(t)
	defer rows.Close()
	for rows.Next() {
		var cells []string
		for _, value := range world.Must(rows.SliceScan())(t) {
			if text, isBytes := value.([]byte); isBytes {
				value = string(text)
			}
			cells = append(cells, fmt.Sprint(value))
		}
		lines = append(lines, strings.Join(cells, " "))
	}
	w.Do(rows.Err())
	return lines
}

func wantLines(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s:\n got %q\nwant %q", what, got, want)
	}
}

func TestTheMoneyIsServed(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := sweptLedger(t, database)
		for name, check := range map[string]func(*testing.T, client, *world.Arc){
			"statement": checkStatement, "movements": checkMovements, "journal": checkJournal, "bounties": checkBounties,
			"metrics": checkMoneyMetrics, "bad input": checkBadMoneyInput, "schemas": checkOpenAPIOfMoney,
		} {
			t.Run(name, func(t *testing.T) { check(t, serve(t, w.Indexer), w) })
		}
	})
}

func TestSQLTellsHowFarTheBooksGo(t *testing.T) {
	const extent = `SELECT coalesce(booked_through, -1), (SELECT count(*) FROM movements) FROM sync_status`
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := sweptLedger(t, database)
		sweep := w.Chain.Head().Number
		whole := fmt.Sprint(sweep, " 8")
		wantLines(t, "after a sync", rowsOf(t, w, extent), whole)

		w.Update(func(tx *ledger.Tx) error { return tx.DropBalance(sweep) })
		wantLines(t, "after a correction of the last block", rowsOf(t, w, extent), fmt.Sprint(sweep-1, " 7"))

		w.Update(func(tx *ledger.Tx) error { return tx.OpenBooks(&lineage.Amount{}) })
		wantLines(t, "after a correction of the opening balance", rowsOf(t, w, extent), "-1 0")

		w.Sync()
		wantLines(t, "after another sync", rowsOf(t, w, extent), whole)
	})
}

func checkStatement(t *testing.T, c client, w *world.Arc) {
	c.get("/v1/statement").want(http.StatusOK, `"from":null`, `"reconciled":true`, `"opening":"0","funding":"25000165`+e18+
		`","payments":"50`+e18+`","fees":"0","refunds":"90`+e18+`","closing":"24999400`+e18+`","unexplained":"625`+e18+`","unplaced":"0"`)
	var printed any
	w.Do(json.Unmarshal([]byte(w.CLI("statement", "--json").Want(3).Stdout), &printed))
	if served := fetch[any](c, "/v1/statement"); !reflect.DeepEqual(served, printed) {
		t.Errorf("the route gives %v, and the command %v", served, printed)
	}

	const cut = "2026-01-01T00:00:03Z"
	early := fetch[escrow.Statement](c, "/v1/statement?from=2026-01-01&to="+cut)
	late := fetch[escrow.Statement](c, "/v1/statement?to=2026-02-01&from="+cut)
	if !early.Closing.Equal(*late.Opening) || early.Unexplained.Sign() != 0 || !early.Reconciled || late.Reconciled {
		t.Errorf("%+v is followed by %+v", early, late)
	}
	c.get("/v1/statement?month=2025-12").want(http.StatusOK, `"closing":"0"`, `"bounties":[]`)
	c.get("/v1/statement?month=2025-12&tz=America/New_York").want(http.StatusOK, `"unexplained":"625`)
	for _, name := range []string{"bounty", "bounty_id"} {
		c.get("/v1/statement?"+name+"=2").want(http.StatusOK, `"funding":"75`+e18, `"closing":"25`+e18+`","unexplained":"0"`)
	}
	c.get("/v1/statement?bounty=9").want(http.StatusNotFound, "bounty 9")
}

func checkMovements(t *testing.T, c client, w *world.Arc) {
	for query, want := range map[string]string{
		"limit=3":                            "funding funding funding funding payment payment refund unexplained",
		"limit=1&order=desc&bounty_id=2":     "payment payment funding funding",
		"limit=1&kind=funding&bounty_id=3":   "funding",
		"limit=1&kind=payment":               "payment payment",
		"dataset_id=2":                       "payment",
		"kind=unplaced":                      "",
		"limit=1&from=2026-01-01T00:00:04Z":  "payment refund unexplained",
		"order=desc&to=2026-01-01T00:00:02Z": "funding funding funding",
		"month=2026-02":                      "",
	} {
		if got := kindsOf(all[escrow.Movement](c, "/v1/movements?"+query)); got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
	c.get("/v1/movements?kind=unexplained").want(http.StatusOK, `"counterparty":"0xbad0`, `"finding_id":"`, `"amount":"625`+e18)

	var served []string
	for _, m := range all[escrow.Movement](c, "/v1/movements?") {
		served = append(served, fmt.Sprintf("%s %s %s %s %#x %s", m.ID, m.Kind, m.Amount, m.Balance, m.Counterparty[:], m.TxHash))
	}
	inView := rowsOf(t, w, `SELECT id, kind, amount, balance, counterparty, tx_hash FROM movements ORDER BY number`)
	wantLines(t, "the view", inView, served...)
	wantLines(t, "a dataset's", rowsOf(t, w, `SELECT bounty_id, dataset_id FROM movements WHERE dataset_id = '1'`), "2 1")
}

func checkJournal(t *testing.T, c client, w *world.Arc) {
	for query, args := range map[string][]string{
		"":                             nil,
		"tz=America/New_York":          {"--tz", "America/New_York"},
		"month=2026-01&format=hledger": {"--month", "2026-01", "--format", "hledger"},
		"registry_account=Bank:ARCV&funding_account=F&payments_account=P&refunds_account=R&unexplained_account=U": {
			"--registry-account", "Bank:ARCV", "--funding-account", "F", "--payments-account", "P", "--refunds-account", "R",
			"--unexplained-account", "U",
		},
	} {
		got := c.get("/v1/journal?"+query).want(http.StatusOK, "625")
		if printed := w.CLI(append([]string{"journal"}, args...)...).Stdout; got.body != printed {
			t.Errorf("%s gives\n%s\nand the command\n%s", query, got.body, printed)
		}
		if length := got.header.Get("Content-Length"); length != strconv.Itoa(len(got.body)) {
			t.Errorf("%s has the length %q", query, length)
		}
	}
}

func checkBounties(t *testing.T, c client, w *world.Arc) {
	want := []string{
		"1 25" + e18 + " 1000000 25000000" + e18 + " 0 0",
		"2 25" + e18 + " 3 25" + e18 + " 2 50" + e18,
		"3 10" + e18 + " 0 0 0 0",
	}
	wantBounties(t, c, w, want...)
	wantLines(t, "bounty_escrow", rowsOf(t, w, `SELECT funding, payments, fees, refunds, escrow FROM bounty_escrow WHERE bounty_id = '3'`),
		"90"+e18+" 0 0 90"+e18+" 0")
	c.get("/v1/bounties?bounty_id=1").want(http.StatusOK, `"escrow":"25000000`+e18, `"datasets":0`)
}

// wantBounties holds the route and the view to the same id, reward, target, escrow, datasets and final amount.
func wantBounties(t *testing.T, c client, w *world.Arc, want ...string) {
	t.Helper()
	var served []string
	for _, b := range all[api.Bounty](c, "/v1/bounties?limit=2") {
		served = append(served, fmt.Sprintf("%v %v %v %v %v %v", b.BountyID, b.Reward, b.TargetCount, b.Escrow, b.Datasets, b.FinalAmount))
	}
	wantLines(t, "the route", served, want...)
	wantLines(t, "the view", rowsOf(t, w, `
		SELECT bounty_id, reward, target_count, escrow, datasets, final_amount FROM bounty_totals
		ORDER BY CAST(bounty_id AS integer)`), want...)
}

func checkMoneyMetrics(_ *testing.T, c client, w *world.Arc) {
	labels := fmt.Sprintf(`{chain_id="%d",registry="%#x"} `, w.Chain.ChainID(), w.Chain.Registry().Bytes())
	c.get("/metrics").want(http.StatusOK, "arcv_balance_coins"+labels+"2.49994e+07\n", "arcv_escrow_coins"+labels+"2.5000025e+07\n",
		"arcv_unexplained_coins"+labels+"625\n", "arcv_unplaced_coins"+labels+"0\n")
}

func checkBadMoneyInput(_ *testing.T, c client, _ *world.Arc) {
	for path, name := range map[string]string{
		"statement?month=March": "month", "statement?from=2026-01-01": "to", "statement?to=2026-01-01": "from", "statement?tz=Mars": "tz",
		"statement?bounty=x": "bounty", "statement?bounty=1&bounty_id=1": "bounty_id",
		"movements?kind=theft": "kind", "movements?cursor=3": "cursor", "movements?dataset_id=-1": "dataset_id",
		"movements?cursor=99999999999999999999-AAAAAAAAAAAAAAAAAAAA": "cursor",
		"journal?format=xml": "format", "journal?from=2026-01-01": "to", "journal?tz=Local": "tz",
		"journal?funding_account=%3D1%2B1": "funding_account", "journal?opening_account=a%0Ab": "opening_account",
		"journal?registry_account=Income:Funding": "registry_account",
	} {
		c.get("/v1/"+path).want(http.StatusBadRequest, "query."+name)
	}
	c.get("/v1/movements?cursor=1-AAAAAAAAAAAAAAAAAAAA").want(http.StatusGone, "read the list again")
}

func checkOpenAPIOfMoney(t *testing.T, c client, _ *world.Arc) {
	wantSchemasFit(t, c, map[string]string{"/v1/statement": "", "/v1/movements": "", "/v1/bounties": ""})
}

func TestABountyIsListedByWhateverIsKnownOfIt(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		w.Mine(genchain.CreateBounty{Reward: big.NewInt(7), Target: 1})
		from := w.Mine(genchain.TopUp{Bounty: 2, Amount: big.NewInt(7)}).Number
		w.SubmitAndPay("tides.csv")
		want := []string{"1 25" + e18 + " 1000000 <nil> 1 25" + e18, "2 7 2 <nil> 0 0"}
		for id := 3; id <= 11; id++ {
			w.Mine(genchain.CreateBounty{Reward: big.NewInt(4), Target: 2})
			want = append(want, fmt.Sprint(id, " 4 2 8 0 0"))
		}
		w.CLI("sync", "--from-block", fmt.Sprint(from))

		// This one is not final, so the books do not have it.
		w.Chain.SetFinalityLag(1)
		w.Mine(genchain.CreateBounty{Reward: big.NewInt(5), Target: 3})
		w.CLI("sync", "--from-block", fmt.Sprint(from))
		wantBounties(t, serve(t, w.Indexer), w, append(want, "12 5 3 <nil> 0 0")...)
	})
}

func TestACursorKeepsItsPlaceWhenAnEarlierMovementIsFound(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		w.Submit("tides.csv")
		for amount := range int64(4) {
			w.Mine(genchain.TopUp{Bounty: 1, Amount: big.NewInt(amount + 1)})
		}
		w.Sync()
		c := serve(t, w.Indexer)
		first := fetch[api.Page[escrow.Movement]](c, "/v1/movements?limit=3")

		transfer := lineage.Transfer{TxIndex: 5, From: common.Address{1}, To: w.Chain.Registry(), Amount: lineage.NewUint256(9)}
		found := []ledger.TimedTransfer{{Transfer: transfer, Block: 2, Time: first.Items[1].Time.Unix()}}
		w.Update(func(tx *ledger.Tx) error {
			through := tx.BookedTo() - 1
			if _, err := tx.AddTransfers(tx.Epoch, found); err != nil {
				return err
			}
			_, err := tx.Book(tx.Epoch, through)
			return err
		})

		c.get("/v1/movements?limit=2").want(http.StatusOK, `"amount":"9"`)
		next := fetch[api.Page[escrow.Movement]](c, "/v1/movements?limit=1&cursor="+*first.Next)
		if before, after := first.Items[2].Amount.String(), next.Items[0].Amount.String(); before != "2" || after != "3" {
			t.Errorf("the top-up of %s is followed by that of %s", before, after)
		}
	})
}

func TestAJournalThatFailsLateIsNoFile(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		const topUps = 1100 // More than the journal reads at once.
		w := world.NewArc(t, database, genchain.Config{})
		w.Mine(slices.Repeat([]genchain.Tx{genchain.TopUp{Bounty: 1, Amount: big.NewInt(1)}}, topUps)...)
		w.Sync()
		c := serve(t, w.Indexer)
		if lines := strings.Count(c.get("/v1/journal").want(http.StatusOK).body, "\n"); lines != 1+2*(1+topUps) {
			t.Fatalf("the journal has %d lines", lines)
		}
		w.SQL().MustExec(`UPDATE ledger_movements SET amount = 'NaN' WHERE number = 1050`)
		c.get("/v1/journal").want(http.StatusServiceUnavailable, "could not be read")
	})
}
