package lineage

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

// maxNodeLag is how far a backend may plausibly trail the final blocks that others have served. State that is older is a stuck node's.
const maxNodeLag = 128

// PayableFacts are what is known of a dataset that a validator may be about to pay.
type PayableFacts struct {
	// Record is the contract's, in the newest state, which is that of Block.
	Record Record
	Block  uint64

	// Balance is the registry's, at Block or later. It is nil if the node would not tell.
	Balance *Amount
	// Reward is the bounty's in that same state, or else the one that it was created with. It is nil if neither is known.
	Reward *Uint256

	// Similar are other datasets that a ledger has under the same digest or Arweave id.
	Similar []SimilarDataset
	// Elsewhere are the datasets that other deployments have under them.
	Elsewhere []Listing
	// Decision and History are the ledger's. They are empty if there is none, or it lacks the dataset.
	Decision Decision
	History  []HistoryEntry
	// LedgerFinal is the ledger's final block, or nil.
	LedgerFinal *finality.BlockRef

	// Fetched is what a download of the record's artifact showed, or nil.
	Fetched *ArtifactEvidence
	// Revert is set if the payment was simulated and the contract refused it. It names the error, or is empty if there was none.
	Revert *string
}

// SimilarDataset has the contract's record of a possible duplicate, since the ledger may be behind a reorg.
type SimilarDataset struct {
	ID     Uint256
	Record Record
}

// Payability says whether a validator may pay a dataset.
type Payability struct {
	Answer Answer
	Reason PayableReason
	Detail string
	// Artifact is nil if the answer did not depend on it.
	Artifact *ArtifactEvidence
	// Waiver is set if the answer passes over an unsupported manifest, because a person has waived it.
	Waiver *Waiver
	// AwaitsArtifact is set if the answer is Unknown, and asking the gateways could change that.
	AwaitsArtifact bool
}

// Artifact is the commitment that the record holds.
func (r Record) Artifact() Artifact {
	return Artifact{ArweaveTxID: r.ArweaveTxID, DataSHA256: r.DataSHA256}
}

// JudgePayable says yes only for a pending record with no conflict, whose artifact is verified and archived,
// and which the registry is able to pay.
func JudgePayable(facts *PayableFacts, rules Rules) Payability {
	if facts.Record.Status == RecordNone {
		return payability(Unknown, PayableUnknownDataset,
			"the contract has no such dataset as of block %d: check the id, or wait for its submission", facts.Block)
	}
	if status := facts.Record.Status; status != RecordPending {
		return payability(No, PayableReason(status), "it is already %s", status)
	}
	if objection, found := facts.ledgerObjection(); found {
		return objection
	}
	result := payableByArtifact(facts.bestEvidence(rules), facts.manifestWaiver())
	result.AwaitsArtifact = result.Answer == Unknown
	if objection, found := facts.registryObjection(rules.Currency); found && result.Answer == Yes {
		objection.Artifact = result.Artifact
		return objection
	}
	return result
}

// registryObjection is never a no: the dataset is not at fault, and the registry may yet be topped up or unpaused.
func (f *PayableFacts) registryObjection(currency Currency) (objection Payability, found bool) {
	switch {
	case f.LedgerFinal != nil && f.LedgerFinal.Number > f.Block+maxNodeLag:
		return payability(Unknown, PayableLedgerDisagrees,
			"the node's newest state is of block %d, and the ledger is final up to block %d: use a node that is in sync",
			f.Block, f.LedgerFinal.Number), true
	case f.Balance == nil:
		return payability(Unknown, PayableBalanceUnknown,
			"the node would not give the registry's balance: add an --rpc endpoint that does"), true
	case f.Reward == nil && f.Balance.Sign() == 0:
		return payability(Unknown, PayableInsufficientBalance, "the registry holds nothing: its owner or a sponsor must fund it"), true
	case f.Reward != nil && f.Balance.Compare(f.Reward.Amount()) < 0:
		return payability(Unknown, PayableInsufficientBalance,
			"the registry holds %s, and the reward is %s: its owner or a sponsor must fund it",
			currency.describe(f.Balance.Big()), currency.describe(f.Reward.Big())), true
	case f.Revert != nil:
		return payability(Unknown, PayableWouldRevert,
			"the payment would revert with %s: check that --sender is a validator, and that the registry is not paused",
			cmp.Or(*f.Revert, "no reason")), true
	}
	return Payability{}, false
}

func payability(answer Answer, reason PayableReason, format string, args ...any) Payability {
	return Payability{Answer: answer, Reason: reason, Detail: fmt.Sprintf(format, args...)}
}

func (f *PayableFacts) ledgerObjection() (objection Payability, found bool) {
	for _, other := range f.Similar {
		if other.Record.DataSHA256 == f.Record.DataSHA256 || other.Record.ArweaveTxID == f.Record.ArweaveTxID {
			return sameArtifactAs(other.ID), true
		}
	}
	if first := NewFirstPayments(f.Elsewhere).For(f.Record.Artifact()); first != nil {
		return payability(No, PayableDuplicateElsewhere, "%s", first.describePaymentFor(f.Record.Artifact())), true
	}
	if objection, found := f.Decision.Checks.objection(); found {
		return objection, true
	}
	canonical := slices.DeleteFunc(slices.Clone(f.History), func(e HistoryEntry) bool { return e.Orphaned })
	closed := f.Decision.Payment != nil || f.Decision.Rejection != nil
	if closed || len(canonical) > 1 {
		last := canonical[len(canonical)-1]
		return payability(Unknown, PayableLedgerDisagrees,
			"the contract says pending as of block %d, but the ledger also has it %s in block %d: the node or the ledger may be behind",
			f.Block, last.Event, last.BlockNumber), true
	}
	return Payability{}, false
}

func sameArtifactAs(other Uint256) Payability {
	return payability(No, PayableLineageConflict, "dataset %s has the same digest or Arweave id", other)
}

// objection is that of a failed check of the dataset's events.
func (c *Checks) objection() (objection Payability, found bool) {
	switch {
	case c.Lineage.Result == Fail:
		return payability(No, PayableLineageConflict, "%s", c.Lineage.Detail), true
	case c.State.Result == Fail:
		return payability(No, PayableStateMismatch, "%s", c.State.Detail), true
	}
	return Payability{}, false
}

// ledgerHasSameArtifact is false of a ledger that has yet to see the reorg by which another submission took the id.
func (f *PayableFacts) ledgerHasSameArtifact() bool {
	return f.Decision.Artifact != nil && *f.Decision.Artifact == f.Record.Artifact()
}

func (f *PayableFacts) manifestWaiver() *Waiver {
	if !f.ledgerHasSameArtifact() {
		return nil
	}
	return f.Decision.ManifestWaiver()
}

// Evidence is what was fetched, or else the ledger's if that saves the download. It may be nil.
// The ledger's saves nothing if it was not conclusive, has since gone missing, or was read under other rules.
func (f *PayableFacts) Evidence(rules Rules) *ArtifactEvidence {
	held := f.Decision.ArtifactEvidence.Under(rules)
	if f.Fetched != nil || held == nil || !f.ledgerHasSameArtifact() {
		return f.Fetched
	}
	conclusive := held.HasDigest() || held.Outcome.Fails()
	if !conclusive || held.Misses > 0 || held.Outdated() {
		return nil
	}
	return held
}

// bestEvidence is what was fetched, or else what the ledger last found of the same artifact. It may be nil.
func (f *PayableFacts) bestEvidence(rules Rules) *ArtifactEvidence {
	if f.Fetched != nil || !f.ledgerHasSameArtifact() {
		return f.Fetched.Under(rules)
	}
	return f.Decision.ArtifactEvidence.Under(rules).asItStands()
}

func payableByArtifact(evidence *ArtifactEvidence, waiver *Waiver) (result Payability) {
	if evidence == nil {
		return payability(Unknown, PayableArtifactPending, "the download of its artifact has not finished")
	}
	if evidence.Outcome != ArtifactManifestUnsupported {
		waiver = nil
	}
	switch {
	case evidence.Outcome != ArtifactVerified && waiver == nil:
		result = payability(evidence.Outcome.Answer(), PayableReason(evidence.Outcome.Reason()), "%s", evidence.Detail)
	case evidence.FileServer:
		result = payability(Unknown, PayableNotArchived, "its artifact has the committed digest, but a plain file server "+
			"cannot say whether Arweave has confirmed it: add a full --gateway")
	case !evidence.IsArchived():
		result = payability(Unknown, PayableNotArchived, "its artifact has the committed digest, but Arweave has not confirmed it yet")
	case waiver != nil:
		result = payability(Yes, "", "it is pending, and its artifact has its digest and is archived; the files that it lists "+
			"were not checked, which %s waived: %s", waiver.By, waiver.Reason)
	default:
		result = payability(Yes, "", "it is pending, and its artifact is verified and archived")
	}
	result.Artifact, result.Waiver = new(*evidence), waiver
	return result
}
