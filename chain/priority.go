package chain

import (
	"context"
)

// Priority decides who is served next when calls wait for an endpoint's rate.
type Priority int

// The priorities, lowest first. A context without one has PriorityVerify.
const (
	PriorityAudit Priority = iota
	PriorityVerify
	PriorityHead
)

// shares are the parts of the rate that each priority gets while all of them are waiting.
var shares = []float64{PriorityAudit: 1, PriorityVerify: 3, PriorityHead: 6}

type priorityKey struct{}

// WithPriority marks every call made under the returned context.
func WithPriority(ctx context.Context, p Priority) context.Context {
	return context.WithValue(ctx, priorityKey{}, p)
}

func priorityOf(ctx context.Context) Priority {
	if p, ok := ctx.Value(priorityKey{}).(Priority); ok {
		return p
	}
	return PriorityVerify
}
