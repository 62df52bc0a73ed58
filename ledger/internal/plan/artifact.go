package plan

import "github.com/arcv-indexer/arcv-indexer/lineage"

// ArtifactColumns is a lineage.ArtifactSummary that compares by value. The zero value knows nothing.
type ArtifactColumns struct {
	Kind               lineage.ArtifactKind
	Size, Shards       int64
	HasSize, HasShards bool
}

func artifactColumnsOf(summary lineage.ArtifactSummary) (columns ArtifactColumns) {
	if summary.ArtifactKind != nil {
		columns.Kind = *summary.ArtifactKind
	}
	if summary.ArtifactSize != nil {
		columns.Size, columns.HasSize = *summary.ArtifactSize, true
	}
	if summary.ArtifactShards != nil {
		columns.Shards, columns.HasShards = *summary.ArtifactShards, true
	}
	return columns
}
