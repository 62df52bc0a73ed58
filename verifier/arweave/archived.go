package arweave

import (
	"context"
	"errors"
	"net/http"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// minConfirmations is Arweave's checkpoint depth, past which nodes accept no fork.
	minConfirmations = 18
	// maxBundleDepth ends a loop of parents. Real bundles nest two or three deep.
	maxBundleDepth = 8
	// knownTransaction is the example in Arweave's HTTP API guide. A real gateway has its status.
	knownTransaction = "BNttzDav3jHVnNiV7nYbQv-GY0HQ-4XXsdkE5K9ylHQ"
)

// Confirmation asks whether an id, or the transaction that carries it, is mined and confirmed.
// bundle is a Result's, or empty. This takes a gateway's word.
func (c *Client) Confirmation(ctx context.Context, id, bundle string) lineage.Confirmation {
	if CheckID(id) != nil {
		return lineage.ConfirmationUnknown
	}
	gateways := c.byHealth()
	answer := gateways[0].confirmation(ctx, id, bundle)
	for _, g := range gateways[1:] {
		if answer == lineage.Confirmed {
			break
		}
		answer = answer.Or(g.confirmation(ctx, id, bundle))
	}
	return answer
}

// confirmation does not take a real gateway for a file server, though it gives the same 404s
// for an upload that it does not know while its index is away.
func (g *gateway) confirmation(ctx context.Context, id, bundle string) lineage.Confirmation {
	answer := g.confirmationByRoutes(ctx, id, bundle)
	if answer != lineage.FileServerOnly {
		return answer
	}
	if !g.hasRoutes.Load() {
		answer, _ = g.status(ctx, knownTransaction) // A failure gives an unknown answer.
	}
	if g.hasRoutes.Load() {
		return lineage.PartlyAnswered
	}
	return answer
}

// confirmationByRoutes tries the cheapest question first. An id does not show whether it is an item.
func (g *gateway) confirmationByRoutes(ctx context.Context, id, bundle string) lineage.Confirmation {
	// A route that gives a 404 counts as a file server's, until another gives anything else.
	answer := lineage.FileServerOnly
	if bundle != "" {
		var err error
		answer, err = g.status(ctx, bundle)
		if answer == lineage.Confirmed || silent(err) {
			return answer
		}
	}
	own, err := g.status(ctx, id)
	answer = answer.Or(own)
	if err == nil || silent(err) {
		return answer
	}
	// Bundlers post an item again when its bundle is dropped, so a bundle that is not confirmed
	// may not be the only one.
	if root := g.root(ctx, id); root != "" && root != bundle && root != id {
		ofRoot, _ := g.status(ctx, root) // The index may still know.
		answer = answer.Or(ofRoot)
		if answer == lineage.Confirmed {
			return answer
		}
	}
	return answer.Or(g.confirmationByIndex(ctx, id))
}

// status asks about a layer-1 transaction. The error is nil if the gateway knows the transaction.
func (g *gateway) status(ctx context.Context, id string) (lineage.Confirmation, error) {
	var status struct {
		Confirmations *int64 `json:"number_of_confirmations"`
	}
	switch err := g.askJSON(ctx, request{path: "/tx/" + id + "/status"}, &status); {
	case errors.Is(err, errPending):
		g.hasRoutes.Store(true)
		return lineage.Unconfirmed, nil
	case errors.Is(err, errNotFound):
		return lineage.FileServerOnly, err
	case err != nil:
		return lineage.ConfirmationUnknown, err
	case status.Confirmations == nil:
		return lineage.ConfirmationUnknown, errUnreadable
	}
	g.hasRoutes.Store(true)
	if *status.Confirmations < minConfirmations {
		return lineage.Unconfirmed, nil
	}
	return lineage.Confirmed, nil
}

// root returns the transaction that ar.io's headers name for an item, if any.
func (g *gateway) root(ctx context.Context, id string) string {
	r, err := g.send(ctx, request{method: http.MethodHead, path: "/raw/" + id})
	if err != nil {
		return ""
	}
	defer r.close()
	return placeFrom(r.Header).Root
}

// confirmationByIndex follows an item's parents up to a layer-1 transaction.
func (g *gateway) confirmationByIndex(ctx context.Context, id string) lineage.Confirmation {
	item, err := g.list(ctx, id)
	switch {
	case g.lacksIndex(ctx, err):
		return lineage.FileServerOnly
	case errors.Is(err, errNotIndexed):
		return lineage.Unlisted
	case err != nil:
		return lineage.ConfirmationUnknown
	}
	answer := lineage.PartlyAnswered
	for depth := 0; err == nil && depth < maxBundleDepth; depth++ {
		if !item.mined {
			answer = lineage.Unconfirmed
		}
		if item.parent == "" {
			break
		}
		ofParent, statusErr := g.status(ctx, item.parent)
		if statusErr == nil || silent(statusErr) {
			return answer.Or(ofParent)
		}
		item, err = g.list(ctx, item.parent)
	}
	return answer
}

// lacksIndex reports whether a query failed because there is no GraphQL route. Static servers
// refuse a POST to any path, so only a GET shows whether they have that one.
func (g *gateway) lacksIndex(ctx context.Context, queryErr error) bool {
	if errors.Is(queryErr, errMethod) {
		_, queryErr = g.ask(ctx, request{path: "/graphql"})
	}
	return errors.Is(queryErr, errNotFound)
}
