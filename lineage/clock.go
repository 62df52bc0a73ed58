package lineage

import "time"

// HasPassed reports whether a wait that began at a stored time is over. A time that lies as far ahead
// was set by a clock that has since been put back, and would otherwise make the wait last until then.
func HasPassed(wait time.Duration, since, now time.Time) bool { return now.Sub(since).Abs() >= wait }
