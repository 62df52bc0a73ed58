package manifest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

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
	pairs = append(pairs, guessShards(entriesOf(text))...)
	if name == "" || len(pairs) != 4 {
		return inGeneral
	}
	flags := "--manifest-format " + quoteForShell(name)
	for _, pair := range pairs {
		flags += " --manifest-field " + quoteForShell(pair)
	}
	return flags + " would follow it"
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

// guessShards takes the first member whose first entry has a location and a digest.
func guessShards(members []entry) (pairs []string) {
	isLocation := func(text string) bool { return arweave.CheckID(idInLocation(text)) == nil }
	isDigest := func(text string) bool { _, ok := parseMappedDigest(text); return ok }
	for _, member := range members {
		entries := entriesOf(member.value)
		if len(entries) == 0 || !quotable().MatchString(member.key) {
			continue
		}
		fields := entriesOf(entries[0].value)
		if location, digest := keyOf(fields, isLocation), keyOf(fields, isDigest); location != "" && digest != "" {
			return []string{
				pairOf(lineage.FieldShards, member.key), pairOf(lineage.FieldArweaveTxID, location), pairOf(lineage.FieldSHA256, digest),
			}
		}
	}
	return nil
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
