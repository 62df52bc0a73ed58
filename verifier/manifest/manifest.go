// Package manifest tells what an artifact is: a manifest of shards, a list of files in another format, or a plain file.
//
// It reads a stream of any length in bounded memory. A file that declares the manifest format is never
// taken for a plain file, however it is damaged. docs/artifacts.md has the profile.
package manifest

import (
	"fmt"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// Format is what a manifest calls itself.
	Format = "arcv-manifest"

	// MaxSize bounds what is held in memory to parse one manifest.
	MaxSize = 16 << 20
	// MaxShards bounds one manifest's work: contributors write manifests, and we pay for the downloads.
	MaxShards = 100_000
	// maxDepth leaves ample room for metadata. The profile itself nests three deep.
	maxDepth = 100
)

// Shard is one file of a manifest.
type Shard struct {
	lineage.Artifact
	// Path is empty, and Size negative, if the manifest does not say.
	Path string
	Size int64
}

// Name is short and printable, whatever the manifest holds.
func (s Shard) Name(index, count int) string {
	label := s.Path
	if label == "" {
		label = s.ArweaveTxID
	}
	return fmt.Sprintf("shard %d of %d (%+.60q)", index+1, count, label)
}

// CheckSize fails a verified shard whose size the manifest misstates.
func (s Shard) CheckSize(evidence lineage.ArtifactEvidence) lineage.ArtifactEvidence {
	if evidence.Outcome != lineage.ArtifactVerified || s.Size < 0 || s.Size == evidence.Size {
		return evidence
	}
	return lineage.ArtifactEvidence{
		Outcome: lineage.ArtifactManifestInvalid, Gateways: evidence.Gateways,
		Detail: fmt.Sprintf("it has %d bytes, but the manifest says %d", evidence.Size, s.Size),
	}
}

// Contents is what an artifact turned out to be. The zero value is a plain file.
type Contents struct {
	// Shards is nil unless it is a manifest that can be followed.
	Shards []Shard

	refusal lineage.ArtifactOutcome // set for a manifest that cannot be followed
	detail  string
	list    lineage.ListKind // set if that manifest is in another format
}

func refuse(outcome lineage.ArtifactOutcome, format string, args ...any) Contents {
	return Contents{refusal: outcome, detail: fmt.Sprintf(format, args...)}
}

// Describe completes the evidence that an artifact has its digest. For a manifest, the result
// stands only if every shard passes too.
func (r Contents) Describe(evidence lineage.ArtifactEvidence) lineage.ArtifactEvidence {
	evidence.RulesVersion = lineage.RulesVersion
	switch {
	case r.refusal != "":
		evidence.Outcome, evidence.Detail, evidence.List = r.refusal, r.detail, r.list
		if !evidence.HasDigest() {
			evidence.Size = 0
		}
	case r.Shards == nil:
		evidence.Detail = lineage.PlainFileDetail
	default:
		evidence.Detail = "manifest and every shard with the committed digests"
		evidence.Shards = len(r.Shards)
	}
	return evidence
}
