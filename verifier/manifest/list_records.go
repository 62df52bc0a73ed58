package manifest

import (
	"bytes"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// A text is a list if its records account for all its values, whatever its syntax. Keys and tags are not values.
const (
	// narrowRecord is the weight of a file's name and digest, with its size and time. A label makes it a dataset's row.
	narrowRecord = 4
	// wideRecord allows a dozen more fields beside an Arweave id and a digest, which few datasets have together.
	wideRecord = 3 + 12*textWeight
	// headerValues is how many values before the first record count for nothing.
	headerValues = 12
)

// recordCounts sums up the values of a text.
type recordCounts struct {
	marker
	ids, digests, shortDigests, names int
	weight, skipped                   int
	// columns are the cells of the first line, and key names the current value.
	columns [][]byte
	key     []byte
}

// listKind pairs marks by their number, so that rows and parallel columns count alike.
func (r *recordCounts) listKind(isJSON bool) lineage.ListKind {
	uploadRecord := wideRecord + len(r.columns)*textWeight
	if isJSON {
		uploadRecord = narrowRecord // Its brackets have shown that most entries are something else.
	}
	switch {
	case r.weight <= uploadRecord*min(r.ids, r.digests), r.weight <= narrowRecord*min(r.ids, r.names):
		return lineage.ListUploads
	case r.weight <= narrowRecord*min(r.names, r.digests+r.shortDigests):
		return lineage.ListChecksums
	}
	return ""
}

func countRecords(text []byte) *recordCounts {
	r := new(recordCounts)
	text, _, _ = bytes.Cut(text, []byte("-----BEGIN PGP SIGNATURE-----"))
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		switch {
		case len(line) == 0, line[0] == '#':
		case isChecksumToolLine(line):
			r.add(hasName|hasShortDigest, 2)
		default:
			r.addLine(line)
		}
	}
	return r
}

var (
	// These two forms allow any name. Elsewhere a name must look like one, since a hash may as well have a label.
	gnuChecksum = lazyRegexp(`^\\?(0x)?([[:xdigit:]]{8}){4,16} (\*| -$| [^\t]*[^\d\s.,+-][^\t]*$)`)
	bsdChecksum = lazyRegexp(`^[A-Z][\w/-]{1,15} ?\(.+\) ?= ?([[:xdigit:]]{32,128}|[A-Za-z0-9+/]{22,86}=+)$`)
)

func isChecksumToolLine(line []byte) bool {
	if bytes.Contains(line, []byte(")=")) || bytes.Contains(line, []byte(") =")) {
		return bsdChecksum().Match(line)
	}
	_, name, _ := bytes.Cut(line, []byte(" "))
	return len(name) > 0 && (name[0] == ' ' || name[0] == '*') && gnuChecksum().Match(line)
}

func (r *recordCounts) addLine(line []byte) {
	cells := bytes.FieldsFunc(line, func(c rune) bool { return c == ',' || c == ';' || c == '\t' || c == '|' })
	for i, cell := range cells {
		if i < len(r.columns) && !bytes.ContainsAny(r.columns[i], ":=<") {
			r.key = r.columns[i]
		}
		r.addCell(cell)
	}
	if r.columns == nil {
		r.columns = cells
	}
}

func (r *recordCounts) addCell(cell []byte) {
	if bytes.Contains(cell, []byte(`"":`)) || bytes.Contains(cell, []byte(`\":`)) { // CSV or JSON that quotes a document.
		r.add(0, textWeight)
		return
	}
	for inTag := false; len(cell) > 0; {
		end := valueEnd(cell)
		value, rest := bytes.Trim(cell[:end], " :"), cell[end:]
		next := bytes.TrimLeft(rest, `"' `)
		endsInSign := bytes.HasSuffix(cell[:end], []byte(":")) || bytes.HasSuffix(value, []byte("="))
		signFollows := bytes.HasPrefix(next, []byte(":")) || bytes.HasPrefix(next, []byte("="))
		isKey := inTag || endsInSign || signFollows
		if found, weight := r.marksOf(r.key, value); found != 0 || !isKey {
			r.add(found, weight)
		} else if weight > 0 {
			r.key = value
		}
		inTag = bytes.HasPrefix(rest, []byte("<"))
		cell = rest[min(1, len(rest)):]
	}
}

// valueEnd finds the quote, bracket or wide gap that ends a value, or the sign that ends a key.
func valueEnd(cell []byte) int {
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

func (r *recordCounts) add(found marks, weight int) {
	inHeader := found == 0 && r.weight == 0 && r.skipped < headerValues
	if inHeader && weight > 0 {
		r.skipped++
		return
	}
	r.weight += weight
	r.ids += found.count(hasID)
	r.digests += found.count(hasDigest)
	r.shortDigests += found.count(hasShortDigest)
	r.names += found.count(hasName)
}
