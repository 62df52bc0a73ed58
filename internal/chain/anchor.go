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
	for _, endpoint := range c.Endpoints() {
		// The anchor comes last, in case the node changes its mind meanwhile.
		if headers, err = endpoint.Headers(ctx, append(slices.Clip(heights), anchor.Number)); err != nil {
			continue
		}
		if headers[len(heights)].Hash == anchor.Hash {
			return headers[:len(heights)], nil
		}
		err = fmt.Errorf("%s has another block at the final height %d", endpoint.Name(), anchor.Number)
	}
	return nil, err
}
