package gateway

import (
	"encoding/base64"
	"encoding/binary"
	"slices"
	"strconv"
)

var bundleTags = []Tag{{"Bundle-Format", "binary"}, {"Bundle-Version", "2.0.0"}}

// signItem wraps data in an ANS-104 item with no target and no anchor.
func signItem(signer Signer, data []byte, tags []Tag) *object {
	w, avro := wallets[signer](), avroTags(tags)
	signature := w.sign(deepHash([]any{"dataitem", "1", strconv.Itoa(int(signer)), w.owner, "", "", avro, data}))
	header := slices.Concat(binary.LittleEndian.AppendUint16(nil, uint16(signer)), signature, w.owner, []byte{0, 0})
	header = binary.LittleEndian.AppendUint64(header, uint64(len(tags)))
	header = binary.LittleEndian.AppendUint64(header, uint64(len(avro)))
	return &object{id: idOf(signature), data: bytesContent(slices.Clone(data)), tags: tags, itemHeader: append(header, avro...)}
}

func avroTags(tags []Tag) []byte {
	if len(tags) == 0 {
		return nil
	}
	avro := binary.AppendVarint(nil, int64(len(tags)))
	for _, tag := range tags {
		for _, text := range []string{tag.Name, tag.Value} {
			avro = append(binary.AppendVarint(avro, int64(len(text))), text...)
		}
	}
	return append(avro, 0)
}

// pack lays items out as a bundle, and tells each where it starts.
func pack(items []*object) content {
	number := func(n int64) []byte {
		return append(binary.LittleEndian.AppendUint64(nil, uint64(n)), make([]byte, 24)...)
	}
	index := number(int64(len(items)))
	parts := []content{{}}
	offset := int64(32 + 64*len(items))
	for _, item := range items {
		size := int64(len(item.itemHeader)) + item.data.size
		index = append(append(index, number(size)...), must(base64.RawURLEncoding.DecodeString(item.id))...)
		parts = append(parts, bytesContent(item.itemHeader), item.data)
		item.offset, offset = offset, offset+size
	}
	parts[0] = bytesContent(index)
	return join(parts)
}
