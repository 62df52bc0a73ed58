package lineage

// These are all the allowances for a settlement that was final at its last decision. None makes a dataset final,
// and none outlasts a check that fails: Decide then decides again without them.

func (d *decider) wasFinal() bool { return d.facts.Was == StatusFinal }

// staysFinalInHalt is true since a halt only holds back new settlements. The finality check disputes those above the fork.
func (d *decider) staysFinalInHalt() bool { return d.wasFinal() }

// staysFinalUntilAmountIsChecked is true while the amount is checked under a new rule or a new ABI field.
func (d *decider) staysFinalUntilAmountIsChecked() bool { return d.wasFinal() }

// staysFinalUntilArtifactIsRead is true since neither a gateway's outage nor an upgrade is evidence against a settlement.
// Stored evidence that shards went unchecked is.
func (d *decider) staysFinalUntilArtifactIsRead(evidence *ArtifactEvidence) bool {
	return d.wasFinal() && !evidence.admitsUncheckedShards()
}
