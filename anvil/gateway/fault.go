package gateway

import (
	"cmp"
	"io"
	"net/http"
	"strconv"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// All stands for every id.
const All = ""

// Answer is a reply given in place of the true one.
type Answer struct {
	Status     int
	Body       string
	RetryAfter string
}

// Answers that real gateways give.
var (
	NotFound        = Answer{Status: http.StatusNotFound, Body: "Not found"}
	Pending         = Answer{Status: http.StatusAccepted, Body: "Pending"}
	Empty           = Answer{Status: http.StatusOK}
	HomePage        = Answer{Status: http.StatusOK, Body: "<!doctype html><title>Gateway</title><h1>Welcome to the permaweb</h1>"}
	TooManyRequests = Answer{Status: http.StatusTooManyRequests, Body: `{"error":"Too Many Requests"}`}
	PaymentRequired = Answer{Status: http.StatusPaymentRequired, Body: `{"x402Version":1,"accepts":[]}`}
	Unavailable     = Answer{Status: http.StatusServiceUnavailable, Body: "Service unavailable"}
	ServerError     = Answer{Status: http.StatusInternalServerError, Body: "Internal server error"}
)

func (a Answer) write(w http.ResponseWriter) {
	if a.RetryAfter != "" {
		w.Header().Set("Retry-After", a.RetryAfter)
	}
	w.Header().Set("Content-Length", strconv.Itoa(len(a.Body)))
	w.WriteHeader(a.Status)
	_, _ = io.WriteString(w, a.Body) // The client may have gone.
}

// Fault is how a gateway misbehaves. The zero value is healthy.
type Fault struct {
	// Hidden makes the id unknown on every route.
	Hidden bool
	// Answer replaces the reply on every route.
	Answer Answer
	// Status and GraphQL replace the reply on that route alone.
	Status, GraphQL Answer
	// Body is served in place of the stored bytes. No signature covers it.
	Body []byte
	// GzipLabel sends Content-Encoding: gzip, whatever the bytes are.
	GzipLabel bool
	// IgnoreRange answers a Range request with the whole body.
	IgnoreRange bool
	// CutAfter drops the connection after this many bytes of each download.
	CutAfter int64
	// StallAfter goes silent after this many bytes of each download.
	StallAfter int64
	// BytesPerSecond slows each download.
	BytesPerSecond int64
	// Drip sends 1,000 bytes at a time, with this pause after each.
	Drip time.Duration
	// Latency delays the answer to each download.
	Latency time.Duration
	// AssemblyRate is the bytes a second at which all that was asked for is read before the answer begins, as on arweave.net.
	AssemblyRate int64
	// Length is announced in place of the true length.
	Length int64
	// Endless serves a body that has no length and no end.
	Endless bool
	// Unconfirmed makes a transaction pending, and an item not yet bundled.
	Unconfirmed bool
	// Confirmations replaces the usual 50 in a transaction's status. For items, set it on All.
	Confirmations int
	// NoOffsets leaves out the ar.io headers that say where an item is, as arweave.net does.
	NoOffsets bool
}

// FileServer serves the bytes, and has neither a status nor a GraphQL route.
var FileServer = Fault{Status: NotFound, GraphQL: NotFound, NoOffsets: true}

// or fills the fields that f leaves unset from another fault.
func (f Fault) or(other Fault) Fault {
	if f.Body == nil {
		f.Body = other.Body
	}
	return Fault{
		Hidden: f.Hidden || other.Hidden, Answer: cmp.Or(f.Answer, other.Answer), Body: f.Body,
		Status: cmp.Or(f.Status, other.Status), GraphQL: cmp.Or(f.GraphQL, other.GraphQL),
		GzipLabel: f.GzipLabel || other.GzipLabel, IgnoreRange: f.IgnoreRange || other.IgnoreRange,
		CutAfter: cmp.Or(f.CutAfter, other.CutAfter), StallAfter: cmp.Or(f.StallAfter, other.StallAfter),
		BytesPerSecond: cmp.Or(f.BytesPerSecond, other.BytesPerSecond), Length: cmp.Or(f.Length, other.Length),
		Drip: cmp.Or(f.Drip, other.Drip), Latency: cmp.Or(f.Latency, other.Latency),
		AssemblyRate: cmp.Or(f.AssemblyRate, other.AssemblyRate),
		Endless:      f.Endless || other.Endless, Unconfirmed: f.Unconfirmed || other.Unconfirmed,
		Confirmations: cmp.Or(f.Confirmations, other.Confirmations), NoOffsets: f.NoOffsets || other.NoOffsets,
	}
}

// SetFault replaces the fault of an id, or of All. An id suffers both its own and that of All.
func (g *Gateway) SetFault(id string, fault Fault) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.faults[id] = fault
}

// Heal removes the fault and the script of an id, or those set on All.
func (g *Gateway) Heal(id string) {
	g.SetFault(id, Fault{})
	g.Script(id)
}

// Hide makes an id, or All, unknown until Reveal.
func (g *Gateway) Hide(id string) { g.setHidden(id, true) }

// Reveal undoes Hide, and keeps other faults.
func (g *Gateway) Reveal(id string) { g.setHidden(id, false) }

func (g *Gateway) setHidden(id string, hidden bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	fault := g.faults[id]
	fault.Hidden = hidden
	g.faults[id] = fault
}

// Script gives the next downloads of an id, or of All, these answers, one each.
func (g *Gateway) Script(id string, answers ...Answer) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.scripts[id] = answers
}

// Throttle answers 429 to requests beyond this many a second. Zero lifts the limit.
func (g *Gateway) Throttle(perSecond float64) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.throttle = nil
	if perSecond > 0 {
		g.throttle = rate.NewLimiter(rate.Limit(perSecond), max(1, int(perSecond/10)))
	}
}

// LimitBytes charges each download in advance for all that it asks, as ar.io's rate limiter does, and answers 429
// if the bucket lacks that. ar.io's holds 100,000 KiB, and gains 20 KiB a second.
func (g *Gateway) LimitBytes(bucket int, perSecond float64) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.bucket = rate.NewLimiter(rate.Limit(perSecond), bucket)
}

// charge reports whether the bucket, if there is one, had so many bytes.
func (g *Gateway) charge(bytes int64) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.bucket == nil || g.bucket.AllowN(time.Now(), int(bytes))
}

// Hold keeps downloads waiting halfway through their bytes.
type Hold struct {
	// Begun is closed once a download is waiting.
	Begun <-chan struct{}
	// Release lets the waiting downloads, and all later ones, finish. It may be called twice.
	Release func()

	begin    func()
	released <-chan struct{}
}

// Hold stops every download of an id, or of All, until Release.
func (g *Gateway) Hold(id string) *Hold {
	begun, released := make(chan struct{}), make(chan struct{})
	hold := &Hold{
		Begun: begun, begin: sync.OnceFunc(func() { close(begun) }),
		released: released, Release: sync.OnceFunc(func() { close(released) }),
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.holds[id] = hold
	return hold
}

// admit counts a request and returns the fault and hold that apply to it. Throttling and scripts
// show as the fault's Answer.
func (g *Gateway) admit(id string, download bool) (Fault, *Hold) {
	g.mu.Lock()
	defer g.mu.Unlock()
	fault := g.faults[id].or(g.faults[All])
	if g.throttle != nil && !g.throttle.Allow() {
		fault.Answer = TooManyRequests
	}
	keys := []string{id, All}
	if id == All {
		keys = keys[:1]
	}
	for _, key := range keys {
		g.requests[key]++
		if !download {
			continue
		}
		g.downloads[key]++
		if script := g.scripts[key]; len(script) > 0 && fault.Answer.Status == 0 {
			fault.Answer, g.scripts[key] = script[0], script[1:]
		}
	}
	if !download {
		return fault, nil
	}
	return fault, cmp.Or(g.holds[id], g.holds[All])
}
