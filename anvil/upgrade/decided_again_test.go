package upgrade

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
)

const (
	contributor  = "0x70997970c51812dc3a010c7d01b50e0d17dc79c8"
	otherAddress = "0x90f79bf6eb2c4f870365e785982e1f101e93b906"
)

func (r *released) wantStatus(id, status, reason string) {
	r.t.Helper()
	if d := r.dataset(id); d.Status != status || d.Reason != reason {
		r.t.Errorf("dataset %s is %+v, want %s (%s)", id, d, status, reason)
	}
}

// wantLatest delivers the webhooks, and checks the last settlement message that each dataset got.
// No artifact may be announced again.
func (r *released) wantLatest(want map[string]string) {
	r.t.Helper()
	messages := summarize(r.t, r.deliver())
	latest := map[string]string{}
	for _, message := range messages {
		kind, id, _ := strings.Cut(message, " ")
		if !strings.HasPrefix(kind, "finding.") {
			latest[id] = kind
		}
	}
	repeatsArtifact := slices.ContainsFunc(messages, func(m string) bool { return strings.HasPrefix(m, "artifact.verified") })
	if repeatsArtifact || !maps.Equal(latest, want) {
		r.t.Errorf("got %q, want these last: %v", messages, want)
	}
}

type sums struct {
	Contributor string
	Payments    int
	Final       string `json:"final_amount"`
	Unresolved  string `json:"unresolved_amount"`
	Disputed    string `json:"disputed_amount"`
}

func (r *released) wantMonth(month string, want ...sums) {
	r.t.Helper()
	var report struct {
		Contributors []sums
	}
	r.cli("report", "--month", month, "--json").Want(0).JSON(&report)
	if !slices.Equal(report.Contributors, want) {
		r.t.Errorf("%s has %+v, want %+v", month, report.Contributors, want)
	}
}

func coins(n int) string { return fmt.Sprint(n, strings.Repeat("0", 18)) }

func TestWhatTheReleaseGotWrongIsDecidedAgain(t *testing.T) {
	onReleased(t, "wrong", func(_ *testing.T, r *released) {
		r.cli("migrate").Want(0)
		r.cli("check").Want(0)
		// The stored evidence is enough for this one.
		r.wantStatus("2", "verifying", "not_archived")

		r.startChain()
		uploads := r.startGateway()
		r.cli("sync").Want(3)
		r.cli("check").Want(0)
		r.wantStillFinal("1")
		r.wantStatus("2", "verifying", "not_archived")
		r.wantStatus("3", "disputed", "manifest_invalid")
		r.wantStatus("4", "verifying", "artifact_unavailable")
		r.wantStatus("5", "disputed", "lineage_conflict")
		r.wantStatus("6", "disputed", "lineage_conflict")
		r.wantStatus("7", "final", "")
		r.wantStillFinal("8")
		r.wantLatest(map[string]string{
			"2": "settlement.withdrawn", "3": "settlement.disputed", "4": "settlement.withdrawn", "7": "settlement.final",
		})

		r.wantMonth("2026-01",
			sums{contributor, 7, coins(25 + 28 + 30), coins(25 + 25), coins(25 + 25)},
			sums{otherAddress, 1, "0", "0", coins(25)})
		r.wantMonth("2026-02", sums{contributor, 1, "0", "0", coins(25)})
		r.wantOldReportsToRepeat()

		uploads.SetFault(r.uploads()[1].ID, gateway.Fault{})
		r.cli("sync").Want(3)
		r.wantStatus("2", "final", "")
		r.wantLatest(map[string]string{"2": "settlement.final"})
	})
}

func TestRunAloneDecidesAnOldLedgerAgain(t *testing.T) {
	onReleased(t, "wrong", func(t *testing.T, r *released) {
		r.startChain()
		r.startGateway()
		r.start("run").AwaitLog("msg=indexing")
		world.Eventually(t, "only the honest payments are final", func() bool {
			var final []string
			r.do(r.db.Select(&final, `SELECT dataset_id FROM final_settlements ORDER BY dataset_id`))
			return slices.Equal(final, []string{"1", "7", "8"})
		})
		r.wantStillFinal("1")
		r.wantStillFinal("8")
	})
}

// wantOldReportsToRepeat checks that books which were closed on wrong figures can still be explained.
func (r *released) wantOldReportsToRepeat() {
	r.t.Helper()
	for _, month := range []string{"2026-01", "2026-02"} {
		command := "report --json --month " + month
		was := decodeAll[map[string]any](r.t, r.section("arcv-indexer "+command))[0]
		now := decodeAll[map[string]any](r.t, r.cli(strings.Fields(fmt.Sprint(command, " --as-of ", was["as_of"]))...).Stdout)[0]
		for _, figures := range []string{"payments", "final_amount", "disputed_amount", "bounties", "contributors"} {
			if was[figures] == nil {
				r.t.Fatalf("the release's report has no %s", figures)
			}
			for _, difference := range differences(figures, was[figures], now[figures]) {
				r.t.Errorf("%s: %s", month, difference)
			}
		}
	}
}

func TestALedgerWhoseRewardHasAnotherNameStopsUntilItIsNamed(t *testing.T) {
	onReleased(t, "reward-field", func(t *testing.T, r *released) {
		r.startChain()
		r.startGateway()
		r.cli("migrate").Want(0)
		r.cli("check").Want(0)
		if amount := r.dataset("2").Checks["amount"].Result; amount != "skipped" {
			t.Errorf("the amount was never compared, and its check is %q", amount)
		}
		r.cli("sync").Want(2, "--abi-field reward=rewardPerDataset")

		r.cli("sync", "--abi-field", "reward=rewardPerDataset").Want(3)
		r.cli("check").Want(0)
		r.wantStillFinal("1")
		r.wantStatus("2", "disputed", "lineage_conflict")
		for id, want := range map[string]string{"1": "pass", "2": "fail"} {
			if amount := r.dataset(id).Checks["amount"].Result; amount != want {
				t.Errorf("dataset %s has the amount check %q, want %q", id, amount, want)
			}
		}
		r.wantLatest(map[string]string{"2": "settlement.disputed"})
	})
}
