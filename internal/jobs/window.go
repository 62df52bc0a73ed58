package jobs

import (
	"sync"
	"time"
)

const (
	// DefaultDownloads hides a distant gateway's latency. Only a gateway that keeps up ever sees that many.
	DefaultDownloads = 384
	// leastPlaces is where the window starts, and what it shrinks back to.
	leastPlaces = 16
	// A download that has taken longAfter gives up its place, so that huge and dead artifacts
	// hold up no small ones. maxLong bounds how many may run on in that way.
	longAfter = 2 * time.Second
	maxLong   = 256
)

// window bounds the downloads that run at once. It widens with each that is answered
// quickly, and narrows with each that fails or turns long.
type window struct {
	mu               sync.Mutex
	changed          sync.Cond
	size, most       int
	running, overdue int
}

func newWindow(most int) *window {
	w := &window{size: min(leastPlaces, most), most: most}
	w.changed.L = &w.mu
	return w
}

// short counts the downloads that hold a place.
func (w *window) short() int { return w.running - min(w.overdue, maxLong) }

func (w *window) isEmpty() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.short() == 0
}

// enter waits for a place. Downloads end with their context, so this wait does too.
func (w *window) enter() (leave func(answered bool)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for w.short() >= w.size {
		w.changed.Wait()
	}
	w.running++
	var long, left bool
	turnLong := time.AfterFunc(longAfter, func() {
		w.adjust(false, func() {
			if long = !left; long {
				w.overdue++
			}
		})
	})
	return func(answered bool) {
		w.adjust(turnLong.Stop() && answered, func() {
			if left = true; long {
				w.overdue--
			}
			w.running--
		})
	}
}

func (w *window) adjust(widen bool, count func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if count(); widen {
		w.size = min(w.size+1, w.most)
	} else {
		w.size = max(w.size*3/4, min(leastPlaces, w.most))
	}
	w.changed.Broadcast()
}
