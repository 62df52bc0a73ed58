package manifest

// maxRecords is how many entries of a top-level array, or lines of JSON Lines, are searched for a
// manifest. A wrapped manifest is among the first, and a dataset of records must be ruled out early.
const maxRecords = 16

// outline follows the outermost objects of a stream, to find one that declares the manifest format.
// The stream need not be valid JSON: a broken manifest must not pass for a plain file.
type outline struct {
	tokenizer tokenizer

	begun bool
	// keyed is set for a stream of "key: value" lines, as in YAML and TOML. All of it is one record.
	keyed bool
	// wrapped is set if the stream begins with an array.
	wrapped bool
	// trailing is set if anything follows the first record.
	trailing bool
	finished bool

	// depth counts the open brackets of the current record.
	depth, deepest int64
	records        int
	first, current recordKeys
	// shardFollows is set once a record after the first looks like a shard.
	shardFollows bool
	// listsShards is set once a record has both the format and a list of shards.
	listsShards bool

	key      []byte
	inValue  bool // after the key's colon
	needsKey bool // after the word that begins a keyed line
}

// recordKeys says which of a manifest's keys an object has at its own level.
type recordKeys struct{ format, version, shards bool }

func (o *outline) scan(p []byte) { o.tokenizer.scan(p, o) }

func (o *outline) flush() { o.tokenizer.flush(o) }

// done reports whether the rest of the stream can change nothing.
func (o *outline) done() bool { return o.finished }

// declared reports whether the stream sets out to be a manifest. Where a "format" could as well be a
// column of a dataset, it takes another of the manifest's keys too.
func (o *outline) declared() bool {
	switch {
	case o.listsShards:
		return true
	case !o.first.format:
		return false
	case o.records > 1:
		return o.shardFollows
	case o.keyed, o.wrapped:
		return o.first.version
	}
	return true
}

// isOneObject is true of a manifest, though not only of valid JSON.
func (o *outline) isOneObject() bool { return !o.keyed && !o.wrapped && !o.trailing && o.depth == 0 }

func (o *outline) take(t token) {
	if !o.begun {
		o.begun, o.keyed, o.wrapped = true, t.kind == textToken, t.kind == '['
	}
	switch {
	case o.keyed:
		o.takeKeyed(t)
	case o.depth == 0:
		o.takeBetweenRecords(t)
	default:
		o.takeInRecord(t)
	}
}

func (o *outline) takeBetweenRecords(t token) {
	o.trailing = o.records > 0
	switch t.kind {
	case '{':
		o.records++
		o.depth, o.current, o.inValue = 1, recordKeys{}, false
		o.finished = o.records > maxRecords
	case textToken:
		o.finished = true
	}
}

func (o *outline) takeInRecord(t token) {
	if o.depth == 1 {
		o.takeMember(t)
	}
	switch t.kind {
	case '{', '[':
		o.depth++
		o.deepest = max(o.deepest, o.depth)
	case '}', ']':
		o.depth--
	}
}

func (o *outline) takeMember(t token) {
	switch {
	case t.kind == ':':
		o.inValue = true
	case o.inValue:
		o.inValue = false
		o.notice(t)
	default:
		o.key = append(o.key[:0], t.text...)
	}
}

// takeKeyed reads the keys in the first column. A line that begins with another word shows prose.
func (o *outline) takeKeyed(t token) {
	switch {
	case o.needsKey:
		o.needsKey, o.inValue = false, t.kind == ':'
		o.finished = !o.inValue
	case o.inValue:
		o.inValue = false
		o.notice(t)
	}
	beginsLine := t.startsLine || o.records == 0
	if beginsLine && t.kind == textToken && !t.is("-") {
		o.records, o.needsKey = 1, true
		o.key = append(o.key[:0], t.text...)
	}
}

// notice takes the first token of the current key's value.
func (o *outline) notice(value token) {
	switch string(o.key) {
	case "format":
		o.current.format = o.current.format || value.is(Format)
	case "version":
		o.current.version = true
	case "shards":
		o.current.shards = value.kind == '[' || o.keyed
	case "arweaveTxId":
		o.shardFollows = o.records > 1
	}
	o.listsShards = o.listsShards || (o.current.format && o.current.shards)
	if o.records == 1 {
		o.first = o.current
	}
}
