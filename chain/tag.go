package chain

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/valyala/fastjson"
)

// ErrUnconfirmed means that a tag named a block which the same endpoint does not give by its number.
var ErrUnconfirmed = errors.New("a block that a tag named was not confirmed by its number")

// TagTries is how often to ask for a tag that is not confirmed. A balancer's next backend may have the block.
const TagTries = 3

// Tagged returns the block that the tag latest, safe or finalized names. It may be lower than it
// was before. It is one reply: Confirm it before anything is stored.
func (c *Client) Tagged(ctx context.Context, tag string) (header Header, err error) {
	err = c.retry(ctx, func(e *endpoint) (_ bool, err error) {
		header, err = e.tagged(ctx, tag)
		return false, err
	})
	return header, err
}

// Head is the latest block of the first endpoint that confirms it by its number.
func (c *Client) Head(ctx context.Context) (head Header, err error) {
	for _, endpoint := range c.Endpoints() {
		for range TagTries {
			if head, err = endpoint.Tagged(ctx, "latest"); err == nil {
				err = endpoint.Confirm(ctx, head)
			}
			if !errors.Is(err, ErrUnconfirmed) {
				break
			}
		}
		if err == nil {
			break
		}
	}
	return head, err
}

// Confirm asks by number for blocks that tags named, at a call each. It is ErrUnconfirmed if one is missing or differs.
func (c *Client) Confirm(ctx context.Context, tagged ...Header) error {
	heights := make([]uint64, len(tagged))
	for i, header := range tagged {
		heights[i] = header.Number
	}
	headers, err := c.Headers(ctx, heights)
	if kindOf(err).oneOf(kindBehind, kindHistory, kindBadAnswer, kindParams) {
		return fmt.Errorf("%w: %w", ErrUnconfirmed, err)
	} else if err != nil {
		return err
	}
	for i, header := range headers {
		if header != tagged[i] {
			return fmt.Errorf("%w: %s named block %s, and then gave another", ErrUnconfirmed, c.Name(), tagged[i].BlockRef)
		}
	}
	return nil
}

func (e *endpoint) tagged(ctx context.Context, tag string) (Header, error) {
	var header Header
	decode := func(v *fastjson.Value) (err error) {
		header, err = decodeHeader(v)
		return err
	}
	_, err := e.run(ctx, &call{method: methodBlock, params: "[" + strconv.Quote(tag) + ",false]", decode: decode})
	if err == nil {
		e.head.Store(header.Number)
		return header, nil
	}
	if f := failureOf(err); refusesTag(f, tag) {
		f = f.as(kindNoTag)
		f.text = tag + ": " + f.text
		return Header{}, f
	}
	return Header{}, err
}

// refusesTag reports whether a failure means that the endpoint does not know the tag. Every node knows latest.
func refusesTag(f *CallError, tag string) bool {
	if tag == "latest" || f.kind.transient() {
		return false
	}
	if f.kind.oneOf(kindParams, kindNoTag) {
		return true
	}
	text := strings.ToLower(f.text)
	if passingWords.MatchString(text) {
		return false
	}
	return lacksTag.fits(text) || strings.Contains(text, "unknown block") || strings.Contains(text, errNull.Error())
}
