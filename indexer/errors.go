package indexer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var (
	// ErrEndpointsDisagree means that the endpoints give no one chain to read from.
	ErrEndpointsDisagree = errors.New("the endpoints disagree")
	// ErrEndpointDown means that an endpoint cannot be reached, and no other can be read from.
	ErrEndpointDown = errors.New("down")
	// ErrOldLogsUnavailable means that a format 1 ledger cannot be filled in from these endpoints.
	ErrOldLogsUnavailable = errors.New("every endpoint has pruned their logs, or leaves out some that the ledger holds")
	// ErrNoValidators means that the chain needs a validator set, and has none.
	ErrNoValidators = errors.New("no validator set is known")
	// ErrOtherValidators means that the set which was given names another chain ID.
	ErrOtherValidators = errors.New("the validator set is another chain's")
	// ErrCertifiedWithoutInclusion means that the options ask for signed blocks, and not for the proof that ties a receipt to one.
	ErrCertifiedWithoutInclusion = errors.New("a certificate says nothing of receipts that are not proved")

	// errForked means that the node has another hash at a height that the ledger holds.
	errForked = errors.New("the node is on a fork")
	// errChainChanged means that the node's answers did not describe one chain. The next step starts afresh.
	errChainChanged = errors.New("the chain changed during the scan")
)

// SplitError is an ErrEndpointsDisagree for endpoints that have different blocks, and no majority.
type SplitError struct{ Height uint64 }

func (e *SplitError) Error() string {
	return fmt.Sprintf("%v: they have different blocks at height %d, and none has a majority", e.Unwrap(), e.Height)
}

func (e *SplitError) Unwrap() error { return ErrEndpointsDisagree }

// UnloggedChangeError is a bindings.ErrWrongABI for a change of state whose block has no log for it.
type UnloggedChangeError struct {
	Block uint64
	// Log describes the one that was looked for.
	Log string
}

func (e *UnloggedChangeError) Error() string {
	return fmt.Sprintf("%v: state changed in block %d as if by %s, but the block has no such log", e.Unwrap(), e.Block, e.Log)
}

func (e *UnloggedChangeError) Unwrap() error { return bindings.ErrWrongABI }

// NoSubmissionsError is a bindings.ErrWrongABI for a contract with datasets, none of whose logs reads as a submission.
type NoSubmissionsError struct{ FromBlock uint64 }

func (e *NoSubmissionsError) Error() string {
	return fmt.Sprintf("%v: the contract has datasets and emits events, but none since block %d is this ABI's DatasetSubmitted",
		e.Unwrap(), e.FromBlock)
}

func (e *NoSubmissionsError) Unwrap() error { return bindings.ErrWrongABI }

// Fatal reports whether an error should end a command, since trying again at once is of no use.
func Fatal(err error) bool {
	return isAny(err, bindings.ErrWrongABI, bindings.ErrWrongEnum, chain.ErrOtherChain) || LostLedger(err)
}

// LostLedger reports whether the ledger is gone, or has been rescoped. Only that ends the loops that keep it up to date:
// whatever else is Fatal rests on a node's word, and the node may be mended.
func LostLedger(err error) bool { return isAny(err, lineage.ErrScopeChanged, ledger.ErrNoLedger) }

// transient reports whether an error came of a chain or a ledger that changed, so that the next step may well succeed.
func transient(err error) bool {
	return isAny(err, errChainChanged, errForked, chain.ErrUnconfirmed, ledger.ErrStale)
}

// mustStop tells the errors that end a repair from a node's failures, after which it tries another way.
func mustStop(ctx context.Context, err error) bool {
	if err == nil {
		return false
	}
	return ctx.Err() != nil || Fatal(err) || errors.Is(err, ledger.ErrStale)
}

func isAny(err error, targets ...error) bool {
	return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
}
