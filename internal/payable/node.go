package payable

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/internal/advice"
	"github.com/arcv-indexer/arcv-indexer/internal/contractstate"
	"github.com/arcv-indexer/arcv-indexer/ledger"
)

const (
	// maxRound is the different questions of one round. With Multicall3 they all fit in one call.
	maxRound = 64
	// roundSeconds fits a round to a slow endpoint. Without Multicall3 a question may take three calls, and all must end in time.
	roundSeconds = 3
	// patience is short, since callers wait behind a round, and can ask again themselves.
	patience = 2 * time.Second
)

// Why a Queue could not read state. Their words are for anyone: the cause, which may name a host, goes to the log.
var (
	ErrNoNode     = errors.New("this server has not reached a node yet")
	ErrOtherChain = errors.New("this server's node is on another chain than the deployment")
	ErrUnread     = errors.New("the contract's state or the ledger could not be read in time")
)

// node is a Queue's own connection to the chain. Only its rpc and calls are for more than one goroutine.
type node struct {
	configuredRate float64
	logger         *slog.Logger
	rpc            atomic.Pointer[chain.Config]
	// calls are those that the budget has yet to be told of.
	calls atomic.Int64

	// These are nil until a round has connected.
	client *chain.Client
	state  *contractstate.Reader
}

func (n *node) connect(ctx context.Context) (err error) {
	if n.client != nil {
		return nil
	}
	given := n.rpc.Load()
	if given == nil {
		return ErrNoNode
	}
	rpc := *given
	rpc.Patience = min(cmp.Or(rpc.Patience, patience), patience)
	rpc.Observe = func(endpoint, method string, err error) {
		n.calls.Add(1)
		if given.Observe != nil {
			given.Observe(endpoint, method, err)
		}
	}
	if n.client, err = chain.Dial(ctx, rpc); err != nil {
		return n.unread(err)
	}
	n.state = contractstate.NewReader(chain.Registry{Client: n.client}, nil)
	return nil
}

func (n *node) close() {
	if n.client != nil {
		n.client.Close()
	}
}

// endpointRate is the endpoint's limit in calls a second, or 0 if none is known.
func (n *node) endpointRate() float64 {
	if n.client != nil {
		return n.client.Rate()
	}
	switch rpc := n.rpc.Load(); {
	case rpc == nil:
		return 0
	case rpc.Host != nil:
		return rpc.Host.Rate()
	default:
		return rpc.Rate
	}
}

func (n *node) rate() float64 { return rateFor(n.configuredRate, n.endpointRate()) }

func (n *node) roundSize() int {
	if rate := n.endpointRate(); rate > 0 {
		return int(max(1, min(rate*roundSeconds, maxRound)))
	}
	return maxRound
}

func (n *node) unread(cause error) error {
	if !errors.Is(cause, context.Canceled) {
		n.logger.Warn("could not tell whether datasets may be paid", "error", advice.Add(cause))
	}
	return ErrUnread
}

// answer judges each different question of a round once. Its callers are all of one deployment.
func (n *node) answer(ctx context.Context, round []*caller) (map[Question]outcome, error) {
	if err := n.connect(ctx); err != nil {
		return nil, err
	}
	l, deployment := round[0].ledger, round[0].deployment
	if !n.client.Identity().Admits(chain.Identity{ChainID: deployment.ChainID, Genesis: deployment.Genesis}) {
		return nil, fmt.Errorf("%w, which is on chain %d", ErrOtherChain, deployment.ChainID)
	}
	checker, err := ledger.Get(ctx, l, func(s *ledger.Snapshot) (*Checker, error) {
		contract, err := s.Contract()
		registry := chain.Registry{Client: n.client, Address: s.Registry, Contract: contract}
		if currency := s.Currency(); currency.IsToken() {
			registry.Token = currency
		}
		return &Checker{Registry: registry, Store: l.Store(), Ledger: l, Rules: s.Rules}, err
	})
	if err != nil {
		return nil, n.unread(err)
	}

	outcomes := map[Question]outcome{}
	var questions []*question
	for _, c := range round {
		if _, seen := outcomes[c.Question]; seen {
			continue
		}
		q, err := checker.newQuestion(c.Question)
		outcomes[c.Question] = outcome{err: err}
		if err == nil {
			questions = append(questions, q)
		}
	}
	if len(questions) == 0 {
		return outcomes, nil
	}
	if err := checker.judge(ctx, n.state.For(checker.Registry, l), questions); err != nil {
		return nil, n.unread(err)
	}
	for _, q := range questions {
		if q.err != nil {
			q.err = n.unread(q.err)
		}
		outcomes[q.Question] = outcome{q.result, q.err}
	}
	return outcomes, nil
}
