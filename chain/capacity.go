package chain

import "sync"

// How many full-size successes pass before a size that failed is tried again. Each failed retry
// doubles the wait.
const (
	holdAfterSize    = 4    // results thin out along the chain
	holdAfterFailure = 16   // the failure may have had another cause, but trying costs a timeout
	holdAfterCap     = 1024 // a provider's rule seldom changes
)

// capacity learns how much an endpoint takes at once: blocks in a range, calls in a batch or reads
// in a multicall. It doubles until refused, closes in on the cap, and then stays there.
type capacity struct {
	most uint64

	mu      sync.Mutex
	size    uint64
	good    uint64 // the largest size that worked since the last cut
	bad     uint64 // the smallest size that failed, or 0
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
		c.bad, c.hold, c.probing = 0, 0, false
	}
	switch {
	case n < c.size:
	case c.bad == 0 || c.probing:
		c.size = min(2*n, c.most)
	case !c.exact && c.bad-n > max(1, n/4):
		c.size = (n + c.bad) / 2
	default:
		if c.streak++; c.streak >= c.hold {
			c.size, c.probing, c.hold = min(2*n, c.most), true, min(2*c.hold, holdAfterCap)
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
	if f.kind == kindSize {
		c.cut(n, n/2, holdAfterSize)
	} else {
		c.cut(n, n/2, holdAfterCap)
	}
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
// A size that has worked is forgiven once.
func (c *capacity) failed(n uint64) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	forgiven := n <= c.good && !c.forgave
	if n <= 1 || forgiven {
		c.forgave = true
		return false
	}
	c.cut(n, n/10, holdAfterFailure)
	c.exact = true
	return true
}

func (c *capacity) cut(n, fallback uint64, hold int) {
	if c.good >= n {
		c.good = 0
	}
	c.size = max(1, fallback, c.good)
	c.bad, c.exact, c.probing, c.streak, c.hold = n, false, false, 0, max(c.hold, hold)
}
