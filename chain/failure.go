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
	// ErrUnreachable means that there is no connection, or no JSON-RPC behind it.
	ErrUnreachable = errors.New("endpoint is unreachable")
	// ErrTimeout means that our timeout or the node's ran out.
	ErrTimeout = errors.New("request timed out")
	// ErrDenied means that the endpoint's key is wrong or missing.
	ErrDenied = errors.New("access denied")
	// ErrRateLimited means that the endpoint went on refusing our rate.
	ErrRateLimited = errors.New("rate limited")
	// ErrNoMethod means that the endpoint does not offer the method.
	ErrNoMethod = errors.New("method not offered")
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
	kindPostponed              // we had no room for the answer
)

var sentinels = map[kind]error{
	kindBehind:     ErrBehind,
	kindHistory:    ErrHistoryUnavailable,
	kindState:      ErrStateUnavailable,
	kindNoTag:      ErrNoTag,
	kindFullBlock:  ErrTooManyLogs,
	kindOtherChain: ErrOtherChain,
	kindDown:       ErrUnreachable,
	kindTimeout:    ErrTimeout,
	kindDenied:     ErrDenied,
	kindRate:       ErrRateLimited,
	kindNoMethod:   ErrNoMethod,
}

func (k kind) oneOf(kinds ...kind) bool { return slices.Contains(kinds, k) }

// outage reports whether the endpoint as a whole failed, not just this call.
func (k kind) outage() bool {
	return k.oneOf(kindDown, kindTimeout, kindDenied)
}

// transient reports whether the failure is worth waiting out, for as long as patience lasts.
func (k kind) transient() bool {
	return k.oneOf(kindDown, kindTimeout, kindRate)
}

// permanent reports whether the same endpoint would refuse the same call again.
func (k kind) permanent() bool {
	return !k.transient() && !k.oneOf(kindOther, kindBadAnswer, kindBehind, kindPostponed)
}

// unexplained reports whether the endpoint answered, uselessly, and did not tell us why.
func (k kind) unexplained() bool { return k.oneOf(kindOther, kindBadAnswer) }

// mayBeOfMethod reports whether the failure may lie in how the data was asked for, so that another method may get it.
func (k kind) mayBeOfMethod() bool {
	return k.unexplained() || k.outage() || k.oneOf(kindNoMethod, kindParams)
}

// needsRepeating reports whether a permanent failure is believed only once the endpoint has said it twice.
// Pruned blocks are passed over, and a key that is refused for one method may work for another.
func (k kind) needsRepeating() bool { return k.oneOf(kindHistory, kindDenied) }

// CallError is one endpoint's failure to answer one call. It holds text only, and never wraps
// a transport error, because those carry the URL.
type CallError struct {
	kind   kind
	source *endpoint
	method string
	text   string        // already redacted
	limit  uint64        // the size that the provider says it would take, or 0
	wait   time.Duration // how long the provider asks us to stay away
	data   []byte        // revert data
}

func (f *CallError) Error() string {
	text := f.text
	selfExplanatory := f.kind.outage() || f.kind.oneOf(kindRate, kindNoMethod)
	if sentinel := sentinels[f.kind]; sentinel != nil && !selfExplanatory {
		text = fmt.Sprintf("%v (%s)", sentinel, text)
	}
	return fmt.Sprintf("%s at %s: %s", f.method, f.source.name, text)
}

func (f *CallError) Unwrap() error { return sentinels[f.kind] }

// as returns the same failure with another meaning.
func (f *CallError) as(k kind) *CallError {
	changed := *f
	changed.kind = k
	return &changed
}

// FailsOnLogs reports whether eth_getLogs has failed for no reason that we know, so that receipts may do better.
func FailsOnLogs(err error) bool {
	f := failureOf(err)
	return f.method == methodLogs && (f.kind.unexplained() || f.kind.oneOf(kindDown, kindTimeout))
}

// failureOf returns the failure in err, or an empty one of kindNone.
func failureOf(err error) *CallError {
	if f, ok := errors.AsType[*CallError](err); ok {
		return f
	}
	return &CallError{}
}

func kindOf(err error) kind { return failureOf(err).kind }

// errorToReport chooses which of two errors to report. An endpoint's later word replaces its earlier
// one. Between endpoints, "pruned" or "unsupported" must hold for all of them, so it gives way
// to any failure that may pass.
func errorToReport(earlier, later error) error {
	if later == nil {
		return earlier
	}
	a, b := failureOf(earlier), failureOf(later)
	if a.source == b.source || b.kind == kindNone {
		return later
	}
	if b.kind.precedence() > a.kind.precedence() {
		return later
	}
	return earlier
}

// precedence is higher for the failure that tells a caller more.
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
