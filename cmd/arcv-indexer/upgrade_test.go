package main_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func TestRunGoesOnServingThroughAnUpgradeThatNoABIFits(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{Variant: anvil.Proxied})
	before := w.SubmitAndPay("before")
	run := w.Start("run")
	w.AwaitStatus(before, lineage.StatusFinal)

	upgrade := w.Upgrade(anvil.GrownRecord)
	after := w.SubmitAndPay("after")
	world.Eventually(t, "the upgrade is reported", func() bool {
		return !run.Running() || slices.ContainsFunc(w.Findings(false), func(f lineage.Finding) bool {
			return f.Kind == lineage.FindingContractUpgraded && f.Evidence["block_number"] == fmt.Sprint(upgrade.Block)
		})
	})
	w.AwaitStatus(after, lineage.StatusVerifying)
	response := world.Must(http.Get(run.URL() + "/v1/datasets/1"))(t) //nolint:bodyclose // It is, on the next line.
	if response.Body.Close(); response.StatusCode != http.StatusOK {
		t.Errorf("the API answers %s", response.Status)
	}
	run.Stop().Want(0)
	wantDiagnosis(t, w.Indexer, map[string]string{"abi datasets fail": fmt.Sprint("upgraded in block ", upgrade.Block)})
}

func TestSeveralABIsFromDoctorToProof(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{Variant: anvil.Proxied})
	across := w.Submit("across")
	first := w.Upgrade(anvil.AddedField)
	w.Pay(across)
	second := w.Upgrade(anvil.Swapped)
	after := w.SubmitAndPay("after")

	dir := t.TempDir()
	v1 := saveFile(t, dir, "first abi.json", string(anvil.Proxied.ABI()))
	v2 := saveFile(t, dir, "v2,final.json", string(anvil.AddedField.ABI()))
	v3 := saveFile(t, dir, "registry@3.json", string(anvil.Swapped.ABI()))
	unsettled := []string{"--abi", v1, "--abi", v2, "--abi", v3}
	w.CLI(append([]string{"sync"}, unsettled...)...).Want(2, "give ABI 3 as --abi FILE@BLOCK")
	d := wantDiagnosis(t, w.Indexer, map[string]string{"abi upgrades fail": "use --abi"}, unsettled...)
	want := []string{v1, fmt.Sprint(v2, "@", first.Block), fmt.Sprint(v3, "@", second.Block)}
	if len(d.Suggestions) != 1 || !slices.Equal(d.Suggestions[0].Values, want) || len(d.Upgrades) != 2 {
		t.Fatalf("doctor suggests %+v for the upgrades %+v, want %q", d.Suggestions, d.Upgrades, want)
	}

	w.Env["ARCV_ABI"] = ""
	config := saveFile(t, dir, "arcv.toml", fmt.Sprintf(`abi = ["first abi.json", "v2,final.json", "registry@3.json@%d"]`, second.Block))
	w.CLI("sync", "--config", config).Want(0)
	wantDiagnosis(t, w.Indexer, map[string]string{"abi upgrades ok": "upgraded in block", "abi datasets ok": "2 record(s)"})

	w.Env["ARCV_ABI"] = want[0] + "," + want[1] + "," + want[2]
	for _, id := range []uint64{across, after} {
		file := filepath.Join(dir, "proof.json")
		saveFile(t, dir, "proof.json", w.CLI("proof", "export", fmt.Sprint(id)).Want(0).Stdout)
		w.CLI("proof", "check", file).Want(0)
		w.CLI(append([]string{"proof", "check", file}, unsettled...)...).Want(2, "FILE@BLOCK")
	}
}

func TestDoctorSuggestsAFifthStatus(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{Variant: anvil.Expiring})
	_, _, pending := oneOfEach(w)
	world.Must(w.Registry.Expire(w.Submit("expired")))(t)
	world.Must(w.Registry.Transact(nil, "review", lineage.NewUint256(pending).Big()))(t)
	wantDiagnosis(t, w.Indexer, map[string]string{"abi status_enum ok": "4 follows DatasetExpired"})
	w.Env["ARCV_STATUS_ENUM"] = ""
	wantDiagnosis(t, w.Indexer, map[string]string{"abi status_enum fail": "use --status-enum none,pending,paid,rejected,rejected,"})
}
