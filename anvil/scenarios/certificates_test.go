package scenarios

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/core/types"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/indexer"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/validators"
)

// signedWorld is a chain that three validators sign, and an indexer that trusts them.
type signedWorld struct {
	*world.Arc
	t *testing.T
}

func newSignedWorld(t *testing.T, database world.Database, config genchain.Config) signedWorld {
	config.Validators = genchain.Validators("a", "b", "c")
	w := signedWorld{world.NewArc(t, database, config), t}
	w.pin(w.Chain.Block(0))
	return w
}

func (w signedWorld) pin(block *genchain.Block) {
	w.Config.Validators = world.Must(validators.ParseFile(block.ValidatorFile()))(w.t)
}

func (w signedWorld) requireCertificates() {
	w.Config.Finality = world.Must(finality.ParsePolicy("certified"))(w.t)
}

func (w signedWorld) wantSettled(id uint64, by finality.Attester) {
	w.t.Helper()
	wantAttested(w.t, w.WantStatus(id, lineage.StatusFinal), by)
}

func (w signedWorld) wantSetFollowed() {
	w.t.Helper()
	history := world.Must(ledger.Get(w.t.Context(), w.Ledger(), (*ledger.Snapshot).Validators))(w.t)
	got, want := world.Must(history.Present())(w.t), world.Must(validators.ParseFile(w.Chain.Head().ValidatorFile()))(w.t)
	if !reflect.DeepEqual(got, want) {
		w.t.Fatalf("the ledger has the set %+v, want %+v", got, want)
	}
}

// changeSet pays dataset 1 before all changes, 2 in the block of a removal, and 3 after all. It lists the blocks that change the set.
func (w signedWorld) changeSet() (heights []uint64) {
	w.SubmitAndPay("before")
	during := w.Submit("during")
	for _, txs := range [][]genchain.Tx{
		{genchain.RegisterValidator{Name: "d", Power: 1}},
		{genchain.ActivateValidator(4)},
		{genchain.RemoveValidator(1), genchain.Pay{Dataset: during}},
		{genchain.SetValidatorPower{ID: 4, Power: 9000}},
	} {
		heights = append(heights, w.Mine(txs...).Number)
	}
	w.SubmitAndPay("after")
	return heights
}

func hideActiveSet() proxy.Fault {
	return proxy.AlterReads(validators.ActiveSetCall, func([]byte) []byte { return nil })
}

func omitValidatorLogs(heights ...uint64) proxy.Fault {
	return proxy.OmitLogs(func(log types.Log) bool {
		return log.Address == genchain.ValidatorRegistry && slices.Contains(heights, log.BlockNumber)
	})
}

func TestValidatorsVouchForPaymentsThroughChangesOfTheSet(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := newSignedWorld(t, database, genchain.Config{})
		w.changeSet()
		w.Sync()
		w.wantSetFollowed()
		w.WantFindings()
		var attesters []string
		w.Do(w.SQL().Select(&attesters, `SELECT attested_by FROM final_settlements`))
		if !slices.Equal(attesters, []string{"validators", "validators", "validators"}) {
			t.Errorf("the view says %v", attesters)
		}

		// The stricter policy needs no certificate again, so a node that has pruned them since takes nothing away.
		w.Proxy.Add(proxy.PruneCertificates(100))
		w.requireCertificates()
		w.Config.Rescope, w.Config.Validators = true, nil
		w.Sync()
		w.wantSettled(2, finality.ByValidators)

		world.Must(w.SQL().Exec(`UPDATE ledger_certificates SET block_number = block_number + 100`))(t)
		result := world.Must(ledger.Get(t.Context(), w.Ledger(), (*ledger.Snapshot).Check))(t)
		if !strings.Contains(strings.Join(result.Differences, "\n"), "is stored with the certificate of block") {
			t.Errorf("check finds only %v", result.Differences)
		}
	})
}

func TestOmittedChangesOfTheSetAreFound(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		omitted []int
		state   proxy.Fault
	}{
		"a registration, which no state shows":     {[]int{0}, proxy.All()},
		"a removal, which no certificate shows":    {[]int{2}, proxy.All()},
		"all, with only the newest state":          {[]int{0, 1, 2, 3}, proxy.PruneState(0)},
		"an activation, with no answer from state": {[]int{1}, hideActiveSet()},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newSignedWorld(t, world.SQLite, genchain.Config{})
			heights := w.changeSet()
			for _, i := range c.omitted {
				w.Proxy.Add(omitValidatorLogs(heights[i]))
			}
			w.Proxy.Add(c.state)
			w.Sync()
			w.wantSetFollowed()
			w.wantSettled(3, finality.ByValidators)
			if findings := w.Findings(true); len(findings) > 0 {
				t.Errorf("there was a finding: %+v", findings)
			}
		})
	}
}

func TestAHiddenRemovalWithdrawsWhatTheRemovedKeysSignedOnceItIsFound(t *testing.T) {
	t.Parallel()
	w := newSignedWorld(t, world.SQLite, genchain.Config{})
	w.requireCertificates()
	before := w.SubmitAndPay("before")
	removal := w.Mine(genchain.RemoveValidator(1))
	after := w.SubmitAndPay("after")
	w.Proxy.Add(omitValidatorLogs(removal.Number), proxy.SignBlocksAs(genchain.Validators("a", "b", "c")...))
	showState := w.Proxy.Add(hideActiveSet())
	w.Sync()
	w.wantSettled(after, finality.ByValidators)

	showState()
	w.Sync()
	w.wantSettled(before, finality.ByValidators)
	w.WantHeldBack(after, lineage.StatusVerifying, lineage.ReasonCertificatePending)
	w.WantFindings(lineage.FindingCertificateInvalid)
}

func TestWithoutCertificatesPaymentsSettleAsBeforeUnlessTheyAreRequired(t *testing.T) {
	t.Parallel()
	noUpstream := proxy.Refusal(-32005, "Upstream certificate server unreachable")
	for name, c := range map[string]struct {
		fault    proxy.Fault
		findings []lineage.FindingKind
	}{
		"no method":    {fault: proxy.LackMethods(proxy.MethodCertificate)},
		"pruned":       {fault: proxy.PruneCertificates(100)},
		"rate-limited": {fault: proxy.LimitCertificates()},
		"no upstream":  {fault: proxy.Respond(noUpstream).On(proxy.MethodCertificate)},
		"other keys":   {proxy.SignBlocksAs(genchain.Validators("x")...), []lineage.FindingKind{lineage.FindingCertificateInvalid}},
		"another format": {
			proxy.Respond(proxy.Result(map[string]string{"bls": "0x01"})).On(proxy.MethodCertificate),
			[]lineage.FindingKind{lineage.FindingCertificateInvalid},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newSignedWorld(t, world.SQLite, genchain.Config{})
			id := w.SubmitAndPay("tides")
			heal := w.Proxy.Add(c.fault)
			w.Sync()
			w.wantSettled(id, finality.ByNode)
			w.WantFindings(c.findings...)

			if name == "pruned" {
				w.requireCertificates()
				w.Config.Rescope = true
				w.Sync()
				w.WantHeldBack(id, lineage.StatusVerifying, lineage.ReasonCertificatePending)
			}
			heal()
			w.Sync()
			w.wantSettled(id, finality.ByValidators)
			w.WantFindings()
		})
	}
}

func TestACertificateThatFailsOnceIsAskedForAgain(t *testing.T) {
	t.Parallel()
	w := newSignedWorld(t, world.SQLite, genchain.Config{})
	id := w.SubmitAndPay("tides")
	w.Proxy.Add(proxy.SignBlocksAs(genchain.Validators("a", "b")...).Once())
	w.Sync()
	w.wantSettled(id, finality.ByValidators)
	if findings := w.Findings(true); len(findings) > 0 {
		t.Errorf("there was a finding: %+v", findings)
	}
}

func TestAPayingBlockCostsOneCertificateOnArcAndNoneElsewhere(t *testing.T) {
	t.Parallel()
	const payments = 5
	signed := newSignedWorld(t, world.SQLite, genchain.Config{})
	elsewhere := world.NewArc(t, world.SQLite, genchain.Config{ChainID: 31337, Transfer: genchain.TransferNone})
	// The one beyond the paying blocks asks whether the set is worth following.
	for w, want := range map[*world.Arc]int{signed.Arc: payments + 1, elsewhere: 0} {
		for id := range uint64(payments) {
			w.Mine(w.Submission(strings.Repeat("x", int(id+1))), genchain.Pay{Dataset: id + 1})
		}
		w.Sync()
		w.WantStatus(payments, lineage.StatusFinal)
		if got := w.Proxy.Calls()[proxy.MethodCertificate]; got != want {
			t.Errorf("chain %d: %d certificates were asked for, want %d", w.Chain.ChainID(), got, want)
		}
	}
}

func TestCatchingUpOnTheSetHoldsNothingBack(t *testing.T) {
	t.Parallel()
	w := newSignedWorld(t, world.SQLite, genchain.Config{DeployBlock: 240})
	w.Proxy.Add(proxy.CapRangeNamingIt(4))
	id := w.SubmitAndPay("tides")
	w.Sync()
	w.wantSettled(id, finality.ByNode)
	w.WantFindings()
	w.Sync()
	w.wantSettled(id, finality.ByValidators)
}

func TestAnUpgradeOfTheValidatorRegistryCertifiesNothingUntilTheSetIsPinned(t *testing.T) {
	t.Parallel()
	w := newSignedWorld(t, world.SQLite, genchain.Config{})
	w.requireCertificates()
	before := w.SubmitAndPay("before")
	upgrade := w.Mine(genchain.UpgradeValidatorRegistry{})
	after := w.SubmitAndPay("after")
	w.Sync()
	w.WantHeldBack(after, lineage.StatusVerifying, lineage.ReasonCertificatePending)
	w.WantFindings(lineage.FindingValidatorsUnknown)

	w.pin(upgrade)
	w.Sync()
	w.wantSettled(before, finality.ByValidators)
	w.wantSettled(after, finality.ByValidators)
	w.WantFindings()
}

// forkOff returns an endpoint on a fork that pays the first dataset, while the chain pays the second.
func (w signedWorld) forkOff() *proxy.Proxy {
	w.Submit("paid on the fork")
	w.Submit("paid on the chain")
	shared := w.Chain.Head()
	fork := w.Mine(genchain.Pay{Dataset: 1})
	w.Chain.SetHead(shared)
	w.Mine(genchain.Pay{Dataset: 2})
	node := proxy.New(w.Chain.Forked(fork))
	w.t.Cleanup(node.Close)
	return node
}

func TestACertificateOutranksAnyVote(t *testing.T) {
	t.Parallel()
	w := newSignedWorld(t, world.SQLite, genchain.Config{})
	onFork := w.forkOff()
	useEndpoints(w.Indexer, onFork, newEndpoint(t, w.Chain, onFork.Instead()), w.Proxy)
	w.Config.Quorum = 2
	w.Sync()
	w.WantStatus(1, lineage.StatusPending)
	w.wantSettled(2, finality.ByValidators)
	for _, finding := range w.Findings(false) {
		if strings.Contains(finding.Detail, w.Proxy.URL()+" is on") {
			t.Errorf("the honest endpoint is blamed: %s", finding.Detail)
		}
	}
}

func TestACertificateForAnotherHashShowsAFork(t *testing.T) {
	t.Parallel()
	w := newSignedWorld(t, world.SQLite, genchain.Config{})
	onFork := w.forkOff()
	heal := w.Proxy.Add(onFork.Instead().When(func(c proxy.Call) bool { return c.Method != proxy.MethodCertificate }))
	w.Sync()
	w.WantHeldBack(1, lineage.StatusVerifying, lineage.ReasonCertificateConflict)
	w.WantFindings(lineage.FindingCertificateConflict)

	heal()
	w.Sync()
	w.Update(func(tx *ledger.Tx) error { return tx.Rewind(tx.Horizon.Violation.LastAgreed()) })
	w.Sync()
	w.WantStatus(1, lineage.StatusPending)
	w.wantSettled(2, finality.ByValidators)
	w.WantFindings()
}

func TestACertifiedSubmissionIsProvedBeforeItsDatasetIsFinal(t *testing.T) {
	t.Parallel()
	w := newSignedWorld(t, world.SQLite, genchain.Config{})
	w.requireCertificates()
	id := w.SubmitAndPay("tides")
	paid := w.Chain.Head().Number
	for _, c := range []struct {
		fault  proxy.Fault
		reason lineage.Reason
	}{
		{proxy.All(proxy.PruneCertificates(paid), proxy.PruneHistory(paid).On("eth_getBlockReceipts")), lineage.ReasonCertificatePending},
		{proxy.PruneHistory(paid).On("eth_getBlockReceipts"), lineage.ReasonAwaitingProof},
	} {
		heal := w.Proxy.Add(c.fault)
		w.Sync()
		w.WantHeldBack(id, lineage.StatusVerifying, c.reason)
		heal()
	}
	w.Sync()
	w.wantSettled(id, finality.ByValidators)
}

func TestAProofIsCheckedOfflineUnderThePinnedSet(t *testing.T) {
	t.Parallel()
	w := newSignedWorld(t, world.SQLite, genchain.Config{})
	save := func(content []byte) string {
		path := filepath.Join(t.TempDir(), "file.json")
		w.Do(os.WriteFile(path, content, 0o600))
		return path
	}
	wantSet := func(result world.Result) {
		t.Helper()
		var got validators.Set
		result.Want(0).JSON(&got)
		if want := world.Must(validators.ParseFile(w.Chain.Head().ValidatorFile()))(t); !reflect.DeepEqual(&got, want) {
			t.Errorf("it prints %+v, want %+v", got, want)
		}
	}
	w.changeSet()
	w.Mine(genchain.RegisterValidator{Name: "waiting", Power: 5})
	genesis := save(w.Chain.Block(0).ValidatorFile())
	w.CLI("sync", "--finality", "certified", "--validators", genesis).Want(0)
	w.Proxy.Add(proxy.PruneCertificates(4))
	w.CLI("doctor", "--finality", "certified").Want(0, "they are served from block 4", "verifies under the set")
	withoutStorage := newEndpoint(t, w.Chain, proxy.LackMethods("eth_getStorageAt"))
	wantSet(w.CLI("validators", "--rpc", w.Proxy.URL(), "--rpc", withoutStorage.URL(), "--validators", genesis))

	delete(w.Env, "ARCV_RPC")
	if page := getPage(t, w.Start("serve").URL()+"/datasets/3"); !strings.Contains(page, `id="attested-by"><code>validators<`) {
		t.Errorf("the payment's page does not say that validators signed it:\n%s", page)
	}
	wantSet(w.CLI("validators"))
	var exported json.RawMessage
	w.CLI("proof", "export", "3").Want(0).JSON(&exported)
	file := save(exported)
	w.CLI("proof", "check", file, "--validators", genesis).
		Want(0, "the payment and its submission are proved", "no change of the set was left out")
	w.CLI("proof", "check", file).Want(3, "not in the validator set")
}

func TestRunCertifiesNewPaymentsOnArcsPublicEndpoint(t *testing.T) {
	t.Parallel()
	w := newSignedWorld(t, world.SQLite, genchain.Config{})
	w.requireCertificates()
	w.Proxy.Add(proxy.ArcPublic(1000))
	w.Follow()
	w.AwaitStatus(w.SubmitAndPay("first"), lineage.StatusFinal)
	removal := w.Chain.Head().Number + 1
	w.Proxy.Add(omitValidatorLogs(removal))
	w.Mine(genchain.RemoveValidator(1))
	w.Mine(genchain.RemoveValidator(2))
	wantAttested(t, w.AwaitStatus(w.SubmitAndPay("second"), lineage.StatusFinal), finality.ByValidators)
}

func TestCertifiedFinalityOffArcNeedsASetOfThatChain(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	id := w.SubmitAndPay("tides")
	signers := genchain.Validators("a")
	w.Proxy.Add(proxy.SignBlocksAs(signers...))
	w.Config.Finality = world.Must(finality.ParsePolicy("certified"))(t)
	if err := w.TrySync(); !errors.Is(err, indexer.ErrNoValidators) {
		t.Errorf("with no set: %v", err)
	}
	w.Config.Validators = world.Must(validators.ParseFile(genchain.New(genchain.Config{Validators: signers}).Head().ValidatorFile()))(t)
	if err := w.TrySync(); !errors.Is(err, indexer.ErrOtherValidators) {
		t.Errorf("with Arc's chain ID: %v", err)
	}
	w.Config.Validators.ChainID = 31337
	w.Sync()
	wantAttested(t, w.WantStatus(id, lineage.StatusFinal), finality.ByValidators)
}

func TestNoSetIsPrintedThatTheEndpointsDisputeOrThatDoesNotFitState(t *testing.T) {
	t.Parallel()
	w := newSignedWorld(t, world.SQLite, genchain.Config{})
	w.Proxy.Add(proxy.PruneState(0))
	w.Chain.SetFinalityLag(1)
	if set := world.Must(w.Config.AgreedValidators(t.Context()))(t); len(set.Validators) != 3 {
		t.Errorf("from the newest state: %+v", set)
	}
	// This chain has the same blocks, and other validators.
	other := world.NewArc(t, world.SQLite, genchain.Config{Validators: genchain.Validators("a", "b", "x")})
	useEndpoints(w.Indexer, w.Proxy, other.Proxy)
	if _, err := w.Config.AgreedValidators(t.Context()); !errors.Is(err, indexer.ErrEndpointsDisagree) {
		t.Errorf("with two sets: %v", err)
	}
	other.Proxy.Add(w.Proxy.Instead().On("eth_getStorageAt"))
	if _, err := w.Config.AgreedValidators(t.Context()); !errors.Is(err, indexer.ErrSetUnreadable) {
		t.Errorf("with storage that the getter contradicts: %v", err)
	}
}
