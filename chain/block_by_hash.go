package chain

import (
	"context"
	"fmt"

	"github.com/valyala/fastjson"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

// BlockByHash fetches one block as EachBlock does, but by its hash, for which no backend or cache on a stale fork has another.
func (c *Client) BlockByHash(ctx context.Context, wanted finality.BlockRef) (*Block, error) {
	var outline *blockOutline
	var receipts []encodedReceipt
	hash := `"` + wanted.Hash.Hex() + `"`
	outlineCall := &call{method: "eth_getBlockByHash", params: "[" + hash + ",false]", decode: func(v *fastjson.Value) error {
		header, err := decodeHeader(v)
		if err != nil {
			return err
		}
		if header.BlockRef != wanted {
			return fmt.Errorf("asked for block %s, got %s", wanted, header.BlockRef)
		}
		outline, err = decodeBlockOutline(v, header)
		return err
	}}
	receiptsCall := &call{method: methodBlockReceipts, params: "[" + hash + "]", decodeText: func(p *parser, list jsonText) (err error) {
		receipts, err = new(receiptDecoder).decodeList(p, list)
		return err
	}}
	if err := c.complete(ctx, outlineCall, receiptsCall); err != nil {
		return nil, err
	}
	block := outline.assemble(receipts)
	block.Endpoint = c.Name()
	return block, nil
}
