package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

// parseMapped reads a manifest by the keys that the mapping gives. Its shards are an array, or an object with a member for each.
func (f format) parseMapped(manifest object) Contents {
	key := f.mapping.Key(lineage.FieldShards)
	list := manifest.find(key)
	entries := entriesOf(list)
	if len(entries) == 0 {
		return unsupported("the manifest lists no shards under %q; --manifest-field shards=KEY names another key", key)
	}
	// JSON-LD writes a list of one without its brackets.
	if location := objectOf(list).find(f.mapping.Key(lineage.FieldArweaveTxID)); firstByte(location) == '"' {
		entries = []entry{{value: list}}
	}
	return f.shardsOf(entries, f.parseMappedShard)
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
	if key, mapped := f.mapping.Keys[lineage.FieldSize]; mapped {
		if size, ok := wholeNumberOf(fields.find(key)); ok && size >= 0 {
			shard.Size = size
		}
	}
	return shard, nil
}

// pathOf names a shard. Without a path, it takes the keys under which most formats keep a name.
func (f format) pathOf(entryKey string, fields object) string {
	pathKey, locationKey := f.mapping.Key(lineage.FieldPath), f.mapping.Key(lineage.FieldArweaveTxID)
	if name, _ := textOf(fields.find(pathKey)); name != "" && pathKey != locationKey {
		return name
	}
	name, _ := textOf(fields.find("name"))
	id, _ := textOf(fields.find("@id"))
	return cmp.Or(entryKey, name, id)
}

// requiredText also takes a list of one text. More locations than one would be parts of a file, with no digest for each.
func (f format) requiredText(fields object, field lineage.ManifestField) (string, error) {
	key := f.mapping.Key(field)
	value := fields.find(key)
	if value == nil {
		return "", fmt.Errorf("it has no %q, so it cannot be checked; --manifest-field %s=KEY names another key", key, field)
	}
	if firstByte(value) == '[' {
		if items := entriesOf(value); len(items) == 1 {
			value = items[0].value
		}
	}
	text, ok := textOf(value)
	if !ok {
		return "", fmt.Errorf("its %q is not one text, so it cannot be checked", key)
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
