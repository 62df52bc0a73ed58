package manifest

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var listNames = map[lineage.ListKind]string{
	lineage.ListArweavePaths: "an Arweave path manifest",
	lineage.ListChecksums:    "a checksum list",
	lineage.ListJSON:         "a JSON list of Arweave ids and digests",
	lineage.ListTable:        "a table of Arweave ids and digests",
}

// readList says whether text lists files in a format that is not ours. cut says that the file goes on.
func readList(text []byte, cut bool) Contents {
	kind := listKind(text, cut)
	if kind == "" {
		return Contents{}
	}
	found := refuse(lineage.ArtifactManifestUnsupported,
		"it has the committed digest, but looks like %s, and the files that it lists were not checked; "+
			"--manifest-format none takes all such lists for plain files", listNames[kind])
	found.list = kind
	return found
}

func listKind(text []byte, cut bool) lineage.ListKind {
	if kind, isJSON := jsonListKind(text); isJSON {
		return kind
	}
	if cut {
		text = text[:bytes.LastIndexByte(text, '\n')+1]
	}
	lines := contentLines(text)
	switch {
	case mostOf(lines, isChecksumLine):
		return lineage.ListChecksums
	case isFileTable(lines):
		return lineage.ListTable
	}
	return ""
}

// contentLines leaves out empty lines, comments, and the wrapping of a PGP signature.
func contentLines(text []byte) (lines [][]byte) {
	text, _, _ = bytes.Cut(text, []byte("-----BEGIN PGP SIGNATURE-----"))
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		signed := bytes.HasPrefix(line, []byte("-----BEGIN PGP")) || bytes.HasPrefix(line, []byte("Hash: SHA"))
		if len(line) > 0 && line[0] != '#' && !signed {
			lines = append(lines, line)
		}
	}
	return lines
}

func mostOf(lines [][]byte, fits func(line []byte) bool) bool {
	count := 0
	for _, line := range lines {
		if fits(line) {
			count++
		}
	}
	return 2*count > len(lines)
}

// hexDigestSizes are those of MD5, SHA-1 and the SHA-2 family.
var hexDigestSizes = map[int]bool{32: true, 40: true, 56: true, 64: true, 96: true, 128: true}

var (
	// bsdChecksum is also what openssl prints.
	bsdChecksum = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[A-Z][\w/-]{1,15} ?\(.+\) ?= ?([[:xdigit:]]{32,128}|[A-Za-z0-9+/]{22,86}=+)$`)
	})
	// filePath is a BagIt payload, a name with an extension or a folder, or an Arweave id.
	filePath = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(data/.+|[^\s:@]+(\.\d?[A-Za-z]\w*|/[^\s:@]*[A-Za-z][^\s:@]*)|(ar://)?[\w-]{43})$`)
	})
)

// isChecksumLine knows the GNU, BSD and BagIt forms. Datasets also have a hash and then a label,
// a number or a sentence, so only GNU's own separators allow any name.
func isChecksumLine(line []byte) bool {
	line = bytes.TrimPrefix(line, []byte(`\`))
	digest := bytes.TrimPrefix(line, []byte("0x"))
	size := hexPrefix(digest)
	if !hexDigestSizes[size] {
		return bytes.IndexByte(line, '=') > 0 && bsdChecksum().Match(line)
	}
	rest := digest[size:]
	name := bytes.TrimLeft(rest, " \t")
	switch {
	case len(name) == len(rest), bytes.IndexByte(name, '\t') >= 0:
		return false
	case bytes.HasPrefix(rest, []byte(" *")):
		return true
	case bytes.HasPrefix(rest, []byte("  ")):
		return string(name) == "-" || len(bytes.Trim(name, "0123456789.,+- ")) > 0
	}
	return filePath().Match(name)
}

// isFileTable reports whether most rows of a CSV or TSV file have a cell with an id and a cell with a digest.
func isFileTable(lines [][]byte) bool {
	if len(lines) == 0 {
		return false
	}
	header := cellsOf(lines[0])
	namesFile := func(line []byte) bool {
		var found fileMarks
		for i, cell := range cellsOf(line) {
			var column []byte
			if i < len(header) {
				column = header[i]
			}
			found |= marksOf(column, cell)
		}
		return found == idAndDigest && len(header) > 1
	}
	if !namesFile(lines[0]) {
		lines = lines[1:]
	}
	return mostOf(lines, namesFile)
}

// cellsOf takes no notice of quotes: neither an id nor a digest holds a separator.
func cellsOf(line []byte) (cells [][]byte) {
	for {
		end := bytes.IndexAny(line, ",;\t|")
		if end < 0 {
			return append(cells, line)
		}
		cells, line = append(cells, line[:end]), line[end+1:]
	}
}
