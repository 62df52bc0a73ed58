package manifest

import (
	"bytes"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// innerListKind looks for a JSON array or map, at any depth, in which most entries are files. Such a list
// may be a small part of its text, or have entries of any width. The text may be cut short, or be JSON Lines.
func innerListKind(text []byte) lineage.ListKind {
	search := &listSearch{open: []container{{}}}
	var tokens tokenizer
	tokens.scan(text, search)
	for len(search.open) > 1 && !search.done() {
		search.leave(true)
	}
	// One object is a document. Of several lines, one may be a header.
	if lines := search.open[0]; lines.entries > 1 && 2*lines.uploads >= lines.entries {
		return lineage.ListUploads
	}
	return search.kind
}

// listSearch counts the entries of each container as its tokens pass.
type listSearch struct {
	marker
	// open holds the containers around the current token. The first stands for the file itself.
	open          []container
	begun, isJSON bool
	kind          lineage.ListKind
}

// container is an array or a map.
type container struct {
	isMap bool
	// key is the current entry's, and inValue is set after its colon.
	key     []byte
	inValue bool
	// marks are all that it holds at any depth, and columns are those that fill one of its own arrays.
	marks, columns marks
	// An upload is an entry with an id and a digest, and a checksum one with a name and a digest.
	entries, ids, digests, uploads, checksums int
	// wraps is set if one of its own inner containers holds an id and a digest, and wrapsDeeper if that one wraps too.
	wraps, wrapsDeeper bool
}

func (c *container) mostly(count int) bool { return 2*count > c.entries }

func (s *listSearch) done() bool { return s.kind != "" || (s.begun && !s.isJSON) }

func (s *listSearch) take(t token) {
	if !s.begun {
		s.begun, s.isJSON = true, t.kind == '{' || t.kind == '['
	}
	current := &s.open[len(s.open)-1]
	switch {
	case t.kind == '{', t.kind == '[':
		s.open = append(s.open, container{isMap: t.kind == '{'})
	case (t.kind == '}' || t.kind == ']') && len(s.open) > 1:
		s.leave(false)
	case t.kind == ':':
		current.inValue = true
	case t.kind != textToken:
	case current.isMap && !current.inValue:
		current.key = append(current.key[:0], t.text...)
	case bytes.ContainsAny(t.text, `"{`): // It quotes a document.
		s.add(current, 0)
	default:
		found, _ := s.marksOf(current.key, t.text)
		s.add(current, found)
	}
}

// add counts an entry. In a map its key is part of it.
func (s *listSearch) add(c *container, found marks) {
	ofKey, _ := s.marksOf(nil, c.key)
	found |= ofKey
	c.marks |= found
	c.entries++
	c.ids += found.count(hasID)
	c.digests += found.count(hasDigest)
	c.uploads += found.count(hasID | hasDigest)
	c.checksums += max(found.count(hasName|hasDigest), found.count(hasName|hasShortDigest))
	c.inValue = false
}

// leave judges the innermost container, and makes it an entry of the one around it. cut says that its end was not seen.
func (s *listSearch) leave(cut bool) {
	inner := s.open[len(s.open)-1]
	s.open = s.open[:len(s.open)-1]
	outer := &s.open[len(s.open)-1]
	if !inner.isMap && inner.mostly(inner.ids) {
		outer.columns |= hasID
	}
	if !inner.isMap && inner.mostly(inner.digests) {
		outer.columns |= hasDigest
	}
	isUpload := inner.marks.count(hasID|hasDigest) > 0
	// A map with one key around a whole dataset is no list, whatever the dataset cites.
	isEnvelope := inner.isMap && inner.entries == 1 && inner.wrapsDeeper
	switch {
	case inner.mostly(inner.uploads) && !isEnvelope, outer.isMap && outer.columns == hasID|hasDigest:
		s.kind = lineage.ListUploads
	case inner.mostly(inner.ids) && filesKey().Match(outer.key):
		s.kind = lineage.ListUploads
	case inner.mostly(inner.checksums) && filesKey().Match(outer.key):
		s.kind = lineage.ListChecksums
	case cut && !outer.isMap && !isUpload:
		return // The rest of this entry may hold what it lacks.
	}
	outer.wrapsDeeper = outer.wrapsDeeper || inner.wraps
	outer.wraps = outer.wraps || isUpload
	s.add(outer, inner.marks)
}
