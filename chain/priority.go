package chain

import (
	"context"
)

// Priority decides who is served next when calls wait for an endpoint's rate.
type Priority int

// The priorities, lowest first. A context without one has PriorityVerify.
const (
	// PriorityGuest is that of every call of a client with a Config.Host.
	PriorityGuest Priority = iota
	PriorityAudit
	PriorityVerify
	PriorityHead
)

// shares are the parts of the rate that each priority gets while all of them are waiting.
var shares = []float64{PriorityGuest: 4, PriorityAudit: 1, PriorityVerify: 12, PriorityHead: 24}

type priorityKey struct{}

// WithPriority marks every call made under the returned context.
func WithPriority(ctx context.Context, p Priority) context.Context {
	return context.WithValue(ctx, priorityKey{}, p)
}

func (c *Config) priorityOf(ctx context.Context) Priority {
	if c.Host != nil {
		return PriorityGuest
	}
	if p, ok := ctx.Value(priorityKey{}).(Priority); ok {
		return p
	}
	return PriorityVerify
}
