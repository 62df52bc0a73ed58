package chain

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/valyala/fastjson"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// An endpoint that refuses traces as such is not asked for any, for a time that doubles with each refusal in a row.
	firstTracePause   = time.Second
	longestTracePause = 10 * time.Minute
	// tracesPerBatch is small, since a node makes a trace by running the block again.
	tracesPerBatch = 16
)

// Trace is the transfers of the chain's own coin to and from one account in one block. They are a node's word.
type Trace struct {
	Number uint64
	// TxHashes are the block's, in order. A trace of other transactions is refused.
	TxHashes []common.Hash

	// Read is set, with Transfers, once an endpoint has traced the block.
	Read      bool
	Transfers []lineage.Transfer
}

// MayTrace reports whether any endpoint has not lately refused traces.
func (c *Client) MayTrace() bool {
	return slices.ContainsFunc(c.ranked(), func(e *endpoint) bool { return !e.tracing.Active() })
}

// ReadTraces reads as many of the traces as the endpoints give. Most providers give none, in all manner of words,
// so a failure is no error, and does not count against an endpoint's health.
func (c *Client) ReadTraces(ctx context.Context, account common.Address, traces []*Trace) {
	for _, trace := range traces {
		trace.Read = len(trace.TxHashes) == 0
	}
	for _, e := range c.ranked() {
		unread := slices.DeleteFunc(slices.Clone(traces), func(trace *Trace) bool { return trace.Read })
		for batch := range slices.Chunk(unread, tracesPerBatch) {
			if e.tracing.Active() || !e.verified.Load() {
				break
			}
			e.readTraces(ctx, account, batch)
		}
	}
}

func (e *endpoint) readTraces(ctx context.Context, account common.Address, traces []*Trace) {
	calls := make([]*call, len(traces))
	for i, trace := range traces {
		params := "[" + quantity(trace.Number) + `,{"tracer":"callTracer"}]`
		calls[i] = &call{method: methodTrace, params: params, decode: func(v *fastjson.Value) error { return trace.decode(v, account) }}
	}
	_, err := e.run(ctx, calls...)
	for round := 1; round < briefRounds && kindOf(err).oneOf(kindRate, kindDown, kindOther, kindBadAnswer); round++ {
		_, err = e.run(ctx, calls...)
	}

	anyAnswered := len(unfinished(calls)) < len(calls)
	if anyAnswered {
		e.tracing.Reset()
	} else if k := kindOf(err); k == kindNoMethod || k.outage() {
		e.tracing.Failed()
	}
}

func (t *Trace) decode(v *fastjson.Value, account common.Address) error {
	if present(v) == nil {
		return errNull
	}
	transactions, err := v.Array()
	if err != nil || len(transactions) != len(t.TxHashes) {
		return fmt.Errorf("the result is not a list of the %d transactions of block %d", len(t.TxHashes), t.Number)
	}
	var found []lineage.Transfer
	for index, transaction := range transactions {
		f := fields{object: transaction}
		if f.has("txHash") && f.hash("txHash") != t.TxHashes[index] {
			return fmt.Errorf("transaction %d is not that of block %d", index, t.Number)
		}
		transfers, err := transfersOfFrame(transaction.Get("result"))
		if err != nil {
			return fmt.Errorf("the trace of transaction %d: %w", index, err)
		}
		for _, transfer := range transfers {
			if transfer.Involves(account) {
				transfer.TxHash, transfer.TxIndex, transfer.LogIndex = t.TxHashes[index], uint64(index), uint64(len(found))
				found = append(found, transfer)
			}
		}
	}
	t.Read, t.Transfers = true, found
	return nil
}

// framesWithValue are those that move their value. A delegate call only repeats its caller's.
var framesWithValue = []string{"CALL", "CREATE", "CREATE2", "SELFDESTRUCT"}

// transfersOfFrame lists what a call and the calls within it moved. One that failed moved nothing, and nor did they.
func transfersOfFrame(frame *fastjson.Value) (transfers []lineage.Transfer, err error) {
	frameType := strings.ToUpper(string(frame.GetStringBytes("type")))
	if frameType == "" {
		return nil, errors.New("a call has no type")
	}
	if len(frame.GetStringBytes("error")) > 0 {
		return nil, nil
	}

	f := fields{object: frame}
	if slices.Contains(framesWithValue, frameType) && f.has("value") {
		transfer := lineage.Transfer{Amount: lineage.Uint256FromBytes(f.big("value").Bytes())}
		if !transfer.Amount.IsZero() {
			f.fixed("from", transfer.From[:])
			f.fixed("to", transfer.To[:])
			transfers = append(transfers, transfer)
		}
	}
	if f.err != nil {
		return nil, f.err
	}
	for _, inner := range frame.GetArray("calls") {
		moved, err := transfersOfFrame(inner)
		if err != nil {
			return nil, err
		}
		transfers = append(transfers, moved...)
	}
	return transfers, nil
}
