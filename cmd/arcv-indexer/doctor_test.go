package main_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/internal/doctor"
)

// wantDiagnosis checks that exactly these tests fail or warn. Each is "subject name result", with a phrase of its detail.
func wantDiagnosis(t *testing.T, ix *world.Indexer, want map[string]string, flags ...string) (d doctor.Diagnosis) {
	t.Helper()
	result := ix.CLI(append([]string{"doctor", "--json"}, flags...)...)
	result.JSON(&d)
	code, got := 0, map[string]string{}
	for _, check := range d.Checks {
		key := check.Subject + " " + check.Name + " " + string(check.Result)
		warns := check.Result == doctor.GradeWarn && check.Name != "switched_off"
		if _, wanted := want[key]; !wanted && (check.Result == doctor.GradeFail || warns) {
			t.Errorf("%v: unexpected: %+v", flags, check)
		}
		if got[key] += check.Detail + "\n"; check.Result == doctor.GradeFail {
			code = 3
		}
	}
	for key, phrase := range want {
		if got[key] == "" || !strings.Contains(got[key], phrase) {
			t.Errorf("%v: want %s with %q, got %s", flags, key, phrase, result.Stdout)
		}
	}
	if result.Want(code); d.OK != (code == 0) {
		t.Errorf("ok is %v", d.OK)
	}
	return d
}

// oneOfEach leaves a paid, a rejected and a pending dataset.
func oneOfEach(w *world.World) (paid, rejected, pending uint64) {
	paid, rejected, pending = w.SubmitAndPay("tides"), w.Submit("spam"), w.Submit("winds")
	w.Reject(rejected)
	return paid, rejected, pending
}

func TestDoctorFollowsALedgerFromBeforeItExists(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		wantDiagnosis(t, w.Indexer, map[string]string{
			"database schema ok": "no ledger yet", "abi datasets skipped": "none yet", "rpc multicall3 skipped": "",
		})
		w.CLI("status").Want(1, "no ledger")
		oneOfEach(w)
		w.Do(w.Node.InstallMulticall3())
		w.Sync()
		wantDiagnosis(t, w.Indexer, map[string]string{
			"database scope ok": "resume", "abi status_enum ok": "1 is pending, 2 is paid, 3 is rejected",
			"rpc receipts ok": "proved", "rpc multicall3 ok": "", "rpc old_state ok": "",
			"contract from_block ok": "", "gateway reachable ok": "", "rpc traces ok": "", "rpc balance ok": "ETH",
		})
		const changed = "finality was finalized and is now safe: use --finality finalized"
		wantDiagnosis(t, w.Indexer, map[string]string{"database scope fail": changed}, "--finality", "safe")
		wantDiagnosis(t, w.Indexer, map[string]string{"database scope warn": "--rescope"}, "--finality", "safe", "--rescope")
		w.CLI("sync").Want(0)
		w.CLI("doctor").Want(0, "Ready to index")
	})
}

func TestDoctorGoesOnPastFailures(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{Node: anvil.NodeOptions{Genesis: time.Now().Add(-time.Hour)}})
	oneOfEach(w)
	elsewhere := world.Must(anvil.StartNode(anvil.NodeOptions{ChainID: 7}))(t)
	defer elsewhere.Close()
	broken := proxy.To(w.Node.HTTP, proxy.ServerError())
	defer broken.Close()
	w.Proxy.Add(proxy.LackTag("finalized"), proxy.ForeignHeaderField(), proxy.PruneState(2))
	w.Gateway.SetFault(gateway.All, gateway.Fault{Answer: gateway.HomePage})

	flags := []string{
		"--rpc", elsewhere.HTTP, "--rpc", broken.URL() + "/s3cret", "--rpc", w.Proxy.URL() + "/?key=s3cret",
		"--from-block", "4", "--gateway", broken.URL() + "/s3cret", "--db", filepath.Join(t.TempDir(), "absent", "arcv.db"),
	}
	d := wantDiagnosis(t, w.Indexer, map[string]string{
		"rpc chain fail": "on another chain", "rpc chain ok": "31337", "rpc head warn": "behind", "rpc finality fail": "--finality",
		"rpc receipts fail": "--no-inclusion", "rpc old_state warn": "archive", "contract from_block fail": "use --from-block 2",
		"abi status_enum ok": "", "gateway reachable fail": "--gateway", "database schema fail": "create that folder",
		"rpc traces warn": "debug_traceBlockByNumber",
	}, flags...)
	result := w.CLI(append([]string{"doctor"}, flags...)...).Want(3, "FAIL")
	if *d.FromBlock != 2 || strings.Contains(result.Stdout+result.Stderr, "s3cret") {
		t.Fatalf("%+v", d)
	}

	w.Proxy.Clear()
	w.Gateway.Heal(gateway.All)
	wantDiagnosis(t, w.Indexer, map[string]string{
		"rpc chain fail": "not 5042", "contract code skipped": "",
	}, "--network", "arc", "--rpc", w.Proxy.URL())
	wantDiagnosis(t, w.Indexer, map[string]string{"contract code fail": "--registry", "rpc head warn": "", "abi fit fail": "--status-enum"},
		"--registry", w.Contributor.Hex(), "--status-enum", "open,shut")
}

func TestDoctorLeadsFromTheWrongABIToTheRightFlags(t *testing.T) {
	t.Parallel()
	for _, variant := range anvil.Variants {
		t.Run(variant.Name, func(t *testing.T) {
			t.Parallel()
			w := world.New(t, world.Options{Variant: variant})
			oneOfEach(w)
			abi, fields, enum := w.Env["ARCV_ABI"], w.Env["ARCV_ABI_FIELD"], w.Env["ARCV_STATUS_ENUM"]
			w.Env["ARCV_ABI"], w.Env["ARCV_ABI_FIELD"], w.Env["ARCV_STATUS_ENUM"] = "", "", ""
			wantDiagnosis(t, w.Indexer, map[string]string{"abi logs fail": "--abi"})

			w.Env["ARCV_ABI"], w.Env["ARCV_ABI_FIELD"] = abi, fields
			if enum != "" {
				d := wantDiagnosis(t, w.Indexer, map[string]string{"abi status_enum fail": "use --status-enum " + enum})
				w.Env["ARCV_STATUS_ENUM"] = *d.StatusEnum
			}
			want := map[string]string{"abi status_enum ok": "is paid", "abi datasets ok": "3 record(s)", "contract from_block ok": ""}
			if variant.Name == anvil.Minimal.Name {
				want["abi switched_off warn"] = "rejections are read from final contract state"
			}
			wantDiagnosis(t, w.Indexer, want)
		})
	}
}

func TestDoctorNoticesFieldsAndEventsThatDecodeButAreWrong(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	oneOfEach(w)
	wantDiagnosis(t, w.Indexer, map[string]string{"abi datasets fail": "--abi-field"},
		"--abi-field", "DatasetSubmitted.datasetId=1", "--abi-field", "DatasetSubmitted.bountyId=0")
	renamed := saveFile(t, t.TempDir(), "abi.json", strings.Replace(string(anvil.Reference.ABI()), `"DatasetPaid"`, `"Dataset_Paid"`, 1))
	wantDiagnosis(t, w.Indexer, map[string]string{
		"abi logs warn": "no event of this ABI", "abi datasets fail": "DatasetPaid",
	}, "--abi", renamed)
}

func TestDoctorTakesFewCallsOnALongChainBehindArcsLimits(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{DeployBlock: 1000, Genesis: time.Now()})
	w.SubmitAndPay("tides")
	w.Chain.MineEmpty(101_000)
	w.SubmitAndPay("winds")
	w.Chain.MineEmpty(5)
	local := map[string]string{"rpc chain warn": "genesis", "rpc transfer ok": "dataset 2"}
	diagnose := func(key, phrase string, flags ...string) {
		t.Helper()
		local[key] = phrase
		defer delete(local, key)
		w.Proxy.ResetCalls()
		wantDiagnosis(t, w.Indexer, local, flags...)
		calls := 0
		for _, count := range w.Proxy.Calls() {
			calls += count
		}
		if t.Log(calls, "calls"); calls > 70 {
			t.Errorf("%v", w.Proxy.Calls())
		}
	}
	diagnose("contract from_block ok", "block 1000")
	diagnose("contract from_block fail", "use --from-block 1001", "--from-block", "5000")

	w.Proxy.Add(proxy.ArcPublic(1000))
	local["rpc old_state warn"] = ""
	diagnose("contract from_block warn", "give that block as --from-block")
	diagnose("contract from_block ok", "block 1000", "--from-block", "1000")
	diagnose("contract from_block fail", "too late", "--from-block", "100000")
	if _, err := os.Stat(w.Config.Store.Location); err == nil {
		t.Fatal("doctor created the database")
	}
}

func TestDoctorExaminesEachEndpointAndGatewayOnItsOwn(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	oneOfEach(w)
	pruned := proxy.To(w.Node.HTTP, proxy.PruneReceipts(1000))
	defer pruned.Close()
	w.Config.RPC.URLs = []string{w.Proxy.SocketURL(), pruned.URL(), w.Proxy.URL()}
	w.Config.Gateways.Gateways = []string{pruned.URL(), w.Gateway.URL()}
	var got []string
	for _, check := range world.Must(doctor.Diagnose(t.Context(), w.Config.Doctor()))(t).Checks {
		if check.Name == "receipts" || check.Name == "reachable" {
			got = append(got, string(check.Result))
		}
	}
	if strings.Join(got, " ") != "ok fail ok warn ok" {
		t.Fatalf("receipts and gateways: %v", got)
	}
}

func TestDoctorAcceptsAMirrorThatServesOnlyArtifacts(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	w.Submit("tides")
	routes := http.NewServeMux()
	routes.Handle("/raw/", w.Gateway)
	mirror := httptest.NewServer(routes)
	defer mirror.Close()
	wantDiagnosis(t, w.Indexer, map[string]string{"gateway reachable warn": "serves dataset 1", "artifact archived warn": "file server"},
		"--gateway", mirror.URL)
	wantDiagnosis(t, w.Indexer, map[string]string{"gateway reachable warn": "404", "gateway reachable ok": ""},
		"--gateway", mirror.URL+"/mistyped", "--gateway", w.Gateway.URL())
}

func TestDoctorMissesTheTransferLogOnAChainThatClaimsToBeArc(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{Node: anvil.NodeOptions{ChainID: genchain.ArcChainID}})
	w.SubmitAndPay("tides")
	wantDiagnosis(t, w.Indexer, map[string]string{
		"rpc chain warn": "genesis", "rpc transfer fail": "would be disputed", "contract payout fail": "not supported",
	})
}
