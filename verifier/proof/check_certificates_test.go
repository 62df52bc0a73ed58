package proof_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/validators"
	"github.com/arcv-indexer/arcv-indexer/verifier/proof"
)

func TestCertificatesAnchorAFileOnlyUnderTheCheckersSet(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{Validators: genchain.Validators("a", "b", "c")})
	setAfter := func(block *genchain.Block) *validators.Set {
		return world.Must(validators.ParseFile(block.ValidatorFile()))(t)
	}
	genesis := setAfter(w.Chain.Block(0))
	added := w.Mine(genchain.RegisterValidator{Name: "d", Power: 9000}, genchain.ActivateValidator(4))
	submitted := w.Mine(w.Submission("tides"))
	w.Mine(genchain.RemoveValidator(1))
	paid := w.Mine(genchain.Pay{Dataset: 1})
	w.Config.Validators = genesis
	w.Sync()
	exported := world.Must(json.Marshal(world.Must((&proof.Exporter{}).Export(t.Context(), w.Ledger(), lineage.NewUint256(1)))(t)))(t)

	sign := func(height uint64, hash common.Hash, names ...string) *validators.Certificate {
		return world.Must(validators.ParseCertificate(genchain.Certificate(height, hash, genchain.Validators(names...))))(t)
	}
	others := genchain.New(genchain.Config{Validators: genchain.Validators("x")})
	otherChain := *genesis
	otherChain.ChainID++
	type certificates = proof.Certificates
	pinned := proof.Trust{Validators: genesis}
	for name, c := range map[string]struct {
		trust proof.Trust
		edit  func(*certificates)
		want  proof.Verdict
	}{
		"the genesis set":                {pinned, nil, proof.Proved},
		"a set after the first change":   {proof.Trust{Validators: setAfter(added)}, nil, proof.Proved},
		"a set after the submission":     {proof.Trust{Validators: setAfter(submitted)}, nil, proof.PaymentProved},
		"a set after the payment":        {proof.Trust{Validators: setAfter(paid)}, nil, proof.Unanchored},
		"another set":                    {proof.Trust{Validators: setAfter(others.Head())}, nil, proof.Failed},
		"another chain's set":            {proof.Trust{Validators: &otherChain}, nil, proof.Failed},
		"the built-in set":               {proof.Trust{}, nil, proof.Failed},
		"the built-in set beside a hash": {proof.Trust{PaymentBlock: []common.Hash{paid.Hash}}, nil, proof.PaymentProved},
		"a hash where certificates must": {proof.Trust{PaymentBlock: []common.Hash{paid.Hash}, Certified: true}, nil, proof.Inconclusive},

		"no certificate of the payment":    {pinned, func(c *certificates) { c.Payment = nil }, proof.Unanchored},
		"no certificate of the submission": {pinned, func(c *certificates) { c.Submission = nil }, proof.PaymentProved},
		"another block's certificate":      {pinned, func(c *certificates) { c.Payment = c.Submission }, proof.Failed},
		"a changed signature":              {pinned, func(c *certificates) { c.Payment.Signatures[0].Signature[0]++ }, proof.Failed},
		"another signed hash": {
			pinned, func(c *certificates) { c.Payment = sign(paid.Number, common.Hash{1}, "b", "c", "d") }, proof.Failed,
		},
		"a removed signer":     {pinned, func(c *certificates) { c.Payment = sign(paid.Number, paid.Hash, "a", "d") }, proof.Failed},
		"an addition left out": {pinned, func(c *certificates) { c.Changes = c.Changes[1:] }, proof.Failed},
		"a change twice":       {pinned, func(c *certificates) { c.Changes = append(c.Changes, c.Changes[1]) }, proof.Failed},
		"a change signed by its newcomer": {
			pinned, func(c *certificates) { c.Changes[0].Certificate = *sign(added.Number, added.Hash, "d") }, proof.Failed,
		},
		"a receipt of another block": {pinned, func(c *certificates) { c.Changes[1].Receipts = c.Changes[0].Receipts }, proof.Failed},
		"a change without receipts":  {pinned, func(c *certificates) { c.Changes[1].Receipts = nil }, proof.Failed},
		"changes that begin later":   {pinned, func(c *certificates) { c.ChangesAfter, c.Changes = added.Number, nil }, proof.Unanchored},
	} {
		file := world.Must(proof.Parse(exported))(t)
		if c.edit != nil {
			c.edit(file.Certificates)
		}
		report := proof.Check(file, c.trust)
		if report.Verdict != c.want {
			t.Errorf("%s: the verdict is %s, want %s: %+v", name, report.Verdict, c.want, report.Failed)
		}
		warnings := strings.Join(report.Warnings, " ")
		if warned := strings.Contains(warnings, "has no certificate"); warned != (file.Certificates.Payment == nil) {
			t.Errorf("%s: the warnings are: %s", name, warnings)
		}
		asserted := string(world.Must(json.Marshal(report.Asserted))(t))
		if c.want == proof.Proved && !strings.Contains(asserted, "no change of the set was left out") {
			t.Errorf("%s: only these are asserted: %s", name, asserted)
		}
	}
}
