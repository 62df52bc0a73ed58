package database

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"
)

// After a write has failed for want of room, costly work waits for a time that doubles.
const (
	firstWritePause   = 2 * time.Second
	longestWritePause = 30 * time.Second
	// recoveryMargin gives the work that follows a pause the time to fail again.
	recoveryMargin = 5 * time.Second
	// forgetFailureAfter is for a process that seldom writes. An indexer tries again well within it.
	forgetFailureAfter = 2 * time.Minute
)

// unwritable are the problems that leave a database readable. Hosts make one read-only when its disk is full.
var unwritable = []error{ErrDisk, ErrServerFull, ErrUnwritable, ErrNotOwner}

// WriteHealth remembers a failure to write until writes have gone well for a while: a nearly full disk still takes small ones.
type WriteHealth struct {
	mu        sync.Mutex
	failure   error
	pause     time.Duration
	pauseEnds time.Time
}

func (h *WriteHealth) note(err error, now time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	isUnwritable := slices.ContainsFunc(unwritable, func(problem error) bool { return errors.Is(err, problem) })
	switch {
	case isUnwritable && now.After(h.pauseEnds):
		h.pause = min(max(2*h.pause, firstWritePause), longestWritePause)
		h.failure, h.pauseEnds = err, now.Add(h.pause)
	case isUnwritable:
		h.failure = err
	case err == nil && now.After(h.pauseEnds.Add(recoveryMargin)):
		h.failure, h.pause = nil, 0
	}
}

// WriteFailure says why this process's writes are failing, or is nil.
func (db *DB) WriteFailure() error {
	db.health.mu.Lock()
	defer db.health.mu.Unlock()
	if time.Since(db.health.pauseEnds) > forgetFailureAfter {
		return nil
	}
	return db.health.failure
}

// AwaitWritable waits out the pause after a failure to write. Work whose result could not be stored calls it first.
func (db *DB) AwaitWritable(ctx context.Context) error {
	db.health.mu.Lock()
	wait := time.Until(db.health.pauseEnds)
	db.health.mu.Unlock()
	if wait <= 0 {
		return ctx.Err()
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(wait):
		return nil
	}
}
