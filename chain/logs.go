package chain

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/valyala/fastjson"
)

const (
	// maxLogs bounds the reply for one block. A block of 30 million gas holds at most 80,000 logs.
	maxLogs = 100_000
	// maxRangeLogs bounds the reply for several, which can be asked for in parts. Storing a log takes some 2 KiB of memory.
	maxRangeLogs = 2 * ampleLogs
	// ampleLogs is the count from which a wider range gains nothing.
	ampleLogs = 20_000
	// busyLogs is the count from which replies say something about how dense the logs are.
	busyLogs = 100
	// maxTopics is the EVM's limit.
	maxTopics = 4
)

var errLogCount = errors.New("too many logs")

// Logs is one node's answer for a range of blocks. It may be short, and nothing in it is proved.
type Logs struct {
	// Items are in the node's order. BlockTimestamp is 0 where the node gave none.
	Items []types.Log
	// Through is the last block of the range that was read.
	Through  uint64
	Endpoint string
}

// LogSpan is the most blocks that Logs would ask for now.
func (c *Client) LogSpan() uint64 { return c.ranked()[0].span() }

func (e *endpoint) span() uint64 { return min(e.spanByRule.current(), e.spanByLoad.current()) }

// Logs reads the logs of one address from block from, as far towards block to as an endpoint
// takes in one call. It names no topics, because Arc's public endpoint refuses a long list of them.
func (c *Client) Logs(ctx context.Context, address common.Address, from, to uint64) (Logs, error) {
	return c.logs(ctx, logFilter{addresses: []common.Address{address}, sightsValidators: true}, from, to)
}

// logFilter chooses the logs of some addresses. A nil topic matches any.
type logFilter struct {
	addresses []common.Address
	topics    []*common.Hash
	// sightsValidators has an endpoint that serves certificates asked for the validator registry's logs too.
	sightsValidators bool
}

func (f logFilter) params(from, to uint64) (string, error) {
	filter := map[string]any{"address": f.addresses, "fromBlock": hexutil.Uint64(from), "toBlock": hexutil.Uint64(to)}
	if len(f.addresses) == 1 {
		filter["address"] = f.addresses[0]
	}
	if len(f.topics) > 0 {
		filter["topics"] = f.topics
	}
	params, err := json.Marshal([]any{filter})
	return string(params), err
}

func (c *Client) logs(ctx context.Context, filter logFilter, from, to uint64) (Logs, error) {
	if to < from {
		return Logs{}, fmt.Errorf("logs of blocks %d to %d: the range is backwards", from, to)
	}
	var logs Logs
	err := c.retry(ctx, func(e *endpoint) (progress bool, err error) {
		if filter.sightsValidators && e.certifies.Load() {
			logs, progress, err = e.logsAndSightings(ctx, filter, from, to)
		} else {
			logs, progress, err = e.logs(ctx, filter, from, to)
		}
		return progress, err
	})
	return logs, err
}

func (e *endpoint) logs(ctx context.Context, filter logFilter, from, to uint64) (logs Logs, narrowed bool, err error) {
	for {
		span := min(to-from, e.span()-1) + 1
		logs = Logs{Through: from + span - 1, Endpoint: e.name}
		params, err := filter.params(from, logs.Through)
		if err != nil {
			return Logs{}, false, err
		}
		list := logList{addresses: filter.addresses, from: from, to: logs.Through}
		err = e.askForLogs(ctx, &list, params)
		logs.Items = list.logs
		f := failureOf(err)
		switch {
		case err == nil:
			// A filter by topic finds few logs, which says nothing of how wide the next range may be.
			if filter.topics == nil {
				e.spanAccepted(span, uint64(len(logs.Items)))
			}
			return logs, false, nil
		case span == 1 && f.kind.oneOf(kindRange, kindSize):
			return Logs{}, false, f.as(kindFullBlock)
		case f.kind == kindRange:
			e.spanByRule.refused(span, f)
		case f.kind == kindSize:
			e.spanByLoad.refused(span, f)
		case f.kind.oneOf(kindOther, kindParams) && e.hasPruned(ctx, f, filter, from):
			return Logs{}, false, f.as(kindHistory)
		case f.kind.oneOf(kindTimeout, kindDown, kindOther):
			// Some endpoints enforce their cap by hanging, or with an error that does not name it.
			return Logs{}, e.spanByLoad.failed(span, f.kind), err
		case f.kind == kindParams:
			return Logs{}, e.spanByLoad.failed(span, f.kind), f.as(kindOther)
		default:
			return Logs{}, false, err
		}
	}
}

// askForLogs takes null for an empty list once the endpoint has repeated it. Some nodes always answer so,
// and others only when a backend fails. Either way it is worth no more than an empty list, which may be short too.
func (e *endpoint) askForLogs(ctx context.Context, list *logList, params string) error {
	_, err := e.run(ctx, list.call(params))
	if err != nil || !list.null || e.nullForNoLogs.Active() {
		return err
	}
	if _, err = e.run(ctx, list.call(params)); err == nil && list.null {
		e.nullForNoLogs.Failed()
	}
	return err
}

// hasPruned tests an error whose words only hint at pruning: the first block alone must fail too, and the newest must not.
func (e *endpoint) hasPruned(ctx context.Context, f *CallError, filter logFilter, first uint64) bool {
	head := e.head.Load()
	if first >= head || !pruningWords.MatchString(f.text) {
		return false
	}
	ask := func(block uint64) error {
		params, err := filter.params(block, block)
		if err == nil {
			_, err = e.run(ctx, (&logList{from: block, to: block}).call(params))
		}
		return err
	}
	return ask(head) == nil && kindOf(ask(first)) == f.kind
}

func (e *endpoint) spanAccepted(span, logs uint64) {
	raise(&e.mostLogs, logs)
	most := e.mostLogs.Load()
	thinnedOut := most >= busyLogs && logs < most/4
	if thinnedOut && span >= e.spanByLoad.current() {
		e.spanByLoad.forgetRefusal() // the busy stretch of the chain is behind us
	}
	if logs < ampleLogs {
		e.spanByRule.accepted(span)
		e.spanByLoad.accepted(span)
	}
}

// logList collects the logs of some addresses in a range.
type logList struct {
	addresses []common.Address
	from, to  uint64
	logs      []types.Log
	// null is set if the result was null, and no list.
	null bool
}

func (l *logList) call(params string) *call {
	return &call{method: methodLogs, params: params, decodeText: func(p *parser, result jsonText) error {
		if l.logs, l.null = nil, result.isNull(); l.null {
			return nil
		}
		return p.parseItems(result, l.take)
	}}
}

func (l *logList) take(index int, item *fastjson.Value) error {
	if index == maxLogs || index == maxRangeLogs && l.from < l.to {
		return fmt.Errorf("%w: more than %d", errLogCount, index)
	}
	f := fields{object: item}
	log := decodeLogContent(&f)
	unwanted := !slices.Contains(l.addresses, log.Address) || item.GetBool("removed")
	if f.err == nil && unwanted {
		return nil
	}
	log.BlockNumber = f.uint64("blockNumber")
	log.BlockHash = f.hash("blockHash")
	log.TxHash = f.hash("transactionHash")
	log.TxIndex = uint(f.atMost("transactionIndex", math.MaxUint32))
	log.Index = uint(f.atMost("logIndex", math.MaxUint32))
	if f.has("blockTimestamp") {
		log.BlockTimestamp = f.atMost("blockTimestamp", math.MaxInt64)
	}
	switch {
	case f.err != nil:
		return fmt.Errorf("log %d: %w", index, f.err)
	case log.BlockHash == common.Hash{}:
		return fmt.Errorf("log %d: blockHash is zero", index)
	case log.BlockNumber < l.from || log.BlockNumber > l.to:
		return fmt.Errorf("log %d is in block %d, outside %d to %d", index, log.BlockNumber, l.from, l.to)
	}
	l.logs = append(l.logs, log)
	return nil
}

// decodeLogContent reads the fields that a receipts root covers.
func decodeLogContent(f *fields) (log types.Log) {
	f.fixed("address", log.Address[:])
	log.Data = f.bytes("data")
	topics := f.list("topics")
	if len(topics) > maxTopics {
		f.check("topics", fmt.Errorf("has %d entries", len(topics)))
		return log
	}
	log.Topics = make([]common.Hash, len(topics))
	for i, topic := range topics {
		f.check("a topic", decodeFixed(log.Topics[i][:], topic))
	}
	return log
}
