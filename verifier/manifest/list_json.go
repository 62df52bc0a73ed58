package manifest

import "github.com/arcv-indexer/arcv-indexer/lineage"

// jsonListKind looks for an array or map, at any depth, in which most entries name an archived file.
// The text may be cut short, or be JSON Lines. isJSON is false if it does not begin with a bracket.
func jsonListKind(text []byte) (kind lineage.ListKind, isJSON bool) {
	search := &listSearch{open: []container{{}}}
	var tokens tokenizer
	tokens.scan(text, search)
	for len(search.open) > 1 && !search.done() {
		search.leave(true)
	}
	// One object is a document. It takes two to make a list of lines.
	if lines := search.open[0]; search.kind == "" && lines.entries > 1 && lines.listsFiles() {
		search.kind = lineage.ListJSON
	}
	return search.kind, search.isJSON
}

// listSearch counts the entries of each container as its tokens pass.
type listSearch struct {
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

	// marks are all that it holds at any depth.
	marks fileMarks
	// files counts the entries that hold an id and a digest, and ids those that hold an id.
	entries, files, ids int
	// wrappers counts the files whose id and digest are both in one inner container of theirs.
	wrappers int
	// wraps is set if one of its own inner containers holds an id and a digest.
	wraps bool
}

func (c *container) listsFiles() bool {
	// A map with one key around a whole dataset is no list, whatever the dataset cites.
	if c.isMap && c.entries == 1 && c.wrappers == 1 {
		return false
	}
	return 2*c.files > c.entries
}

// add counts an entry. In a map its key is part of it.
func (c *container) add(marks fileMarks) {
	marks |= marksOf(nil, c.key)
	c.marks |= marks
	c.entries++
	if marks&hasID != 0 {
		c.ids++
	}
	if marks == idAndDigest {
		c.files++
	}
	c.inValue = false
}

func (s *listSearch) done() bool { return s.kind != "" || (s.begun && !s.isJSON) }

func (s *listSearch) take(t token) {
	if !s.begun {
		s.begun, s.isJSON = true, t.kind == '{' || t.kind == '['
	}
	current := &s.open[len(s.open)-1]
	switch t.kind {
	case '{', '[':
		s.open = append(s.open, container{isMap: t.kind == '{'})
	case '}', ']':
		if len(s.open) > 1 {
			s.leave(false)
		}
	case ':':
		current.inValue = true
	case textToken:
		s.takeText(current, t)
	}
}

func (s *listSearch) takeText(current *container, t token) {
	switch {
	case current.isMap && !current.inValue:
		current.key = append(current.key[:0], t.text...)
	case len(s.open) == 2 && string(current.key) == "manifest" && t.is("arweave/paths"):
		s.kind = lineage.ListArweavePaths
	default:
		current.add(marksOf(current.key, t.text))
	}
}

// leave judges the innermost container, and makes it an entry of the one around it. cut says that its end was not seen.
func (s *listSearch) leave(cut bool) {
	inner := s.open[len(s.open)-1]
	s.open = s.open[:len(s.open)-1]
	outer := &s.open[len(s.open)-1]
	// A path manifest may name its format only after its paths.
	isPaths := len(s.open) == 2 && string(outer.key) == "paths" && inner.isMap
	switch {
	case inner.listsFiles():
		s.kind = lineage.ListJSON
	case isPaths && 2*inner.ids > inner.entries:
		s.kind = lineage.ListArweavePaths
	case cut && !outer.isMap && inner.marks != idAndDigest:
		return // The rest of this entry may hold what it lacks.
	}
	if inner.wraps {
		outer.wrappers++
	}
	outer.wraps = outer.wraps || inner.marks == idAndDigest
	outer.add(inner.marks)
}
