package lineage

import (
	"fmt"

	"github.com/dustin/go-humanize"
)

// ArtifactKind says whether an artifact is the data itself, or lists it.
type ArtifactKind string

// The kinds of artifact. A manifest may be one that cannot be followed.
const (
	KindFile     ArtifactKind = "file"
	KindManifest ArtifactKind = "manifest"
)

// ArtifactKinds lists them all.
var ArtifactKinds = [...]ArtifactKind{KindFile, KindManifest}

// ArtifactSummary is what a dataset shows of its artifact. Each field is null while it is unknown.
type ArtifactSummary struct {
	ArtifactKind *ArtifactKind `json:"artifact_kind"`
	// ArtifactSize counts the verified bytes, a manifest's shards included.
	ArtifactSize *int64 `json:"artifact_size"`
	// ArtifactShards is 0 for a file.
	ArtifactShards *int64 `json:"artifact_shards"`
}

// Summary tells only of bytes that had their digest. A manifest has no size until all its shards are verified.
func (e *ArtifactEvidence) Summary() (summary ArtifactSummary) {
	if e == nil {
		return summary
	}
	verified := e.Outcome == ArtifactVerified
	unfollowed := e.Format != "" || e.Outcome == ArtifactManifestUnsupported || e.Outcome == ArtifactManifestInvalid
	switch {
	case e.Shards > 0:
		summary.ArtifactKind, summary.ArtifactShards = new(KindManifest), new(int64(e.Shards))
	case verified:
		summary.ArtifactKind, summary.ArtifactShards = new(KindFile), new(int64(0))
	case unfollowed:
		summary.ArtifactKind = new(KindManifest)
	}
	if verified {
		summary.ArtifactSize = new(e.Size)
	}
	return summary
}

// DescribeArtifact is the summary in a few words, or empty while nothing is known.
func (s ArtifactSummary) DescribeArtifact() string {
	var words string
	switch {
	case s.ArtifactKind == nil:
		return ""
	case *s.ArtifactKind == KindFile:
		words = "a file"
	case s.ArtifactShards == nil:
		words = "a manifest that could not be followed"
	case *s.ArtifactShards == 1:
		words = "a manifest of 1 shard"
	default:
		words = fmt.Sprintf("a manifest of %d shards", *s.ArtifactShards)
	}
	if s.ArtifactSize != nil {
		words += ", " + humanize.IBytes(uint64(*s.ArtifactSize))
	}
	return words
}
