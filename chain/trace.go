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

	callTracer = `{"tracer":"callTracer"}`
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
		params := "[" + quantity(trace.Number) + "," + callTracer + "]"
		calls[i] = &call{method: methodTrace, params: params, decodeText: func(p *parser, result jsonText) error {
			return trace.decode(p, result, account)
		}}
	}
	_, err := e.run(ctx, calls...)
	for round := 1; round < briefRounds && kindOf(err).oneOf(kindRate, kindDown, kindOther, kindBadAnswer); round++ {
		_, err = e.run(ctx, calls...)
	}

	for i, trace := range traces {
		if k := kindOf(calls[i].err); k.unexplained() || k == kindSize {
			if !e.traceByTransaction(ctx, account, trace) {
				break
			}
		}
	}

	if slices.ContainsFunc(traces, func(trace *Trace) bool { return trace.Read }) {
		e.tracing.Reset()
	} else if k := kindOf(err); k == kindNoMethod || k.outage() {
		e.tracing.Failed()
	}
}

// traceByTransaction stands in for a block's trace that has failed, and reports whether that worked.
func (e *endpoint) traceByTransaction(ctx context.Context, account common.Address, t *Trace) bool {
	moved := make([][]lineage.Transfer, len(t.TxHashes))
	calls := make([]*call, len(t.TxHashes))
	for i, hash := range t.TxHashes {
		decode := func(frame *fastjson.Value) (err error) {
			moved[i], err = transfersInvolving(frame, account)
			return err
		}
		calls[i] = &call{method: methodTraceTransaction, params: `["` + hash.Hex() + `",` + callTracer + "]", decode: decode}
	}
	// One call shows whether this method works at all.
	if _, err := e.run(ctx, calls[0]); err != nil {
		return false
	}
	for {
		progress, err := e.run(ctx, calls...)
		if err == nil {
			t.take(moved)
		}
		if err == nil || !progress {
			return t.Read
		}
	}
}

func (t *Trace) decode(p *parser, result jsonText, account common.Address) error {
	if result.isNull() {
		return errNull
	}
	errOtherLength := fmt.Errorf("the result is not a list of the %d transactions of block %d", len(t.TxHashes), t.Number)
	var moved [][]lineage.Transfer
	err := p.parseItems(result, func(index int, transaction *fastjson.Value) error {
		if index == len(t.TxHashes) {
			return errOtherLength
		}
		f := fields{object: transaction}
		if f.has("txHash") && f.hash("txHash") != t.TxHashes[index] {
			return fmt.Errorf("transaction %d is not that of block %d", index, t.Number)
		}
		transfers, err := transfersInvolving(transaction.Get("result"), account)
		if err != nil {
			return fmt.Errorf("the trace of transaction %d: %w", index, err)
		}
		moved = append(moved, transfers)
		return nil
	})
	if err != nil {
		return err
	}
	if len(moved) < len(t.TxHashes) {
		return errOtherLength
	}
	t.take(moved)
	return nil
}

// take completes the trace with the transfers of each of its transactions.
func (t *Trace) take(moved [][]lineage.Transfer) {
	t.Read, t.Transfers = true, nil
	for index, transfers := range moved {
		for _, transfer := range transfers {
			transfer.TxHash, transfer.TxIndex, transfer.LogIndex = t.TxHashes[index], uint64(index), uint64(len(t.Transfers))
			t.Transfers = append(t.Transfers, transfer)
		}
	}
}

func transfersInvolving(frame *fastjson.Value, account common.Address) ([]lineage.Transfer, error) {
	transfers, err := transfersOfFrame(frame)
	return slices.DeleteFunc(transfers, func(t lineage.Transfer) bool { return !t.Involves(account) }), err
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
