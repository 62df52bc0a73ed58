// Package chain reads an EVM chain through JSON-RPC endpoints that may be slow, limited, behind,
// pruned or down.
//
// It guarantees that every answer comes from an endpoint that was checked to be on our chain, that
// a refusal is never passed on as an empty result, that every request is bounded in time and every
// reply in size and memory, and that no error, log line or name holds a URL's user, path or query.
// It does not guarantee that a list of logs is complete: only a proved Block is.
//
// # Why the wire code is our own
//
// Requests and replies are our own for safety. go-ethereum's rpc client puts a URL's key into its errors, reads an
// HTTP reply of any size, drops Retry-After, and hides the cause when a batch is refused as a whole. Fields are
// read one by one for the same reason: its types take a receipt with no status as failed, and a log with no block
// as one of block 0, and they cannot encode a receipt of a type that is not Ethereum's.
//
// Replies are cut into parts of a bounded size, which fastjson parses for speed. No other package may use it. BenchmarkReplyLogs and
// BenchmarkReplyReceipts compare it with encoding/json: 13 MB of logs took 31 ms against 82 ms, and 19 KB of receipts 0.06 ms against
// 0.12 ms. In a batch, where an answer's id must be read before its result, encoding/json took about twice as long again.
package chain
