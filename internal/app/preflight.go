package app

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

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
	Answer Answer `json:"answer"`
	// Revert names the contract's error. It is nil if none is foreseen.
	Revert *string `json:"revert"`
	// Simulated is true if the contract itself was run, and false if its rules were applied to its state.
	Simulated  bool        `json:"simulated"`
	DataSHA256 common.Hash `json:"data_sha256"`
	// Archived is nil while unknown. It does not decide the answer.
	Archived *bool       `json:"archived"`
	Checks   []Condition `json:"checks"`
}

// Condition is one thing that a submission must meet. It is pending if it could not be checked.
type Condition struct {
	Name   string         `json:"name"`
	Result lineage.Result `json:"result"`
	Detail string         `json:"detail"`
}

// rule is one of the checks of submitDataset.
type rule struct{ name, revert, held, broken string }

// The rules, in the contract's order.
var (
	roleRule      = rule{"role", "AccessControlUnauthorizedAccount", "", "the sender lacks BUNDLER_ROLE"}
	bountyRule    = rule{"bounty", "UnknownBounty", "the bounty exists", "there is no such bounty"}
	recipientRule = rule{"contributor", "InvalidAddress", "the contributor is neither zero nor the registry", "the contributor is the zero address or the registry"}
	payloadRule   = rule{"payload", "InvalidPayload", "the digest and the id are well formed", "the digest is zero, or the id is not 43 characters of A-Z a-z 0-9 _ -"}
	digestRule    = rule{"digest_unused", "DuplicateHash", "the digest is not reserved", "the digest was submitted before, and stays reserved"}
	idRule        = rule{"id_unused", "DuplicateArweaveTxId", "the Arweave id is not reserved", "the Arweave id was submitted before, and stays reserved"}
	capacityRule  = rule{"capacity", "CapacityExhausted", "the bounty has room", "pending and paid datasets fill the bounty"}

	submissionRules = []rule{roleRule, bountyRule, recipientRule, payloadRule, digestRule, idRule, capacityRule}
)

// Preflight foresees the contract's answer to a submission, and checks its artifact. It sends no transaction.
func (q *Inquiry) Preflight(ctx context.Context, s Submission) (*Forecast, error) {
	// The download comes first, so that the contract's answer is the fresher.
	evidence, err := q.artifacts.Check(ctx, s.Artifact, nil)
	if err != nil {
		return nil, err
	}
	evidence = *evidence.Under(q.rules)
	if _, _, err := q.compareHeads(ctx); err != nil {
		return nil, err
	}
	f := &Forecast{DataSHA256: s.DataSHA256, Archived: evidence.Archived, Simulated: s.Sender != nil && q.registry.Contract.Features().Submit}
	if f.Simulated {
		err = q.simulate(ctx, s, f)
	} else {
		err = q.applyRules(ctx, s, f)
	}
	if err != nil {
		return nil, err
	}

	if err := arweave.CheckID(s.ArweaveTxID); err != nil {
		f.add("canonical_id", lineage.Fail, err.Error())
		f.add("artifact", lineage.Skipped, "only a canonical id is fetched")
	} else {
		f.add("canonical_id", lineage.Pass, "the id has no other spelling")
		f.add("artifact", map[Answer]lineage.Result{Yes: lineage.Pass, No: lineage.Fail, Unknown: lineage.Pending}[answerFor(evidence.Outcome)], evidence.Detail)
	}
	switch {
	case f.has(lineage.Fail):
		f.Answer = No
	case f.has(lineage.Pending):
		f.Answer = Unknown
	default:
		f.Answer = Yes
	}
	return f, nil
}

func (f *Forecast) add(name string, result lineage.Result, detail string) {
	f.Checks = append(f.Checks, Condition{name, result, detail})
}

func (f *Forecast) has(result lineage.Result) bool {
	return slices.ContainsFunc(f.Checks, func(c Condition) bool { return c.Result == result })
}

func (q *Inquiry) simulate(ctx context.Context, s Submission, f *Forecast) error {
	contract := q.registry.Contract
	call, err := contract.SubmitCall(s.Bounty, s.DataSHA256, s.ArweaveTxID, s.Contributor)
	if err != nil {
		return WrongSettings(err)
	}
	result, err := q.registry.Client.Simulate(ctx, *s.Sender, q.registry.Address, call)
	if err != nil {
		return err
	}
	if !result.Reverted {
		f.add("submission", lineage.Pass, "the contract accepts it from this sender")
		return nil
	}
	name, detail := contract.RevertName(result.Data), "the contract refuses it"
	if i := slices.IndexFunc(submissionRules, func(r rule) bool { return r.revert == name }); i >= 0 {
		detail = submissionRules[i].broken
	} else if name == "" {
		detail += " without a reason, as it would if --abi were another contract's"
	}
	f.Revert = &name
	f.add("submission", lineage.Fail, detail)
	return nil
}

// applyRules reads the newest state, and makes every check that the ABI has getters for.
func (q *Inquiry) applyRules(ctx context.Context, s Submission, f *Forecast) error {
	contract := q.registry.Contract
	state, err := q.registry.Latest(ctx, chain.StateQuery{Bounties: []lineage.Uint256{s.Bounty}, Count: true})
	if err != nil {
		return err
	}
	digestUnused, err := q.unused(ctx, state.Last.Number, contract.UsedHashCall(s.DataSHA256))
	if err != nil {
		return err
	}
	idUnused, err := q.unused(ctx, state.Last.Number, contract.UsedArweaveTxIDCall(s.ArweaveTxID))
	if err != nil {
		return err
	}
	var exists, hasRoom *bool
	bounty, found := state.Bounties[s.Bounty]
	if contract.Features().Bounties && (!found || bounty.Sponsor != nil) {
		exists = &found
	}
	if bounty.TargetCount != nil && bounty.PendingCount != nil && bounty.PaidCount != nil {
		hasRoom = new(new(big.Int).Add(bounty.PendingCount.Big(), bounty.PaidCount.Big()).Cmp(bounty.TargetCount.Big()) < 0)
	}
	idErr := arweave.CheckID(s.ArweaveTxID)

	remedy := "give --sender to run the submission itself"
	if !contract.Features().Submit {
		remedy = "give --sender, and an --abi with submitDataset, to run the submission itself"
	}
	f.add(roleRule.name, lineage.Skipped, remedy)
	f.apply(bountyRule, exists, remedy)
	f.apply(recipientRule, new(s.Contributor != common.Address{} && s.Contributor != q.registry.Address), remedy)
	f.apply(payloadRule, new(s.DataSHA256 != common.Hash{} && (idErr == nil || errors.Is(idErr, arweave.ErrAlias))), remedy)
	f.apply(digestRule, digestUnused, remedy)
	f.apply(idRule, idUnused, remedy)
	if exists != nil && !*exists {
		f.add(capacityRule.name, lineage.Skipped, bountyRule.broken)
	} else {
		f.apply(capacityRule, hasRoom, remedy)
	}
	return nil
}

// apply records a rule's result. holds is nil if the ABI cannot tell.
func (f *Forecast) apply(r rule, holds *bool, remedy string) {
	switch {
	case holds == nil:
		f.add(r.name, lineage.Pending, "the ABI has no getter for this: "+remedy)
	case *holds:
		f.add(r.name, lineage.Pass, r.held)
	default:
		if f.Revert == nil {
			f.Revert = &r.revert
		}
		f.add(r.name, lineage.Fail, r.broken)
	}
}

// unused asks a getter of reservations. It is nil if the ABI has none.
func (q *Inquiry) unused(ctx context.Context, lowest uint64, call []byte) (*bool, error) {
	if call == nil {
		return nil, nil
	}
	results, _, err := q.registry.Client.LatestCalls(ctx, lowest, q.registry.Address, [][]byte{call})
	if err != nil {
		return nil, err
	}
	used, err := q.registry.Contract.DecodeBool(results[0].Data)
	if err != nil {
		return nil, err
	}
	return new(!used), nil
}
