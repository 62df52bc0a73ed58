package lineage

import (
	"math/big"
	"slices"

	"github.com/ethereum/go-ethereum/common"
)

// Condition is one thing that a submission must meet. It is pending if it could not be checked.
type Condition struct {
	Name   string `json:"name"`
	Result Result `json:"result"`
	Detail string `json:"detail"`
}

// submitRule is one of the checks of the contract's submitDataset. held and broken are the details of its two results.
type submitRule struct{ name, revert, held, broken string }

var (
	roleRule        = submitRule{"role", "AccessControlUnauthorizedAccount", "", "the sender lacks BUNDLER_ROLE"}
	bountyRule      = submitRule{"bounty", "UnknownBounty", "the bounty exists", "there is no such bounty"}
	contributorRule = submitRule{
		"contributor", "InvalidAddress",
		"the contributor is neither zero nor the registry", "the contributor is the zero address or the registry",
	}
	payloadRule = submitRule{
		"payload", "InvalidPayload",
		"the digest and the id are well formed", "the digest is zero, or the id is not 43 characters of A-Z a-z 0-9 _ -",
	}
	digestRule = submitRule{
		"digest_unused", "DuplicateHash",
		"the digest is not reserved", "the digest was submitted before, and stays reserved",
	}
	arweaveIDRule = submitRule{
		"id_unused", "DuplicateArweaveTxId",
		"the Arweave id is not reserved", "the Arweave id was submitted before, and stays reserved",
	}
	capacityRule = submitRule{"capacity", "CapacityExhausted", "the bounty has room", "pending and paid datasets fill the bounty"}

	submitRules = []submitRule{roleRule, bountyRule, contributorRule, payloadRule, digestRule, arweaveIDRule, capacityRule}
)

// SubmitFacts are a planned submission, and the contract's state as far as its ABI shows it.
type SubmitFacts struct {
	Registry, Contributor common.Address
	DataSHA256            common.Hash
	// WellFormedID is true of 43 characters of base64url, even if they are not the id's canonical spelling.
	WellFormedID bool
	Bounty       BountyRecord
	// These are nil where the ABI has no getter.
	BountyExists, DigestUnused, ArweaveIDUnused *bool
}

// Prediction is what the contract would make of a submission.
type Prediction struct {
	Conditions []Condition
	// Revert names the contract's error. It is nil if none is foreseen.
	Revert *string
}

// PredictSubmit applies the contract's rules in the contract's order, so the first that is broken names the revert.
// remedy says how to check what the facts cannot show.
func PredictSubmit(facts *SubmitFacts, remedy string) Prediction {
	var p Prediction
	validContributor := facts.Contributor != common.Address{} && facts.Contributor != facts.Registry
	validPayload := facts.DataSHA256 != common.Hash{} && facts.WellFormedID

	p.add(roleRule, Skipped, remedy)
	p.apply(bountyRule, facts.BountyExists, remedy)
	p.apply(contributorRule, &validContributor, remedy)
	p.apply(payloadRule, &validPayload, remedy)
	p.apply(digestRule, facts.DigestUnused, remedy)
	p.apply(arweaveIDRule, facts.ArweaveIDUnused, remedy)
	if facts.BountyExists != nil && !*facts.BountyExists {
		p.add(capacityRule, Skipped, bountyRule.broken)
	} else {
		p.apply(capacityRule, facts.Bounty.hasRoom(), remedy)
	}
	return p
}

// hasRoom is nil if the ABI lacks one of the counters.
func (b *BountyRecord) hasRoom() *bool {
	if b.TargetCount == nil || b.PendingCount == nil || b.PaidCount == nil {
		return nil
	}
	taken := new(big.Int).Add(b.PendingCount.Big(), b.PaidCount.Big())
	return new(taken.Cmp(b.TargetCount.Big()) < 0)
}

func (p *Prediction) add(rule submitRule, result Result, detail string) {
	p.Conditions = append(p.Conditions, Condition{rule.name, result, detail})
}

// apply records a rule's result. holds is nil if the ABI cannot tell.
func (p *Prediction) apply(rule submitRule, holds *bool, remedy string) {
	switch {
	case holds == nil:
		p.add(rule, Pending, "the ABI has no getter for this: "+remedy)
	case *holds:
		p.add(rule, Pass, rule.held)
	default:
		if p.Revert == nil {
			p.Revert = new(rule.revert)
		}
		p.add(rule, Fail, rule.broken)
	}
}

// ExplainRevert words one of submitDataset's documented errors. It is "" for any other.
func ExplainRevert(name string) string {
	for _, rule := range submitRules {
		if rule.revert == name {
			return rule.broken
		}
	}
	return ""
}

// UploadConditions cover what the contract accepts blindly. idFault is why the Arweave id is not canonical, or nil.
func UploadConditions(idFault error, evidence *ArtifactEvidence) []Condition {
	if idFault != nil {
		return []Condition{{"canonical_id", Fail, idFault.Error()}, {"artifact", Skipped, "only a canonical id is fetched"}}
	}
	result := map[Answer]Result{Yes: Pass, No: Fail, Unknown: Pending}[evidence.Outcome.Answer()]
	return []Condition{{"canonical_id", Pass, "the id has no other spelling"}, {"artifact", result, evidence.Detail}}
}

// AllMet is No if a condition fails, and otherwise Unknown if one is pending.
func AllMet(conditions []Condition) Answer {
	has := func(result Result) bool {
		return slices.ContainsFunc(conditions, func(c Condition) bool { return c.Result == result })
	}
	switch {
	case has(Fail):
		return No
	case has(Pending):
		return Unknown
	}
	return Yes
}
