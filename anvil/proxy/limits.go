package proxy

import (
	"fmt"
	"net/http"
	"sync/atomic"

	"golang.org/x/time/rate"
)

var (
	tooManyRequests = Answer{
		Status:  http.StatusTooManyRequests,
		Error:   &Error{Code: -32011, Message: "request limit reached"},
		shuffle: true,
	}
	rangeTooLarge = Refusal(-32012, "requested range too large")
)

// ArcPublic has all the limits reported for Arc's public endpoint at once: ranges of 10,000 blocks,
// 8 events in a filter, 20,000 logs, batches of 100, a 429 for state at any block but latest, and
// a backend two blocks behind that takes every seventh call. The real rate is about 2 calls a second.
func ArcPublic(callsPerSecond float64) Fault { return ArcPublicWith(callsPerSecond, OnlyLatestState()) }

// ArcPublicWith is ArcPublic with another limit on state.
func ArcPublicWith(callsPerSecond float64, state Fault) Fault {
	manyEvents := func(c Call) bool {
		topics := listOf(objectOf(c.param(0))["topics"])
		return len(topics) > 0 && len(listOf(topics[0])) > 8
	}
	return All(
		CapBatch(100),
		RateLimit(callsPerSecond),
		CapRange(10_000),
		Respond(rangeTooLarge).When(manyEvents).On(methodLogs),
		CapResults(20_000),
		state,
		LagHead(2).Every(7),
	)
}

// RateLimit refuses calls beyond the rate with -32011: a single call under HTTP 429, and items of a
// batch one by one, out of order, under HTTP 200. It allows bursts of a quarter second's calls, or 2.
func RateLimit(callsPerSecond float64) Fault {
	bucket := rate.NewLimiter(rate.Limit(callsPerSecond), max(2, int(callsPerSecond/4)))
	return Respond(tooManyRequests).When(func(c Call) bool { return c.Method != methodNotice && !bucket.Allow() })
}

// TooManyRequests refuses every call as RateLimit does. With Every or Times it needs no clock.
func TooManyRequests() Fault { return Respond(tooManyRequests) }

// CapBatch refuses a larger batch with one error, as an Arc node does.
func CapBatch(calls int) Fault {
	return Fault(func(c Call, _ Next) Answer {
		a := Refusal(-32600, fmt.Sprintf("batch size %d exceeds limit of %d", c.BatchSize, calls))
		a.Whole = true
		return a
	}).When(func(c Call) bool { return c.BatchSize > calls })
}

// CapRange refuses eth_getLogs over more blocks, in Arc's words, which do not name the cap.
func CapRange(blocks uint64) Fault { return Respond(rangeTooLarge).onRangesOver(blocks) }

// CapRangeNamingIt refuses eth_getLogs over more blocks, in reth's words, which name the cap.
func CapRangeNamingIt(blocks uint64) Fault {
	return Respond(Refusal(-32602, fmt.Sprintf("query exceeds max block range %d", blocks))).onRangesOver(blocks)
}

// CapRangeByHanging never answers eth_getLogs over more blocks.
func CapRangeByHanging(blocks uint64) Fault { return Hang().onRangesOver(blocks) }

// CapRangeWithChangingErrors fails eth_getLogs over more blocks with errors that never name the cause.
func CapRangeWithChangingErrors(blocks uint64) Fault {
	excuses := []Answer{
		Refusal(-32000, "something went wrong"),
		{Status: http.StatusBadGateway, Error: &Error{Code: -32603, Message: "upstream failed"}},
		Refusal(-32002, "request timed out"),
		Refusal(-32602, "Invalid params"),
	}
	var used atomic.Int64
	return Fault(func(Call, Next) Answer { return excuses[int(used.Add(1))%len(excuses)] }).onRangesOver(blocks)
}

// CapRangeSuggestingItself refuses eth_getLogs over more blocks, and advises the very range that failed.
func CapRangeSuggestingItself(blocks uint64) Fault {
	return Fault(func(c Call, _ Next) Answer {
		from, to := c.Range()
		return Refusal(-32005, fmt.Sprintf("query returned more than 10000 results. Try with this block range [%#x, %#x].", from, to))
	}).onRangesOver(blocks)
}

func (f Fault) onRangesOver(blocks uint64) Fault {
	return f.When(func(c Call) bool {
		from, to := c.Range()
		return to >= from && to-from >= blocks
	}).On(methodLogs)
}

// CapResults refuses eth_getLogs with more logs. Like reth, it advises a range that ends at the
// block that overflowed; unlike reth, it also refuses a single block.
func CapResults(logs int) Fault {
	return Rewrite(methodLogs, func(c Call, next Next) Answer {
		a := next(c)
		found := listOf(a.Result)
		if len(found) <= logs {
			return a
		}
		from, _ := c.Range()
		overflow := quantity(objectOf(found[logs])["blockNumber"])
		return Refusal(-32602, fmt.Sprintf("query exceeds max results %d, retry with the range %d-%d", logs, from, overflow))
	})
}
