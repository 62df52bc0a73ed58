package finality

// Header is a block as a node describes it. Two replies agree only if all of it is equal.
type Header interface {
	comparable
	Ref() BlockRef
}

// Tags are the blocks that one endpoint names as its head and as final.
//
// A reply to a tag is never believed alone. The endpoint must give the same header again when it is asked by number.
type Tags[H Header] struct {
	Head H
	// Final is nil if the endpoint has no final block yet, or lacks the policy's tag.
	Final *H
}

// headIsFinal is always true on Arc.
func (t Tags[H]) headIsFinal() bool { return t.Final != nil && *t.Final == t.Head }

func (t Tags[H]) has(header H) bool {
	return header == t.Head || (t.Final != nil && header == *t.Final)
}

// NeedsSecondReply reports whether the policy's tag must be asked for again, given the tags that were last confirmed.
// It must when the final block rises, since a block that exists but is not final yet would pass the check by number.
// A chain whose head is always final has no such block.
func (t Tags[H]) NeedsSecondReply(head, final H) bool {
	height := final.Ref().Number
	if t.Final != nil && height <= (*t.Final).Ref().Number {
		return false
	}
	headIsStillFinal := t.headIsFinal() && height >= head.Ref().Number
	return !headIsStillFinal
}

// BelievedReply is the lower of two replies to the policy's tag.
func BelievedReply[H Header](first, second H) H {
	if second.Ref().Number < first.Ref().Number {
		return second
	}
	return first
}

// NewTags joins the replies to the two tags. A final block that is not below the head is the head too:
// the chain grew between the two calls, or two backends answered.
func NewTags[H Header](head, final H) Tags[H] {
	if final.Ref().Number >= head.Ref().Number {
		head = final
	}
	return Tags[H]{Head: head, Final: &final}
}

// Unconfirmed lists the headers to ask for by number, leaving out those that the endpoint has confirmed before.
func (t Tags[H]) Unconfirmed(confirmed Tags[H]) []H {
	var headers []H
	if !confirmed.has(t.Head) {
		headers = append(headers, t.Head)
	}
	if t.Final != nil && !t.headIsFinal() && !confirmed.has(*t.Final) {
		headers = append(headers, *t.Final)
	}
	return headers
}
