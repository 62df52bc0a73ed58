package gateway

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"sync"

	"github.com/ethereum/go-ethereum/common"
)

const pathManifestType = "application/x.arweave-manifest+json"

// object is a layer-1 transaction or a bundled item.
type object struct {
	id   string
	data content
	tags []Tag

	transaction []byte // the JSON header of a layer-1 transaction

	itemHeader []byte
	parent     *object // nil until the item is sealed into a bundle
	offset     int64   // of itemHeader, in the parent's data
}

func (o *object) tag(name string) string {
	for _, tag := range o.tags {
		if tag.Name == name {
			return tag.Value
		}
	}
	return ""
}

// root returns the transaction that carries an item, and where the item starts in its data.
func (o *object) root() (*object, int64) {
	if o.parent.transaction != nil {
		return o.parent, o.offset
	}
	root, offset := o.parent.root()
	return root, offset + int64(len(o.parent.itemHeader)) + o.offset
}

// store holds what was uploaded. Items wait in one open bundle, which is sealed when one of them
// is first asked for: that way thousands of uploads share one RSA signature.
type store struct {
	mu      sync.Mutex
	objects map[string]*object
	open    []*object
}

func (s *store) add(objects ...*object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, o := range objects {
		if s.objects[o.id] != nil {
			continue
		}
		s.objects[o.id] = o
		if o.transaction == nil && o.parent == nil {
			s.open = append(s.open, o)
		}
	}
}

// find returns nil for an unknown id. What it returns never changes again.
func (s *store) find(id string) *object {
	s.mu.Lock()
	defer s.mu.Unlock()
	found := s.objects[id]
	top := found
	for top != nil && top.parent != nil {
		top = top.parent
	}
	if top != nil && top.transaction == nil {
		bundle := signTransaction(bundler(), pack(s.open), bundleTags)
		for _, item := range s.open {
			item.parent = bundle
		}
		s.objects[bundle.id], s.open = bundle, nil
	}
	return found
}

// ID returns the id that Put gives these bytes, without storing them.
func ID(data []byte) string { return signItem(Ed25519, data, nil).id }

// Put stores data as a confirmed, bundled item and returns its id. It is the cheapest upload.
func (g *Gateway) Put(data []byte, tags ...Tag) string { return g.PutItem(Ed25519, data, tags...) }

// PutItem is Put with a choice of signer.
func (g *Gateway) PutItem(signer Signer, data []byte, tags ...Tag) string {
	item := signItem(signer, data, tags)
	g.store.add(item)
	return item.id
}

// PutNested stores data as an item of a bundle that is itself a bundled item.
func (g *Gateway) PutNested(data []byte) string {
	item := signItem(Ed25519, data, []Tag{{"Nested", "true"}})
	item.parent = signItem(Ed25519, must(io.ReadAll(pack([]*object{item}).open())), bundleTags)
	g.store.add(item.parent, item)
	return item.id
}

// PutTransaction stores data as a confirmed layer-1 transaction and returns its id.
func (g *Gateway) PutTransaction(data []byte, tags ...Tag) string {
	tx := signTransaction(wallets[RSA](), bytesContent(bytes.Clone(data)), tags)
	g.store.add(tx)
	return tx.id
}

// PutRepeated stores a transaction of size bytes that repeat pattern, without holding them in
// memory. It returns their id and SHA-256.
func (g *Gateway) PutRepeated(pattern []byte, size int64) (string, common.Hash) {
	data := content{repeated(bytes.Repeat(pattern, 1+(64<<10)/len(pattern))), size}
	tx := signTransaction(wallets[RSA](), data, nil)
	g.store.add(tx)
	h := sha256.New()
	must(io.Copy(h, data.open()))
	return tx.id, common.Hash(h.Sum(nil))
}

// PutManifest stores each shard as Put does, then a manifest that lists them as part-0.jsonl and
// so on. It returns the manifest's id and bytes.
func (g *Gateway) PutManifest(shards ...[]byte) (id string, manifest []byte) {
	var entries []map[string]any
	var level [][]byte
	for i, shard := range shards {
		digest := hashOf(shard)
		level = append(level, hashOf([]byte{0}, digest))
		entries = append(entries, map[string]any{
			"path": fmt.Sprintf("part-%d.jsonl", i), "arweaveTxId": g.Put(shard), "sha256": common.Hash(digest), "size": len(shard),
		})
	}
	for len(level) > 1 {
		var above [][]byte
		for ; len(level) > 1; level = level[2:] {
			above = append(above, hashOf([]byte{1}, level[0], level[1]))
		}
		above = append(above, level...)
		level = above
	}
	fields := map[string]any{"format": "arcv-manifest", "version": 1, "shards": entries}
	if len(level) == 1 {
		fields["merkleRoot"] = common.Hash(level[0])
	}
	manifest = must(json.Marshal(fields))
	return g.Put(manifest), manifest
}

// PutPathManifest stores an Arweave path manifest and returns its id and bytes. /raw/{id} serves
// those bytes, while /{id} serves the index file.
func (g *Gateway) PutPathManifest(index []byte) (id string, manifest []byte) {
	const format = `{"manifest":"arweave/paths","version":"0.1.0","index":{"path":"index.html"},"paths":{"index.html":{"id":%q}}}`
	manifest = fmt.Appendf(nil, format, g.Put(index, Tag{"Content-Type", "text/html"}))
	return g.Put(manifest, Tag{"Content-Type", pathManifestType}), manifest
}
