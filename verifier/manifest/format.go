package manifest

import "github.com/arcv-indexer/arcv-indexer/lineage"

// format is a kind of manifest that can be followed.
type format struct {
	// A file declares the format by having name under one of the keys.
	name string
	keys []string
	// mapping is zero for a built-in format.
	mapping lineage.Mapping
}

var (
	ownFormat   = format{name: Format, keys: []string{"format"}}
	pathsFormat = format{name: lineage.FormatArweavePaths, keys: []string{"manifest"}}
)

// otherFormats are all but our own. If a file declares several, the first counts, so no mapping hides a built-in format.
func otherFormats(mapping lineage.Mapping) []format {
	formats := []format{pathsFormat}
	for _, name := range mapping.Formats {
		formats = append(formats, format{name, mapping.KeysOf(lineage.FieldFormat), mapping.Only(name)})
	}
	return formats
}

// broken refuses a file that breaks the format's rules. That fails it only in our own format: other people's may allow more than we know.
func (f format) broken(message string, args ...any) Contents {
	if f.name == Format {
		return refuse(lineage.ArtifactManifestInvalid, message, args...)
	}
	return unsupported(message, args...)
}

func (f format) notJSON() Contents {
	return f.broken("it declares the format %s, but is not one valid JSON object; write it as strict JSON, with nothing around it", f.name)
}

// stamp records that the contents were read in this format.
func (f format) stamp(contents Contents) Contents {
	contents.verdict.Reading = lineage.Reading{Format: f.name, Mapping: f.mapping.ID()}
	return contents
}
