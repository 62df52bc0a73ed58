// Package manifest tells what an artifact is: a manifest of shards, a list of files in an unknown format, or a plain file.
//
// It reads a stream of any length in bounded memory, and its state can be saved between two writes. A file that
// declares a known format is never taken for a plain file. docs/artifacts.md has the formats. The files answer these questions:
//
//   - How is a download judged as it passes? sniffer.go and mention.go.
//   - Which format does a file declare? outline.go, from the tokens of tokens.go.
//   - Which shards does it list? read.go, and a parse_*.go file for each kind of format.
//   - Is a file that declares none a list all the same? start.go, and the list*.go files.
package manifest

import (
	"fmt"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// Format is what a manifest in our own format calls itself.
	Format = lineage.FormatARCV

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
	// NoDigest is set for a file of an Arweave path manifest, which has only an id.
	NoDigest bool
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

	verdict verdict
}

// verdict is all of Contents but the shards. It is part of a Sniffer's saved state.
type verdict struct {
	// Refusal is set for a manifest that cannot be followed, and List too if its format is unknown.
	Refusal lineage.ArtifactOutcome
	List    lineage.ListKind
	Detail  string
	Reading lineage.Reading
}

func refuse(outcome lineage.ArtifactOutcome, message string, args ...any) Contents {
	return Contents{verdict: verdict{Refusal: outcome, Detail: fmt.Sprintf(message, args...)}}
}

func unsupported(message string, args ...any) Contents {
	return refuse(lineage.ArtifactManifestUnsupported, message, args...)
}

// Describe completes the evidence that an artifact has its digest. For a manifest, the result stands only if every
// shard passes too. Evidence that a shard did not must carry the same Reading and number of Shards.
func (c Contents) Describe(evidence lineage.ArtifactEvidence) lineage.ArtifactEvidence {
	evidence.RulesVersion = lineage.RulesVersion
	evidence.Reading = c.verdict.Reading
	evidence.Shards = len(c.Shards)
	switch {
	case c.verdict.Refusal != "":
		evidence.Outcome, evidence.Detail, evidence.List = c.verdict.Refusal, c.verdict.Detail, c.verdict.List
		if !evidence.HasDigest() {
			evidence.Size = 0
		}
	case c.Shards == nil:
		evidence.Detail = lineage.PlainFileDetail
	case evidence.Format == lineage.FormatArweavePaths:
		evidence.Detail = "manifest of Arweave paths with the committed digest, and every file that it lists was fetched"
	default:
		evidence.Detail = "manifest and every shard with the committed digests"
	}
	return evidence
}
