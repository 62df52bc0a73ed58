package chain

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// phrases gives the meaning of providers' messages, since their codes mean different things at
// each. The first match wins, so rate limits and "past the head" come before ranges, whose words they share.
var phrases = []struct {
	kind      kind
	fragments []string
}{
	{kindRate, []string{
		"rate limit", "rate exceeded", "request limit reached", "too many requests", "compute units",
		"credits limited", "request count exceeded", "per second", "quota",
	}},
	{kindBatch, []string{"batch"}},
	{kindHistory, []string{
		"prun", "missing trie node", "state not available", "historical state", "no state available",
		"state unavailable", "state is not available", "archive", "proof window", "history unavailable",
	}},
	{kindBehind, []string{
		"beyond current head", "in the future", "invalid block range", "data not available", "outofrange",
		"block not found", "header not found", "header for hash not found", "unknown block",
		"resource not found", "not currently canonical", "indexing is in progress",
	}},
	{kindSize, []string{
		"max results", "too many logs", "returned more than", "response size", "response too large",
		"response is too big", "too many results", "out of gas", "outofgas", "gas required exceeds", "gas limit",
		"entity too large", "body too large",
	}},
	{kindRange, []string{"range", "too many blocks"}},
	{kindNoTag, []string{"is not a supported", "malformed blocknumber"}},
	{kindNoMethod, []string{
		"method not found", "does not exist/is not available", "method not supported", "unsupported method",
		"method not allowed", "method is not", "not whitelisted",
	}},
	{kindTimeout, []string{"timed out", "timeout", "deadline exceeded"}},
	{kindParams, []string{"invalid param", "invalid argument", "cannot unmarshal", "invalid type"}},
}

var (
	revertWords = regexp.MustCompile(`revert|invalid opcode|invalidfeopcode|vm execution error`)
	// anvil has one message for a block past its head and for one whose state it has dropped.
	anvilHeights = regexp.MustCompile(`block height is (\d+) but requested was (\d+)`)
	statedLimit  = regexp.MustCompile(`(?:limit of|limited to a|up to a|maximum of|set to|ranges over|` +
		`more than|batch limit|range of|range:?|filter:) (\d[\d,]*)\b`)
	statedRange = regexp.MustCompile(`(?:range (\d+)-(\d+))|(?:\[(0x[0-9a-f]+), ?(0x[0-9a-f]+)\])`)
	statedWait  = regexp.MustCompile(`retry in (\d+m?s)`)
)

// classify reads a refusal: an HTTP status, and a JSON-RPC code and message if there were any.
// The limit is in blocks for a range or size, and in calls for a batch.
func classify(method string, status, code int, message string) (k kind, limit uint64, wait time.Duration) {
	message = strings.ToLower(message)
	k = kindOfRefusal(method, status, code, message)
	readsState := method == methodCall || method == methodCode || method == methodBalance || method == methodStorage
	if k == kindHistory && readsState {
		k = kindState
	}
	if m := statedWait.FindStringSubmatch(message); m != nil {
		wait, _ = time.ParseDuration(m[1])
	}
	if m := statedRange.FindStringSubmatch(message); m != nil && k == kindSize {
		// The last block is left out: reth names the one that overflowed.
		if first, last := number(m[1]+m[3]), number(m[2]+m[4]); last >= first {
			limit = max(last-first, 1)
		}
	}
	if all := statedLimit.FindAllStringSubmatch(message, -1); all != nil && k.oneOf(kindRange, kindBatch) {
		limit = number(all[len(all)-1][1])
	}
	return k, limit, wait
}

func kindOfRefusal(method string, status, code int, message string) kind {
	// A revert comes first, as its reason is the contract's text and may hold any words.
	if method == methodCall && isRevert(code, message) {
		return kindReverted
	}
	if status == http.StatusTooManyRequests || code == http.StatusTooManyRequests {
		return kindRate
	}
	if m := anvilHeights.FindStringSubmatch(message); m != nil && number(m[2]) < number(m[1]) {
		return kindHistory
	}
	for _, phrase := range phrases {
		if slices.ContainsFunc(phrase.fragments, func(f string) bool { return strings.Contains(message, f) }) {
			return phrase.kind
		}
	}
	switch {
	case code == 4444:
		return kindHistory
	case code == -32601:
		return kindNoMethod
	case code == -32602:
		return kindParams
	case status == http.StatusRequestEntityTooLarge:
		return kindSize
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return kindDenied
	case status >= http.StatusInternalServerError:
		return kindDown
	case code == 0 && status >= http.StatusMultipleChoices: // not from a JSON-RPC server
		return kindDown
	default:
		return kindOther
	}
}

// isRevert goes by the words only in a JSON-RPC error, since other replies do not come from the EVM.
func isRevert(code int, message string) bool {
	if code == 3 {
		return true
	}
	return code != 0 && revertWords.MatchString(message)
}

// number reads 10000, 10,000 or 0x2710, and gives 0 for anything else.
func number(text string) uint64 {
	n, err := strconv.ParseUint(strings.ReplaceAll(text, ",", ""), 0, 63)
	if err != nil {
		return 0
	}
	return n
}
