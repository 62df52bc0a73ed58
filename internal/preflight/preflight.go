// Package preflight foresees the contract's answer to a submission, and checks its artifact. It sends no transaction.
package preflight

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/internal/contractstate"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

// Checker has what the question takes. Only Ledger, which knows of endpoints on a fork, may be nil.
type Checker struct {
	Registry  chain.Registry
	Artifacts *verifier.Artifacts
	Ledger    *ledger.Ledger
	Rules     lineage.Rules
}

// Submission is what a bundler is about to register.
type Submission struct {
	Bounty      lineage.Uint256
	Contributor common.Address
	lineage.Artifact
	// Sender is the bundler, or nil to leave its role out of the question.
	Sender *common.Address
}

// Forecast says whether a submission should be sent.
type Forecast struct {
	Answer lineage.Answer `json:"answer"`
	// Revert names the contract's error. It is nil if none is foreseen.
	Revert *string `json:"revert"`
	// Simulated is true if the contract itself was run, and false if its rules were applied to its state.
	Simulated  bool        `json:"simulated"`
	DataSHA256 common.Hash `json:"data_sha256"`
	// Archived is nil while unknown. It does not decide the answer.
	Archived *bool               `json:"archived"`
	Checks   []lineage.Condition `json:"checks"`
}

// ArgumentError means that the ABI's submitDataset cannot take the submission.
type ArgumentError struct{ error }

func (e ArgumentError) Unwrap() error { return e.error }

// Check runs the contract if it can, and otherwise applies the contract's rules to its state.
func (c *Checker) Check(ctx context.Context, s Submission) (*Forecast, error) {
	// The download comes first, so that the contract's answer is the fresher.
	evidence, err := c.Artifacts.Check(ctx, s.Artifact, nil)
	if err != nil {
		return nil, err
	}
	if err := contractstate.NewReader(c.Registry, c.Ledger).ExcludeForks(ctx); err != nil {
		return nil, err
	}
	simulated := s.Sender != nil && c.Registry.Contract.Features().Submit
	predict := c.applyRules
	if simulated {
		predict = c.simulate
	}
	prediction, err := predict(ctx, s)
	if err != nil {
		return nil, err
	}
	upload := lineage.UploadConditions(arweave.CheckID(s.ArweaveTxID), evidence.Under(c.Rules))
	checks := slices.Concat(prediction.Conditions, upload)
	return &Forecast{
		Answer: lineage.AllMet(checks), Revert: prediction.Revert, Simulated: simulated,
		DataSHA256: s.DataSHA256, Archived: evidence.Archived, Checks: checks,
	}, nil
}

func (c *Checker) simulate(ctx context.Context, s Submission) (lineage.Prediction, error) {
	contract := c.Registry.Contract
	call, err := contract.SubmitCall(s.Bounty, s.DataSHA256, s.ArweaveTxID, s.Contributor)
	if err != nil {
		return lineage.Prediction{}, ArgumentError{err}
	}
	result, err := c.Registry.Client.Simulate(ctx, *s.Sender, c.Registry.Address, call)
	if err != nil {
		return lineage.Prediction{}, err
	}
	if !result.Reverted {
		accepted := lineage.Condition{Name: "submission", Result: lineage.Pass, Detail: "the contract accepts it from this sender"}
		return lineage.Prediction{Conditions: []lineage.Condition{accepted}}, nil
	}
	name := contract.RevertName(result.Data)
	detail := cmp.Or(lineage.ExplainRevert(name), "the contract refuses it")
	if name == "" {
		detail += " without a reason, as it would if --abi were another contract's"
	}
	refused := lineage.Condition{Name: "submission", Result: lineage.Fail, Detail: detail}
	return lineage.Prediction{Conditions: []lineage.Condition{refused}, Revert: &name}, nil
}

func (c *Checker) applyRules(ctx context.Context, s Submission) (lineage.Prediction, error) {
	facts, err := c.readFacts(ctx, s)
	if err != nil {
		return lineage.Prediction{}, err
	}
	remedy := "give --sender to run the submission itself"
	if !c.Registry.Contract.Features().Submit {
		remedy = "give --sender, and an --abi with submitDataset, to run the submission itself"
	}
	return lineage.PredictSubmit(facts, remedy), nil
}

// readFacts reads all that the ABI has getters for, from the newest state.
func (c *Checker) readFacts(ctx context.Context, s Submission) (*lineage.SubmitFacts, error) {
	contract := c.Registry.Contract
	state, err := c.Registry.Latest(ctx, chain.StateQuery{Bounties: []lineage.Uint256{s.Bounty}, Count: true})
	if err != nil {
		return nil, err
	}
	bounty, found := state.Bounties[s.Bounty]
	idErr := arweave.CheckID(s.ArweaveTxID)
	facts := &lineage.SubmitFacts{
		Registry: c.Registry.Address, Contributor: s.Contributor, DataSHA256: s.DataSHA256, Bounty: bounty,
		WellFormedID: idErr == nil || errors.Is(idErr, arweave.ErrAlias),
	}
	// The contract knows a bounty by its sponsor, so a record without one shows nothing.
	if contract.Features().Bounties && (!found || bounty.Sponsor != nil) {
		facts.BountyExists = &found
	}
	if facts.DigestUnused, err = c.unused(ctx, state.Last.Number, contract.UsedHashCall(s.DataSHA256)); err != nil {
		return nil, err
	}
	facts.ArweaveIDUnused, err = c.unused(ctx, state.Last.Number, contract.UsedArweaveTxIDCall(s.ArweaveTxID))
	return facts, err
}

// unused asks a getter of reservations. It is nil if the ABI has none.
func (c *Checker) unused(ctx context.Context, lowest uint64, call []byte) (*bool, error) {
	if call == nil {
		return nil, nil
	}
	results, _, err := c.Registry.Client.LatestCalls(ctx, lowest, c.Registry.Address, [][]byte{call})
	if err != nil {
		return nil, err
	}
	used, err := c.Registry.Contract.DecodeBool(results[0].Data)
	if err != nil {
		return nil, err
	}
	return new(!used), nil
}
