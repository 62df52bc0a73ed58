package arweave

import (
	"context"
	"crypto"
	"crypto/rsa"
	"crypto/sha256"
	"errors"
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

// headersSeen is what the gateways showed of an id's signed header.
type headersSeen struct {
	found bool
	// absentFrom has the keys of the gateways that answered every question, and have none that we can check.
	absentFrom map[string]bool
}

// prove returns a download whose bytes are the ones signed under the id, or nil. The header and
// the bytes may come from different gateways, since neither is trusted.
func (s *search) prove(ctx context.Context) (*download, headersSeen, error) {
	var bodies []*download
	distinct := map[common.Hash]bool{}
	for _, d := range s.downloadsInOrder() {
		if d.whole() && !distinct[d.Digest] {
			bodies, distinct[d.Digest] = append(bodies, d), true
		}
	}
	if len(bodies) == 0 {
		return nil, headersSeen{}, ctx.Err()
	}
	seen := headersSeen{absentFrom: map[string]bool{}}
	for _, source := range s.headerSources() {
		if seen.found && !source.ended() {
			break
		}
		h := headerSearch{gateway: s.client.byKey(source.Gateway)}
		header := h.origin(ctx, s.upload.ArweaveTxID, source.Place)
		if header == nil {
			seen.absentFrom[source.Gateway] = !h.unanswered
			continue
		}
		seen.found = true
		for _, d := range bodies {
			if !header.allows(d.Body.Size) {
				continue
			}
			if err := s.summarize(ctx, d); err != nil {
				return nil, seen, err
			}
			if d.Payload != nil && header.binds(d.Payload) {
				return d, seen, nil
			}
		}
	}
	return nil, seen, ctx.Err()
}

// headerSources are the downloads whose gateways are asked for the header. Those that have not ended come last, and only
// for an upload with no digest: one gateway's word must not pass for bytes that another could refute.
func (s *search) headerSources() []*download {
	var ended, others []*download
	for _, g := range s.client.gateways {
		switch d := s.of(g); {
		case d.ended() && !silent(d.err()):
			ended = append(ended, d)
		case s.upload.NoDigest && !d.ended() && !g.silence.Active():
			others = append(others, d)
		}
	}
	return append(ended, others...)
}

// summarize sets a download's Payload if it can. That takes a long body a second download, through the hashes
// that signatures cover: taking those on the first would slow every honest artifact.
func (s *search) summarize(ctx context.Context, d *download) error {
	if d.Payload != nil || (d.Again != nil && d.Again.ended()) {
		return nil
	}
	if d.Again == nil {
		d.Again = &download{Gateway: d.Gateway}
	}
	t := s.newTransfer(d.Again)
	defer t.releaseBuffer()
	t.limit, t.blindLimit, t.knownLength, t.summarize = d.Body.Size, d.Body.Size, d.Body.Size, true
	if err := t.run(ctx); err != nil {
		t.save()
		failed, isFailure := errors.AsType[failure](err)
		if !isFailure {
			return err
		}
		s.fail(t, failed)
		return nil
	}
	if t.finish(); t.Digest == d.Digest {
		d.Payload = t.Payload
	}
	return nil
}

// headerSearch asks one gateway for a signed header.
type headerSearch struct {
	gateway *gateway
	// unanswered is set once a request has failed in a way that may pass.
	unanswered bool
}

func (h *headerSearch) note(err error) {
	h.unanswered = h.unanswered || unresponsive(err) || errors.Is(err, errThrottled)
}

// origin returns the header whose signature hashes to id, or nil if the gateway cannot show it.
func (h *headerSearch) origin(ctx context.Context, id string, at place) origin {
	if at.Root != "" && at.Root != id && at.Offset > 0 {
		if item := h.itemAt(ctx, id, at.Root, at.Offset); item != nil {
			return item
		}
	}
	text, err := h.gateway.ask(ctx, request{path: "/tx/" + id})
	if h.note(err); silent(err) {
		return nil
	}
	if tx, err := parseTransaction(id, text); err == nil {
		return tx
	}
	if item := h.itemIn(ctx, id, at.Root); item != nil {
		return item
	}
	listing, err := h.gateway.list(ctx, id)
	if h.note(err); err == nil && listing.parent != at.Root {
		if item := h.itemIn(ctx, id, listing.parent); item != nil {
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
