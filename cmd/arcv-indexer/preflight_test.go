package main_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/internal/preflight"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func runPreflight(t *testing.T, w *world.World, s anvil.Submission, flags ...string) (f preflight.Forecast, revert string) {
	t.Helper()
	result := w.CLI(append([]string{
		"preflight", "--json", "--bounty", strconv.FormatUint(s.BountyID, 10), "--contributor", s.Contributor.Hex(),
		"--arweave-id", s.ArweaveTxID, "--sha256", s.DataSHA256.Hex(),
	}, flags...)...)
	result.JSON(&f)
	if result.Want(exitOfAnswer[f.Answer]); f.Revert != nil {
		revert = *f.Revert
	}
	return f, revert
}

func uploaded(w *world.World, content string) anvil.Submission {
	id, digest := w.Upload(content)
	return anvil.Submission{BountyID: w.Bounty, DataSHA256: digest, ArweaveTxID: id, Contributor: w.Contributor}
}

// revertOf really submits, and names the contract's error.
func revertOf(t *testing.T, registry *anvil.Registry, s anvil.Submission) string {
	t.Helper()
	_, err := registry.Submit(s)
	if revert, ok := errors.AsType[*anvil.RevertError](err); ok {
		return revert.Name
	} else if err != nil {
		t.Fatal(err)
	}
	return ""
}

func TestPreflightGivesTheContractsRevertForEveryPairOfFaults(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	taken := uploaded(w, "taken")
	taken.BountyID = world.Must(w.Registry.CreateBounty(world.Reward, 1))(t)
	w.Pay(world.Must(w.Registry.Submit(taken))(t))
	faults := []func(*anvil.Submission){
		func(s *anvil.Submission) { s.BountyID = taken.BountyID },
		func(s *anvil.Submission) { s.ArweaveTxID = taken.ArweaveTxID },
		func(s *anvil.Submission) { s.DataSHA256 = taken.DataSHA256 },
		func(s *anvil.Submission) { s.ArweaveTxID = s.ArweaveTxID[1:] },
		func(s *anvil.Submission) { s.ArweaveTxID = "+" + s.ArweaveTxID[1:] },
		func(s *anvil.Submission) { s.DataSHA256 = common.Hash{} },
		func(s *anvil.Submission) { s.Contributor = common.Address{} },
		func(s *anvil.Submission) { s.Contributor = w.Registry.Address },
		func(s *anvil.Submission) { s.BountyID = 99 },
	}
	bundler, stranger := w.Node.Accounts[0], w.Node.Accounts[2]
	seen := map[string]bool{}
	compare := func(s anvil.Submission, sender common.Address, flags ...string) {
		t.Helper()
		f, got := runPreflight(t, w, s, flags...)
		want := revertOf(t, w.Registry.As(sender), s)
		if seen[want] = true; got != want || f.Simulated != (len(flags) > 0) || (f.Answer == lineage.Yes) != (want == "") {
			t.Errorf("%+v %v: the contract says %q, and preflight %q: %+v", s, flags, want, got, f)
		}
	}
	for i, first := range faults {
		s := uploaded(w, "tides")
		first(&s)
		compare(s, bundler, "--sender", bundler.Hex())
		compare(s, stranger, "--sender", stranger.Hex())
		for _, second := range faults[i:] {
			both := s
			second(&both)
			compare(both, bundler)
		}
	}
	compare(uploaded(w, "tides"), bundler)
	compare(uploaded(w, "winds"), bundler, "--sender", bundler.Hex())
	if len(seen) != 8 {
		t.Errorf("the submissions ended only in %v", seen)
	}
}

func TestPreflightChecksWhatTheContractCannot(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	alias, altered, hidden := uploaded(w, "alias"), uploaded(w, "altered"), uploaded(w, "hidden")
	alias.ArweaveTxID, altered.DataSHA256 = aliasOf(alias.ArweaveTxID), common.Hash{1}
	w.Gateway.Hide(hidden.ArweaveTxID)
	dashed := uploaded(w, "dashed")
	dashed.ArweaveTxID = "--" + strings.Repeat("A", 41)
	for s, want := range map[anvil.Submission]lineage.Answer{
		alias: lineage.No, altered: lineage.No, hidden: lineage.Unknown, dashed: lineage.Unknown,
	} {
		if f, revert := runPreflight(t, w, s); f.Answer != want || revert != "" || revertOf(t, w.Registry, s) != "" {
			t.Errorf("%+v: want %s and no revert, got %+v", s, want, f)
		}
	}

	s := uploaded(w, "tides")
	flags := []string{"preflight", "--bounty", "1", "--contributor", s.Contributor.Hex(), "--arweave-id", s.ArweaveTxID, "--file"}
	w.CLI(append(flags, saveFile(t, t.TempDir(), "tides.csv", "tides"))...).Want(0, "Ready to submit", s.DataSHA256.Hex())
	w.CLI(append(flags, saveFile(t, t.TempDir(), "tides.csv", "tides\n"))...).Want(3, "Do not submit")
	w.CLI(append(flags, "absent.csv")...).Want(2, "--file")
	w.CLI("preflight").Want(2, "--bounty is missing", "--contributor is missing", "--arweave-id is missing", "--sha256")
}

func TestPreflightOnRegistriesThatLackFunctions(t *testing.T) {
	t.Parallel()
	for _, variant := range anvil.Variants {
		t.Run(variant.Name, func(t *testing.T) {
			t.Parallel()
			w := world.New(t, world.Options{Variant: variant})
			sender := []string{"--sender", w.Node.Accounts[0].Hex()}
			s := uploaded(w, "tides")
			if f, _ := runPreflight(t, w, s, sender...); f.Answer != lineage.Yes || revertOf(t, w.Registry, s) != "" {
				t.Fatalf("%+v", f)
			}
			if _, revert := runPreflight(t, w, s, sender...); revert != "DuplicateHash" || revertOf(t, w.Registry, s) != revert {
				t.Fatalf("the revert is %q", revert)
			}

			// With neither the getter nor a simulation, a duplicate is unknown, and never a yes.
			var entries []map[string]any
			w.Do(json.Unmarshal(variant.ABI(), &entries))
			entries = slices.DeleteFunc(entries, func(e map[string]any) bool {
				return e["name"] == "submitDataset" || e["name"] == "register"
			})
			w.Env["ARCV_ABI"] = saveFile(t, t.TempDir(), "abi.json", string(world.Must(json.Marshal(entries))(t)))
			w.Env["ARCV_ABI_FIELD"] = strings.Replace(w.Env["ARCV_ABI_FIELD"], "submitDataset=register,", "", 1)
			f, revert := runPreflight(t, w, s, sender...)
			if digest := f.Checks[4]; variant.Name == anvil.Reordered.Name && revert != "DuplicateHash" ||
				variant.Name != anvil.Reordered.Name && (f.Answer != lineage.Unknown || digest.Result != lineage.Pending) {
				t.Fatalf("%+v", f)
			}
		})
	}
}
