package chain

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/valyala/fastjson"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

// Header is what following the chain needs of a block. Its hash is the node's word, so a header
// field that we do not know cannot look like a reorg.
type Header struct {
	finality.BlockRef
	Parent    common.Hash
	Timestamp int64
	Bloom     types.Bloom
}

// Headers returns the headers at these heights, in the same order. They may come from several
// endpoints and moments, so check the parent hashes. A height that no node has is ErrBehind, or ErrHistoryUnavailable.
func (c *Client) Headers(ctx context.Context, numbers []uint64) ([]Header, error) {
	if len(numbers) == 0 {
		return nil, nil
	}
	headers, calls := headerCalls(numbers)
	err := c.retry(ctx, func(e *endpoint) (bool, error) {
		progress, err := e.run(ctx, calls...)
		var highest uint64
		for i, call := range calls {
			if !call.done {
				highest = max(highest, numbers[i])
			}
		}
		return progress, e.prunedIfMissing(highest, err)
	})
	if err != nil {
		return nil, err
	}
	return headers, nil
}

// HeadersUnder is Headers from one endpoint that has the anchor, so that none comes from a fork that leaves it out.
// With no heights, it only checks that there is such an endpoint.
func (c *Client) HeadersUnder(ctx context.Context, anchor finality.BlockRef, heights []uint64) (_ []Header, failure error) {
	// A node may join the anchor's chain, or leave it, while it answers. So the anchor comes both first and last.
	asked := []uint64{anchor.Number}
	if len(heights) > 0 {
		asked = slices.Concat(asked, heights, asked)
	}
	for _, endpoint := range c.Endpoints() {
		headers, err := endpoint.Headers(ctx, asked)
		if err != nil {
			failure = errorToReport(failure, err)
			continue
		}
		if headers[0].Hash == anchor.Hash && headers[len(headers)-1].Hash == anchor.Hash {
			return headers[1 : 1+len(heights)], nil
		}
		failure = fmt.Errorf("%s has another block at the final height %d", endpoint.Name(), anchor.Number)
	}
	return nil, failure
}

// headerCalls returns a call for each height, and the headers that they fill.
func headerCalls(numbers []uint64) ([]Header, []*call) {
	headers := make([]Header, len(numbers))
	calls := make([]*call, len(numbers))
	for i, number := range numbers {
		calls[i] = headerCall(number, &headers[i])
	}
	return headers, calls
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

// HeightOf asks where the block with this hash is. It is nil if no endpoint says.
func (c *Client) HeightOf(ctx context.Context, hash common.Hash) (height *uint64) {
	// A failure leaves the height unknown, like a node that has no such block.
	_ = c.complete(ctx, &call{method: "eth_getBlockByHash", params: `["` + hash.Hex() + `",false]`, decode: func(v *fastjson.Value) error {
		if header, err := decodeHeader(v); err == nil && header.Hash == hash {
			height = &header.Number
		}
		return nil
	}})
	return height
}
