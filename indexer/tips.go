package indexer

import (
	"context"
	"errors"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
)

// tips are one endpoint's head and final block, each confirmed by its number.
type tips struct {
	head chain.Header
	// final is nil if the endpoint has none yet, or lacks the tag.
	final *chain.Header
}

func (t tips) holds(header chain.Header) bool {
	return header == t.head || t.final != nil && header == *t.final
}

// finalAtOnce reports whether the head is final, as it always is on Arc.
func (t tips) finalAtOnce() bool { return t.final != nil && *t.final == t.head }

// tipsReader reads an endpoint's tips, and spares the calls for what it has confirmed before.
type tipsReader struct {
	node   *chain.Client
	policy finality.Policy
	known  tips
}

// read discards replies that are not confirmed, and asks again. latest is a reply to start from, or nil.
// If the error is chain.ErrNoTag, the head is valid.
func (r tipsReader) read(ctx context.Context, latest *chain.Header) (read tips, err error) {
	for range chain.TagTries {
		read, err = r.readOnce(ctx, latest)
		if !errors.Is(err, chain.ErrUnconfirmed) {
			break
		}
		latest = nil
	}
	return read, err
}

func (r tipsReader) readOnce(ctx context.Context, latest *chain.Header) (read tips, err error) {
	if latest != nil {
		read.head = *latest
	} else if read.head, err = r.node.Tagged(ctx, "latest"); err != nil {
		return tips{}, err
	}
	if r.policy.Tag() == "" {
		return r.countConfirmations(ctx, read.head)
	}

	final, tagErr := r.readTag(ctx, read.head)
	if tagErr != nil && !errors.Is(tagErr, chain.ErrNoTag) {
		return tips{}, tagErr
	}
	if tagErr == nil {
		read.final = &final
		if final.Number >= read.head.Number {
			// The chain grew between the two calls, or two backends answered.
			read.head = final
		}
	}
	if err := r.confirm(ctx, read); err != nil {
		return tips{}, err
	}
	return read, tagErr
}

// readTag asks twice when the final block rises, and takes the lower: a block that exists but is not
// final yet would pass the check by number. A chain whose head is always final needs no second call.
func (r tipsReader) readTag(ctx context.Context, head chain.Header) (chain.Header, error) {
	final, err := r.node.Tagged(ctx, r.policy.Tag())
	if err != nil {
		return final, err
	}
	unmoved := r.known.final != nil && final.Number <= r.known.final.Number
	if unmoved || r.known.finalAtOnce() && final.Number >= head.Number {
		return final, nil
	}
	again, err := r.node.Tagged(ctx, r.policy.Tag())
	if err != nil || again.Number < final.Number {
		return again, err
	}
	return final, nil
}

func (r tipsReader) confirm(ctx context.Context, read tips) error {
	var fresh []chain.Header
	if !r.known.holds(read.head) {
		fresh = append(fresh, read.head)
	}
	if read.final != nil && !read.finalAtOnce() && !r.known.holds(*read.final) {
		fresh = append(fresh, *read.final)
	}
	return r.node.Confirm(ctx, fresh...)
}

func (r tipsReader) countConfirmations(ctx context.Context, head chain.Header) (tips, error) {
	read := tips{head: head}
	if err := r.confirm(ctx, read); err != nil {
		return tips{}, err
	}
	height, exists := r.policy.Confirmed(head.Number)
	switch {
	case !exists:
	case height == head.Number:
		read.final = &head
	default:
		headers, err := r.node.Headers(ctx, []uint64{height})
		if err != nil {
			return tips{}, err
		}
		read.final = &headers[0]
	}
	return read, nil
}
