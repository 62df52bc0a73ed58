package chain

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/valyala/fastjson"
)

const (
	// frozenAfter is how long a tag may stand still before the other endpoints are asked: ten of Arc's blocks.
	frozenAfter = 5 * time.Second
	// trailingBlocks is how far an endpoint that still moves may trail another. Less is the usual jitter.
	trailingBlocks = 20
)

// sighting is when an endpoint's tag was last seen to move, and last compared with the others.
type sighting struct {
	number          uint64
	moved, compared time.Time
}

// Tagged returns the block that the tag latest, safe or finalized names. It may be lower than it
// was before. An endpoint that stands still or trails far behind another loses its place.
func (c *Client) Tagged(ctx context.Context, tag string) (Header, error) {
	var header Header
	var source *endpoint
	err := c.retry(ctx, func(e *endpoint) (_ bool, err error) {
		source = e
		header, err = e.tagged(ctx, tag)
		return false, err
	})
	if err != nil || c.Sequential() || len(c.endpoints) == 1 {
		return header, err
	}
	lead, due := source.dueForComparison(tag, header.Number)
	for _, e := range c.ranked() {
		if !due || e == source || e.standing() > 0 {
			continue
		}
		other, err := e.tagged(ctx, tag)
		e.judge(err)
		if err == nil && other.Number >= header.Number+lead {
			source.passOver(e)
			return other, nil
		}
	}
	return header, nil
}

func (e *endpoint) tagged(ctx context.Context, tag string) (Header, error) {
	var header Header
	_, err := e.run(ctx, &call{method: methodBlock, params: "[" + strconv.Quote(tag) + ",false]", decode: func(v *fastjson.Value) (err error) {
		header, err = decodeHeader(v)
		return err
	}})
	if err == nil {
		e.head.Store(header.Number)
		return header, nil
	}
	f := failureOf(err)
	text := strings.ToLower(f.text)
	namesTag := strings.Contains(text, tag) || strings.Contains(text, "unknown block") || strings.Contains(text, errNull.Error())
	if tag != "latest" && (f.kind == kindParams || f.kind == kindNoTag || namesTag && !f.kind.passing()) {
		f = f.as(kindNoTag)
		f.text = tag + ": " + f.text
		return Header{}, f
	}
	return Header{}, err
}

// dueForComparison reports whether it is time to ask the other endpoints for this tag, and by how
// many blocks one must lead to take over.
func (e *endpoint) dueForComparison(tag string, number uint64) (lead uint64, due bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	now := time.Now()
	last, seen := e.tags[tag]
	if !seen {
		last.compared = now
	}
	if !seen || number > last.number {
		last.number, last.moved = number, now
	}
	lead, interval := uint64(trailingBlocks), longestRest
	if now.Sub(last.moved) >= frozenAfter {
		lead, interval = 1, frozenAfter
	}
	if due = now.Sub(last.compared) >= interval; due {
		last.compared = now
	}
	e.tags[tag] = last
	return lead, due
}

func (e *endpoint) passOver(ahead *endpoint) {
	e.config.Logger.Warn("RPC endpoint has fallen behind", "endpoint", e.name, "using", ahead.name)
	e.mu.Lock()
	defer e.mu.Unlock()
	e.restUntil = time.Now().Add(longestRest)
}
