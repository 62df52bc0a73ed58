package lineage

import (
	"testing"
)

func TestArtifactSummary(t *testing.T) {
	list := &ArtifactEvidence{Outcome: ArtifactManifestUnsupported, List: ListChecksums, Size: 70}
	for _, c := range []struct {
		evidence *ArtifactEvidence
		want     string
	}{
		{nil, ""},
		{&ArtifactEvidence{Outcome: ArtifactInconclusive}, ""},
		{&ArtifactEvidence{Outcome: ArtifactMismatchProven}, ""},
		{&ArtifactEvidence{Outcome: ArtifactVerified}, "a file, 0 B"},
		{&ArtifactEvidence{Outcome: ArtifactVerified, Size: 900, Shards: 1}, "a manifest of 1 shard, 900 B"},
		{&ArtifactEvidence{Outcome: ArtifactInconclusive, Shards: 3}, "a manifest of 3 shards"},
		{&ArtifactEvidence{Outcome: ArtifactManifestInvalid}, "a manifest that could not be followed"},
		{list, "a manifest that could not be followed"},
		{list.Under(Rules{ListsArePlain: true}), "a file, 70 B"},
	} {
		if got := c.evidence.Summary().DescribeArtifact(); got != c.want {
			t.Errorf("%+v: got %q, want %q", c.evidence, got, c.want)
		}
	}
}
