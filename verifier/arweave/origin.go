package arweave

import (
	"context"
	"crypto"
	"crypto/rsa"
	"crypto/sha256"
	"math/big"

	"github.com/ethereum/go-ethereum/common"
)

// origin is the signed header of an id: a layer-1 transaction or a bundled item.
type origin interface {
	// allows reports whether the signed payload could have this size.
	allows(size int64) bool
	// binds reports whether the id's signature covers this payload.
	binds(p *payload) bool
}

// prove returns a download whose bytes are the ones signed under the id, or nil. The header and
// the bytes may come from different gateways, since neither is trusted.
func (a *attempt) prove(ctx context.Context) *download {
	var bodies []*download
	seen := map[common.Hash]bool{}
	for _, d := range a.misses {
		if d.err == nil && !seen[d.digest] {
			bodies, seen[d.digest] = append(bodies, d), true
		}
	}
	if len(bodies) == 0 {
		return nil
	}
	for _, source := range a.misses {
		if silent(source.err) {
			continue
		}
		header := source.gateway.origin(ctx, source.id, source.place)
		if header == nil {
			continue
		}
		for _, d := range bodies {
			if header.allows(d.size) && a.summarize(ctx, d) && header.binds(d.payload) {
				return d
			}
		}
	}
	return nil
}

// summarize downloads a long body again, through the hashes that signatures cover. Taking those
// on the first pass would slow every honest artifact.
func (a *attempt) summarize(ctx context.Context, d *download) bool {
	if d.payload == nil {
		summary := newPayloadHasher(d.size)
		again := download{gateway: d.gateway, id: d.id, limit: d.size, blindLimit: d.size, sink: summary}
		if again.run(ctx, a.buffer); again.err == nil && again.digest == d.digest {
			d.payload = summary.sum()
		}
	}
	return d.payload != nil
}

// origin returns the header whose signature hashes to id, or nil if the gateway cannot show it.
func (g *gateway) origin(ctx context.Context, id string, at place) origin {
	if at.root != "" && at.root != id && at.offset > 0 {
		if item := g.itemAt(ctx, id, at.root, at.offset); item != nil {
			return item
		}
	}
	text, err := g.ask(ctx, request{path: "/tx/" + id})
	if silent(err) {
		return nil
	}
	if tx, err := parseTransaction(id, text); err == nil {
		return tx
	}
	if item := g.itemIn(ctx, id, at.root); item != nil {
		return item
	}
	if listing, err := g.list(ctx, id); err == nil && listing.parent != at.root {
		if item := g.itemIn(ctx, id, listing.parent); item != nil {
			return item
		}
	}
	return nil
}

// verifyRSA checks an Arweave wallet's signature. Uploaders use salts of several lengths.
func verifyRSA(owner, message, signature []byte) bool {
	key := &rsa.PublicKey{N: new(big.Int).SetBytes(owner), E: 65537}
	if bits := key.N.BitLen(); bits < 2048 || bits > 4096 { // Wallets have 4096; far more would only burn our time.
		return false
	}
	digest := sha256.Sum256(message)
	return rsa.VerifyPSS(key, crypto.SHA256, digest[:], signature, &rsa.PSSOptions{SaltLength: rsa.PSSSaltLengthAuto}) == nil
}
