package scenarios

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/internal/app"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func TestAtTheHeadAPaymentCostsOnlyItsCertificate(t *testing.T) {
	t.Parallel()
	w := newSignedWorld(t, world.SQLite, genchain.Config{})
	lone, afterHidden, afterShown := w.Submit("lone"), w.Submit("after a hidden removal"), w.Submit("after a shown one")
	engine := world.Must(app.Open(t.Context(), w.Config))(t)
	defer engine.Close()
	w.Do(engine.Sync(t.Context()))
	pay := func(id uint64) {
		w.Mine(genchain.Pay{Dataset: id})
		world.Must(engine.Indexer.CatchUp(t.Context()))(t)
		w.Proxy.ResetCalls()
		w.Do(engine.ChainChecks.Drain(t.Context()))
	}

	heal := w.Proxy.Add(func(c proxy.Call, next proxy.Next) proxy.Answer {
		if c.Method == "eth_call" && strings.Contains(string(c.Params[0]), genchain.ValidatorRegistry.Hex()) {
			t.Error("the validator registry's state is read before final")
		}
		return next(c)
	})
	pay(lone)
	w.wantSettled(lone, finality.ByValidators)
	if calls := w.Proxy.Calls(); calls[proxy.MethodCertificate] != 1 || calls["eth_getLogs"] != 0 {
		t.Errorf("the calls were %v", calls)
	}
	heal()

	// A removal that the logs hide is found by the next round, which withdraws what the removed key signed.
	hidden := w.Mine(genchain.RemoveValidator(1))
	heal = w.Proxy.Add(omitValidatorLogs(hidden.Number), proxy.SignBlocksAs(genchain.Validators("a", "b", "c")...).When(above(hidden)))
	pay(afterHidden)
	w.Do(engine.Indexer.Certifier.Step(t.Context()))
	w.wantSettled(afterHidden, finality.ByNode)
	heal()
	w.Do(engine.Indexer.Certifier.Step(t.Context()))
	w.WantFindings()

	// One that they show counts at once.
	shown := w.Mine(genchain.RemoveValidator(2))
	w.Proxy.Add(proxy.SignBlocksAs(genchain.Validators("b", "c")...).When(above(shown)))
	pay(afterShown)
	w.wantSettled(afterShown, finality.ByNode)
	w.WantFindings(lineage.FindingCertificateInvalid)
}

// above matches the calls for the certificates of later blocks.
func above(block *genchain.Block) func(proxy.Call) bool {
	return func(c proxy.Call) bool {
		var height uint64
		return c.Method == proxy.MethodCertificate && json.Unmarshal(c.Params[0], &height) == nil && height > block.Number
	}
}

func TestOmittedChangesThatUndoEachOtherAreFound(t *testing.T) {
	t.Parallel()
	w := newSignedWorld(t, world.SQLite, genchain.Config{})
	w.requireCertificates()
	registered := w.Mine(genchain.RegisterValidator{Name: "guest", Power: 9000})
	came := w.Mine(genchain.ActivateValidator(4))
	during := w.SubmitAndPay("during")
	went := w.Mine(genchain.RemoveValidator(4))
	after := w.SubmitAndPay("after")
	w.Proxy.Add(omitValidatorLogs(registered.Number, came.Number, went.Number))
	w.Sync()
	w.wantSetFollowed()
	w.wantSettled(during, finality.ByValidators)
	w.wantSettled(after, finality.ByValidators)
	w.WantFindings()
}

func TestAMissingCertificateIsToldWithItsCause(t *testing.T) {
	t.Parallel()
	w := newSignedWorld(t, world.SQLite, genchain.Config{})
	w.SubmitAndPay("older than the set")
	set := filepath.Join(t.TempDir(), "validators.json")
	w.Do(os.WriteFile(set, w.Chain.Head().ValidatorFile(), 0o600))
	w.SubmitAndPay("pruned")
	heal := w.Proxy.Add(proxy.PruneCertificates(w.Chain.Head().Number))
	wantLogged := func(result world.Result, phrase string) {
		t.Helper()
		if !strings.Contains(result.Stderr, phrase) {
			t.Errorf("%q is not in the log: %s", phrase, result.Stderr)
		}
	}
	wantLogged(w.CLI("sync", "--finality", "certified", "--validators", set).Want(0), "give an older --validators")
	w.CLI("doctor", "--finality", "certified").Want(0, "it certifies only blocks after")
	wantLogged(w.CLI("proof", "export", "1").Want(0), "no later than the ledger's first validator set")

	server := w.Start("serve").URL()
	page := func() string { return getPage(t, server+"/datasets/2") }
	if text := page(); !strings.Contains(text, "The proof lacks a certificate") || !strings.Contains(text, "which holds the submission") {
		t.Errorf("the page does not tell of the submission's certificate: %s", text)
	}
	heal()
	w.CLI("sync", "--finality", "certified").Want(0)
	if text := page(); strings.Contains(text, "proof-lacks") {
		t.Errorf("the page finds fault with a whole proof: %s", text)
	}
}
