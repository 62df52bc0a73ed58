package chain

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/valyala/fastjson"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

const (
	// frozenAfter is how long a tag may stand still before the other endpoints are asked: ten of Arc's blocks.
	frozenAfter = 5 * time.Second
	// trailingBlocks is how far an endpoint that still moves may trail another. Less is the usual jitter.
	trailingBlocks = 20
)

// Header is what following the chain needs of a block. Its hash is the node's word, so a header
// field that we do not know cannot look like a reorg.
type Header struct {
	finality.BlockRef
	Parent    common.Hash
	Timestamp int64
	Bloom     types.Bloom
}

// sighting is when an endpoint's tag was last seen to move, and last compared with the others.
type sighting struct {
	number          uint64
	moved, compared time.Time
}

// Tagged returns the block that the tag latest, safe or finalized names. It may be lower than it
// was before. An endpoint that stands still or trails far behind another loses its place.
func (c *Client) Tagged(ctx context.Context, tag string) (Header, error) {
	var header Header
	var source *endpoint
	err := c.retry(ctx, func(e *endpoint) (_ bool, err error) {
		source = e
		header, err = e.tagged(ctx, tag)
		return false, err
	})
	if err != nil || c.patience < 0 || len(c.endpoints) == 1 {
		return header, err
	}
	lead, due := source.dueForComparison(tag, header.Number)
	for _, e := range c.ranked() {
		if !due || e == source || e.standing() > 0 {
			continue
		}
		other, err := e.tagged(ctx, tag)
		e.judge(err)
		if err == nil && other.Number >= header.Number+lead {
			source.passOver(e)
			return other, nil
		}
	}
	return header, nil
}

func (e *endpoint) tagged(ctx context.Context, tag string) (Header, error) {
	var header Header
	_, err := e.run(ctx, &call{method: methodBlock, params: "[" + strconv.Quote(tag) + ",false]", decode: func(v *fastjson.Value) (err error) {
		header, err = decodeHeader(v)
		return err
	}})
	if err == nil {
		e.head.Store(header.Number)
		return header, nil
	}
	f := failureOf(err)
	text := strings.ToLower(f.text)
	namesTag := strings.Contains(text, tag) || strings.Contains(text, "unknown block") || strings.Contains(text, errNull.Error())
	if tag != "latest" && (f.kind == kindParams || f.kind == kindNoTag || namesTag && !f.kind.passing()) {
		f = f.as(kindNoTag)
		f.text = tag + ": " + f.text
		return Header{}, f
	}
	return Header{}, err
}

// dueForComparison reports whether it is time to ask the other endpoints for this tag, and by how
// many blocks one must lead to take over.
func (e *endpoint) dueForComparison(tag string, number uint64) (lead uint64, due bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	now := time.Now()
	last, seen := e.tags[tag]
	if !seen {
		last.compared = now
	}
	if !seen || number > last.number {
		last.number, last.moved = number, now
	}
	lead, interval := uint64(trailingBlocks), longestRest
	if now.Sub(last.moved) >= frozenAfter {
		lead, interval = 1, frozenAfter
	}
	if due = now.Sub(last.compared) >= interval; due {
		last.compared = now
	}
	e.tags[tag] = last
	return lead, due
}

func (e *endpoint) passOver(ahead *endpoint) {
	e.config.Logger.Warn("RPC endpoint has fallen behind", "endpoint", e.name, "using", ahead.name)
	e.mu.Lock()
	defer e.mu.Unlock()
	e.restUntil = time.Now().Add(longestRest)
}

// Headers returns the headers at these heights, in the same order. They may come from several
// endpoints and moments, so check the parent hashes. A height that no node has is ErrBehind.
func (c *Client) Headers(ctx context.Context, numbers []uint64) ([]Header, error) {
	if len(numbers) == 0 {
		return nil, nil
	}
	headers := make([]Header, len(numbers))
	calls := make([]*call, len(numbers))
	for i, number := range numbers {
		calls[i] = headerCall(number, &headers[i])
	}
	if err := c.complete(ctx, calls...); err != nil {
		return nil, err
	}
	return headers, nil
}

func headerCall(number uint64, into *Header) *call {
	return blockCall(number, func(_ *fastjson.Value, header Header) error {
		*into = header
		return nil
	})
}

// blockCall asks for a block without its transactions' bodies, and checks that it is the one asked for.
func blockCall(number uint64, use func(*fastjson.Value, Header) error) *call {
	return &call{method: methodBlock, params: "[" + quantity(number) + ",false]", decode: func(v *fastjson.Value) error {
		header, err := decodeHeader(v)
		if err != nil {
			return fmt.Errorf("block %d: %w", number, err)
		}
		if header.Number != number {
			return fmt.Errorf("asked for block %d, got %d", number, header.Number)
		}
		return use(v, header)
	}}
}

func decodeHeader(v *fastjson.Value) (Header, error) {
	if present(v) == nil {
		return Header{}, errNull
	}
	f := fields{object: v}
	header := Header{
		BlockRef:  finality.BlockRef{Number: f.atMost("number", math.MaxInt64), Hash: f.hash("hash")},
		Parent:    f.hash("parentHash"),
		Timestamp: int64(f.atMost("timestamp", math.MaxInt64)),
	}
	f.fixed("logsBloom", header.Bloom[:])
	if header.Hash == (common.Hash{}) {
		f.check("hash", errors.New("is zero"))
	}
	return header, f.err
}

// decodeConsensusHeader reads the fields that a block's hash covers. One that is missing or odd
// is an error here, but leaves the block usable: it only cannot be proved.
func decodeConsensusHeader(v *fastjson.Value, known Header) (*types.Header, error) {
	f := &fields{object: v}
	h := &types.Header{
		ReceiptHash: f.hash("receiptsRoot"),
		ParentHash:  known.Parent,
		UncleHash:   f.hash("sha3Uncles"),
		Root:        f.hash("stateRoot"),
		TxHash:      f.hash("transactionsRoot"),
		Bloom:       known.Bloom,
		Difficulty:  f.big("difficulty"),
		Number:      f.big("number"),
		GasLimit:    f.uint64("gasLimit"),
		GasUsed:     f.uint64("gasUsed"),
		Time:        uint64(known.Timestamp),
		Extra:       f.bytes("extraData"),
		MixDigest:   f.hash("mixHash"),

		WithdrawalsHash:     optional(f, "withdrawalsRoot", f.hash),
		BlobGasUsed:         optional(f, "blobGasUsed", f.uint64),
		ExcessBlobGas:       optional(f, "excessBlobGas", f.uint64),
		ParentBeaconRoot:    optional(f, "parentBeaconBlockRoot", f.hash),
		RequestsHash:        optional(f, "requestsHash", f.hash),
		BlockAccessListHash: optional(f, "blockAccessListHash", f.hash),
		SlotNumber:          optional(f, "slotNumber", f.uint64),
	}
	f.fixed("miner", h.Coinbase[:])
	f.fixed("nonce", h.Nonce[:])
	if f.has("baseFeePerGas") {
		h.BaseFee = f.big("baseFeePerGas")
	}
	return h, f.err
}
