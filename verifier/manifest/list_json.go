package manifest

import (
	"bytes"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// jsonListKind looks for a JSON array or object, at any depth, in which most entries are files. Such a list
// may be a small part of its text, or have entries of any width. The text may be cut short, or be JSON Lines.
func jsonListKind(text []byte) lineage.ListKind {
	search := &listSearch{open: []container{{}}}
	new(tokenizer).scan(text, search)
	for len(search.open) > 1 && !search.done() {
		search.leave(true)
	}
	// One object is a document. Of several lines, one may be a header.
	if lines := search.open[0]; lines.total > 1 && 2*lines.uploads >= lines.total {
		return lineage.ListUploads
	}
	return search.kind
}

// container is an array or an object, with a tally of its entries.
type container struct {
	tally
	isObject bool
	// key is the current entry's, and inValue is set after its colon.
	key     []byte
	inValue bool
	// holds is all that it has at any depth, and columns is what fills one of its own arrays.
	holds, columns identifiers
	// uploadLevels is how many levels of containers inside it each hold a whole upload.
	uploadLevels int
}

// listKind judges a container that has ended, as an entry of outer.
func (c *container) listKind(outer *container) lineage.ListKind {
	// An object with one key around a whole dataset is no list, whatever the dataset cites.
	isEnvelope := c.isObject && c.total == 1 && c.uploadLevels > 1
	switch {
	case c.mostly(c.uploads) && !isEnvelope:
		return lineage.ListUploads
	case outer.isObject && outer.columns.isUpload():
		return lineage.ListUploads
	case c.mostly(c.ids) && filesKey().Match(outer.key):
		return lineage.ListUploads
	case !c.isObject && c.uploads > 0 && filesKey().Match(outer.key): // The others may be globs, or files inside that one.
		return lineage.ListUploads
	case !c.isObject && c.ids > 0 && string(outer.key) == "distribution": // Croissant's digests are often placeholders.
		return lineage.ListUploads
	case c.mostly(c.checksums) && filesKey().Match(outer.key):
		return lineage.ListChecksums
	}
	return ""
}

// asColumn is what most items of an array are.
func (c *container) asColumn() (column identifiers) {
	if !c.isObject && c.mostly(c.ids) {
		column |= arweaveID
	}
	if !c.isObject && c.mostly(c.longDigests) {
		column |= longDigest
	}
	return column
}

// listSearch counts the entries of each container as its tokens pass.
type listSearch struct {
	values valueReader
	// open holds the containers around the current token. The first stands for the file itself.
	open          []container
	begun, isJSON bool
	kind          lineage.ListKind
}

func (s *listSearch) done() bool { return s.kind != "" || (s.begun && !s.isJSON) }

func (s *listSearch) take(t token) {
	opens, closes := t.kind == '{' || t.kind == '[', t.kind == '}' || t.kind == ']'
	if !s.begun {
		s.begun, s.isJSON = true, opens
	}
	current := &s.open[len(s.open)-1]
	switch {
	case opens:
		s.open = append(s.open, container{isObject: t.kind == '{'})
	case closes && len(s.open) > 1:
		s.leave(false)
	case t.kind == ':':
		current.inValue = true
	case t.kind != textToken:
	case current.isObject && !current.inValue:
		current.key = append(current.key[:0], t.text...)
	case bytes.ContainsAny(t.text, `"{`): // It quotes a document.
		s.addEntry(current, 0)
	default:
		found, _ := s.values.read(current.key, t.text)
		s.addEntry(current, found)
	}
}

// addEntry takes an object's key as part of its entry.
func (s *listSearch) addEntry(c *container, found identifiers) {
	inKey, _ := s.values.read(nil, c.key)
	c.add(found | inKey)
	c.holds |= found | inKey
	c.inValue = false
}

// leave judges the innermost container, and makes it an entry of the one around it. cut says that its end was not seen.
func (s *listSearch) leave(cut bool) {
	inner := s.open[len(s.open)-1]
	s.open = s.open[:len(s.open)-1]
	outer := &s.open[len(s.open)-1]
	outer.columns |= inner.asColumn()
	s.kind = inner.listKind(outer)

	if inner.holds.isUpload() {
		outer.uploadLevels = max(outer.uploadLevels, inner.uploadLevels+1)
	} else if cut && !outer.isObject && s.kind == "" {
		return // The rest of this entry may hold what it lacks.
	}
	s.addEntry(outer, inner.holds)
}
