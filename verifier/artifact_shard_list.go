package verifier

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/manifest"
)

const (
	// shardsPerPage is how many of a manifest's shards are in memory while they are checked. The rest are in the store.
	shardsPerPage = 128
	// pagesPerWrite is about a megabyte.
	pagesPerWrite = 32
)

// shardList is the shards that an attempt has not begun yet.
type shardList struct {
	// Count is how many the manifest lists, and StatedSize their sum, or negative if it leaves a size out.
	Count      int   `json:"count"`
	StatedSize int64 `json:"stated_size"`
	// Next is the rest of the present page, and Pages are the keys of the others.
	Next  []listedShard `json:"next,omitempty"`
	Pages []common.Hash `json:"pages,omitempty"`
}

// listedShard is one file to fetch.
type listedShard struct {
	manifest.Shard
	// Index is its first place in the manifest, and Times counts all its places.
	Index int `json:"index"`
	Times int `json:"times"`
	// Logged is what an earlier attempt recorded, or nil.
	Logged *lineage.ShardEvidence `json:"logged,omitempty"`
}

// listShards readies the check of a verified manifest's shards. It returns evidence if their stated sizes are over the limit.
func (c *check) listShards(ctx, bounded context.Context, shards []manifest.Shard) (*lineage.ArtifactEvidence, error) {
	list := shardList{Count: len(shards)}
	room := c.artifacts.MaxSize() - c.Own.Evidence.Size
	for _, s := range shards {
		if s.Size > room-list.StatedSize {
			return c.shardsTooLarge(len(shards)), nil
		}
		list.StatedSize += max(s.Size, 0)
	}
	if slices.ContainsFunc(shards, func(s manifest.Shard) bool { return s.Size < 0 }) {
		list.StatedSize = -1
	}
	logged, err := c.slice.Store.Verified(ctx)
	if err != nil {
		return nil, fmt.Errorf("read the verified shards: %w", err)
	}
	loggedAt := make([]*lineage.ShardEvidence, len(shards))
	for i, evidence := range logged {
		if evidence.Index < len(shards) {
			loggedAt[evidence.Index] = &logged[i]
		}
	}

	var unlisted []listedShard
	for i, times := range countRepeats(shards) {
		if times == 0 {
			continue
		}
		shard := shards[i]
		shard.Path = fmt.Sprintf("%.60s", shard.Path) // No more is ever shown.
		unlisted = append(unlisted, listedShard{Shard: shard, Index: i, Times: times, Logged: loggedAt[i]})
		if len(unlisted) < shardsPerPage*pagesPerWrite {
			continue
		}
		// A slice that is too short for this is repeated with more time.
		if err := cmp.Or(list.add(ctx, c.slice.Store, unlisted), bounded.Err()); err != nil {
			return nil, err
		}
		unlisted = unlisted[:0]
	}
	if err := list.add(ctx, c.slice.Store, unlisted); err != nil {
		return nil, err
	}
	c.Shards = &shardsState{List: list, OwnSize: c.Own.Evidence.Size}
	return nil, nil
}

// countRepeats says how often each shard is listed, at its first place, and has 0 at its others. The first takes
// on a size that only a repeat states. A repeat with another size stands alone, since one of the two must fail.
func countRepeats(shards []manifest.Shard) []int {
	type upload struct {
		lineage.Artifact
		noDigest bool
	}
	times, firstPlace := make([]int, len(shards)), map[upload]int{}
	for i, shard := range shards {
		key := upload{shard.Artifact, shard.NoDigest}
		first, repeated := firstPlace[key]
		switch {
		case !repeated:
			firstPlace[key], times[i] = i, 1
		case shard.Size >= 0 && shards[first].Size >= 0 && shard.Size != shards[first].Size:
			times[i] = 1
		default:
			times[first]++
			shards[first].Size = max(shards[first].Size, shard.Size)
		}
	}
	return times
}

// add keeps the first page in memory, so that a short manifest needs no store.
func (l *shardList) add(ctx context.Context, parts Parts, shards []listedShard) error {
	var pages [][]byte
	for page := range slices.Chunk(shards, shardsPerPage) {
		if l.Next == nil {
			l.Next = slices.Clone(page)
			continue
		}
		data, err := json.Marshal(page)
		if err != nil {
			return err
		}
		pages = append(pages, data)
	}
	if len(pages) == 0 {
		return nil
	}
	keys, err := keepParts(ctx, parts, pages...)
	if err != nil {
		return fmt.Errorf("keep a manifest's shards: %w", err)
	}
	l.Pages = append(l.Pages, keys...)
	return nil
}

func (l *shardList) isEmpty() bool { return len(l.Next) == 0 && len(l.Pages) == 0 }

// take removes the next shard from a list that is not empty.
func (l *shardList) take(ctx context.Context, parts Parts) (listedShard, error) {
	if len(l.Next) == 0 {
		data, err := readPart(ctx, parts, l.Pages[0])
		if err != nil {
			return listedShard{}, err
		}
		var page []listedShard
		if err := json.Unmarshal(data, &page); err != nil {
			return listedShard{}, fmt.Errorf("read a manifest's saved shards: %w", err)
		}
		l.Next, l.Pages = page, l.Pages[1:]
	}
	next := l.Next[0]
	l.Next = l.Next[1:]
	return next, nil
}
