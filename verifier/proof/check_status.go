package proof

import (
	"fmt"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// checkStatus covers what no receipt shows. Without a node it can only be wrong in itself.
func (c *checker) checkStatus() {
	d := c.dataset
	switch d.Status {
	case lineage.StatusDisputed, lineage.StatusRejected:
		c.fail("status", d.Status, "the indexer itself says that the settlement does not stand: %s", d.Reason)
	case lineage.StatusConfirming, lineage.StatusVerifying:
		c.warn(fmt.Sprintf("The settlement is NOT final: it was still %s (%s) when the file was written.", d.Status, quoted(d.Reason)))
	case lineage.StatusFinal:
		if flaw := c.flawOfFinal(); flaw != "" {
			c.fail("status", d.Status, "%s", flaw)
		}
	default:
		c.fail("status", d.Status, "a paid dataset cannot have it")
	}
	if len(d.ExtraPayments) > 0 {
		c.fail("extra_payments", len(d.ExtraPayments), "the file itself says that it was paid more than once")
	}
	c.checkWaivers()
	c.checkAttester()
	c.hold("finalized_at", orNull(d.FinalizedAt), doubtIndexer)
	c.hold("policy", c.file.Policy.Finality, doubtIndexer+"; --finality says what a node is asked")
	c.hold("status", d.Status, doubtIndexer+", as far as anything above is")
}

// neverSkipped are the checks that apply to every paid dataset.
var neverSkipped = []lineage.CheckName{lineage.CheckLineage, lineage.CheckFinality, lineage.CheckReceipt, lineage.CheckState}

// flawOfFinal says why no indexer would have called the file's dataset final, or is empty.
func (c *checker) flawOfFinal() string {
	d := c.dataset
	unmet := slices.Concat(d.Checks.With(lineage.Pending), d.Checks.With(lineage.Fail))
	if !c.file.claimsAmountCheck() {
		unmet = slices.DeleteFunc(unmet, func(name lineage.CheckName) bool { return name == lineage.CheckAmount })
	}
	for _, name := range d.Checks.With(lineage.Skipped) {
		if slices.Contains(neverSkipped, name) {
			unmet = append(unmet, name)
		}
	}
	wantOutcome := lineage.ArtifactVerified
	if d.Checks.Artifact.Waiver != nil {
		wantOutcome = lineage.ArtifactManifestUnsupported
	}

	switch {
	case len(unmet) > 0:
		return fmt.Sprintf("the file says that these checks have not passed: %v", unmet)
	case d.Reason != "":
		return fmt.Sprintf("the file gives a reason why it is not: %s", d.Reason)
	case d.Submission == nil || d.BountyID == nil || d.DataSHA256 == nil || d.ArweaveTxID == nil:
		return "the file lacks the submission, or its bounty, digest or Arweave id"
	case d.Checks.Artifact.Result == lineage.Skipped && d.Checks.Artifact.Waiver == nil:
		return "the file says that the artifact was not checked, and that nobody waived it"
	case c.file.Artifact == nil || c.file.Artifact.Outcome != wantOutcome:
		return fmt.Sprintf("the file's artifact evidence does not have the outcome %s", wantOutcome)
	case c.file.Artifact.Confirmation().Denied(), orNull(d.Archived) == false:
		return "the file itself says that Arweave has not confirmed the artifact"
	}
	return ""
}

// checkWaivers lists each waiver. Nothing signs one, so it is always the file's word.
func (c *checker) checkWaivers() {
	for i, check := range c.dataset.Checks.InOrder() {
		name, waiver := lineage.CheckNames[i], check.Waiver
		if waiver == nil {
			continue
		}
		claim := fmt.Sprintf("checks.%s.waiver", name)
		told := fmt.Sprintf("waived by %s: %s", waiver.By, waiver.Reason)
		switch {
		case name != lineage.CheckAmount && name != lineage.CheckArtifact:
			c.fail(claim, told, "this check cannot be waived")
		case check.Result != lineage.Skipped:
			c.fail(claim, told, "a waived check is skipped, and this one is %s", check.Result)
		default:
			c.hold(claim, told, doubtIndexer)
			c.warn(fmt.Sprintf("The indexer skipped the %s check. The file says that it was %s", name, quoted(told)))
		}
	}
}
