package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/internal/doctor"
	"github.com/arcv-indexer/arcv-indexer/ledger"
)

// firstDay is a folder in which a user runs init, with no setting in the environment.
type firstDay struct {
	*world.World
	t              *testing.T
	folder, config string
}

func newFirstDay(t *testing.T, options world.Options) *firstDay {
	folder := filepath.Join(t.TempDir(), "it's our registry, v2")
	day := &firstDay{World: world.New(t, options), t: t, folder: folder, config: filepath.Join(folder, "arcv.toml")}
	day.Do(os.Mkdir(folder, 0o700))
	return day
}

// initArgs has only the node, the gateway, the registry and the ABIs.
func (d *firstDay) initArgs(abis ...anvil.Variant) []string {
	args := []string{"init", "--config", d.config, "--rpc", d.Proxy.URL(), "--gateway", d.Gateway.URL()}
	args = append(args, "--registry", d.Env["ARCV_REGISTRY"])
	for i, variant := range abis {
		args = append(args, "--abi", saveFile(d.t, d.folder, fmt.Sprintf("version %d.json", i+1), string(variant.ABI())))
	}
	return args
}

func (d *firstDay) run(args ...string) world.Result {
	d.t.Helper()
	return world.Start(d.t, nil, args...).Wait()
}

func (d *firstDay) wantInFile(phrases ...string) string {
	d.t.Helper()
	content := string(world.Must(os.ReadFile(d.config))(d.t))
	for _, phrase := range phrases {
		if !strings.Contains(content, phrase) {
			d.t.Fatalf("the file lacks %q:\n%s", phrase, content)
		}
	}
	return content
}

func (d *firstDay) wantSettled(final int64) {
	d.t.Helper()
	var status ledger.Status
	result := d.run("sync", "--config", d.config, "--json")
	if result.Want(0).JSON(&status); status.Counts.Final != final || status.CompleteThrough == nil {
		d.t.Fatalf("%s\n%s", result.Stdout, d.wantInFile())
	}
}

func TestInitThenSyncSettlesEachKindOfContract(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		variant anvil.Variant
		// upgrade, if it is set, comes between two payments.
		upgrade anvil.Variant
		chainID uint64
		guesses []string
	}{
		"reference":      {variant: anvil.Reference},
		"reordered":      {variant: anvil.Reordered},
		"no none status": {variant: anvil.Minimal, guesses: []string{`status-enum = ["pending", "paid", "rejected"]`}},
		"other names": {variant: anvil.Renamed, guesses: []string{
			"DatasetPaid=Rewarded", "DatasetRejected=Declined", "datasets.status=4", "BountyCreated.reward=price", "bounties=campaigns",
		}},
		"fields swapped": {variant: anvil.Proxied, upgrade: anvil.Swapped, guesses: []string{`"version 2.json@`}},
		"expired":        {variant: anvil.Expiring, guesses: []string{`"rejected", "rejected"]`}},
		"ids from 501":   {variant: anvil.Continuing},
		"a net fee":      {variant: anvil.Paying(anvil.Payout{FeeBasisPoints: 250}), guesses: []string{`max-fee = "2.5%"`}},
		"a token and a gross fee": {
			variant: anvil.Paying(anvil.Payout{Token: anvil.PlainToken, FeeBasisPoints: 250, Gross: true}),
			guesses: []string{`token = "0x`, `max-fee = "2.5%"`},
		},
		"USDC on Arc": {
			variant: anvil.Paying(anvil.Payout{Token: anvil.ArcUSDC}), chainID: anvil.ArcChainID, guesses: []string{`token = "0x36`},
		},
		"a field added":    {variant: anvil.Proxied, upgrade: anvil.AddedField},
		"renamed later on": {variant: anvil.Proxied, upgrade: anvil.Rewritten, guesses: []string{"DatasetPaid.amount=net"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			day := newFirstDay(t, world.Options{Variant: c.variant, Node: anvil.NodeOptions{ChainID: c.chainID}})
			oneOfEach(day.World)
			if c.variant.Name == anvil.Expiring.Name {
				world.Must(day.Registry.Expire(day.Submit("late")))(t)
			}
			abis := []anvil.Variant{c.variant}
			if c.upgrade.Name != "" {
				day.Upgrade(c.upgrade)
				abis = append(abis, c.upgrade)
			}
			day.SubmitAndPay("rains")
			day.run(day.initArgs(abis...)...).Want(0, "Ready to index")
			day.wantInFile(c.guesses...)
			day.wantSettled(2)
		})
	}
}

func TestInitFailsARegistryThatOnlyCreditsItsContributors(t *testing.T) {
	t.Parallel()
	day := newFirstDay(t, world.Options{Variant: anvil.Paying(anvil.Payout{Credits: true})})
	day.SubmitAndPay("tides")
	day.run(day.initArgs()...).Want(3, "not supported")
}

func TestInitOnARegistryWithNoPaymentSaysWhatItCouldNotTry(t *testing.T) {
	t.Parallel()
	day := newFirstDay(t, world.Options{Variant: anvil.Renamed})
	var result struct {
		Run     string
		Guesses []doctor.Suggestion
		Doctor  doctor.Diagnosis
	}
	day.run(append(day.initArgs(anvil.Renamed), "--status-enum", "none,pending,rejected,paid", "--json")...).Want(0).JSON(&result)
	if !result.Doctor.OK || len(result.Guesses) != 2 || !strings.HasSuffix(result.Run, `/it'\''s our registry, v2/arcv.toml'`) {
		t.Fatalf("%+v", result)
	}
	day.wantInFile("GUESS: these names and types fit, but no log or record confirms DatasetSubmitted", "NOT KNOWN YET",
		fmt.Sprintf("from-block = %d\n", day.Registry.Block), "chain-id = 31337\n", `abi = ["version 1.json"]`, `db = "arcv.db"`)
	day.SubmitAndPay("tides")
	day.wantSettled(1)
}

func TestInitKeepsWhatItIsGivenAndOverwritesNothing(t *testing.T) {
	t.Parallel()
	day := newFirstDay(t, world.Options{Variant: anvil.Minimal})
	oneOfEach(day.World)
	args := day.initArgs(anvil.Minimal)
	wantShortError(t, day.run(append(args, "--registry", day.Contributor.Hex())...), 2, "no contract at")
	wantShortError(t, day.run(append(args, "--config", filepath.Join(day.folder, "no", "arcv.toml"))...), 2, "no folder")

	day.run(append(args, "--status-enum", "none,pending,paid")...).Want(3, "Wrote", "use --status-enum pending,paid,rejected")
	before := day.wantInFile(`status-enum = ["none", "pending", "paid"]`)
	wantShortError(t, day.run(args...), 2, "overwrites nothing")
	if after := day.wantInFile(); after != before {
		t.Fatal(after)
	}
}

func TestInitShowsNoSecretAndLeavesOneInItsVariable(t *testing.T) {
	t.Parallel()
	day := newFirstDay(t, world.Options{})
	secret := day.Proxy.URL() + "/s3cret"
	args := []string{"init", "--config", day.config, "--gateway", day.Gateway.URL(), "--registry", day.Env["ARCV_REGISTRY"]}
	fromVariable := world.Start(t, map[string]string{"ARCV_RPC": secret}, args...).Wait().Want(0)
	if content := day.wantInFile("stays in ARCV_RPC"); strings.Contains(content, "s3cret") {
		t.Fatal(content)
	}

	day.Do(os.Remove(day.config))
	fromFlag := day.run(append(args, "--rpc", secret)...).Want(0)
	day.wantInFile(secret, "out of version control")
	if mode := world.Must(os.Stat(day.config))(t).Mode(); mode != 0o600 {
		t.Errorf("the file's mode is %s", mode)
	}
	if said := fromVariable.Stdout + fromVariable.Stderr + fromFlag.Stdout + fromFlag.Stderr; strings.Contains(said, "s3cret") {
		t.Error(said)
	}
}
