package manifest

import (
	"bytes"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// outline follows the structure of a stream, without keeping it, to find the format that it declares.
// Its exported fields are its whole state.
type outline struct {
	mapping lineage.Mapping
	others  []format

	Encoding textEncoding
	// Partial is the start of a wide character that a write cut off.
	Partial   []byte
	Tokenizer tokenizer
	Records   records

	// Open holds the brackets around the current token of the first object, as deep as a format's name may lie.
	Open []bracket
	// Labels has every value that was found there, and Named those that declare one of the other formats.
	Labels lineage.Labels
	Named  []string
}

// bracket is an open array, or an open object with its current key.
type bracket struct {
	IsArray bool
	Key     []byte
	InValue bool
}

// outlineOf scans the start of a file, or all of it, and also returns that as UTF-8.
func outlineOf(start []byte, mapping lineage.Mapping) (o *outline, decoded []byte) {
	o = &outline{Encoding: encodingOf(start)}
	o.setMapping(mapping)
	return o, o.scan(start[o.Encoding.MarkSize:])
}

func (o *outline) setMapping(mapping lineage.Mapping) {
	o.mapping, o.others = mapping, otherFormats(mapping)
}

func (o *outline) scan(p []byte) (decoded []byte) {
	if o.Encoding.isWide() {
		p = slices.Concat(o.Partial, p)
		whole := len(p) - len(p)%o.Encoding.Unit
		p, o.Partial = p[:whole], bytes.Clone(p[whole:])
	}
	decoded = o.Encoding.decode(p)
	o.Tokenizer.scan(decoded, o)
	return decoded
}

func (o *outline) flush() { o.Tokenizer.flush(o) }

// done reports whether the rest of the stream can change nothing.
func (o *outline) done() bool { return o.Records.Finished }

func (o *outline) take(t token) {
	depth := o.Records.Depth
	o.Records.take(t)
	if !o.Records.beginWithLoneObject() || depth != int64(len(o.Open)) {
		o.leaveTo(o.Records.Depth)
		return
	}
	switch {
	case o.Records.Depth > depth:
		o.enter(t.kind == '[')
	case o.Records.Depth < depth:
		o.leaveTo(o.Records.Depth)
	case depth > 0:
		o.takeInBracket(t)
	}
}

// enter follows objects down to MaxFormatDepth, and the values of an array, as JSON-LD lists several formats. Rows are left out.
func (o *outline) enter(isArray bool) {
	if len(o.Open) > 0 {
		outer := &o.Open[len(o.Open)-1]
		outer.InValue = false
		if outer.IsArray || (!isArray && len(o.Open) == lineage.MaxFormatDepth) {
			return
		}
	}
	o.Open = append(o.Open, bracket{IsArray: isArray})
}

func (o *outline) leaveTo(depth int64) { o.Open = o.Open[:min(int64(len(o.Open)), depth)] }

func (o *outline) takeInBracket(t token) {
	inner := &o.Open[len(o.Open)-1]
	switch {
	case t.kind != textToken:
		inner.InValue = t.kind == ':'
	case inner.IsArray, inner.InValue:
		inner.InValue = false
		o.takeValue(t)
	default:
		inner.Key = append(inner.Key[:0], t.key()...)
	}
}

func (o *outline) takeValue(t token) {
	if o.Labels != lineage.AnyLabel {
		o.Labels |= lineage.LabelOf(t.text)
	}
	for _, format := range o.others {
		if t.is(format.name) && slices.Contains(format.keys, o.currentKey()) && !slices.Contains(o.Named, format.name) {
			o.Named = append(o.Named, format.name)
		}
	}
}

// currentKey joins the open objects' keys with dots.
func (o *outline) currentKey() string {
	var keys [][]byte
	for _, open := range o.Open {
		if !open.IsArray {
			keys = append(keys, open.Key)
		}
	}
	return string(bytes.Join(keys, []byte(".")))
}

// declared finds the format that the stream sets out to have. Only a lone object can declare another than ours.
func (o *outline) declared() (declared format, found bool) {
	if o.Records.declareOwnFormat() {
		return ownFormat, true
	}
	for _, format := range o.others {
		if o.Records.beginWithLoneObject() && slices.Contains(o.Named, format.name) {
			return format, true
		}
	}
	return format{}, false
}

// labels are the names by which the stream could declare a format under some other mapping.
func (o *outline) labels() lineage.Labels {
	switch {
	case !o.Records.beginWithLoneObject():
		return 0
	case o.Records.Depth > 0:
		return lineage.AnyLabel
	}
	return o.Labels
}

// refusal says why a whole stream that declares the format cannot be parsed.
func (o *outline) refusal(format format, size int64) (refusal Contents, refused bool) {
	switch {
	case o.Encoding.forbidden() != "":
		return format.broken("the manifest is in %s; save it as UTF-8", o.Encoding.forbidden()), true
	case !o.Records.areOneObject():
		return format.notJSON(), true
	case size > MaxSize:
		return unsupported("the manifest is over the limit of %d MiB", MaxSize>>20), true
	case o.Records.Deepest > maxDepth:
		return unsupported("the manifest nests more than %d deep", maxDepth), true
	}
	return Contents{}, false
}
