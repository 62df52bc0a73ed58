package arweave

import (
	"context"
	"errors"
	"net/http"
)

const (
	// minConfirmations is Arweave's checkpoint depth, past which nodes accept no fork.
	minConfirmations = 18
	// maxBundleDepth ends a loop of parents. Real bundles nest two or three deep.
	maxBundleDepth = 8
)

// standing is how far a gateway has seen an id get. A higher one outranks a lower, since gateways lag.
type standing int

const (
	unknown standing = iota
	unconfirmed
	confirmed
)

// Archived reports whether an id, or the transaction that carries it, is mined and confirmed. It
// returns nil if no gateway knows. bundle is a Result's, or empty. This takes a gateway's word.
func (c *Client) Archived(ctx context.Context, id, bundle string) *bool {
	if CheckID(id) != nil {
		return nil
	}
	best := unknown
	for _, g := range c.byHealth() {
		if best = max(best, g.standing(ctx, id, bundle)); best == confirmed {
			break
		}
	}
	if best == unknown {
		return nil
	}
	return new(best == confirmed)
}

// standing tries the cheapest question first. An id does not show whether it is an item.
func (g *gateway) standing(ctx context.Context, id, bundle string) standing {
	best := unknown
	if bundle != "" {
		var err error
		if best, err = g.status(ctx, bundle); best == confirmed || silent(err) {
			return best
		}
	}
	if own, err := g.status(ctx, id); own != unknown || silent(err) {
		return max(best, own)
	}
	// Bundlers post an item again when its bundle is dropped, so a bundle that is not confirmed
	// may not be the only one.
	if root := g.root(ctx, id); root != "" && root != bundle && root != id {
		ofRoot, _ := g.status(ctx, root) // The index may still know.
		if best = max(best, ofRoot); best == confirmed {
			return best
		}
	}
	return max(best, g.standingByIndex(ctx, id))
}

// status asks about a layer-1 transaction.
func (g *gateway) status(ctx context.Context, id string) (standing, error) {
	var status struct {
		Confirmations *int64 `json:"number_of_confirmations"`
	}
	switch err := g.askJSON(ctx, request{path: "/tx/" + id + "/status"}, &status); {
	case errors.Is(err, errPending):
		return unconfirmed, nil
	case err != nil || status.Confirmations == nil:
		return unknown, err
	case *status.Confirmations < minConfirmations:
		return unconfirmed, nil
	}
	return confirmed, nil
}

// root returns the transaction that ar.io's headers name for an item, if any.
func (g *gateway) root(ctx context.Context, id string) string {
	r, err := g.send(ctx, request{method: http.MethodHead, path: "/raw/" + id})
	if err != nil {
		return ""
	}
	defer r.close()
	return placeFrom(r.Header).root
}

// standingByIndex follows an item's parents up to a layer-1 transaction.
func (g *gateway) standingByIndex(ctx context.Context, id string) standing {
	for range maxBundleDepth {
		listing, err := g.list(ctx, id)
		switch {
		case err != nil:
			return unknown
		case listing.parent == "" && !listing.mined:
			return unconfirmed
		case listing.parent == "":
			return unknown
		}
		id = listing.parent
		if ofParent, err := g.status(ctx, id); ofParent != unknown || silent(err) {
			return ofParent
		}
	}
	return unknown
}
