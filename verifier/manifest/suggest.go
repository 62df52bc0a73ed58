package manifest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

// maxSuggestedLists keeps the flags short enough to read, and within what a mapping allows.
const maxSuggestedLists = 4

var (
	// formatKeys are where formats keep their name, the likeliest first.
	formatKeys = []string{"format", "conformsTo", "dct:conformsTo", "$schema", "schema", "profile", "manifest", "mediaType", "type", "kind"}
	// quotable is text that a contributor wrote, and that an operator can paste into a shell between single quotes.
	quotable = lazyRegexp(`^[\w$@][\w$@:/.+-]{0,79}$`)
)

// suggestMapping gives the very flags for a whole JSON object that shows them, and otherwise names them.
func suggestMapping(text []byte) string {
	const inGeneral = "--manifest-format and --manifest-field describe a JSON format"
	if !json.Valid(text) {
		return inGeneral
	}
	name, pairs := guessFormat(objectOf(text))
	shards := guessShards(entriesOf(text))
	if name == "" || shards == nil {
		return inGeneral
	}
	flags := "--manifest-format " + quoteForShell(name)
	for _, pair := range slices.Concat(pairs, shards) {
		flags += " --manifest-field " + quoteForShell(pair)
	}
	return flags + " would follow it if added to any such flags that are in use"
}

func guessFormat(manifest object) (name string, pairs []string) {
	for _, key := range formatKeys {
		name, _ = textOf(manifest.find(key))
		if quotable().MatchString(name) && name != "none" {
			return name, []string{pairOf(lineage.FieldFormat, key)}
		}
	}
	return "", nil
}

// guessShards maps every member that is a list of shards. It is nil if that would leave out a list of
// uploads, as the manifest would then pass with those unchecked.
func guessShards(members []entry) (pairs []string) {
	lists := 0
	for _, member := range members {
		ofList := guessList(member)
		if ofList == nil {
			if jsonListKind(member.value) == lineage.ListUploads {
				return nil
			}
			continue
		}
		if lists++; lists > maxSuggestedLists {
			return nil
		}
		for _, pair := range ofList {
			if !slices.Contains(pairs, pair) {
				pairs = append(pairs, pair)
			}
		}
	}
	return pairs
}

// guessList is nil unless the member's first entry has a location and a digest.
func guessList(member entry) (pairs []string) {
	entries := entriesOf(member.value)
	if len(entries) == 0 || !quotable().MatchString(member.key) {
		return nil
	}
	fields := entriesOf(entries[0].value)
	location := keyOf(fields, func(text string) bool { return arweave.CheckID(idInLocation(text)) == nil })
	digest := keyOf(fields, func(text string) bool { _, ok := parseMappedDigest(text); return ok })
	if location == "" || digest == "" {
		return nil
	}
	return []string{
		pairOf(lineage.FieldShards, member.key), pairOf(lineage.FieldArweaveTxID, location), pairOf(lineage.FieldSHA256, digest),
	}
}

// keyOf is that of the first field whose text fits, or empty.
func keyOf(fields []entry, fits func(string) bool) string {
	at := slices.IndexFunc(fields, func(field entry) bool {
		text, _ := textOf(field.value)
		return fits(text) && quotable().MatchString(field.key)
	})
	if at < 0 {
		return ""
	}
	return fields[at].key
}

func pairOf(field lineage.ManifestField, key string) string { return fmt.Sprintf("%s=%s", field, key) }

func quoteForShell(word string) string {
	if strings.Contains(word, "$") {
		return "'" + word + "'"
	}
	return word
}
