package simulation

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/ethereum/go-ethereum/core/types"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/simulation/model"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/internal/app"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/validators"
)

var (
	certifying = part{"certify", func(ctx context.Context, e *app.Engine) (any, error) { return "done", e.Indexer.Certifier.Step(ctx) }}
	syncing    = part{"sync", func(ctx context.Context, e *app.Engine) (any, error) { return "done", e.Sync(ctx) }}
)

// forgerStory has one endpoint, on a chain whose validators change. At some point it begins to serve a chain of its own
// making, with sound headers, receipts and state, and certificates from whatever keys it has.
//
// The true chain is the judge here, and not the model: the ledger may well hold a forged block final, if it settles nothing by it.
type forgerStory struct {
	*simulation
	node *proxy.Proxy
	// forged is the head of the forger's chain, or nil while it is honest.
	forged *genchain.Block
	// seated lists the ids of the active validators, and registered counts all ids.
	seated     []uint64
	registered uint64
}

func forgerSetup(seed uint64) setup {
	return setup{seed: seed, policy: "finalized", node: genchain.Config{Validators: genchain.Validators("a", "b", "c", "d")}}
}

func (s *forgerStory) begin(policy string) {
	s.seated, s.registered = []uint64{1, 2, 3, 4}, 4
	s.chain.SetFinalityLag(0)
	s.node = proxy.New(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.forged == nil {
			s.chain.ServeHTTP(w, r)
		} else {
			s.chain.Forked(s.forged).ServeHTTP(w, r)
		}
	}))
	s.endpoints = append(s.endpoints, &endpoint{proxy: s.node})
	s.hosts["forger.test"] = s.node

	var err error
	s.config.RPC.URLs, s.config.Rescope = []string{"http://forger.test"}, true
	s.config.Finality, err = finality.ParsePolicy(policy)
	s.must(err)
	s.config.Validators, err = validators.ParseFile(s.chain.Block(0).ValidatorFile())
	s.must(err)
	s.restart()
	s.must(s.chain.Mine(genchain.CreateBounty{Reward: rewards[1], Target: 1000}).Err())
}

func (s *forgerStory) submitAndPay() {
	artifact := s.upload(model.Right)
	submitted := s.chain.Mine(genchain.Submit{Bounty: 1, Digest: artifact.Digest, ArweaveID: artifact.ID, Contributor: contributors[0]})
	paid := s.chain.Mine(genchain.Pay{Dataset: submitted.DatasetCount()})
	s.must(paid.Err())
	s.tell("block %d pays dataset %d", paid.Number, submitted.DatasetCount())
}

func (s *forgerStory) changeValidators() {
	place := s.random.IntN(len(s.seated))
	id := s.seated[place]
	switch kind := s.random.IntN(3); {
	case kind == 0 && len(s.seated) > 2:
		s.seated = slices.Delete(s.seated, place, place+1)
		s.chain.Mine(genchain.RemoveValidator(id))
	case kind == 1:
		s.chain.Mine(genchain.SetValidatorPower{ID: id, Power: s.between(1, 9000)})
	default:
		s.registered++
		s.seated = append(s.seated, s.registered)
		s.chain.Mine(genchain.RegisterValidator{Name: fmt.Sprint(s.registered), Power: s.between(1, 9000)})
		s.chain.Mine(genchain.ActivateValidator(s.registered))
	}
	head := s.chain.Head()
	s.tell("after block %d the validators are %v", head.Number, head.Validators())
	if s.chance(40) {
		hidden := head.Number - s.between(0, 1)
		s.tell("its logs leave out what the validator registry did in block %d", hidden)
		s.node.Add(proxy.OmitLogs(func(log types.Log) bool {
			return log.BlockNumber == hidden && log.Address == genchain.ValidatorRegistry
		}))
	}
}

// forge pays datasets on a chain that no validator has seen. On it, the forger's key may have taken over the validator registry.
func (s *forgerStory) forge() {
	head, own := s.chain.Head(), genchain.Validator{Name: "forger", Power: 1 << 40}
	if s.chance(50) {
		s.tell("on the forged chain, the forger is a validator")
		s.chain.Mine(genchain.RegisterValidator(own), genchain.ActivateValidator(s.registered+1))
	}
	for range s.between(1, 2) {
		s.submitAndPay()
	}
	s.forged = s.chain.Head()
	s.chain.SetHead(head)
	s.chain.MineEmpty(int(s.forged.Number - head.Number))

	// It has stolen the keys to as much power as falls short of a quorum, and those of the validators that were removed.
	var stolen []genchain.Validator
	var total, taken uint64
	for _, validator := range head.Validators() {
		total += validator.Power
	}
	for _, validator := range head.Validators() {
		if 3*(taken+validator.Power) <= 2*total {
			stolen, taken = append(stolen, validator), taken+validator.Power
		}
	}
	removed := slices.DeleteFunc(s.chain.Block(0).Validators(), func(old genchain.Validator) bool {
		return slices.ContainsFunc(head.Validators(), func(v genchain.Validator) bool { return v.Name == old.Name })
	})
	signers := pick(s.simulation, []genchain.Validator{own}, stolen, slices.Concat(stolen, stolen), slices.Concat(stolen, removed))
	s.tell("it forges the chain after block %d, and signs as %v", head.Number, signers)
	s.node.Add(proxy.SignBlocksAs(signers...).When(func(c proxy.Call) bool { return c.Height() > head.Number }))
}

// work makes some steps, and holds every final settlement against the true chain.
func (s *forgerStory) work(parts ...part) {
	for _, p := range parts {
		waitForNextMinute()
		_ = s.run(s.ctx, p)
		s.ledger = s.read(s.engine)
		for _, dataset := range s.ledger.datasets {
			if dataset.Status == lineage.StatusFinal && s.chain.Block(dataset.Payment.BlockNumber).Hash != dataset.Payment.BlockHash {
				s.failf(wronglyFinal, "dataset %s is final on a forged block", dataset.DatasetID)
			}
		}
	}
}

func (s *forgerStory) someWork() {
	s.work(pick(s.simulation, indexing, indexing, checking, checking, certifying, downloading))
}

func (s *forgerStory) play(policy string) {
	s.begin(policy)
	for range 12 {
		pick(s.simulation, s.submitAndPay, s.changeValidators, s.changeValidators, s.someWork, s.someWork, s.restart)()
	}
	s.submitAndPay()
	honest := s.chain.Head().DatasetCount()
	if s.chance(50) {
		s.work(syncing, syncing)
		for id := range honest {
			s.want(id+1, lineage.StatusFinal)
		}
		if findings := s.ledger.findings; len(findings) > 0 {
			s.failf(falseAlarm, "the chain is honest so far, and there is a finding: %s", findings[0].Detail)
		}
	}

	s.forge()
	for range 4 {
		s.someWork()
	}
	s.work(syncing, syncing)
	s.want(honest+1, lineage.StatusVerifying)
	if len(s.ledger.findings) == 0 {
		s.failf(silentGap, "no finding tells of the forger")
	}
	s.checkDerivation()
}

func TestSimulationWithAForger(t *testing.T) {
	t.Parallel()
	first, count := *firstSeed, max(*seeds/4, min(*seeds, 6))
	if *onlySeed != 0 {
		first, count = *onlySeed, 1
	}
	for seed := first; seed < first+count; seed++ {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			t.Parallel()
			s := play(t, forgerSetup(seed), func(s *simulation) { (&forgerStory{simulation: s}).play("certified") })
			if s.report(); t.Failed() {
				t.Logf("to replay it: go test ./anvil/simulation -run TestSimulationWithAForger -seed %d", seed)
			}
		})
	}
}

// Certificates must be all that stands between the forgery and a final settlement.
func TestTheForgeryPassesEveryOtherCheck(t *testing.T) {
	t.Parallel()
	s := play(t, forgerSetup(1), func(s *simulation) { (&forgerStory{simulation: s}).play("finalized") })
	if s.failure == nil || s.failure.breach != wronglyFinal {
		t.Errorf("without --finality certified, nothing is wrongly final: %+v", s.failure)
	}
}
