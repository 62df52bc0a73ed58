package manifest

import (
	"errors"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

// parsePaths reads an Arweave path manifest. Its files are all that a gateway could serve for it.
func parsePaths(manifest object) Contents {
	if version, _ := textOf(manifest.find("version")); version != "0.1.0" && version != "0.2.0" {
		return unsupported("the path manifest's version is neither 0.1.0 nor 0.2.0, the only ones supported")
	}
	paths := manifest.find("paths")
	if paths != nil && firstByte(paths) != '{' {
		return unsupported("the path manifest's paths are not an object")
	}
	entries := entriesOf(paths)
	// These two may name an upload that no path does. Tools leave their ids empty when there is none.
	for _, key := range []string{"index", "fallback"} {
		extra := entry{key, manifest.find(key)}
		id := pathID(extra)
		if id != "" && !slices.ContainsFunc(entries, func(listed entry) bool { return pathID(listed) == id }) {
			entries = append(entries, extra)
		}
	}
	return pathsFormat.shardsOf(entries, parsePath)
}

func pathID(entry entry) string {
	id, _ := textOf(objectOf(entry.value).find("id"))
	return id
}

func parsePath(entry entry) (Shard, error) {
	shard := Shard{Artifact: lineage.Artifact{ArweaveTxID: pathID(entry)}, Path: entry.key, Size: -1, NoDigest: true}
	if shard.ArweaveTxID == "" {
		return shard, errors.New("it has no id")
	}
	return shard, arweave.CheckID(shard.ArweaveTxID)
}
