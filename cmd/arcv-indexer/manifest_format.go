package main

import (
	"strings"

	"github.com/arcv-indexer/arcv-indexer/internal/app"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// noManifestFormat takes lists of files in unknown formats for plain files.
const noManifestFormat = "none"

var (
	manifestFormatOption = &option[string]{optionSpec{
		name: "manifest-format", placeholder: "NAME", repeatable: true, split: splitAtCommas,
		usage:        "also follow JSON manifests whose format has this NAME; with none, lists in unknown formats are plain files",
		shownDefault: "the stored ones, else only those built in",
	}, parseManifestFormat}
	manifestFieldOption = &option[string]{optionSpec{
		name: "manifest-field", placeholder: "OURS=THEIRS", repeatable: true, isPair: true,
		usage: "maps format, shards, arweaveTxId, sha256, path or size to that format's key, as OURS=THEIRS",
	}, parseManifestField}

	manifestOptions = []anyOption{manifestFormatOption, manifestFieldOption}
)

// Each value is tried by itself first, so that its error says where it came from.
func parseManifestFormat(name string) (string, error) {
	return name, new(lineage.Mapping).AddFormat(name)
}
func parseManifestField(pair string) (string, error) { return pair, new(lineage.Mapping).AddKey(pair) }

// manifestFormats is nil if neither flag is given. Together they replace all that the ledger has stored of them.
func (inv *invocation) manifestFormats() (*app.ManifestFormats, error) {
	names, pairs := manifestFormatOption.all(inv), manifestFieldOption.all(inv)
	if len(names) == 0 && len(pairs) == 0 {
		return nil, nil
	}
	formats := new(app.ManifestFormats)
	for _, name := range names {
		if name == noManifestFormat {
			formats.ListsArePlain = true
		} else if err := formats.Mapping.AddFormat(name); err != nil {
			return nil, usagef("--manifest-format: %w", err)
		}
	}
	if len(pairs) > 0 && len(formats.Mapping.Formats) == 0 {
		return nil, usagef("--manifest-field has no format to apply to, and the built-in ones cannot be changed: " +
			"add --manifest-format NAME, with the name that such manifests give their format")
	}
	for _, pair := range pairs {
		if err := formats.Mapping.AddKey(pair); err != nil {
			return nil, usagef("--manifest-field: %w", err)
		}
	}
	return formats, nil
}

// splitAtCommas leaves a name its spaces.
func splitAtCommas(names string) []string { return strings.Split(names, ",") }
