package verifier

import (
	"io"

	"golang.org/x/text/transform"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// manifestReader decides whether a stream of any length is a manifest, and parses it if so.
type manifestReader struct {
	encoding anyEncoding
	decoder  io.WriteCloser // writes UTF-8 to decodedText
	outline  outline
	start    fileStart
	size     int64
	text     []byte
	// outlineOnly keeps no text, so that only byOutline can be asked.
	outlineOnly bool
}

func newManifestReader() *manifestReader {
	r := new(manifestReader)
	r.Reset()
	return r
}

func newOutlineReader() *manifestReader {
	r := newManifestReader()
	r.outlineOnly = true
	return r
}

func (r *manifestReader) Reset() {
	*r = manifestReader{outlineOnly: r.outlineOnly}
	r.decoder = transform.NewWriter(decodedText{r}, &r.encoding)
}

func (r *manifestReader) Write(p []byte) (int, error) {
	r.size += int64(len(p))
	r.start.add(p)
	if r.outline.done() {
		return len(p), nil
	}
	return r.decoder.Write(p)
}

// decodedText is the side of a manifestReader that its decoder writes to.
type decodedText struct{ *manifestReader }

func (r decodedText) Write(p []byte) (int, error) {
	r.outline.scan(p)
	if r.outlineOnly || r.outline.done() || r.size > maxManifestSize {
		r.text = nil
	} else {
		r.text = append(r.text, p...)
	}
	return len(p), nil
}

func (r *manifestReader) finish() reading {
	if found, decided := r.byOutline(); decided {
		return found
	}
	return parseManifest(r.text)
}

// byOutline ends the stream, and decides all but a manifest that has to be parsed.
func (r *manifestReader) byOutline() (found reading, decided bool) {
	_ = r.decoder.Close() // Decoding replaces what is malformed, and decodedText cannot fail.
	r.outline.flush()
	switch {
	case !r.outline.declared():
		return r.start.read(), true
	case r.encoding.forbidden != "":
		return refuse(lineage.ArtifactManifestInvalid, "the manifest is in %s; save it as UTF-8", r.encoding.forbidden), true
	case !r.outline.isOneObject():
		return notJSON, true
	case r.size > maxManifestSize:
		return refuse(lineage.ArtifactManifestUnsupported, "the manifest is over the limit of %d MiB", maxManifestSize>>20), true
	case r.outline.deepest > maxManifestDepth:
		return refuse(lineage.ArtifactManifestUnsupported, "the manifest nests more than %d deep", maxManifestDepth), true
	}
	return reading{}, false
}
