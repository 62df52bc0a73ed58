package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// startSize is how much of a file shows whether it is a list of files: some hundreds of entries.
const startSize = 64 << 10

// fileStart is the first startSize bytes of a file.
type fileStart struct {
	bytes []byte
	// cut is set if the file goes on.
	cut bool
}

func startOf(file []byte) fileStart {
	return fileStart{bytes: file[:min(len(file), startSize)], cut: len(file) > startSize}
}

// read says what a file is whose outline declares no format.
func (s fileStart) read(outline *outline) Contents {
	if isGzip(s.bytes) {
		return readGzip(s.bytes, outline.mapping)
	}
	found := s.readText(bytes.TrimLeft(outline.Encoding.decode(s.bytes), "\ufeff"))
	if labels := outline.labels(); labels != 0 && found.verdict.Reading.Format == "" {
		found.verdict.Reading = lineage.Reading{Labels: labels, Mapping: outline.mapping.ID()}
	}
	return found
}

func (s fileStart) readText(text []byte) Contents {
	// An archive may well hold a manifest or a list, beside the files themselves.
	if bytes.IndexByte(bytes.TrimRight(text, "\x00"), 0) >= 0 {
		return Contents{}
	}
	if spellsManifest(text) && !s.isJSON(text) {
		return ownFormat.stamp(misplacedManifest(text))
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
	if !bytes.Contains(text, []byte(Format)) {
		return false
	}
	if bytes.HasPrefix(text, []byte(`"{`)) { // JSON that was encoded twice.
		text = bytes.ReplaceAll(text, []byte(`\"`), []byte(`"`))
	}
	return declaration().Match(text) && shardID().Match(text)
}

// isJSON reports whether text is valid objects or arrays as far as it goes. Its outline can then be believed.
func (s fileStart) isJSON(text []byte) bool {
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

// misplacedManifest fails damaged JSON. Other text could be a document that quotes a manifest, which a person must judge.
func misplacedManifest(text []byte) Contents {
	if opensJSON(text) {
		return ownFormat.notJSON()
	}
	return unsupported(
		"it holds an %s inside other text, so no shard was checked; a manifest must be one JSON object", Format)
}
