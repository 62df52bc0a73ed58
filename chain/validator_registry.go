package chain

import (
	"context"
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/valyala/fastjson"

	"github.com/arcv-indexer/arcv-indexer/validators"
)

const methodStorage = "eth_getStorageAt"

// ValidatorLogs is Logs for Arc's validator registry.
func (c *Client) ValidatorLogs(ctx context.Context, from, to uint64) (Logs, error) {
	// The empty list of topics matches any. It marks a filter whose few logs say nothing of how wide other ranges may be.
	return c.logs(ctx, logFilter{addresses: []common.Address{validators.Registry}, topics: []*common.Hash{}}, from, to)
}

// ActiveValidators calls getActiveValidatorSet() at the end of a block, or at the head if number is nil.
func (c *Client) ActiveValidators(ctx context.Context, number *uint64) (validators.Voters, error) {
	r := &read{to: validators.Registry, calldata: validators.ActiveSetCall}
	if err := c.readState(ctx, number, func(block string) []*call { return []*call{r.call("", block)} }); err != nil {
		return nil, err
	}
	return validators.DecodeActiveSet(r.result.Data)
}

// StoredValidators reads the validator registry's entries from its storage at the end of a block, or at the head
// if number is nil. It costs three calls for each validator that was ever registered.
func (c *Client) StoredValidators(ctx context.Context, number *uint64) ([]validators.Validator, error) {
	return validators.FromStorage(func(slots []common.Hash) ([]byte, error) {
		values := make([][]byte, len(slots))
		err := c.readState(ctx, number, func(block string) (calls []*call) {
			for i, slot := range slots {
				params := fmt.Sprintf(`["%#x","%s",%s]`, validators.Registry[:], slot.Hex(), block)
				calls = append(calls, &call{method: methodStorage, params: params, decode: func(v *fastjson.Value) error {
					values[i] = make([]byte, common.HashLength)
					return decodeFixed(values[i], v)
				}})
			}
			return calls
		})
		return slices.Concat(values...), err
	})
}

// readState makes calls that name a block by its number, or the head if that is nil.
func (c *Client) readState(ctx context.Context, number *uint64, callsAt func(block string) []*call) error {
	if number == nil {
		return c.complete(ctx, callsAt(latest)...)
	}
	calls := callsAt(quantity(*number))
	return c.retry(ctx, func(e *endpoint) (bool, error) {
		open := unfinished(calls)
		if len(open) > 0 && e.onlyLatest.Active() {
			return false, e.errOnlyLatest(open[0].method)
		}
		err := e.runPinned(ctx, *number, open, func() {})
		return len(unfinished(open)) < len(open), e.prunedIfOld(*number, err)
	})
}
