package chain

import "testing"

// The messages are those of geth, reth, erigon, nethermind, besu, anvil, Arc and the larger providers.
func TestClassify(t *testing.T) {
	type refusal struct {
		status, code int
		message      string
		limit        uint64
	}
	for want, refusals := range map[kind][]refusal{
		kindRange: {
			{200, -32012, "requested range too large", 0},
			{200, -32600, "Query exceeds max block range of 10000", 10000},
			{200, -32602, "exceed maximum block range 5000", 5000},
			{200, -32000, "exceed maximum block range: 50000", 50000},
			{200, -32602, "query exceeds max block range 100000", 100000},
			{200, -32602, "query block range exceeds server limit, narrow your filter: 1000", 1000},
			{200, -32602, "Block range 20000 exceeds the maximum of 1000 blocks per logs request.", 1000},
			{200, -32005, "Requested range exceeds maximum RPC range limit", 0},
			{400, -32600, "Under the Free tier plan, you can make eth_getLogs requests with up to a 10 block range", 10},
			{200, -32602, "range 20000 exceeds limit of 10000", 10000},
			{413, -32614, "eth_getLogs is limited to a 10,000 range", 10000},
			{200, -32602, "eth_getLogs and eth_newFilter are limited to a 10,000 blocks range", 10000},
			{200, -32600, "block range is too wide", 0},
			{400, 35, "ranges over 10000 blocks are not supported on freetier", 10000},
			{400, 35, "ranges over 10000 blocks are not supported on free plan", 10000},
			{200, -32000, "requested too many blocks from 5 to 9000, maximum is set to 2048", 2048},
			{200, -32047, "Max range: 800", 800},
			{200, -32000, "Maximum allowed number of requested blocks is 1000", 0},
			{200, -32000, "please limit the query to at most 1000 blocks", 1000},
			{200, -32000, "block range greater than 10000 max", 0},
			{200, -32000, "maximum [from, to] blocks distance: 2000", 0},
		},
		kindSize: {
			{200, -32602, "query exceeds max results 20000, retry with the range 100-160", 60},
			{200, -32602, "query returns too many logs, narrow your filter: 20000", 0},
			{200, -32005, "Too many logs requested. Max logs per response is 20000.", 0},
			{200, -32602, "Log response size exceeded. Based on your parameters, this block range should work: [0x10, 0x30]", 32},
			{200, -32005, "query returned more than 10000 results. Try with this block range [0x0, 0xA].", 10},
			{200, -32600, "query exceeds max results", 0},
			{200, -32003, "response too large", 0},
			{200, -32000, "logs matched by query exceeds limit of 10000", 0},
			{413, 0, "", 0},
		},
		kindBehind: {
			{200, -32014, "requested data not available", 0},
			{200, -32602, "block range extends beyond current head block", 0},
			{200, -32602, "block range extends beyond current head block: requested 9, head 5", 0},
			{200, -32000, "invalid block range params", 0},
			{200, -32000, "invalid block range", 0},
			{200, -32602, "requested block range is in the future", 0},
			{200, -32602, "BlockOutOfRangeError: block height is 5 but requested was 9", 0},
			{200, -32001, "block not found: hash 0x12", 0},
			{200, -32001, "block not found: canonical hash 0x12", 0},
			{200, -32000, "transaction indexing is in progress", 0},
		},
		kindBatch: {
			{200, -32600, "batch size 200 exceeds limit of 100", 100},
			{200, -32600, "batch too large", 0},
			{200, -32600, "batch limit 100 exceeded (can increase by --rpc.batch.limit)", 100},
			{200, -32005, "Number of requests exceeds max batch size", 0},
			{500, 31, "Batch of more than 3 requests are not allowed on free tier", 3},
		},
		kindRate: {
			{429, -32011, "request limit reached", 0},
			{200, -32011, "request limit reached", 0},
			{200, -32005, "rate limit exceeded", 0},
			{200, -32005, "Rate limit exceeded", 0},
			{200, 429, "Your app has exceeded its compute units per second capacity.", 0},
			{200, -32005, "project ID request rate exceeded", 0},
			{200, -32005, "daily request count exceeded, request rate limited", 0},
			{200, -32007, "100/second request limit reached", 0},
			{200, -32012, "credits limited to 6000/sec", 0},
			{429, -32090, "Too many requests, reason: call rate limit exhausted, retry in 10s", 0},
			{200, -32000, "monthly quota used up", 0},
			{503, -32005, "rate limit exceeded", 0},
			{429, 0, "", 0},
		},
		kindHistory: {
			{200, 4444, "pruned history unavailable", 0},
			{200, 4444, "Pruned history unavailable: requested 1, earliest available 9", 0},
			{200, -32000, "old data not available due to pruning", 0},
			{403, -32602, "Archive requests require a personal token", 0},
			{200, -32000, "height 5 is not available, lowest height is 900", 0},
		},
		kindState: {
			{200, -32000, "state not available: 0x12", 0},
			{200, -32000, "historical state 0x12 is not available", 0},
			{200, -32000, "missing trie node 0x12", 0},
			{200, -32603, "state at block #5 is pruned", 0},
			{200, -32000, "old data not available due to pruning", 0},
			{200, -32002, "No state available for block", 0},
			{200, -32000, "World state unavailable", 0},
			{200, -32602, "distance to target block exceeds maximum proof window", 0},
			{403, -32602, "Archive requests require a personal token", 0},
			{200, -32602, "BlockOutOfRangeError: block height is 9 but requested was 5", 0},
		},
		kindReverted: {
			{200, 3, "execution reverted: rate limit on this range", 0},
			{200, -32000, "execution reverted", 0},
			{200, -32015, "VM execution error.", 0},
		},
		kindNoMethod: {
			{200, -32601, "the method eth_getBlockReceipts does not exist/is not available", 0},
			{200, -32601, "", 0},
			{400, -32600, "Unsupported method: eth_getBlockReceipts", 0},
		},
		kindTimeout: {{200, -32002, "request timed out", 0}},
		kindParams:  {{200, -32602, "Invalid params", 0}},
		kindDenied:  {{401, 0, "invalid project id", 0}, {403, 0, "", 0}},
		kindDown:    {{502, 0, "", 0}, {404, 0, "", 0}, {500, -32603, "internal error", 0}},
		kindOther:   {{200, -32603, "internal error", 0}},
	} {
		method := methodLogs
		if want == kindState || want == kindReverted {
			method = methodCall
		}
		for _, r := range refusals {
			if got, limit, _ := classify(method, r.status, r.code, r.message); got != want || limit != r.limit {
				t.Errorf("%+v is kind %d with limit %d, want kind %d", r, got, limit, want)
			}
		}
	}
}

func TestOneWordNeverDecides(t *testing.T) {
	for _, test := range []struct {
		method       string
		status, code int
		message      string
		want         kind
	}{
		{methodLogs, 200, -32603, "runtime error: index out of range [3] with length 3", kindOther},
		{methodLogs, 200, -32000, "strange reply from the orange backend", kindOther},
		{methodLogs, 200, -32000, "could not read the range: context deadline exceeded", kindTimeout},
		{methodCall, 200, -32000, "the value exceeds its range", kindOther},
		{methodLogs, 200, -32000, "could not commit batch", kindOther},
		{methodLogs, 200, -32000, "disk quota exceeded", kindOther},
		{methodLogs, 200, -32000, "pruning is under way", kindOther},
		{methodLogs, 200, -32000, "lost the connection to archive-3", kindOther},
		{methodLogs, 200, -32000, "history unavailable, try again later", kindOther},
		{methodCall, 200, -32000, "state is temporarily not available", kindOther},
		{methodCall, 200, -32000, "the database was reverted to a snapshot", kindOther},
		{methodCall, 200, -32000, "could not read the gas limit", kindOther},
		{methodBlockReceipts, 200, -32000, "this method is not available right now", kindOther},
		{methodLogs, 503, 0, "archive node is unavailable", kindDown},
		{methodLogs, 503, -32000, "this request requires an archive node, and none is up", kindDown},
		{methodLogs, 502, -32000, "block range too large", kindDown},
		{methodLogs, 500, 0, "pruned history unavailable", kindDown},
		{methodCall, 503, -32000, "execution reverted", kindDown},
		{methodBlockReceipts, 503, -32601, "method not found", kindDown},
	} {
		if got, _, _ := classify(test.method, test.status, test.code, test.message); got != test.want {
			t.Errorf("%+v is kind %d", test, got)
		}
	}
	for _, message := range []string{"the failsafe has tripped", "could not load finalized right now", "finalized: bad gateway"} {
		for _, tag := range []string{"safe", "finalized"} {
			if refusesTag(&CallError{kind: kindOther, text: message}, tag) {
				t.Errorf("%q is taken for the lack of %s", message, tag)
			}
		}
	}
}
