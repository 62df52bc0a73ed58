package manifest

import (
	"bytes"
	"compress/gzip"
	"io"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func isGzip(start []byte) bool { return bytes.HasPrefix(start, []byte("\x1f\x8b\x08")) }

// readGzip judges a gzip stream by what its start inflates to, up to startSize.
func readGzip(start []byte) Contents {
	stream, err := gzip.NewReader(bytes.NewReader(start))
	if err != nil {
		return Contents{}
	}
	inflated, err := io.ReadAll(io.LimitReader(stream, startSize+1))
	if isGzip(inflated) { // A stream can be made to inflate to itself.
		return Contents{}
	}
	reader := NewOutlineReader()
	_, _ = reader.Write(inflated) // It cannot fail.
	reader.start.cut = reader.start.cut || err != nil
	if found, decided := reader.ByOutline(); decided && (found.refusal == "" || found.list != "") {
		return found
	}
	return refuse(lineage.ArtifactManifestUnsupported,
		"it has the committed digest, but is a gzipped %s, so no shard was checked; upload a manifest uncompressed", Format)
}
