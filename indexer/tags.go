package indexer

import (
	"context"
	"errors"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
)

// tags are one endpoint's head and final block.
type tags = finality.Tags[chain.Header]

// tagReader reads an endpoint's tags, and spares the calls for what it has confirmed before.
type tagReader struct {
	node      *chain.Client
	policy    finality.Policy
	confirmed tags
}

// tagError is a failure on the policy's tag, by an endpoint that has confirmed its head.
type tagError struct{ error }

func (e tagError) Unwrap() error { return e.error }

// read discards replies that are not confirmed, and asks again. latest is a reply to start from, or nil.
// If the error is a tagError, the head is valid.
func (r tagReader) read(ctx context.Context, latest *chain.Header) (read tags, err error) {
	for range chain.TagTries {
		read, err = r.readOnce(ctx, latest)
		if !errors.Is(err, chain.ErrUnconfirmed) {
			break
		}
		latest = nil
	}
	return read, err
}

func (r tagReader) readOnce(ctx context.Context, latest *chain.Header) (tags, error) {
	if latest == nil {
		head, err := r.node.Tagged(ctx, "latest")
		if err != nil {
			return tags{}, err
		}
		latest = &head
	}
	if r.policy.Tag() == "" {
		return r.readByConfirmations(ctx, *latest)
	}
	return r.readByTag(ctx, *latest)
}

func (r tagReader) readByTag(ctx context.Context, head chain.Header) (tags, error) {
	final, err := r.askForTag(ctx, head)
	if err != nil {
		return r.readHeadAlone(ctx, head, err)
	}
	read := finality.NewTags(head, final)
	if err := r.confirm(ctx, read); err != nil {
		return tags{}, err
	}
	return read, nil
}

// readHeadAlone is for an endpoint that names no final block. Its head still shows which chain it has.
func (r tagReader) readHeadAlone(ctx context.Context, head chain.Header, tagErr error) (tags, error) {
	read := tags{Head: head}
	if err := r.confirm(ctx, read); err != nil {
		return tags{}, err
	}
	return read, tagError{tagErr}
}

func (r tagReader) askForTag(ctx context.Context, head chain.Header) (chain.Header, error) {
	first, err := r.node.Tagged(ctx, r.policy.Tag())
	if err != nil {
		return chain.Header{}, err
	}
	if !r.confirmed.NeedsSecondReply(head, first) {
		return first, nil
	}
	second, err := r.node.Tagged(ctx, r.policy.Tag())
	if err != nil {
		return chain.Header{}, err
	}
	return finality.BelievedReply(first, second), nil
}

func (r tagReader) readByConfirmations(ctx context.Context, head chain.Header) (tags, error) {
	if err := r.confirm(ctx, tags{Head: head}); err != nil {
		return tags{}, err
	}
	height, exists := r.policy.Confirmed(head.Number)
	if !exists {
		return tags{Head: head}, nil
	}
	if height == head.Number {
		return finality.NewTags(head, head), nil
	}
	final, err := headerAt(ctx, r.node, height)
	if err != nil {
		return tags{}, err
	}
	return finality.NewTags(head, final), nil
}

func (r tagReader) confirm(ctx context.Context, read tags) error {
	return r.node.Confirm(ctx, read.Unconfirmed(r.confirmed)...)
}
