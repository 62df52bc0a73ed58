package arweave

import (
	"context"
	"errors"
	"time"
)

const (
	// paceWindow is how long a gateway has to show its speed.
	paceWindow = 3 * time.Second
	// goodPace, in bytes a second, is fast enough that an untried gateway is not worth a try.
	goodPace = 1 << 20
	// silentPace stands for a gateway that has not begun to answer. It may be assembling the range, so it beats one that drips.
	silentPace = 16 << 10
	// paceMemory is how long a measurement counts. The gateway may since have cached the data.
	paceMemory = time.Minute
)

// errYielded ends a visit to a gateway, because another may be faster.
var errYielded = errors.New("another gateway may be faster")

// pace is how fast a gateway last served an id.
type pace struct {
	BytesPerSecond float64   `json:"bytes_per_second"`
	Measured       time.Time `json:"measured"`
}

func (p pace) known() bool { return time.Since(p.Measured) < paceMemory }

// promise is the pace below which another gateway should yield to this one. It takes twice the speed to be worth a change.
func (p pace) promise() float64 {
	if !p.known() {
		return goodPace
	}
	return p.BytesPerSecond / 2
}

// fastest returns the index of the download to go on with. Of equals it takes the first.
func fastest(downloads []*download) int {
	expected := func(d *download) float64 {
		if !d.Pace.known() {
			return goodPace
		}
		return d.Pace.BytesPerSecond
	}
	best := 0
	for i, d := range downloads {
		if expected(d) > expected(downloads[best]) {
			best = i
		}
	}
	return best
}

// runPaced is run, but ends with errYielded if too little arrives in a window. It notes the pace of the last window.
func (t *transfer) runPaced(ctx context.Context, yieldBelow float64) error {
	ctx, yield := context.WithCancelCause(ctx)
	began, measured := time.Now(), make(chan pace, 1)
	watch := time.AfterFunc(paceWindow, func() { measured <- t.watchPace(ctx, yieldBelow, yield) })
	err := t.run(ctx)
	yield(nil)
	if !watch.Stop() {
		t.Pace = <-measured
	} else if took := time.Since(began); took > 0 {
		t.Pace = t.paceOf(t.received.Load(), took)
	}
	if errors.Is(err, context.Canceled) && errors.Is(context.Cause(ctx), errYielded) {
		return errYielded
	}
	return err
}

func (t *transfer) paceOf(bytes int64, took time.Duration) pace {
	measured := pace{float64(bytes) / took.Seconds(), time.Now()}
	if !t.reading.Load() {
		measured.BytesPerSecond = max(measured.BytesPerSecond, silentPace)
	}
	return measured
}

// watchPace is called at the end of the first window.
func (t *transfer) watchPace(ctx context.Context, yieldBelow float64, yield context.CancelCauseFunc) pace {
	windows := time.NewTicker(paceWindow)
	defer windows.Stop()
	for before := int64(0); ; {
		received := t.received.Load()
		inWindow := received - before
		before = received
		last := t.paceOf(inWindow, paceWindow)
		missing := t.missing.Load()
		nearlyWhole := missing > 0 && missing < inWindow
		if last.BytesPerSecond < yieldBelow && !nearlyWhole {
			yield(errYielded)
		}
		select {
		case <-ctx.Done():
			return last
		case <-windows.C:
		}
	}
}
