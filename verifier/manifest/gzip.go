package manifest

import (
	"bytes"
	"compress/gzip"
	"io"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func isGzip(start []byte) bool { return bytes.HasPrefix(start, []byte("\x1f\x8b\x08")) }

// readGzip judges a gzip stream by what its start inflates to, up to startSize.
func readGzip(compressed []byte, mapping lineage.Mapping) Contents {
	stream, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return Contents{}
	}
	inflated, err := io.ReadAll(io.LimitReader(stream, startSize+1))
	if isGzip(inflated) { // A stream can be made to inflate to itself.
		return Contents{}
	}
	outline, _ := outlineOf(inflated, mapping)
	outline.flush()
	format, declared := outline.declared()
	if !declared {
		start := startOf(inflated)
		start.cut = start.cut || err != nil
		found := start.read(outline)
		if found.verdict.Refusal == "" || found.verdict.List != "" {
			return found
		}
		format = ownFormat // The start spells out a broken one.
	}
	return format.stamp(unsupported(
		"it has the committed digest, but is a gzipped %s, so no shard was checked; upload a manifest uncompressed", format.name))
}
