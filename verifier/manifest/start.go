package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"golang.org/x/text/transform"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// startSize is how much of a file shows whether it is a list of files: some hundreds of entries.
const startSize = 64 << 10

// fileStart keeps the first startSize bytes of a stream.
type fileStart struct {
	bytes []byte
	// cut is set if the stream went on.
	cut bool
}

// add returns the part of p that did not fit.
func (s *fileStart) add(p []byte) (rest []byte) {
	fits := min(len(p), startSize-len(s.bytes))
	s.bytes = append(s.bytes, p[:fits]...)
	s.cut = s.cut || fits < len(p)
	return p[fits:]
}

// read says what a file is whose outline declares no manifest.
func (s *fileStart) read() Contents {
	if isGzip(s.bytes) {
		return readGzip(s.bytes)
	}
	text := bytes.TrimLeft(s.bytes, "\ufeff")
	if encoding := encodingOf(s.bytes); encoding.wide {
		text, _, _ = transform.Bytes(encoding.decoder, s.bytes) // Decoding replaces what is malformed.
	}
	// An archive may well hold a manifest or a list, beside the files themselves.
	if bytes.IndexByte(bytes.TrimRight(text, "\x00"), 0) >= 0 {
		return Contents{}
	}
	if spellsManifest(text) && !s.isJSON(text) {
		return misplacedManifest(text)
	}
	return s.readList(text)
}

// keyToValue lies between a key and its value in any syntax. The doubled quotes of a CSV cell do not match.
const keyToValue = `["'“”‘’]?\s*[:=>]?\s*["'“”‘’]?`

var (
	declaration = lazyRegexp(`format` + keyToValue + Format + `([^\w/.-]|$)`)
	shardID     = lazyRegexp(`arweaveTxId` + keyToValue + `[\w-]{43}`)
)

// spellsManifest reports whether text has the declaration and a real shard, whatever its brackets
// say. A mere mention of the format names no shard.
func spellsManifest(text []byte) bool {
	if !bytes.Contains(text, []byte(formatTail)) {
		return false
	}
	if bytes.HasPrefix(text, []byte(`"{`)) { // JSON that was encoded twice.
		text = bytes.ReplaceAll(text, []byte(`\"`), []byte(`"`))
	}
	return declaration().Match(text) && shardID().Match(text)
}

// isJSON reports whether text is valid objects or arrays as far as it goes. Its outline can then be believed.
func (s *fileStart) isJSON(text []byte) bool {
	if !opensJSON(text) {
		return false
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	for {
		switch err := decoder.Decode(new(json.RawMessage)); {
		case errors.Is(err, io.ErrUnexpectedEOF):
			return s.cut
		case err != nil:
			return errors.Is(err, io.EOF)
		}
	}
}

func opensJSON(text []byte) bool {
	first := firstByte(text)
	return first == '{' || first == '['
}

// misplacedManifest fails damaged JSON. Other text could be a document that quotes a manifest, which a person must judge.
func misplacedManifest(text []byte) Contents {
	if opensJSON(text) {
		return notJSON
	}
	return refuse(lineage.ArtifactManifestUnsupported,
		"it holds an %s inside other text, so no shard was checked; a manifest must be one JSON object", Format)
}
