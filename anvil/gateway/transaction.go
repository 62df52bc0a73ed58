package gateway

import (
	"encoding/json"
	"io"
	"math/big"
	"strconv"
)

// Tag labels an upload. The gateway acts on Content-Type and Content-Encoding.
type Tag struct{ Name, Value string }

// signTransaction wraps content in a layer-1 transaction of format 2.
func signTransaction(w wallet, data content, tags []Tag) *object {
	const quantity, reward = "0", "1000"
	size, root, anchor := strconv.FormatInt(data.size, 10), dataRoot(data), hashOf([]byte("anchor"))
	signedTags, servedTags := []any{}, []map[string]string{}
	for _, tag := range tags {
		signedTags = append(signedTags, []any{tag.Name, tag.Value})
		servedTags = append(servedTags, map[string]string{"name": encode([]byte(tag.Name)), "value": encode([]byte(tag.Value))})
	}
	signature := w.sign(deepHash([]any{"2", w.owner, "", quantity, reward, anchor, signedTags, size, root}))
	id := idOf(signature)
	return &object{id: id, data: data, tags: tags, transaction: must(json.Marshal(map[string]any{
		"format": 2, "id": id, "owner": encode(w.owner), "target": "", "quantity": quantity, "reward": reward,
		"last_tx": encode(anchor), "tags": servedTags, "data": "", "data_size": size, "data_root": encode(root),
		"signature": encode(signature),
	}))}
}

// dataRoot is the root of Arweave's Merkle tree over the content's chunks.
func dataRoot(data content) []byte {
	const maxChunk, minChunk = 256 << 10, 32 << 10
	if data.size == 0 {
		return nil
	}
	type node struct{ id, end []byte }
	var level []node
	chunk := make([]byte, min(data.size, maxChunk))
	for start, last := int64(0), false; !last; {
		rest := data.size - start
		length := min(rest, maxChunk)
		if rest > maxChunk && rest < maxChunk+minChunk {
			length = (rest + 1) / 2
		}
		must(io.ReadFull(io.NewSectionReader(data, start, length), chunk[:length]))
		start, last = start+length, rest < maxChunk
		end := big.NewInt(start).FillBytes(make([]byte, 32))
		level = append(level, node{hashOf(hashOf(hashOf(chunk[:length])), hashOf(end)), end})
	}
	for len(level) > 1 {
		var above []node
		for ; len(level) > 1; level = level[2:] {
			left, right := level[0], level[1]
			above = append(above, node{hashOf(hashOf(left.id), hashOf(right.id), hashOf(left.end)), right.end})
		}
		above = append(above, level...)
		level = above
	}
	return level[0].id
}
