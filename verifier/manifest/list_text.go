package manifest

import (
	"bytes"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// narrowRecord is the weight of a file's name and digest, with its size and time. A label makes it a dataset's row.
	narrowRecord = 4 * factWeight
	// wideRecord allows a dozen more fields beside an Arweave id, a digest and a size, which few datasets have together.
	wideRecord = 3*factWeight + 12*textWeight
	// headerValues is how many values before the first record count for nothing.
	headerValues = 12
)

// textValues sums up the values of a text in any syntax. Keys, tags and comments are not values.
type textValues struct {
	tally
	weight, inHeader int

	reader valueReader
	// columns are the cells of the first line, and key names the current value.
	columns [][]byte
	key     []byte
}

// listKind says that a text is a list if its records account for all its weight.
// It pairs identifiers by their number, so that rows and parallel columns count alike.
func (v *textValues) listKind(isJSON bool) lineage.ListKind {
	uploads := min(v.ids, v.longDigests)
	namedIDs := min(v.ids, v.names)
	checksums := min(v.names, v.longDigests+v.shortDigests)
	uploadRecord := wideRecord + len(v.columns)*textWeight
	if isJSON {
		uploadRecord = narrowRecord // Its brackets have shown that most entries are something else.
	}
	switch {
	case v.weight <= uploads*uploadRecord, v.weight <= namedIDs*narrowRecord:
		return lineage.ListUploads
	case v.weight <= checksums*narrowRecord:
		return lineage.ListChecksums
	}
	return ""
}

func countValues(text []byte) *textValues {
	values := new(textValues)
	text, _, _ = bytes.Cut(text, []byte("-----BEGIN PGP SIGNATURE-----"))
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		switch {
		case len(line) == 0, line[0] == '#':
		case isChecksumToolLine(line):
			values.addValue(fileName|shortDigest, 2*factWeight)
		default:
			values.addLine(line)
		}
	}
	return values
}

var (
	// These two forms allow any name. Elsewhere a name must look like one, since a hash may as well have a label.
	gnuChecksum = lazyRegexp(`^\\?(0x)?([[:xdigit:]]{8}){4,16} (\*| -$| [^\t]*[^\d\s.,+-][^\t]*$)`)
	bsdChecksum = lazyRegexp(`^[A-Z][\w/-]{1,15} ?\(.+\) ?= ?([[:xdigit:]]{32,128}|[A-Za-z0-9+/]{22,86}=+)$`)
)

// isChecksumToolLine spares most lines the patterns, which are slow.
func isChecksumToolLine(line []byte) bool {
	if bytes.Contains(line, []byte(")=")) || bytes.Contains(line, []byte(") =")) {
		return bsdChecksum().Match(line)
	}
	_, name, _ := bytes.Cut(line, []byte(" "))
	hasMode := len(name) > 0 && (name[0] == ' ' || name[0] == '*')
	return hasMode && gnuChecksum().Match(line)
}

func (v *textValues) addLine(line []byte) {
	cells := bytes.FieldsFunc(line, func(c rune) bool { return c == ',' || c == ';' || c == '\t' || c == '|' })
	for i, cell := range cells {
		hasHeading := i < len(v.columns) && !bytes.ContainsAny(v.columns[i], ":=<")
		if hasHeading {
			v.key = v.columns[i]
		}
		v.addCell(cell)
	}
	if v.columns == nil {
		v.columns = cells
	}
}

// addCell reads what lies between two separators. In YAML, TOML, XML or JSON that is keys as well as values.
func (v *textValues) addCell(cell []byte) {
	quotesDocument := bytes.Contains(cell, []byte(`"":`)) || bytes.Contains(cell, []byte(`\":`))
	if quotesDocument {
		v.addValue(0, textWeight)
		return
	}
	for inTag := false; len(cell) > 0; {
		end := pieceEnd(cell)
		piece, rest := cell[:end], cell[end:]
		// A run of spaces or quotes is all empty pieces, and isKey would scan the rest of it for each.
		if trimmed := bytes.Trim(piece, " :"); len(trimmed) > 0 {
			v.addPiece(trimmed, inTag || isKey(piece, rest))
		}
		inTag = bytes.HasPrefix(rest, []byte("<"))
		cell = rest[min(1, len(rest)):]
	}
}

// addPiece counts a key too if it identifies a file, as in a map from names to digests.
func (v *textValues) addPiece(piece []byte, isKey bool) {
	found, weight := v.reader.read(v.key, piece)
	if found != 0 || !isKey {
		v.addValue(found, weight)
	} else if weight > 0 {
		v.key = piece
	}
}

func (v *textValues) addValue(found identifiers, weight int) {
	beforeRecords := found == 0 && v.weight == 0
	if beforeRecords && weight > 0 && v.inHeader < headerValues {
		v.inHeader++
		return
	}
	v.weight += weight
	v.add(found)
}

// pieceEnd finds the quote, bracket or wide gap that ends a value, or the sign that ends a key.
func pieceEnd(cell []byte) int {
	for i, c := range cell {
		switch c {
		case '"', '\'', '<', '>', '{', '}', '[', ']':
			return i
		case ' ':
			afterKey := i > 0 && cell[i-1] == ':'
			if afterKey || bytes.HasPrefix(cell[i:], []byte("  ")) || bytes.HasPrefix(cell[i:], []byte(" =")) {
				return i
			}
		}
	}
	return len(cell)
}

// isKey is true of a piece that ends in a colon or an equals sign, or is followed by one.
func isKey(piece, rest []byte) bool {
	endsInSign := bytes.HasSuffix(piece, []byte(":")) || bytes.HasSuffix(bytes.TrimRight(piece, " :"), []byte("="))
	next := bytes.TrimLeft(rest, `"' `)
	return endsInSign || bytes.HasPrefix(next, []byte(":")) || bytes.HasPrefix(next, []byte("="))
}
