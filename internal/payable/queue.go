package payable

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/ledger"
)

const (
	// maxCallers leaves most of the server's connections to other requests.
	maxCallers = 256
	// maxWait is how long a caller waits for its round to begin. With roundTimeout it is within a proxy's usual 30 seconds.
	maxWait = 10 * time.Second
	// roundTimeout also bounds the age of the state behind an answer.
	roundTimeout = 15 * time.Second
	// retryWait is what a caller is told to wait if the budget does not say.
	retryWait = 5 * time.Second
)

// BusyError means that a question was not asked, since earlier ones take too long or have used the budget.
type BusyError struct {
	RetryAfter time.Duration
}

func (e *BusyError) Error() string {
	return fmt.Sprintf("earlier questions take all the RPC calls that payable may make for now: ask again in %s", e.RetryAfter)
}

// Queue answers any number of callers in rounds, one at a time. A round reads state once for all the questions that waited
// for it, so every answer is from state that was read after its question came. Nothing is kept for a later one.
type Queue struct {
	node *node
	// arrived wakes Run.
	arrived chan struct{}

	mu      sync.Mutex
	waiting []*caller
	budget  budget
}

// caller is one request that waits for its answer.
type caller struct {
	Question
	ledger     *ledger.Ledger
	deployment *ledger.Deployment
	answered   chan outcome
}

type outcome struct {
	result Result
	err    error
}

// NewQueue returns a queue that makes so many RPC calls a second, or for 0 a part of what the endpoint allows.
// It answers ErrNoNode until it has endpoints to use.
func NewQueue(rate float64, logger *slog.Logger) *Queue {
	return &Queue{node: &node{configuredRate: rate, logger: logger}, arrived: make(chan struct{}, 1)}
}

// Use names the endpoints, once. None is contacted before the first question.
func (q *Queue) Use(rpc chain.Config) { q.node.rpc.Store(&rpc) }

// Ask waits for the next round that has room. It fails with a BusyError if that is too far off.
func (q *Queue) Ask(ctx context.Context, l *ledger.Ledger, question Question) (Result, error) {
	deployment, err := l.Deployment(ctx)
	if err != nil {
		return Result{}, err
	}
	c := &caller{Question: question, ledger: l, deployment: &deployment, answered: make(chan outcome, 1)}
	if err := q.join(c); err != nil {
		return Result{}, err
	}
	defer q.leave(c)
	for waitedOut := time.After(maxWait); ; {
		select {
		case outcome := <-c.answered:
			return outcome.result, outcome.err
		case <-ctx.Done():
			return Result{}, ctx.Err()
		case <-waitedOut:
			if wasWaiting := q.leave(c); wasWaiting {
				return Result{}, &BusyError{retryWait}
			}
		}
	}
}

func (q *Queue) join(c *caller) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if wait := time.Until(q.budget.freeAt); wait >= maxWait || len(q.waiting) >= maxCallers {
		return &BusyError{max(wait.Round(time.Second), retryWait)}
	}
	q.waiting = append(q.waiting, c)
	select {
	case q.arrived <- struct{}{}:
	default:
	}
	return nil
}

// leave reports false if a round has already taken the caller.
func (q *Queue) leave(c *caller) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	i := slices.Index(q.waiting, c)
	if i >= 0 {
		q.waiting = slices.Delete(q.waiting, i, i+1)
	}
	return i >= 0
}

// Run answers until ctx ends.
func (q *Queue) Run(ctx context.Context) {
	defer q.node.close()
	for ctx.Err() == nil {
		if round := q.takeRound(q.node.roundSize()); len(round) > 0 {
			pause := q.answer(ctx, round)
			select {
			case <-time.After(pause):
			case <-ctx.Done():
			}
			continue
		}
		select {
		case <-q.arrived:
		case <-ctx.Done():
		}
	}
}

// takeRound takes the callers of the deployment that has waited longest, with up to so many different questions.
func (q *Queue) takeRound(size int) (round []*caller) {
	q.mu.Lock()
	defer q.mu.Unlock()
	questions := map[Question]bool{}
	var left []*caller
	for _, c := range q.waiting {
		first := q.waiting[0].deployment
		hasRoom := questions[c.Question] || len(questions) < size
		if hasRoom && c.deployment.Is(first.ChainID, first.Registry) {
			round, questions[c.Question] = append(round, c), true
		} else {
			left = append(left, c)
		}
	}
	q.waiting = left
	return round
}

// answer holds a round, and says how long the next must wait.
func (q *Queue) answer(ctx context.Context, round []*caller) (pause time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, roundTimeout)
	defer cancel()
	began := time.Now()
	outcomes, err := q.node.answer(ctx, round)

	q.mu.Lock()
	defer q.mu.Unlock()
	q.budget.spend(q.node.calls.Swap(0), q.node.rate(), began)
	for _, c := range round {
		if err != nil {
			c.answered <- outcome{err: err}
		} else {
			c.answered <- outcomes[c.Question]
		}
	}
	return time.Until(q.budget.freeAt)
}
