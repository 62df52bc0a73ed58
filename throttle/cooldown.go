package throttle

import (
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// Cooldown is the time for which a server that has failed is asked last. It is safe for concurrent use.
type Cooldown struct {
	mu      sync.Mutex
	lengths backoff.ExponentialBackOff
	until   time.Time
}

// NewCooldown returns a cooldown that doubles from first to longest with each failure in a row.
func NewCooldown(first, longest time.Duration) *Cooldown {
	return &Cooldown{lengths: backoff.ExponentialBackOff{InitialInterval: first, MaxInterval: longest, Multiplier: 2}}
}

// Failed starts the next cooldown, unless one still lasts: requests that were in flight together count as one failure.
func (c *Cooldown) Failed() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if now := time.Now(); !now.Before(c.until) {
		c.until = now.Add(c.lengths.NextBackOff())
	}
}

// Extend makes the cooldown last at least this much longer, without counting a failure.
func (c *Cooldown) Extend(length time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.until = later(c.until, time.Now().Add(length))
}

// Reset ends the cooldown, and forgets the failures.
func (c *Cooldown) Reset() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lengths.Reset()
	c.until = time.Time{}
}

// Active reports whether a cooldown lasts.
func (c *Cooldown) Active() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return time.Now().Before(c.until)
}
