package arweave

import (
	"context"
	"encoding/json"
	"net/http"
)

// listing is what a gateway's GraphQL index knows of an id.
type listing struct {
	size   int64
	mined  bool
	parent string // the bundle that holds it; empty for a transaction or an item not yet bundled
}

// list returns errNotIndexed if the index lacks the id, and errNotFound if there is no index.
func (g *gateway) list(ctx context.Context, id string) (listing, error) {
	var reply struct {
		Errors []json.RawMessage
		Data   *struct {
			Transaction *struct {
				Block     *struct{}
				BundledIn struct{ ID string }
				Data      struct{ Size json.Number }
			}
		}
	}
	// The id is canonical, so it needs no escaping.
	query := `{"query":"{transaction(id:\"` + id + `\"){block{height} bundledIn{id} data{size}}}"}`
	if err := g.askJSON(ctx, request{method: http.MethodPost, path: "/graphql", json: query}, &reply); err != nil {
		return listing{}, err
	}
	if reply.Data == nil {
		return listing{}, errUnreadable
	}
	g.hasRoutes.Store(true)
	found := reply.Data.Transaction
	switch {
	case found == nil && len(reply.Errors) > 0: // A query that fails gives null too.
		return listing{}, errUnreadable
	case found == nil:
		return listing{}, errNotIndexed
	case found.BundledIn.ID != "" && CheckID(found.BundledIn.ID) != nil:
		return listing{}, errUnreadable
	}
	size, _ := found.Data.Size.Int64() // Without one the rest still holds.
	return listing{size: size, mined: found.Block != nil, parent: found.BundledIn.ID}, nil
}

// listedSize is the largest size that any gateway's index gives an id, or 0. It does not wait for one that has lately been silent.
func (c *Client) listedSize(ctx context.Context, id string) (size int64) {
	for _, g := range c.gateways {
		if g.silence.Active() {
			continue
		}
		if listing, err := g.list(ctx, id); err == nil {
			size = max(size, listing.size)
		}
	}
	return size
}
