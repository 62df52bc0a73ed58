package chain

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// What a caller can act on. Match them with errors.Is.
var (
	// ErrOtherChain means that an endpoint's chain ID or genesis hash is not ours.
	ErrOtherChain = errors.New("on another chain")
	// ErrNoTag means that no endpoint knows the block tag.
	ErrNoTag = errors.New("block tag not supported")
	// ErrBehind means that the node does not have the block yet. It is never evidence of a fork.
	ErrBehind = errors.New("node is behind")
	// ErrHistoryUnavailable means that every endpoint has pruned the logs, receipts or block.
	ErrHistoryUnavailable = errors.New("history unavailable")
	// ErrStateUnavailable means that contract state is refused at that block. A later one may work.
	ErrStateUnavailable = errors.New("state unavailable")
	// ErrTooManyLogs means that the logs of a single block are refused as too large.
	ErrTooManyLogs = errors.New("too many logs in one block")
)

// kind is what a failure means for the next try.
type kind int

const (
	kindNone       kind = iota // no failure, or the caller's context ended
	kindOther                  // an error that we do not recognise
	kindBadAnswer              // a result that cannot be right
	kindDown                   // no connection, or no JSON-RPC behind it
	kindTimeout                // ours or the node's
	kindDenied                 // the key is wrong or missing
	kindRate                   // too many calls
	kindBehind                 // the block is not there yet
	kindRange                  // too many blocks in a range
	kindSize                   // too many results or bytes, or too much gas
	kindBatch                  // too many calls in a batch
	kindHistory                // pruned logs, receipts or blocks
	kindState                  // pruned state
	kindNoMethod               // the method is not offered
	kindNoTag                  // the block tag is not offered
	kindParams                 // the form of a parameter is not understood
	kindReverted               // the contract's own answer
	kindFullBlock              // one block's logs are too many
	kindOtherChain             // not our chain ID or genesis
)

var sentinels = map[kind]error{
	kindBehind:     ErrBehind,
	kindHistory:    ErrHistoryUnavailable,
	kindState:      ErrStateUnavailable,
	kindNoTag:      ErrNoTag,
	kindFullBlock:  ErrTooManyLogs,
	kindOtherChain: ErrOtherChain,
}

var remedies = map[kind]string{
	kindDown:       "check --rpc and that the node is running",
	kindTimeout:    "check the node, or raise --rpc-timeout",
	kindDenied:     "check the key in --rpc",
	kindRate:       "lower --rpc-rate, or add another --rpc",
	kindHistory:    "add an --rpc that keeps full history",
	kindNoMethod:   "add an --rpc that offers this method",
	kindNoTag:      "use --finality confirmations:N, or another --rpc",
	kindFullBlock:  "add an --rpc with higher limits",
	kindOtherChain: "point every --rpc at the same chain",
}

func (k kind) oneOf(kinds ...kind) bool { return slices.Contains(kinds, k) }

// outage reports whether the endpoint as a whole failed, not just this call.
func (k kind) outage() bool {
	return k == kindDown || k == kindTimeout || k == kindDenied
}

// transient reports whether the failure is worth waiting out, for as long as patience lasts.
func (k kind) transient() bool {
	return k == kindDown || k == kindTimeout || k == kindRate
}

// permanent reports whether the same endpoint would refuse the same call again.
func (k kind) permanent() bool {
	return !k.transient() && k != kindOther && k != kindBadAnswer && k != kindBehind
}

// failure is one endpoint's failure to answer one call. It holds text only, and never wraps
// a transport error, because those carry the URL.
type failure struct {
	kind   kind
	source *endpoint
	method string
	text   string        // already redacted
	limit  uint64        // the size that the provider says it would take, or 0
	wait   time.Duration // how long the provider asks us to stay away
	data   []byte        // revert data
}

func (f *failure) Error() string {
	text := f.text
	if sentinel := sentinels[f.kind]; sentinel != nil {
		text = fmt.Sprintf("%v (%s)", sentinel, text)
	}
	if remedy := remedies[f.kind]; remedy != "" {
		text += ": " + remedy
	}
	return fmt.Sprintf("%s at %s: %s", f.method, f.source.name, text)
}

func (f *failure) Unwrap() error { return sentinels[f.kind] }

// as returns the same failure with another meaning.
func (f *failure) as(k kind) *failure {
	changed := *f
	changed.kind = k
	return &changed
}

// failureOf returns the failure in err, or an empty one of kindNone.
func failureOf(err error) *failure {
	if f, ok := errors.AsType[*failure](err); ok {
		return f
	}
	return &failure{}
}

func kindOf(err error) kind { return failureOf(err).kind }

// errorToReport chooses which of two errors to report. An endpoint's later word replaces its earlier
// one. Between endpoints, "pruned" or "unsupported" must hold for all of them, so it gives way
// to any failure that may pass.
func errorToReport(earlier, later error) error {
	a, b := failureOf(earlier), failureOf(later)
	if later == nil || a.source != b.source && b.kind != kindNone && a.kind.precedence() >= b.kind.precedence() {
		return earlier
	}
	return later
}

func (k kind) precedence() int {
	switch {
	case k == kindNone:
		return 0
	case k == kindState: // the caller can read a later block, and should not wait for a dead endpoint
		return 5
	case k == kindOtherChain || k == kindDenied: // says nothing about the call
		return 1
	case k.permanent():
		return 2
	case k.transient():
		return 3
	default:
		return 4
	}
}
