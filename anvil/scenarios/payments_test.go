package scenarios

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func payAgain(t *testing.T, w *world.World, id uint64, recipient common.Address, coins int64) {
	t.Helper()
	mispayment := anvil.Mispayment{DatasetID: id, Recipient: recipient, Amount: wholeCoins(coins), Send: true, Announce: true}
	world.Must(w.Registry.Mispay(mispayment))(t)
}

// beginMonth moves the chain to the start of a month that lies ahead of any clock, and returns it as YYYY-MM.
func beginMonth(w *world.World, month time.Month) string {
	start := time.Date(2100, month, 1, 0, 0, 0, 0, time.UTC)
	w.Do(w.Node.SetNextTimestamp(start))
	w.Mine(1)
	return start.Format("2006-01")
}

// reportLines gives a month's payments, final coins and disputed coins for each address.
func reportLines(w *world.World, exit int, flags ...string) (lines []string) {
	var report ledger.Report
	w.CLI(append([]string{"report", "--json"}, flags...)...).Want(exit).JSON(&report)
	for _, c := range report.Contributors {
		lines = append(lines, moneyLine(c.Contributor, c.Payments, c.FinalAmount.String(), c.DisputedAmount.String()))
	}
	return lines
}

func moneyLine(address common.Address, payments int64, final, disputed any) string {
	return fmt.Sprintf("%s: %d payments, %v final, %v disputed", hexutil.Encode(address[:]), payments, final, disputed)
}

func wantLines(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("%s has\n%s\nwant\n%s", what, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestEveryPaymentCountsInItsMonthUnderItsRecipient(t *testing.T) {
	world.OnBoth(t, faulty, func(t *testing.T, w *world.World) {
		stranger := w.Node.Accounts[2]
		january := beginMonth(w, time.January)
		w.SubmitAndPay("honest")
		thrice, diverted := w.SubmitAndPay("paid three times"), w.Submit("paid to a stranger")
		world.Must(w.Registry.Mispay(anvil.Mispayment{
			DatasetID: diverted, Recipient: stranger, Amount: world.Reward, MarkPaid: true, Send: true, Announce: true,
		}))(t)
		w.Sync()
		before := fmt.Sprint(w.Status().FeedPosition)

		february := beginMonth(w, time.February)
		payAgain(t, w, thrice, w.Contributor, 7)
		payAgain(t, w, thrice, stranger, 3)
		beginMonth(w, time.March)
		w.Sync()

		wantLines(t, "January", reportLines(w, 0, "--month", january),
			moneyLine(w.Contributor, 2, wholeCoins(25), wholeCoins(25)), moneyLine(stranger, 1, 0, wholeCoins(25)))
		wantLines(t, "February", reportLines(w, 0, "--month", february),
			moneyLine(w.Contributor, 1, 0, wholeCoins(7)), moneyLine(stranger, 1, 0, wholeCoins(3)))
		wantLines(t, "January as it was", reportLines(w, 0, "--month", january, "--as-of", before),
			moneyLine(w.Contributor, 2, wholeCoins(50), 0), moneyLine(stranger, 1, 0, wholeCoins(25)))
		wantLines(t, "February as it was", reportLines(w, 3, "--month", february, "--as-of", before))

		if status := w.Status(); status.Payments != 5 || status.DisputedAmount.Big().Cmp(wholeCoins(60)) != 0 || status.Datasets != 3 {
			t.Errorf("the status: %+v", status)
		}
		var totals []string
		w.Do(w.SQL().Select(&totals, `
			SELECT contributor || ': ' || payments || ' payments, ' || final_amount || ' final, ' || disputed_amount || ' disputed'
			FROM contributor_totals`))
		wantLines(t, "contributor_totals", totals,
			moneyLine(w.Contributor, 3, wholeCoins(25), wholeCoins(32)), moneyLine(stranger, 2, 0, wholeCoins(28)))
		var days []string
		w.Do(w.SQL().Select(&days, `SELECT day || ' ' || payments FROM daily_totals`))
		wantLines(t, "daily_totals", days, january+"-01 3", february+"-01 2")

		wantLines(t, "February's export", exportedPayments(t, w, "--month", february),
			paymentLine(thrice, w.Contributor, 7), paymentLine(thrice, stranger, 3))
		toStranger := exportedPayments(t, w, "--contributor", stranger.Hex(), "--status", "disputed", "--bounty", "1")
		wantLines(t, "the stranger's export", toStranger,
			paymentLine(diverted, stranger, 25), paymentLine(thrice, stranger, 3))
		w.CLI("show", fmt.Sprint(diverted)).Want(0, hexutil.Encode(stranger[:])+", which is not the contributor")
		w.CLI("show", fmt.Sprint(thrice)).Want(0, "7 ETH to", "3 ETH to")
		if found := w.CLI("show", stranger.Hex(), "--json").Want(0).Stdout; strings.Count(found, "\n") != 2 {
			t.Errorf("searching for the stranger finds:\n%s", found)
		}
	})
}

func paymentLine(id uint64, recipient common.Address, coins int64) string {
	return fmt.Sprint(id, " ", hexutil.Encode(recipient[:]), " ", coins)
}

func exportedPayments(t *testing.T, w *world.World, flags ...string) (lines []string) {
	t.Helper()
	rows, _ := exportedRows(t, w, flags...)
	for _, row := range rows {
		lines = append(lines, row["dataset_id"]+" "+row["recipient"]+" "+row["amount_decimal"])
	}
	return lines
}

func TestAnOrphanedSecondPaymentLeavesEveryTotal(t *testing.T) {
	options := slowFinality
	options.Variant = anvil.Faulty
	world.OnBoth(t, options, func(t *testing.T, w *world.World) {
		month := beginMonth(w, time.January)
		id := w.SubmitAndPay("paid twice on a fork")
		w.Finalize()
		fork := w.Snapshot()
		payAgain(t, w, id, w.Node.Accounts[2], 7)
		w.Sync()
		if status := w.Status(); status.Payments != 2 || status.UnresolvedAmount.Big().Cmp(wholeCoins(32)) != 0 {
			t.Errorf("on the fork: %+v", status)
		}

		w.ReorgTo(fork)
		beginMonth(w, time.February)
		w.Finalize()
		w.Sync()
		w.WantStatus(id, lineage.StatusFinal)
		wantLines(t, "the month", reportLines(w, 0, "--month", month), moneyLine(w.Contributor, 1, wholeCoins(25), 0))
		var addresses int
		if w.Do(w.SQL().Get(&addresses, `SELECT count(*) FROM contributor_totals`)); addresses != 1 {
			t.Errorf("%d addresses have totals", addresses)
		}
	})
}
