package chain

import (
	"errors"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"github.com/arcv-indexer/arcv-indexer/throttle"
)

const (
	firstSpan = 10_000    // what Arc's public endpoint and most providers take
	maxSpan   = 1_000_000 // wider ranges save no time worth having, and delay the first rows

	// maxBatch is an Arc node's default cap. Larger batches save little, and finding that they are refused wastes their calls.
	maxBatch = 100

	firstReads = 500  // about 10 million gas for dataset records, a third of an Arc node's cap
	maxReads   = 1000 // keeps a request under half a megabyte

	// A failed endpoint is asked last for a time that doubles with each failure in a row.
	firstCooldown   = time.Second
	longestCooldown = 30 * time.Second
	// longestPause bounds a provider's Retry-After, so that a wrong one cannot stop indexing for hours.
	longestPause = 30 * time.Second

	// What an endpoint's failures suggest about it is acted on for a time that doubles whenever they suggest it again.
	firstLesson   = 10 * time.Second
	longestLesson = 10 * time.Minute

	// lagBlocks is how far a backend may plausibly trail its endpoint's head. Data that is missing
	// further back has been pruned.
	lagBlocks = 128
)

// endpoint is one URL and all that has been learnt about it.
type endpoint struct {
	name string
	// id is the same for one URL wherever it stands in the list, and may be stored.
	id        string
	address   address
	config    *Config
	transport transport
	redactor  redactor
	limiter   *throttle.Limiter
	cooldown  *throttle.Cooldown
	// tracing is active after the endpoint has refused traces as such.
	tracing *throttle.Cooldown
	// certifying is the same for certificates.
	certifying  *throttle.Cooldown
	parser      parser
	replyPlaces replyPlaces
	lastID      atomic.Uint64
	sightings   sightings

	// A range of logs is limited twice: by the endpoint's rule, and by how much it holds or how long it takes.
	spanByRule, spanByLoad capacity
	batch, reads           capacity
	mostLogs               atomic.Uint64 // in any one reply
	blockWeight            atomic.Int64  // the mean weight of the receipts of the blocks that were last fetched

	// These are lessons: each is active while it is acted on.
	noBlockReceipts *throttle.Cooldown
	noBlockHashes   *throttle.Cooldown // EIP-1898 is not understood
	onlyLatest      *throttle.Cooldown // state is served only at the tag latest
	nullForNoLogs   *throttle.Cooldown // eth_getLogs answers null in place of an empty list

	verified      atomic.Bool               // on our chain, and reachable since that was checked
	failing       atomic.Bool               // has failed as a whole, and no try has succeeded since
	late          atomic.Bool               // the start went on without it, and it has neither named its chain nor failed since
	otherChain    atomic.Pointer[CallError] // what it last said of its chain, if that is not ours
	wrongState    atomic.Pointer[wrongState]
	probing       atomic.Bool
	forked        atomic.Bool   // on a minority fork, so that only votes may ask it
	behind        atomic.Bool   // short of the final block
	certifies     atomic.Bool   // has answered the last calls for certificates
	multicallFrom atomic.Uint64 // Multicall3 is known not to exist below this block
	stateFrom     atomic.Uint64 // below this block, a 429 is known to mean pruned state
	head          atomic.Uint64
}

func newEndpoint(rawURL string, config *Config) (*endpoint, error) {
	u, err := url.Parse(strings.TrimSpace(rawURL))
	if err != nil || u.Hostname() == "" {
		return nil, errBadURL
	}
	e := &endpoint{
		name:       u.Scheme + "://" + u.Host,
		address:    addressOf(u),
		config:     config,
		redactor:   newRedactor(u),
		cooldown:   throttle.NewCooldown(firstCooldown, longestCooldown),
		tracing:    throttle.NewCooldown(firstTracePause, longestTracePause),
		certifying: throttle.NewCooldown(firstCertificatePause, longestCertificatePause),
		spanByRule: capacity{size: firstSpan, most: maxSpan},
		spanByLoad: capacity{size: maxSpan, most: maxSpan},
		batch:      capacity{size: maxBatch, most: maxBatch},
		reads:      capacity{size: firstReads, most: maxReads},

		replyPlaces:     newReplyPlaces(),
		noBlockReceipts: newLesson(),
		noBlockHashes:   newLesson(),
		onlyLatest:      newLesson(),
		nullForNoLogs:   newLesson(),
	}
	client := newHTTPClient(config.Transport)
	switch u.Scheme {
	case "http", "https":
		e.transport = httpTransport{url: u.String(), client: client}
	case "ws", "wss":
		e.transport = socketTransport{url: u.String(), client: client, idle: make(chan *websocket.Conn, 2*batchesInFlight)}
	default:
		return nil, errBadURL
	}
	rate := config.Rate
	if rate == 0 && isArcPublicHost(u.Hostname()) {
		rate = arcPublicRate
	}
	e.limiter = throttle.NewLimiter(throttle.Config{MaxRate: rate, Shares: shares})
	if config.Host != nil {
		for _, shared := range config.Host.all {
			if shared.address == e.address {
				e.limiter = shared.limiter
			}
		}
	}
	return e, nil
}

func newLesson() *throttle.Cooldown { return throttle.NewCooldown(firstLesson, longestLesson) }

var errBadURL = errors.New("not a valid URL")

func (e *endpoint) fail(k kind, method, text string) *CallError {
	return &CallError{kind: k, source: e, method: method, text: e.redactor.quote(text)}
}

// account tells the limiter and the observer how a request went.
func (e *endpoint) account(batch []*call) {
	var answered int
	var limited *CallError
	for _, c := range batch {
		err := c.err
		if c.done {
			answered++
		} else if f := failureOf(err); f.kind == kindRate && !c.pinned {
			limited = f
		} else if f.kind == kindReverted {
			answered, err = answered+1, nil
		}
		if e.config.Observe != nil {
			e.config.Observe(e.name, c.method, err)
		}
	}
	e.limiter.Accepted(answered)
	if limited != nil {
		e.limiter.Refused(limited.wait)
	}
}

// recordHealth updates the endpoint's health after a try.
func (e *endpoint) recordHealth(err error) {
	f := failureOf(err)
	switch {
	case err == nil:
		if e.failing.Swap(false) {
			e.config.Logger.Info("RPC endpoint answers again", "endpoint", e.name)
			e.cooldown.Reset()
		}
	case f.kind.outage() || f.kind == kindOtherChain:
		if !e.failing.Swap(true) {
			e.config.Logger.Warn("RPC endpoint failed", "endpoint", e.name, "error", err)
		}
		e.cooldown.Failed()
		e.verified.Store(false)
		e.late.Store(false)
	case f.kind == kindRate:
		e.cooldown.Extend(max(f.wait, firstCooldown))
	}
}

// down reports whether the endpoint has failed, and has not been reached since.
func (e *endpoint) down() bool { return e.failing.Load() && !e.verified.Load() }

// standing orders endpoints: lower is healthier.
func (e *endpoint) standing() int {
	standing := 0
	if !e.verified.Load() {
		standing += 4
	}
	if e.wrongState.Load() != nil {
		standing += 2
	}
	if e.cooldown.Active() || e.behind.Load() {
		standing++
	}
	return standing
}

// longPast reports whether lag cannot explain why something of this block is missing.
func (e *endpoint) longPast(number uint64) bool {
	head := e.head.Load()
	return head > lagBlocks && number < head-lagBlocks
}

// prunedIfMissing reads the lack of a block that is long past as pruned history, which some nodes answer with null.
func (e *endpoint) prunedIfMissing(number uint64, err error) error {
	if f := failureOf(err); f.kind == kindBehind && e.longPast(number) {
		return f.as(kindHistory)
	}
	return err
}

// raise moves a watermark up, never down.
func raise(mark *atomic.Uint64, to uint64) {
	for old := mark.Load(); old < to && !mark.CompareAndSwap(old, to); {
		old = mark.Load()
	}
}
