package simulation

import (
	"math/rand/v2"
	"net/http"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/simulation/model"
)

// endpoint is one RPC URL: a proxy, and behind it the chain or a node that has lost touch with it.
type endpoint struct {
	name   string
	proxy  *proxy.Proxy
	faulty bool
	// stuckAt is the head of a node that has stopped, perhaps on a fork, or nil.
	stuckAt *model.Block
	// balancer, if set, hands every other call or so to a backend that is lag blocks behind.
	balancer *rand.Rand
	lag      uint64
}

func (e *endpoint) healthy() bool { return !e.faulty && e.stuckAt == nil && e.lag == 0 }

func (s *simulation) newEndpoint(name string) *endpoint {
	e := &endpoint{name: name}
	e.proxy = proxy.New(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.backend(e).ServeHTTP(w, r) }))
	s.hosts[name] = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.countRequest()
		switch {
		case s.connecting:
			s.chain.ServeHTTP(w, r)
		case e.faulty:
			e.proxy.ServeHTTP(w, r)
		default:
			s.backend(e).ServeHTTP(w, r)
		}
	})
	return e
}

func (s *simulation) backend(e *endpoint) *genchain.Node {
	switch {
	case e.stuckAt != nil:
		s.unaware = s.unaware || s.violated && !s.head.Includes(e.stuckAt)
		return s.chain.At(s.served[e.stuckAt])
	case e.lag == 0, e.balancer != nil && e.balancer.IntN(2) == 0:
		return s.chain.Node
	case e.balancer != nil:
		s.doubt(max(s.head.Number+1, e.lag)-e.lag, s.head.Number)
	}
	return s.chain.Behind(e.lag)
}

// someEndpoints favours the first, which the engine asks first.
func (s *simulation) someEndpoints() []*endpoint {
	return pick(s, s.endpoints[:1], s.endpoints[:1], s.endpoints[1:], s.endpoints, s.endpoints)
}

func (s *simulation) inject(what string, fault proxy.Fault, endpoints ...*endpoint) {
	for _, e := range endpoints {
		s.tell("%s %s", e.name, what)
		e.faulty = true
		e.proxy.Add(fault)
	}
}

// injectSomewhere lets a fault last until it is healed, or strike only a few times.
func (s *simulation) injectSomewhere(what string, fault proxy.Fault) {
	if s.chance(40) {
		what, fault = what+", briefly", fault.Times(int64(s.between(1, 3)))
	}
	s.inject(what, fault, s.someEndpoints()...)
}

func (s *simulation) heal(endpoints ...*endpoint) {
	for _, e := range endpoints {
		if !e.healthy() {
			s.tell("%s is healthy", e.name)
		}
		e.proxy.Clear()
		e.faulty, e.stuckAt, e.lag, e.balancer = false, nil, 0, nil
	}
}

func (s *simulation) healSomething() {
	s.heal(s.someEndpoints()...)
	if s.chance(50) {
		s.healGateways()
	}
}

func (s *simulation) stick(e *endpoint, at *model.Block) {
	s.tell("%s is stuck at block %d (%.3x)", e.name, at.Number, at.Hash)
	e.stuckAt = at
}

func (s *simulation) stickEndpoint() {
	at := s.head
	if len(s.abandoned) > 0 && s.chance(75) {
		at = pick(s, s.abandoned...)
	}
	s.stick(s.someEndpoints()[0], at)
}

// recoverMidStep lets a stuck node rejoin the chain between two requests.
func (s *simulation) recoverMidStep() {
	s.stickEndpoint()
	s.interrupt(s.ctx, pick(s, indexing, checking, checking, auditing), func() {
		for _, e := range s.endpoints {
			if e.stuckAt != nil {
				s.tell("%s catches up", e.name)
				s.doubt(forkPoint(e.stuckAt, s.head).Number+1, max(s.head.Number, e.stuckAt.Number))
				e.stuckAt = nil
			}
		}
	})
}

func (s *simulation) lagEndpoint() {
	e := s.someEndpoints()[0]
	if e.lag, e.balancer = s.between(1, 6), nil; s.chance(50) {
		e.balancer = rand.New(rand.NewPCG(s.random.Uint64(), 0))
	}
	s.tell("%s lags by %d blocks (only some of its backends: %t)", e.name, e.lag, e.balancer != nil)
}

func (s *simulation) failEndpoint() {
	method := pick(s, "eth_getLogs", "eth_call", "eth_getBlockReceipts", "eth_getBlockByNumber")
	s.balanceWithheld = true
	switch s.random.IntN(7) {
	case 0:
		s.injectSomewhere("is down", proxy.ServerError())
	case 1:
		s.injectSomewhere("fails "+method, pick(s, proxy.ServerError(), proxy.NotAvailable()).On(method))
	case 2:
		failure := pick(s, proxy.ServerError(), proxy.NotAvailable(), proxy.TooManyRequests())
		s.injectSomewhere("fails some calls", failure.Every(int64(s.between(2, 5))))
	case 3:
		s.injectSomewhere("caps ranges and batches", proxy.All(proxy.CapRange(s.between(2, 9)), proxy.CapBatch(3)))
	case 4:
		oldNode := proxy.All(proxy.LackMethods("eth_getBlockReceipts"), proxy.NoBlockHashParams())
		s.injectSomewhere("lacks eth_getBlockReceipts and block hash parameters", oldNode)
	case 5:
		s.injectSomewhere("has pruned its receipts", proxy.PruneReceipts(s.final.Number))
	case 6:
		s.doubt(0, s.final.Number)
		s.prunedHistory = true
		s.injectSomewhere("has pruned its history", proxy.PruneHistory(s.final.Number))
	}
}

func (s *simulation) pruneState() {
	s.balanceWithheld = true
	if s.chance(35) {
		s.inject("serves state only at latest", proxy.OnlyLatestState(), s.someEndpoints()...)
		return
	}
	s.inject("has pruned its state", pick(s, proxy.PruneState, proxy.PruneStateAs429)(s.between(0, 3)), s.someEndpoints()...)
}

func (s *simulation) failGateway() {
	faults := []gateway.Fault{
		{Hidden: true}, {Answer: gateway.HomePage}, {Answer: gateway.Pending}, {Answer: gateway.Empty}, {Answer: gateway.ServerError},
		{Body: []byte("other bytes")}, {CutAfter: 4}, {GzipLabel: true}, {Unconfirmed: true},
	}
	which := s.random.IntN(len(faults))
	gateways := pick(s, s.gateways[:1], s.gateways[1:], s.gateways)
	s.tell("gateway fault %d strikes %d of the gateways", which, len(gateways))
	for _, g := range gateways {
		g.SetFault(gateway.All, faults[which])
	}
}

func (s *simulation) healGateways() {
	s.tell("the gateways are healthy")
	for _, g := range s.gateways {
		g.Heal(gateway.All)
	}
}
