package manifest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

// parseMapped reads a manifest by the keys that the mapping gives. If it has several lists of shards, all count.
func (f format) parseMapped(manifest object) Contents {
	var entries []entry
	for _, key := range f.mapping.KeysOf(lineage.FieldShards) {
		entries = append(entries, f.entriesOfList(manifest.find(key))...)
	}
	if len(entries) == 0 {
		return unsupported("the manifest lists no shards under %s; --manifest-field shards=KEY names another key",
			f.quotedKeys(lineage.FieldShards))
	}
	return f.shardsOf(entries, f.parseMappedShard)
}

// entriesOfList takes an array, an object with a member for each shard or, as JSON-LD writes a list of one, a lone shard.
func (f format) entriesOfList(list json.RawMessage) []entry {
	if location := f.valueOf(objectOf(list), lineage.FieldArweaveTxID); firstByte(location) == '"' {
		return []entry{{value: list}}
	}
	return entriesOf(list)
}

// valueOf is under the first of the field's keys that the entry has, or nil.
func (f format) valueOf(fields object, field lineage.ManifestField) json.RawMessage {
	for _, key := range f.mapping.KeysOf(field) {
		if value := fields.find(key); value != nil {
			return value
		}
	}
	return nil
}

func (f format) quotedKeys(field lineage.ManifestField) string {
	return `"` + strings.Join(f.mapping.KeysOf(field), `" or "`) + `"`
}

func (f format) parseMappedShard(entry entry) (Shard, error) {
	fields := objectOf(entry.value)
	shard := Shard{Path: f.pathOf(entry.key, fields), Size: -1}
	location, err := f.requiredText(fields, lineage.FieldArweaveTxID)
	if err != nil {
		return shard, err
	}
	shard.ArweaveTxID = idInLocation(location)
	if err := arweave.CheckID(shard.ArweaveTxID); errors.Is(err, arweave.ErrAlias) {
		return shard, err
	} else if err != nil {
		shard.ArweaveTxID = location
		return shard, fmt.Errorf("its location %+.80q is not an Arweave id, or a URL that ends in one", location)
	}
	digest, err := f.requiredText(fields, lineage.FieldSHA256)
	if err != nil {
		return shard, err
	}
	var ok bool
	if shard.DataSHA256, ok = parseMappedDigest(digest); !ok {
		return shard, fmt.Errorf("its digest %+.80q is not a SHA-256 in 64 hex digits", digest)
	}
	// Other formats' sizes are often rough, or count something else. Only a mapped one in whole bytes binds the shard.
	if _, mapped := f.mapping.Keys[lineage.FieldSize]; mapped {
		if size, ok := wholeNumberOf(f.valueOf(fields, lineage.FieldSize)); ok && size >= 0 {
			shard.Size = size
		}
	}
	return shard, nil
}

// pathOf names a shard. Without a path, it takes the keys under which most formats keep a name.
func (f format) pathOf(entryKey string, fields object) string {
	pathValue := f.valueOf(fields, lineage.FieldPath)
	isLocation := bytes.Equal(pathValue, f.valueOf(fields, lineage.FieldArweaveTxID))
	if name, _ := textOf(pathValue); name != "" && !isLocation {
		return name
	}
	name, _ := textOf(fields.find("name"))
	id, _ := textOf(fields.find("@id"))
	return cmp.Or(entryKey, name, id)
}

// missingFieldError is an entry that has none of a field's keys.
type missingFieldError struct {
	field lineage.ManifestField
	keys  string
}

func (e *missingFieldError) Error() string {
	return "it has no " + e.keys + ", so it cannot be checked"
}

// requiredText also takes a list of one text. More locations than one would be parts of a file, with no digest for each.
func (f format) requiredText(fields object, field lineage.ManifestField) (string, error) {
	value := f.valueOf(fields, field)
	if value == nil {
		return "", &missingFieldError{field, f.quotedKeys(field)}
	}
	if firstByte(value) == '[' {
		if items := entriesOf(value); len(items) == 1 {
			value = items[0].value
		}
	}
	text, ok := textOf(value)
	if !ok {
		return "", fmt.Errorf("its %s is not one text, so it cannot be checked", f.quotedKeys(field))
	}
	return strings.TrimSpace(text), nil
}

// idInLocation is the part of a location that should be an id. The rest, a URL's host above all, is never used.
func idInLocation(location string) string {
	parsed, err := url.Parse(location)
	switch {
	case err != nil:
		return location
	case parsed.Scheme == "ar" && strings.Trim(parsed.Path, "/") == "":
		return parsed.Host
	case parsed.Scheme == "http", parsed.Scheme == "https":
		return path.Base(parsed.Path)
	}
	return location
}

func parseMappedDigest(text string) (digest common.Hash, ok bool) {
	return parseDigest(strings.TrimPrefix(strings.ToLower(text), "sha256:"))
}
