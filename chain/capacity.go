package chain

import "sync"

// A size that failed is tried again after firstHold full-size successes, and each failed retry makes the wait four times as
// long. So a passing error is soon forgotten, and a provider's rule costs few calls.
const (
	firstHold   = 4
	longestHold = 1024
)

// capacity learns how much an endpoint takes at once: blocks in a range, calls in a batch or reads
// in a multicall. It doubles until refused, closes in on the cap, and then stays there.
type capacity struct {
	most uint64

	mu      sync.Mutex
	size    uint64
	good    uint64 // the largest size that worked since the last cut
	bad     uint64 // the smallest size that failed, or 0
	before  uint64 // the size at which the failures began, until it has had a second try
	exact   bool   // do not search between good and bad
	probing bool   // bad is being tried again
	hold    int    // how many successes pass before bad is tried again
	streak  int    // successes since the last cut
	forgave bool   // a failure has been forgiven since the last success
}

func (c *capacity) current() uint64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.size
}

// accepted records that n worked.
func (c *capacity) accepted(n uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.good, c.forgave = max(c.good, n), false
	if c.bad > 0 && n >= c.bad {
		c.bad, c.before, c.hold, c.probing = 0, 0, 0, false
	}
	switch {
	case n < c.size:
	case c.before > 0:
		c.size, c.before = c.before, 0
	case c.bad == 0 || c.probing:
		c.size = min(2*n, c.most)
	case !c.exact && c.bad-n > max(1, n/4):
		c.size = (n + c.bad) / 2
	default:
		if c.streak++; c.streak >= c.hold {
			c.size, c.probing, c.hold = min(2*n, c.most), true, min(4*c.hold, longestHold)
		}
	}
}

// forgetRefusal forgets a refusal of size, when there is reason to think that it would not be repeated.
func (c *capacity) forgetRefusal() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.exact {
		c.bad, c.hold = 0, 0
	}
}

// refused records that n is too much. The next size is smaller whatever the provider suggests.
func (c *capacity) refused(n uint64, f *CallError) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cut(n, n/2, f.kind)
	// A suggestion that barely shrinks the request would take for ever to follow.
	suggestsLess := f.limit > 0 && f.limit < n
	barelyLess := f.kind == kindSize && f.limit >= n-n/4-1
	if suggestsLess && !barelyLess {
		c.size = f.limit
		c.good = min(c.good, f.limit)
		c.exact = f.kind != kindSize
	}
}

// failed records that n failed for no stated reason, and reports whether the size shrank.
// The first failure is forgiven, except a timeout at a size that has never worked.
func (c *capacity) failed(n uint64, cause kind) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	mayBeChance := n <= c.good || cause != kindTimeout && c.bad == 0
	if n <= 1 || mayBeChance && !c.forgave {
		c.forgave = true
		return false
	}
	c.cut(n, n/10, cause)
	c.exact = true
	return true
}

func (c *capacity) cut(n, fallback uint64, cause kind) {
	c.probing, c.streak, c.hold = false, 0, max(c.hold, firstHold)
	if cause == kindTimeout {
		c.hold = max(c.hold, 4*firstHold)
	}
	if knownToFail := c.good > 0 && c.bad > c.good && n >= c.bad; knownToFail {
		c.size = c.good
		return
	}
	// A second try is not worth a timeout, or a reply that is too large.
	if c.bad == 0 && !cause.oneOf(kindTimeout, kindSize) {
		c.before = n
	}
	if c.good >= n {
		c.good = 0
	}
	c.size, c.bad, c.exact = max(1, fallback, c.good), n, false
}
