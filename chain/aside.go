package chain

import "context"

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

func (e *endpoint) setAside(wrong *wrongState) {
	e.cooldown.Failed()
	if e.wrongState.Swap(wrong) == nil {
		e.config.Logger.Warn("RPC endpoint gives contract state that cannot be right, and is set aside", "endpoint", e.name, "error", wrong.reason)
	}
}

func (e *endpoint) bringBack() {
	if e.wrongState.Swap(nil) != nil {
		e.config.Logger.Info("RPC endpoint gives sound contract state again", "endpoint", e.name)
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
