package manifest

import (
	"encoding/json"
	"errors"

	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/text"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

// Read says what a whole file is. It keeps no reference to the bytes.
func Read(file []byte, mapping lineage.Mapping) Contents {
	outline, decoded := outlineOf(file, mapping)
	outline.flush()
	format, declared := outline.declared()
	if !declared {
		return startOf(file).read(outline)
	}
	if refusal, refused := outline.refusal(format, int64(len(file))); refused {
		return format.stamp(refusal)
	}
	return format.stamp(format.parse(decoded))
}

// parse reads a file that declares the format and is within the limits of size and depth. Keys match exactly,
// and unknown ones are ignored. Bytes that are not UTF-8, as in a path in a legacy encoding, are replaced.
func (f format) parse(file []byte) Contents {
	if firstByte(file) != '{' || !json.Valid(file) {
		return f.notJSON()
	}
	if key, repeated := text.RepeatedJSONKey(file); repeated {
		return f.broken("the manifest repeats the key %+.60q", key)
	}
	switch manifest := objectOf(file); f.name {
	case ownFormat.name:
		return parseOwn(manifest)
	case pathsFormat.name:
		return parsePaths(manifest)
	default:
		return f.parseMapped(manifest)
	}
}

// shardsOf reads each entry of a manifest's list. parse returns what it could read even when it fails, so that the shard can be named.
func (f format) shardsOf(entries []entry, parse func(entry) (Shard, error)) Contents {
	if len(entries) > MaxShards {
		return unsupported("the manifest has more than %d shards", MaxShards)
	}
	if len(entries) == 0 {
		return f.broken("the manifest lists no shards")
	}
	shards := make([]Shard, len(entries))
	for i, entry := range entries {
		var err error
		if shards[i], err = parse(entry); err != nil {
			return f.brokenShard(shards[i].Name(i, len(shards)), err)
		}
	}
	return Contents{Shards: shards}
}

func (f format) brokenShard(name string, err error) Contents {
	if f.name == Format && errors.Is(err, arweave.ErrAlias) {
		return refuse(lineage.ArtifactNoncanonicalID, "%s: %s", name, err)
	}
	if missing, ok := errors.AsType[*missingFieldError](err); ok {
		return f.broken("%s: %s; --manifest-field %s=KEY names another key", name, err, missing.field)
	}
	return f.broken("%s: %s", name, err)
}

// Reader judges a stream that can be read only once. It keeps up to MaxSize bytes of a possible manifest.
type Reader struct {
	sniffer *Sniffer
	kept    []byte
}

// NewReader returns a reader that knows the built-in formats and the mapped ones.
func NewReader(mapping lineage.Mapping) *Reader {
	sniffer := NewSniffer(mapping)
	sniffer.state.Thorough = true
	return &Reader{sniffer: sniffer}
}

// Reset forgets what was written, for a download that starts over.
func (r *Reader) Reset() {
	r.sniffer.Reset()
	r.kept = nil
}

func (r *Reader) Write(p []byte) (int, error) {
	_, _ = r.sniffer.Write(p) // It cannot fail.
	if r.sniffer.mayNeedText() {
		r.kept = append(r.kept, p...)
	} else {
		r.kept = nil
	}
	return len(p), nil
}

// Finish ends the stream, and says what it was.
func (r *Reader) Finish() Contents {
	if contents, next := r.sniffer.Finish(); next == Decided {
		return contents
	}
	return Read(r.kept, r.sniffer.mapping)
}
