package manifest

// maxRecords is how many entries of a top-level array, or lines of JSON Lines, are searched for a
// manifest. A wrapped manifest is among the first, and a dataset of records must be ruled out early.
const maxRecords = 16

// records follows the outermost objects of a stream, to find one that declares our own format.
// The stream need not be valid JSON: a broken manifest must not pass for a plain file.
type records struct {
	Begun bool
	// Keyed is set for a stream of "key: value" lines, as in YAML and TOML. All of it is one record.
	Keyed bool
	// Wrapped is set if the stream begins with an array.
	Wrapped bool
	// Trailing is set if anything follows the first record.
	Trailing bool
	// Finished is set once the rest of the stream can change nothing.
	Finished bool

	Count int
	// Depth counts the open brackets of the current record.
	Depth, Deepest int64
	First, Current recordKeys
	// ShardFollows is set once a record after the first looks like a shard.
	ShardFollows bool
	// ListsShards is set once a record has both the format and a list of shards.
	ListsShards bool

	Key      []byte
	InValue  bool // after the key's colon
	NeedsKey bool // after the word that begins a keyed line
}

// recordKeys says which of a manifest's keys an object has at its own level.
type recordKeys struct{ Format, Version, Shards bool }

// beginWithLoneObject is false of an array, of JSON Lines, and of text that is no JSON.
func (r *records) beginWithLoneObject() bool { return r.Count == 1 && !r.Keyed && !r.Wrapped }

// declareOwnFormat reports whether the stream sets out to be an arcv-manifest. Where a "format" could as well be a
// column of a dataset, it takes another of the manifest's keys too.
func (r *records) declareOwnFormat() bool {
	switch {
	case r.ListsShards:
		return true
	case !r.First.Format:
		return false
	case r.Count > 1:
		return r.ShardFollows
	case r.Keyed, r.Wrapped:
		return r.First.Version
	}
	return true
}

// areOneObject is true of a manifest, though not only of valid JSON.
func (r *records) areOneObject() bool { return !r.Keyed && !r.Wrapped && !r.Trailing && r.Depth == 0 }

func (r *records) take(t token) {
	if !r.Begun {
		r.Begun, r.Keyed, r.Wrapped = true, t.kind == textToken, t.kind == '['
	}
	switch {
	case r.Keyed:
		r.takeKeyed(t)
	case r.Depth == 0:
		r.takeBetweenRecords(t)
	default:
		r.takeInRecord(t)
	}
}

func (r *records) takeBetweenRecords(t token) {
	r.Trailing = r.Count > 0
	switch t.kind {
	case '{':
		r.Count++
		r.Depth, r.Current, r.InValue = 1, recordKeys{}, false
		r.Finished = r.Count > maxRecords
	case textToken:
		r.Finished = true
	}
}

func (r *records) takeInRecord(t token) {
	if r.Depth == 1 {
		r.takeMember(t)
	}
	switch t.kind {
	case '{', '[':
		r.Depth++
		r.Deepest = max(r.Deepest, r.Depth)
	case '}', ']':
		r.Depth--
	}
}

func (r *records) takeMember(t token) {
	switch {
	case t.kind == ':':
		r.InValue = true
	case r.InValue:
		r.InValue = false
		r.notice(t)
	default:
		r.Key = append(r.Key[:0], t.key()...)
	}
}

// takeKeyed reads the keys in the first column. A line that begins with another word shows prose.
func (r *records) takeKeyed(t token) {
	switch {
	case r.NeedsKey:
		r.NeedsKey, r.InValue = false, t.kind == ':'
		r.Finished = !r.InValue
	case r.InValue:
		r.InValue = false
		r.notice(t)
	}
	beginsLine := t.startsLine || r.Count == 0
	if beginsLine && t.kind == textToken && !t.is("-") {
		r.Count, r.NeedsKey = 1, true
		r.Key = append(r.Key[:0], t.key()...)
	}
}

// notice takes the first token of the current key's value.
func (r *records) notice(value token) {
	switch string(r.Key) {
	case "format":
		r.Current.Format = r.Current.Format || value.is(Format)
	case "version":
		r.Current.Version = true
	case "shards":
		r.Current.Shards = value.kind == '[' || r.Keyed
	case "arweaveTxId":
		r.ShardFollows = r.Count > 1
	}
	r.ListsShards = r.ListsShards || (r.Current.Format && r.Current.Shards)
	if r.Count == 1 {
		r.First = r.Current
	}
}
