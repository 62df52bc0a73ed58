package proof_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/internal/advice"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/proof"
	"github.com/arcv-indexer/arcv-indexer/verifier/receiptproof"
)

type inclusion = receiptproof.Inclusion

func tryExport(t testing.TB, w *world.Indexer, id uint64) (*proof.File, error) {
	file, err := w.Config.ExportProof(t.Context(), w.Ledger(), lineage.NewUint256(id))
	return file, advice.Add(err)
}

func export(t testing.TB, w *world.Indexer, id uint64) *proof.File {
	t.Helper()
	return reread(t, world.Must(tryExport(t, w, id))(t))
}

func reread(t testing.TB, file *proof.File) *proof.File {
	t.Helper()
	return world.Must(proof.Parse(world.Must(json.Marshal(file))(t)))(t)
}

// settleOnArc pays dataset 2 in the middle of a block, some blocks after its submission.
func settleOnArc(t testing.TB, database world.Database) *proof.File {
	w := world.NewArc(t, database, genchain.Config{})
	w.Mine(w.Submission("a"), w.Submission("tides.csv"), w.Submission("c"))
	w.Chain.MineEmpty(3)
	w.Mine(genchain.Pay{Dataset: 1}, genchain.Pay{Dataset: 2}, genchain.Pay{Dataset: 3})
	w.Sync()
	return export(t, w.Indexer, 2)
}

func paymentHash(file *proof.File) proof.Trust {
	return proof.Trust{PaymentBlock: []common.Hash{file.Dataset.Payment.BlockHash}}
}

func fullTrust(file *proof.File) proof.Trust {
	d, trust := file.Dataset, paymentHash(file)
	trust.SubmissionBlock, trust.ChainID, trust.Registry = []common.Hash{d.Submission.BlockHash}, &d.ChainID, &d.Registry
	return trust
}

func wantVerdict(t *testing.T, file *proof.File, trust proof.Trust, want proof.Verdict) proof.Report {
	t.Helper()
	report := proof.Check(file, trust)
	if report.Verdict != want {
		t.Fatalf("the verdict is %s, want %s: %+v", report.Verdict, want, report)
	}
	return report
}

func lists(claims []proof.Claim, name string) bool {
	return slices.ContainsFunc(claims, func(claim proof.Claim) bool { return claim.Name == name })
}

func spoilers() map[string]func(*proof.File) {
	other := lineage.NewUint256(3)
	all := map[string]func(*proof.File){
		"chain_id":      func(f *proof.File) { f.Dataset.ChainID = 5042002 },
		"registry":      func(f *proof.File) { f.Dataset.Registry[0]++ },
		"dataset_id":    func(f *proof.File) { f.Dataset.DatasetID = other },
		"contributor":   func(f *proof.File) { f.Dataset.Contributor[0]++ },
		"lineage":       func(f *proof.File) { f.Submission, f.Dataset.Submission = f.Payment, f.Dataset.Payment.Log() },
		"amount":        func(f *proof.File) { f.Dataset.Amount = &other },
		"no amount":     func(f *proof.File) { f.Dataset.Amount = nil },
		"transfer":      func(f *proof.File) { f.Dataset.ChainID = 1 },
		"bounty_id":     func(f *proof.File) { f.Dataset.BountyID = &other },
		"data_sha256":   func(f *proof.File) { f.Dataset.DataSHA256[0]++ },
		"arweave_tx_id": func(f *proof.File) { *f.Dataset.ArweaveTxID += "A" },
		"no payment":    func(f *proof.File) { f.Payment = nil },
		"no submission": func(f *proof.File) { f.Dataset.Submission = nil },
		"unpaid status": func(f *proof.File) { f.Dataset.Status = lineage.StatusPending },
		"failed check":  func(f *proof.File) { f.Dataset.Checks.State.Result = lineage.Fail },
		"no evidence":   func(f *proof.File) { f.Artifact = nil },
		"recipient":     func(f *proof.File) { f.Dataset.Recipient[0]++ },
		"extra payment": func(f *proof.File) { f.Dataset.ExtraPayments = []lineage.ExtraPayment{{}} },
		"reason":        func(f *proof.File) { f.Dataset.Reason = lineage.ReasonHalted },
		"no digest":     func(f *proof.File) { f.Submission, f.Dataset.DataSHA256 = nil, nil },
		"skipped state": func(f *proof.File) { f.Dataset.Checks.State.Result = lineage.Skipped },
		"open amount":   func(f *proof.File) { f.Dataset.Checks.Amount.Result = lineage.Pending },
		"skipped bytes": func(f *proof.File) { f.Dataset.Checks.Artifact.Result = lineage.Skipped },
		"waived pass":   func(f *proof.File) { f.Dataset.Checks.Amount.Waiver = &lineage.Waiver{} },
		"waived inclusion": func(f *proof.File) {
			f.Dataset.Checks.Inclusion = lineage.Check{Result: lineage.Skipped, Waiver: &lineage.Waiver{}}
		},
		"broken ABI": func(f *proof.File) { f.Contract.ABI = []byte(`[]`) },
	}
	for name, part := range map[string]func(*proof.File) (*lineage.LogRef, *inclusion){
		"payment":    func(f *proof.File) (*lineage.LogRef, *inclusion) { return f.Dataset.Payment.Log(), f.Payment },
		"submission": func(f *proof.File) (*lineage.LogRef, *inclusion) { return f.Dataset.Submission, f.Submission },
	} {
		for field, spoil := range map[string]func(*lineage.LogRef, *inclusion){
			"block_hash":   func(r *lineage.LogRef, _ *inclusion) { r.BlockHash[0]++ },
			"block_number": func(r *lineage.LogRef, _ *inclusion) { r.BlockNumber++ },
			"time":         func(r *lineage.LogRef, _ *inclusion) { r.Time = r.Time.Add(time.Millisecond) },
			"tx_index":     func(r *lineage.LogRef, _ *inclusion) { r.TxIndex++ },
			"header":       func(_ *lineage.LogRef, in *inclusion) { in.Header[len(in.Header)-1]++ },
			"receipt":      func(_ *lineage.LogRef, in *inclusion) { in.Nodes[len(in.Nodes)-1][400]++ },
			"root":         func(_ *lineage.LogRef, in *inclusion) { in.Nodes = in.Nodes[1:] },
			"spare node":   func(_ *lineage.LogRef, in *inclusion) { in.Nodes = append(in.Nodes, []byte{1}) },
		} {
			all[name+"."+field] = func(f *proof.File) { spoil(part(f)) }
		}
	}
	return all
}

func TestChangingAnyProvedFieldFails(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		file := settleOnArc(t, database)
		spoilers := spoilers()
		for _, claim := range wantVerdict(t, file, fullTrust(file), proof.Proved).Proved {
			if spoilers[claim.Name] == nil {
				t.Errorf("%s is listed as proved, and nothing here changes it", claim.Name)
			}
		}
		for name, spoil := range spoilers {
			spoilt := reread(t, file)
			spoil(spoilt)
			if report := proof.Check(spoilt, fullTrust(file)); report.Verdict != proof.Failed || len(report.Proved) > 0 {
				t.Errorf("with %s changed: %+v", name, report)
			}
			// Only the checker can know the chain. All else contradicts the logs, anchored or not.
			if report := proof.Check(spoilt, paymentHash(file)); report.Verdict != proof.Failed && name != "chain_id" {
				t.Errorf("with %s changed, and only the payment's hash: %+v", name, report)
			}
		}
	})
}

func TestAForgeryProvesNothingThatIsNotAnchored(t *testing.T) {
	t.Parallel()
	genuine := settleOnArc(t, world.SQLite)
	// The forger runs a chain of their own, on which the same id has another artifact.
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	w.Mine(w.Submission("a"), w.Submission("forged.csv"))
	w.Mine(genchain.Pay{Dataset: 2})
	w.Sync()
	forged := export(t, w.Indexer, 2)
	if report := wantVerdict(t, forged, proof.Trust{}, proof.Unanchored); len(report.Proved) > 0 {
		t.Errorf("with no anchor, these are proved: %v", report.Proved)
	}
	wantVerdict(t, forged, paymentHash(genuine), proof.Failed)

	forged.Payment, forged.Dataset.Payment = genuine.Payment, genuine.Dataset.Payment
	trust := paymentHash(genuine)
	trust.Artifact = &lineage.ArtifactEvidence{Outcome: lineage.ArtifactVerified}
	report := wantVerdict(t, forged, trust, proof.PaymentProved)
	for _, name := range []string{
		"data_sha256", "arweave_tx_id", "bounty_id", "artifact", "lineage", "chain_id", "payment.tx_hash", "payment.log_index",
	} {
		if lists(report.Proved, name) || !lists(report.Asserted, name) {
			t.Errorf("%s is not listed as only asserted", name)
		}
	}
	wantVerdict(t, forged, fullTrust(genuine), proof.Failed)
}

func TestAPaymentAnchorsASubmissionInItsBlockOrTheOneBefore(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	w.SubmitAndPay("next block")
	w.Mine(genchain.Bundle{w.Submission("same transaction"), genchain.Pay{Dataset: 2}})
	w.Sync()
	file := export(t, w.Indexer, 1)
	wantVerdict(t, file, paymentHash(file), proof.Proved)
	file.Dataset.Payment.LogIndex++
	wantVerdict(t, file, paymentHash(file), proof.Failed)

	w.Config.RPC.URLs = nil
	file = export(t, w.Indexer, 2)
	wantVerdict(t, file, paymentHash(file), proof.Proved)
}

func TestOneTransferBacksOnePayment(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{Transfer: genchain.TransferLegacy})
	w.Mine(w.Submission("a"), w.Submission("b"))
	w.Mine(genchain.Bundle{genchain.Pay{Dataset: 1}, genchain.Pay{Dataset: 2, Transfer: genchain.TransferNone}})
	w.Sync()
	backed, unbacked := export(t, w.Indexer, 1), export(t, w.Indexer, 2)
	if !lists(wantVerdict(t, backed, fullTrust(backed), proof.Proved).Proved, "transfer") {
		t.Error("the transfer is not proved")
	}
	if !lists(wantVerdict(t, unbacked, fullTrust(unbacked), proof.Failed).Failed, "status") {
		t.Error("a disputed status is not reported")
	}
	unbacked = editedToFinal(t, unbacked)
	if failed := wantVerdict(t, unbacked, fullTrust(unbacked), proof.Failed).Failed; len(failed) != 1 || failed[0].Name != "transfer" {
		t.Errorf("these failed: %v", failed)
	}
}

func wantUnpinned(t *testing.T, file *proof.File, trust proof.Trust) {
	t.Helper()
	report := wantVerdict(t, file, trust, proof.UnpinnedABI)
	if len(report.Proved) > 0 || !lists(report.Asserted, "dataset_id") || !lists(report.Asserted, "amount") {
		t.Errorf("the logs' claims are not only asserted: %+v", report)
	}
}

func TestAnABIThatSwapsFieldsProvesNothing(t *testing.T) {
	t.Parallel()
	file := settleOnArc(t, world.SQLite)
	file.Contract.Fields = []string{"DatasetPaid.datasetId=amount", "DatasetPaid.amount=datasetId"}
	d := &file.Dataset
	d.DatasetID, *d.Amount = *d.Amount, d.DatasetID
	d.ChainID, d.Checks.Transfer.Result, file.Submission = 1, lineage.Skipped, nil
	trust := paymentHash(file)
	wantUnpinned(t, file, trust)
	trust.Contract = world.Must(bindings.Fit(bindings.Spec{}))(t)
	wantVerdict(t, file, trust, proof.Failed)
}

func TestAnABIThatMisreadsOnlyTheSubmissionProvesNothing(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	w.Mine(w.Submission("a"), w.Submission("b"))
	w.Mine(genchain.Pay{Dataset: 1}, genchain.Pay{Dataset: 2})
	w.Sync()
	// Dataset 2 of bounty 1 is passed off as dataset 1 of bounty 2.
	file, other := export(t, w.Indexer, 1), export(t, w.Indexer, 2)
	file.Contract.Fields = []string{"DatasetSubmitted.datasetId=bountyId", "DatasetSubmitted.bountyId=datasetId"}
	d, o := &file.Dataset, &other.Dataset
	file.Submission, d.Submission = other.Submission, o.Submission
	d.BountyID, d.DataSHA256, d.ArweaveTxID = &o.DatasetID, o.DataSHA256, o.ArweaveTxID
	wantUnpinned(t, file, fullTrust(file))
}

func TestAnotherContractsProofNeedsItsABI(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{Variant: anvil.Renamed})
	id := w.SubmitAndPay("tides.csv")
	w.Sync()
	file, dir := export(t, w.Indexer, id), t.TempDir()
	path, abi := filepath.Join(dir, "proof.json"), filepath.Join(dir, "abi.json")
	w.Do(os.WriteFile(path, world.Must(json.Marshal(file))(t), 0o600))
	w.Do(os.WriteFile(abi, anvil.Renamed.ABI(), 0o600))
	check := []string{"proof", "check", path, "--rpc", w.Proxy.URL()}
	world.Start(t, nil, check...).Wait().Want(1, "give the contract's --abi, with its --abi-field")
	world.Start(t, nil, append(check, anvil.Renamed.Flags(abi)...)...).Wait().Want(0, "its submission are proved")
}

func TestOtherABIsTravelWithTheProof(t *testing.T) {
	for _, variant := range anvil.Variants {
		t.Run(variant.Name, func(t *testing.T) {
			t.Parallel()
			w := world.New(t, world.Options{Variant: variant})
			id := w.SubmitAndPay("tides.csv")
			w.Sync()
			file := export(t, w.Indexer, id)
			trust := fullTrust(file)
			trust.Contract = world.Must(bindings.Fit(variant.Spec()))(t)
			wantVerdict(t, file, trust, proof.Proved)
			*file.Dataset.ArweaveTxID += "A"
			wantVerdict(t, file, trust, proof.Failed)
		})
	}
}

func TestBadFilesGetAClearError(t *testing.T) {
	t.Parallel()
	file := settleOnArc(t, world.SQLite)
	whole := string(world.Must(json.Marshal(file))(t))
	edited := func(old, with string) string { return strings.Replace(whole, old, with, 1) }
	for _, bad := range [][2]string{
		{"", "cut short"},
		{whole[:len(whole)/2], "cut short"},
		{whole + strings.Repeat(" ", proof.MaxFile), "larger than 32 MiB"},
		{edited(`"version":2`, `"version":3,"news":1`), "version 3"},
		{edited(`"version":2`, `"version":"2"`), `"version" holds the wrong kind of value (string)`},
		{"[]", "not a proof, since it is not a JSON object"},
		{`{"dataset_id":"2"}`, "not a proof"},
		{whole + whole, "well-formed"},
		{strings.Repeat(`{"a":`, 100_000), "well-formed"},
		{edited(`"amount":`, `"amount":"1","amount":`), `"amount" is repeated`},
		{edited(`"amount":`, `"amount":"1","Amount":`), "Amount"},
		{edited(`"amount":`, `"history":[],"amount":`), "history"},
		{edited(`"nodes":[`, `"nodes":[`+strings.Repeat(`"0x",`, 100)), "no trie is deeper"},
	} {
		if _, err := proof.Parse([]byte(bad[0])); err == nil || !strings.Contains(err.Error(), bad[1]) {
			t.Errorf("%.60q gives %v, want %q", bad[0], err, bad[1])
		}
	}
	saved := "\ufeff" + strings.ReplaceAll(string(world.Must(json.MarshalIndent(file, "", "\t"))(t)), "\n", "\r\n")
	wantVerdict(t, world.Must(proof.Parse([]byte(saved)))(t), fullTrust(file), proof.Proved)
}

// FuzzParse also checks what it parses: under the right hashes, no file proves anything new about this dataset.
func FuzzParse(f *testing.F) {
	file := settleOnArc(f, world.SQLite)
	trust := fullTrust(file)
	trust.Contract = world.Must(bindings.Fit(bindings.Spec{}))(f)
	truth, whole := proof.Check(file, trust).Proved, world.Must(json.Marshal(file))(f)
	f.Add(whole)
	f.Add(bytes.Replace(whole, []byte(`"final"`), []byte(`"verifying"`), 1))
	f.Fuzz(func(t *testing.T, content []byte) {
		parsed, err := proof.Parse(content)
		if err != nil {
			return
		}
		for _, claim := range proof.Check(parsed, trust).Proved {
			if !slices.Contains(truth, claim) && parsed.Dataset.DatasetID == file.Dataset.DatasetID {
				t.Errorf("proved %+v", claim)
			}
		}
	})
}
