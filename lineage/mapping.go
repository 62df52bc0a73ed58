package lineage

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// The formats of manifest that need no mapping.
const (
	FormatARCV         = "arcv-manifest"
	FormatArweavePaths = "arweave/paths"
)

// ManifestField is a field of our own format, which another format may keep under another key.
type ManifestField string

// The fields that can be mapped. The first two are the manifest's, and the others each shard's.
const (
	FieldFormat      ManifestField = "format"
	FieldShards      ManifestField = "shards"
	FieldArweaveTxID ManifestField = "arweaveTxId"
	FieldSHA256      ManifestField = "sha256"
	FieldPath        ManifestField = "path"
	FieldSize        ManifestField = "size"
)

var manifestFields = []ManifestField{FieldFormat, FieldShards, FieldArweaveTxID, FieldSHA256, FieldPath, FieldSize}

const (
	// MaxMappedText bounds a format's name and a key. Every download keeps that much text to compare with them.
	MaxMappedText = 200
	// MaxFormatDepth is how many keys may lead to a format's name.
	MaxFormatDepth = 3
	// maxMappedFormats bounds the names that every long JSON file is searched for.
	maxMappedFormats = 8
	// maxKeys allows a field a key of its own in each format.
	maxKeys = maxMappedFormats
)

// Mapping says how to read JSON manifests in formats that are not built in. The zero value adds none.
type Mapping struct {
	// Formats are the names by which such manifests declare themselves, in sorted order.
	Formats []string `json:"formats"`
	// Keys holds their keys for our fields. A dot leads into an inner object. A field has several where formats differ.
	Keys map[ManifestField][]string `json:"keys,omitempty"`
}

// AddFormat adds the name of a format. A built-in one needs no adding, and changes nothing.
func (m *Mapping) AddFormat(name string) error {
	switch {
	case name == FormatARCV, name == FormatArweavePaths, slices.Contains(m.Formats, name):
		return nil
	case !isPlainASCII(name):
		return fmt.Errorf("a format's name must be 1 to %d printable ASCII characters, with no quote or backslash", MaxMappedText)
	case len(m.Formats) == maxMappedFormats:
		return fmt.Errorf("at most %d formats can be mapped", maxMappedFormats)
	}
	m.Formats = append(m.Formats, name)
	slices.Sort(m.Formats)
	return nil
}

// AddKey takes a pair such as "shards=parts".
func (m *Mapping) AddKey(pair string) error {
	ours, key, isPair := strings.Cut(pair, "=")
	index := slices.IndexFunc(manifestFields, func(field ManifestField) bool { return strings.EqualFold(string(field), ours) })
	if !isPair || index < 0 {
		return fmt.Errorf("%.60q is not OURS=THEIRS, where OURS is one of %v", pair, manifestFields)
	}
	field := manifestFields[index]
	switch {
	case slices.Contains(m.Keys[field], key):
		return nil
	case !isPlainASCII(key):
		return fmt.Errorf("the key for %s must be 1 to %d printable ASCII characters, with no quote or backslash", field, MaxMappedText)
	case len(m.Keys[field]) == maxKeys:
		return fmt.Errorf("%s may have at most %d keys", field, maxKeys)
	case field == FieldFormat && strings.Count(key, ".") >= MaxFormatDepth:
		return fmt.Errorf("the key for %s may have at most %d parts", field, MaxFormatDepth)
	}
	if m.Keys == nil {
		m.Keys = map[ManifestField][]string{}
	}
	m.Keys[field] = append(m.Keys[field], key)
	return nil
}

func isPlainASCII(text string) bool {
	isOdd := func(c rune) bool { return c < ' ' || c > '~' || c == '"' || c == '\'' || c == '\\' }
	return text != "" && len(text) <= MaxMappedText && !strings.ContainsFunc(text, isOdd)
}

// KeysOf says where the mapped formats keep a field: under our own name, unless that is mapped.
func (m Mapping) KeysOf(field ManifestField) []string {
	if keys, mapped := m.Keys[field]; mapped {
		return keys
	}
	return []string{string(field)}
}

// Only is as much of the mapping as bears on the manifests of one format.
func (m Mapping) Only(format string) Mapping {
	if !slices.Contains(m.Formats, format) {
		return Mapping{}
	}
	return Mapping{Formats: []string{format}, Keys: m.Keys}
}

// ID is short, and differs between mappings. It is empty for one that adds no format.
func (m Mapping) ID() string {
	if len(m.Formats) == 0 {
		return ""
	}
	encoded, _ := json.Marshal(m) // Strings always marshal, and keys are sorted.
	digest := sha256.Sum256(encoded)
	return hex.EncodeToString(digest[:8])
}
