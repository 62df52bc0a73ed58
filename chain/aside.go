package chain

import (
	"context"
	"errors"

	"github.com/arcv-indexer/arcv-indexer/bindings"
)

// SetAside is an endpoint whose answers cannot be right. One on another chain is not read from,
// and one whose contract state is wrong is asked last. Each is tried again by itself, and returns once it answers rightly.
type SetAside struct {
	// ID is as in Client.ID.
	ID, Name string
	Reason   error
}

// wrongState is why an endpoint's contract state is not believed.
type wrongState struct {
	reason error
	// askAgain repeats the question that it answered wrongly.
	askAgain func(context.Context) error
}

// SetAside lists those endpoints in the order in which they were given, and reports whether they are all that there are.
func (c *Client) SetAside() (aside []SetAside, all bool) {
	for _, e := range c.all {
		if other := e.otherChain.Load(); other != nil {
			aside = append(aside, SetAside{ID: e.id, Name: e.name, Reason: other})
		} else if wrong := e.wrongState.Load(); wrong != nil {
			aside = append(aside, SetAside{ID: e.id, Name: e.name, Reason: wrong.reason})
		}
	}
	return aside, len(aside) == len(c.all)
}

func isMisfit(err error) bool {
	return errors.Is(err, bindings.ErrWrongABI) || errors.Is(err, bindings.ErrWrongEnum)
}

// onSoundEndpoint puts a query whose answer does not fit the ABI to each endpoint in turn.
// If one's answer fits, those before it are wrong, and are set aside. If none does, the ABI may be.
func (r Registry) onSoundEndpoint(query StateQuery, read func(Registry) (Reading, error)) (Reading, error) {
	reading, err := read(r)
	if !isMisfit(err) || len(r.Client.endpoints) == 1 {
		return reading, err
	}
	wrong := map[*endpoint]*wrongState{}
	for _, view := range r.Client.Endpoints() {
		other, failure := read(r.On(view))
		if failure == nil {
			for e, state := range wrong {
				e.setAside(state)
			}
			return other, nil
		}
		if isMisfit(failure) {
			wrong[view.endpoints[0]] = &wrongState{reason: failure, askAgain: func(ctx context.Context) error {
				_, err := r.On(view).Latest(ctx, query)
				return err
			}}
		}
	}
	for e := range wrong {
		e.bringBack()
	}
	return reading, err
}

func (e *endpoint) setAside(wrong *wrongState) {
	e.cooldown.Failed()
	if e.wrongState.Swap(wrong) == nil {
		e.config.Logger.Warn("RPC endpoint is set aside, since its contract state is wrong", "endpoint", e.name, "error", wrong.reason)
	}
}

func (e *endpoint) bringBack() {
	if e.wrongState.Swap(nil) != nil {
		e.config.Logger.Info("RPC endpoint is no longer set aside", "endpoint", e.name)
		e.cooldown.Reset()
	}
}

// retest brings back an endpoint that was set aside for its state, or leaves it for a longer time.
func (e *endpoint) retest(ctx context.Context) {
	wrong := e.wrongState.Load()
	if wrong == nil {
		return
	}
	if wrong.askAgain(ctx) == nil {
		e.bringBack()
	} else {
		e.cooldown.Failed()
	}
}
