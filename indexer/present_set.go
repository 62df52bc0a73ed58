package indexer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/validators"
)

// ErrSetUnreadable means that an endpoint shows the validators' ids neither in storage nor in logs.
var ErrSetUnreadable = errors.New("the validator set cannot be read")

// AgreedValidators is the validator set at the endpoints' final block. It is their word, so every one of them must give the same.
// Where an endpoint serves no storage, its logs since an earlier set are read instead. That set may be nil.
func (v Voters) AgreedValidators(ctx context.Context, earlier *validators.Set) (*validators.Set, error) {
	final, err := v.AgreedBlock(ctx, finality.Policy{}, 0)
	if err != nil {
		return nil, err
	}
	if final == nil {
		return nil, fmt.Errorf("%w: no block is final yet", ErrSetUnreadable)
	}
	agreed := &validators.Set{ChainID: v.Client.Identity().ChainID, Block: final.Number}
	voters := v.Client.Voters()
	for _, voter := range voters {
		if voter.Forked() {
			return nil, fmt.Errorf("%w: %s is on another fork than the others", ErrEndpointsDisagree, voter.Name())
		}
		entries, err := validatorsAt(ctx, voter.Client, final.Number, earlier)
		if err != nil {
			return nil, fmt.Errorf("%w from %s: %w", ErrSetUnreadable, voter.Name(), err)
		}
		if agreed.Validators != nil && !slices.Equal(entries, agreed.Validators) {
			return nil, fmt.Errorf("%w: %s and %s give different validator sets for block %d",
				ErrEndpointsDisagree, voters[0].Name(), voter.Name(), final.Number)
		}
		agreed.Validators = entries
	}
	return agreed, nil
}

var errSetMoved = errors.New("it changed while it was read")

func validatorsAt(ctx context.Context, node *chain.Client, height uint64, earlier *validators.Set) ([]validators.Validator, error) {
	at := &height
	active, err := node.ActiveValidators(ctx, at)
	if errors.Is(err, chain.ErrStateUnavailable) {
		at = nil
		active, err = node.ActiveValidators(ctx, at)
	}
	answered := err == nil

	set := &validators.Set{}
	set.Validators, err = node.StoredValidators(ctx, at)
	if err != nil && answered && earlier != nil && earlier.Block <= height {
		set, err = setByLogs(ctx, node, earlier, height)
	}
	if err != nil {
		return nil, err
	}
	if at == nil {
		if err := checkUnchangedSince(ctx, node, height); err != nil {
			return nil, err
		}
	}
	if answered && !set.Voters().Equal(active) {
		return nil, errors.New("its getActiveValidatorSet() does not fit its storage or logs")
	}
	return set.Validators, nil
}

// checkUnchangedSince lets the newest state stand for an earlier block's.
func checkUnchangedSince(ctx context.Context, node *chain.Client, height uint64) error {
	head, err := node.Head(ctx)
	if err != nil {
		return err
	}
	events, err := loggedEvents(ctx, node, height+1, head.Number)
	if err == nil && len(events) > 0 {
		return errSetMoved
	}
	return err
}

func setByLogs(ctx context.Context, node *chain.Client, earlier *validators.Set, height uint64) (*validators.Set, error) {
	events, err := loggedEvents(ctx, node, earlier.Block+1, height)
	if err != nil {
		return nil, err
	}
	// The result is compared with state, which shows whether an upgrade has changed the set.
	events = slices.DeleteFunc(events, func(event validators.Event) bool { return event.Kind == validators.Upgraded })
	return earlier.After(height, events)
}

func loggedEvents(ctx context.Context, node *chain.Client, first, last uint64) (events []validators.Event, err error) {
	for first <= last {
		logs, err := node.ValidatorLogs(ctx, first, last)
		if err != nil {
			return nil, err
		}
		for i := range logs.Items {
			events = append(events, validators.EventsIn(&logs.Items[i])...)
		}
		first = logs.Through + 1
	}
	return events, nil
}
