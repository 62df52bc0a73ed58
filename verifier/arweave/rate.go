package arweave

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/arcv-indexer/arcv-indexer/throttle"
)

const (
	// minPause stands in for Retry-After, which neither ar.io gateways nor nodes send.
	minPause = 250 * time.Millisecond
	// maxPause keeps one absurd Retry-After from retiring a gateway for good.
	maxPause = 15 * time.Minute
	// maxPauseWait is the longest pause that a request sits out. Past it the attempt moves on.
	maxPauseWait = 10 * time.Second

	// A gateway that fails is asked last for a time that doubles with each failure in a row.
	firstCooldown   = 5 * time.Second
	longestCooldown = 10 * time.Minute
	// longSilence is how long a small question must have waited, when it is given up, to count as unanswered.
	longSilence = 10 * time.Second
)

// waitForRate returns when a request may be sent, or with errThrottled if that is too far off.
func (g *gateway) waitForRate(ctx context.Context) error {
	err := g.limiter.Wait(ctx, 0, 1)
	if errors.Is(err, throttle.ErrPaused) {
		return errThrottled
	}
	return err
}

// recordResponse tells the limiter of a response, and returns the failure that the response stands for, or nil.
// Besides a 429 or 402, any failure that carries Retry-After is a refusal of our rate.
func (g *gateway) recordResponse(response *http.Response) error {
	err := statusFailure(response.StatusCode)
	if answered(err) {
		g.limiter.Accepted(1)
		return err
	}
	retryAfter := response.Header.Get("Retry-After")
	if errors.Is(err, errThrottled) || retryAfter != "" {
		g.limiter.Refused(pauseFor(retryAfter))
		return errThrottled
	}
	return err
}

// pauseFor reads a Retry-After header, which holds seconds or a date.
func pauseFor(retryAfter string) time.Duration {
	var pause time.Duration
	if seconds, err := strconv.ParseUint(retryAfter, 10, 32); err == nil {
		pause = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(retryAfter); err == nil {
		pause = time.Until(date)
	}
	return min(max(pause, minPause), maxPause)
}

// recordDownload notes whether the gateway worked, whether or not it had the data.
func (g *gateway) recordDownload(err error) {
	if answered(err) || errors.Is(err, errTooLarge) {
		g.cooldown.Reset()
	} else {
		g.cooldown.Failed()
	}
}

// recordQuestion notes whether the gateway answered a request that was not for data. Those take no time to assemble.
func (g *gateway) recordQuestion(err error, waited time.Duration) {
	_, failed := errors.AsType[failure](err)
	gaveUp := err != nil && !failed
	switch {
	case errors.Is(err, errStalled), gaveUp && waited >= longSilence:
		g.silence.Failed()
	case answered(err):
		g.silence.Reset()
	}
}

// unhealthy reports whether the gateway has lately failed, been silent or refused our rate.
func (g *gateway) unhealthy() bool {
	return g.cooldown.Active() || g.silence.Active() || g.limiter.Paused()
}
