package manifest

import (
	"crypto/sha256"
	"errors"
	"math/bits"
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

// parseOwn reads a manifest in our own format.
func parseOwn(manifest object) Contents {
	if version, ok := wholeNumberOf(manifest.find("version")); !ok || version != 1 {
		return unsupported("the manifest's version is not the number 1, the only one supported")
	}
	var entries []entry
	if list := manifest.find("shards"); firstByte(list) == '[' {
		entries = entriesOf(list)
	}
	contents := ownFormat.shardsOf(entries, parseOwnShard)
	root := manifest.find("merkleRoot")
	if contents.Shards == nil || root == nil {
		return contents
	}
	stated, _ := textOf(root)
	got, ok := parseDigest(stated)
	if want := merkleRoot(contents.Shards); !ok || got != want {
		return ownFormat.broken("the manifest's merkleRoot is wrong: its shards give %s", want)
	}
	return contents
}

var errShardTypes = errors.New("it must be an object with text for path, arweaveTxId and sha256, and a whole number for size")

func parseOwnShard(entry entry) (Shard, error) {
	fields := objectOf(entry.value)
	path, pathIsText := textOf(fields.find("path"))
	id, idIsText := textOf(fields.find("arweaveTxId"))
	digest, digestIsText := textOf(fields.find("sha256"))
	shard := Shard{Artifact: lineage.Artifact{ArweaveTxID: id}, Path: path, Size: -1}
	if fields == nil || !pathIsText || !idIsText || !digestIsText {
		return shard, errShardTypes
	}
	var ok bool
	if shard.DataSHA256, ok = parseDigest(digest); !ok {
		return shard, errors.New("its sha256 must be 64 hex digits")
	}
	if size := fields.find("size"); size != nil {
		if shard.Size, ok = wholeNumberOf(size); !ok {
			return shard, errShardTypes
		}
		if shard.Size < 0 {
			return shard, errors.New("its size is negative")
		}
	}
	return shard, arweave.CheckID(id)
}

// parseDigest also takes a digest without 0x, as sha256sum prints it.
func parseDigest(text string) (digest common.Hash, ok bool) {
	err := digest.UnmarshalText([]byte("0x" + strings.TrimPrefix(text, "0x")))
	return digest, err == nil
}

// merkleRoot is RFC 6962's tree hash over the digests of one or more shards.
func merkleRoot(shards []Shard) common.Hash {
	if len(shards) == 1 {
		return sha256.Sum256(slices.Concat([]byte{0}, shards[0].DataSHA256[:]))
	}
	split := 1 << (bits.Len(uint(len(shards)-1)) - 1)
	left, right := merkleRoot(shards[:split]), merkleRoot(shards[split:])
	return sha256.Sum256(slices.Concat([]byte{1}, left[:], right[:]))
}
