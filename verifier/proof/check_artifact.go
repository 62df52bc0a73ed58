package proof

import "github.com/arcv-indexer/arcv-indexer/lineage"

// ArtifactVerdict says whether the checker saw the artifact, and what that showed.
type ArtifactVerdict string

// The verdicts on an artifact. Only ArtifactVerified ties its bytes to the payment.
const (
	ArtifactNotChecked ArtifactVerdict = "not_checked"
	ArtifactFailed     ArtifactVerdict = "failed"
	// ArtifactInconclusive means that it, or a shard, could not be had or read.
	ArtifactInconclusive ArtifactVerdict = "inconclusive"
	// ArtifactUnanchored means that it has a digest that is only the file's word.
	ArtifactUnanchored ArtifactVerdict = "unanchored"
	ArtifactVerified   ArtifactVerdict = "verified"
)

// checkArtifact judges the local copy and the gateways' alike. If there are both, the worse verdict stands.
func (c *checker) checkArtifact(digestDoubt string) {
	local, fetched := c.trust.Artifact, c.trust.Fetched
	if local == nil && fetched == nil {
		c.hold("artifact", c.dataset.Checks.Artifact.Result,
			doubtIndexer+"; --gateway fetches it, and --artifact hashes your own copy")
	}
	for _, evidence := range []*lineage.ArtifactEvidence{local, fetched, c.file.Artifact} {
		if evidence != nil && evidence.List != "" && evidence.Outcome == lineage.ArtifactVerified {
			c.warn("The artifact looks like a list of files, and was taken for a plain file. Nothing that it lists was checked.")
			break
		}
	}
	c.judgeCopy("your copy", local, digestDoubt)
	c.judgeCopy("the gateway's copy", fetched, digestDoubt)
	c.checkArchived(fetched, digestDoubt)
}

func (c *checker) judgeCopy(whose string, evidence *lineage.ArtifactEvidence, digestDoubt string) {
	const name = "artifact"
	if evidence == nil || c.Artifact == ArtifactFailed {
		return
	}
	verdict := ArtifactVerified
	switch {
	case evidence.Outcome == lineage.ArtifactVerified:
		if digestDoubt == "" {
			c.hold(name, whose+" has the submitted digest", "")
		} else {
			verdict = ArtifactUnanchored
			c.hold(name, whose+" has the digest that the file asserts", "that digest is not proved")
		}
	case evidence.Outcome.Fails():
		c.Artifact = ArtifactFailed
		c.fail(name, evidence.Outcome, "%s", evidence.Detail)
		return
	default:
		// A missing shard, a gateway's own fault or a list that we cannot read is no evidence against the file.
		verdict = ArtifactInconclusive
		c.cannotCheck(name, evidence.Outcome, whose+" could not be checked: "+evidence.Detail)
	}
	if c.Artifact != ArtifactInconclusive {
		c.Artifact = verdict
	}
}

func (c *checker) checkArchived(fetched *lineage.ArtifactEvidence, digestDoubt string) {
	const name = "archived"
	claimed := orNull(c.dataset.Archived)
	if fetched == nil && c.claimsFinal() {
		c.warn("The status final is NOT proved: no gateway was asked, so an artifact that is faulty or not archived could pass. " +
			"--gateway checks it.")
	}
	switch {
	case fetched == nil || fetched.Outcome != lineage.ArtifactVerified:
		c.hold(name, claimed, doubtIndexer)
	case fetched.IsArchived():
		c.hold(name, "the gateway says that Arweave has confirmed it", digestDoubt)
	case fetched.Archived == nil && !fetched.FileServer && c.claimsFinal():
		// An indexer would wait too. It is no refutation, since many gateways index no bundled items.
		c.cannotCheck(name, claimed, "no gateway confirms that Arweave has the artifact; try another --gateway")
	case fetched.Archived == nil:
		c.hold(name, claimed, doubtIndexer+"; the gateway did not say")
	case c.claimsFinal() || claimed == true:
		c.fail(name, claimed, "the gateway says that Arweave has not confirmed the artifact")
	default:
		c.hold(name, claimed, "the gateway says that Arweave has not confirmed it")
	}
}
