package manifest

import (
	"io"

	"golang.org/x/text/transform"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Reader decides whether a stream of any length is a manifest, and parses it if so.
type Reader struct {
	encoding    anyEncoding
	decoder     io.WriteCloser // writes UTF-8 to decodedText
	outline     outline
	start       fileStart
	size        int64
	text        []byte
	outlineOnly bool
}

// NewReader returns a reader that keeps up to MaxSize bytes of a possible manifest.
func NewReader() *Reader {
	r := new(Reader)
	r.Reset()
	return r
}

// NewOutlineReader returns a reader that keeps no text, so that only ByOutline can be asked.
func NewOutlineReader() *Reader {
	r := NewReader()
	r.outlineOnly = true
	return r
}

// Reset forgets what was written, for a download that starts over.
func (r *Reader) Reset() {
	*r = Reader{outlineOnly: r.outlineOnly}
	r.decoder = transform.NewWriter(decodedText{r}, &r.encoding)
}

func (r *Reader) Write(p []byte) (int, error) {
	r.size += int64(len(p))
	r.start.add(p)
	if r.outline.done() {
		return len(p), nil
	}
	return r.decoder.Write(p)
}

// decodedText is the side of a Reader that its decoder writes to.
type decodedText struct{ *Reader }

func (r decodedText) Write(p []byte) (int, error) {
	r.outline.scan(p)
	if r.outlineOnly || r.outline.done() || r.size > MaxSize {
		r.text = nil
	} else {
		r.text = append(r.text, p...)
	}
	return len(p), nil
}

// Finish ends the stream, and says what it was.
func (r *Reader) Finish() Contents {
	if found, decided := r.ByOutline(); decided {
		return found
	}
	return parse(r.text)
}

// ByOutline ends the stream, and decides all but a manifest that has to be parsed.
func (r *Reader) ByOutline() (found Contents, decided bool) {
	_ = r.decoder.Close() // Decoding replaces what is malformed, and decodedText cannot fail.
	r.outline.flush()
	switch {
	case !r.outline.declared():
		return r.start.read(), true
	case r.encoding.forbidden != "":
		return refuse(lineage.ArtifactManifestInvalid, "the manifest is in %s; save it as UTF-8", r.encoding.forbidden), true
	case !r.outline.isOneObject():
		return notJSON, true
	case r.size > MaxSize:
		return refuse(lineage.ArtifactManifestUnsupported, "the manifest is over the limit of %d MiB", MaxSize>>20), true
	case r.outline.deepest > maxDepth:
		return refuse(lineage.ArtifactManifestUnsupported, "the manifest nests more than %d deep", maxDepth), true
	}
	return Contents{}, false
}
