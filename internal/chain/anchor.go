package chain

import (
	"context"
	"fmt"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

// HeadersUnder is Headers from one endpoint that has the anchor, so that none comes from a fork that leaves it out.
// With no heights, it only checks that there is such an endpoint.
func (c *Client) HeadersUnder(ctx context.Context, anchor finality.BlockRef, heights []uint64) (headers []Header, err error) {
	// A node may join the anchor's chain, or leave it, while it answers. So the anchor comes both first and last.
	asked := []uint64{anchor.Number}
	if len(heights) > 0 {
		asked = slices.Concat(asked, heights, asked)
	}
	for _, endpoint := range c.Endpoints() {
		if headers, err = endpoint.Headers(ctx, asked); err != nil {
			continue
		}
		if headers[0].Hash == anchor.Hash && headers[len(headers)-1].Hash == anchor.Hash {
			return headers[1 : 1+len(heights)], nil
		}
		err = fmt.Errorf("%s has another block at the final height %d", endpoint.Name(), anchor.Number)
	}
	return nil, err
}
