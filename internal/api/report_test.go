package api_test

import (
	"encoding/json"
	"fmt"
	"math/big"
	"net/http"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/google/go-cmp/cmp"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// nextNewYear lies ahead, since anvil's clock only goes forward.
var nextNewYear = time.Date(time.Now().Year()+2, time.January, 1, 0, 0, 0, 0, time.UTC)

var december, january = nextNewYear.AddDate(0, -1, 0).Format("2006-01"), nextNewYear.Format("2006-01")

func TestAReportAddsUpToTheBalancesAcrossAMonthsEdge(t *testing.T) {
	world.OnBoth(t, world.Options{Variant: anvil.Faulty}, func(t *testing.T, w *world.World) {
		odd := world.Must(w.Registry.CreateBounty(big.NewInt(1<<53+1), 10))(t)
		people := []common.Address{{0xa1}, {0xb2}}
		for i := range 5 {
			arweaveID, digest := w.Upload(fmt.Sprint("file ", i))
			switch i {
			case 1:
				w.Gateway.Hide(arweaveID)
			case 3:
				arweaveID = "not an id"
			}
			bounty := []uint64{w.Bounty, odd, odd}[i%3]
			world.Must(w.Registry.SubmitUnchecked(anvil.Submission{
				BountyID: bounty, DataSHA256: digest, ArweaveTxID: arweaveID, Contributor: people[i%2],
			}))(t)
		}
		var blocks []uint64
		// New York's year ends five hours after UTC's.
		for i, offset := range []time.Duration{-time.Hour, -time.Second, 0, 5*time.Hour - time.Second, 5 * time.Hour} {
			w.Do(w.Node.SetNextTimestamp(nextNewYear.Add(offset)))
			w.Pay(uint64(i + 1))
			blocks = append(blocks, w.Head())
		}
		w.Sync()
		c := serve(t, w.Indexer)

		gained := func(account common.Address, first, last uint64) *big.Int {
			var before, after hexutil.Big
			w.Do(w.Node.Call(&before, "eth_getBalance", account, hexutil.Uint64(first-1)))
			w.Do(w.Node.Call(&after, "eth_getBalance", account, hexutil.Uint64(last)))
			return new(big.Int).Sub(after.ToInt(), before.ToInt())
		}
		for _, period := range []struct {
			month, zone string
			first, last int
			exit        int
		}{
			{december, "UTC", 0, 1, 0},
			{january, "UTC", 2, 4, 3},
			{december, "America/New_York", 0, 3, 0},
			{january, "America/New_York", 4, 4, 3},
		} {
			var r ledger.Report
			w.CLI("report", "--month", period.month, "--tz", period.zone, "--json").Want(period.exit).JSON(&r)
			first, last := blocks[period.first], blocks[period.last]
			sameBlocks := *r.FirstBlock == first && *r.LastBlock == last
			if !sameBlocks || r.Payments != int64(period.last-period.first+1) || r.Complete != (period.exit == 0) {
				t.Fatalf("%+v gave %+v", period, r)
			}
			wantAmount(t, "what the registry lost", r.PaidAmount, new(big.Int).Neg(gained(w.Registry.Address, first, last)))
			wantAmount(t, "the three parts", r.Paid(), r.PaidAmount.Big())
			byBounty, byContributor := new(big.Int), new(big.Int)
			for _, bounty := range r.Bounties {
				byBounty.Add(byBounty, bounty.PaidAmount.Big())
			}
			for _, contributor := range r.Contributors {
				byContributor.Add(byContributor, contributor.PaidAmount.Big())
				wantAmount(t, "what a contributor gained", contributor.PaidAmount, gained(contributor.Contributor, first, last))
			}
			wantAmount(t, "the bounties", r.PaidAmount, byBounty)
			wantAmount(t, "the contributors", r.PaidAmount, byContributor)
			if diff := cmp.Diff(r, fetch[ledger.Report](c, "/v1/report?month="+period.month+"&tz="+period.zone)); diff != "" {
				t.Error(diff)
			}
		}
		w.CLI("report", "--month", december, "--tz", "America/New_York").Want(0, "00:00:00-05:00",
			"final       25.009007199254740993 ETH", "unresolved  0.009007199254740993 ETH", "disputed    25 ETH")
		c.get("/v1/report?month=2001-01").want(http.StatusOK, `"complete":true,"first_block":null`, `"paid_amount":"0"`, `"bounties":[]`)
		w.CLI("report", "--from", "2026-01-01").Want(2, "--to")
	})
}

func wantAmount(t *testing.T, what string, got lineage.Amount, want *big.Int) {
	t.Helper()
	if got.Big().Cmp(want) != 0 {
		t.Errorf("%s: got %s, want %s", what, got, want)
	}
}

func TestAsOfRepeatsAReportAfterLaterChanges(t *testing.T) {
	world.OnBoth(t, world.Options{Node: anvil.NodeOptions{SlotsInEpoch: 4}}, func(t *testing.T, w *world.World) {
		hidden, digest := w.Upload("late")
		w.Gateway.Hide(hidden)
		late, moved := w.SubmitArtifact(hidden, digest), w.Submit("moved")
		w.Do(w.Node.SetNextTimestamp(nextNewYear.Add(-time.Hour)))
		w.Pay(late)
		fork := w.Snapshot()
		w.Pay(moved)
		w.Sync()
		report := func(exit int, flags ...string) (printed string, r ledger.Report) {
			printed = w.CLI(append([]string{"report", "--month", december, "--json"}, flags...)...).Want(exit).Stdout
			w.Do(json.Unmarshal([]byte(printed), &r))
			return printed, r
		}
		withOrphan, first := report(3)

		w.ReorgTo(fork)
		w.Do(w.Node.SetNextTimestamp(nextNewYear.Add(time.Hour)))
		w.Pay(moved)
		w.Finalize()
		w.Sync()
		unverified, second := report(0)

		w.Gateway.Reveal(hidden)
		w.Sync()
		w.WantStatus(late, lineage.StatusFinal)
		_, third := report(0)
		wantAmount(t, "before the reorg", first.UnresolvedAmount, new(big.Int).Lsh(world.Reward, 1))
		wantAmount(t, "after the reorg", second.UnresolvedAmount, world.Reward)
		wantAmount(t, "once verified", third.FinalAmount, world.Reward)
		wantAmount(t, "paid in the end", third.PaidAmount, world.Reward)

		// The first stays incomplete though the audit has passed the month by now: it counts a payment that was orphaned.
		if again, _ := report(3, "--as-of", fmt.Sprint(first.AsOf)); again != withOrphan {
			t.Errorf("got %swant %s", again, withOrphan)
		}
		if again, _ := report(0, "--as-of", fmt.Sprint(second.AsOf)); again != unverified {
			t.Errorf("got %swant %s", again, unverified)
		}
		w.CLI("report", "--month", december, "--as-of", fmt.Sprint(third.AsOf+1)).Want(2, "feed ends at")
	})
}
