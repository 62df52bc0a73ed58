package verifier

import (
	"slices"

	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/manifest"
)

// shardFailures keeps the most severe failure, and of equals the first in the manifest, so that the
// result does not depend on which download ended first.
type shardFailures struct {
	Count int                      `json:"count"`
	Index int                      `json:"index"`
	Worst lineage.ArtifactEvidence `json:"worst"`
	// Outage is Worst's, whose own JSON leaves it out.
	Outage bool `json:"outage"`
}

// severity orders the outcomes of shards. All that fail are equal, and above any that is only pending.
func severity(outcome lineage.ArtifactOutcome) int {
	pending := []lineage.ArtifactOutcome{lineage.ArtifactInconclusive, lineage.ArtifactMismatchUnproven, lineage.ArtifactTooLarge}
	if outcome.Fails() {
		return len(pending)
	}
	return slices.Index(pending, outcome)
}

// add takes the failure of the shard at an index, in a manifest of count shards.
func (f *shardFailures) add(shard manifest.Shard, index, count int, evidence lineage.ArtifactEvidence) {
	f.Count++
	added, worst := severity(evidence.Outcome), severity(f.Worst.Outcome)
	if added > worst || (added == worst && index < f.Index) {
		evidence.Detail = shard.Name(index, count) + ": " + evidence.Detail
		evidence.Shards = count
		f.Index, f.Worst, f.Outage = index, evidence, evidence.Outage
	}
}

// conclusive reports whether the manifest has failed, whatever the other shards hold.
func (f *shardFailures) conclusive() bool { return f.Worst.Outcome.Fails() }

// evidence is that of a manifest which was read in this way.
func (f *shardFailures) evidence(reading lineage.Reading) *lineage.ArtifactEvidence {
	worst := f.Worst
	worst.Outage, worst.Reading = f.Outage, reading
	return &worst
}
