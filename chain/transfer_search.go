package chain

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/valyala/fastjson"
)

// CountTransfers counts, by block, Arc's system logs of native transfers from one account to another.
// It costs a call for each LogSpan blocks, and its answer is a hint: nothing in it is proved.
func (c *Client) CountTransfers(ctx context.Context, from, to common.Address, first, last uint64) (map[uint64]int, error) {
	counts := map[uint64]int{}
	for first <= last {
		through := min(last, first+c.LogSpan()-1)
		params, err := json.Marshal([]map[string]any{{
			"address":   slices.SortedFunc(maps.Keys(transferEvents), common.Address.Cmp),
			"topics":    []any{nil, common.BytesToHash(from[:]), common.BytesToHash(to[:])},
			"fromBlock": hexutil.Uint64(first), "toBlock": hexutil.Uint64(through),
		}})
		if err != nil {
			return nil, err
		}
		var heights []uint64
		err = c.complete(ctx, &call{method: methodLogs, params: string(params), decode: func(v *fastjson.Value) (err error) {
			heights, err = decodeHeights(v, first, through)
			return err
		}})
		if err != nil {
			return nil, err
		}
		for _, height := range heights {
			counts[height]++
		}
		first = through + 1
	}
	return counts, nil
}

func decodeHeights(logs *fastjson.Value, first, last uint64) ([]uint64, error) {
	items, err := logs.Array()
	if err != nil {
		return nil, errors.New("the result is not a list of logs")
	}
	heights := make([]uint64, len(items))
	for i, item := range items {
		f := fields{object: item}
		if heights[i] = f.atMost("blockNumber", last); f.err != nil {
			return nil, f.err
		}
		if heights[i] < first {
			return nil, fmt.Errorf("a log is of block %d, before the range", heights[i])
		}
	}
	return heights, nil
}
