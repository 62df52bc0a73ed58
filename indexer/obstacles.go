package indexer

import (
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/arcv-indexer/arcv-indexer/chain"
)

// Obstacles remembers the tasks that cannot go on with what the endpoints say: state or logs that do not fit the ABI, or no
// final block. Either the nodes or the settings are wrong, and only the nodes can mend by themselves, so each task keeps trying.
// It is safe for concurrent use.
type Obstacles struct {
	mu     sync.Mutex
	byTask map[string]error
}

func isObstacle(err error) bool { return IsMisfit(err) || errors.Is(err, chain.ErrNoTag) }

// Note takes the outcome of a task's try. Success ends its obstacle, and a failure of another kind changes nothing.
func (o *Obstacles) Note(task string, outcome error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.byTask == nil {
		o.byTask = map[string]error{}
	}
	if outcome == nil {
		delete(o.byTask, task)
	} else if isObstacle(outcome) {
		o.byTask[task] = outcome
	}
}

// Any returns one of the obstacles, or nil.
func (o *Obstacles) Any() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.byTask) == 0 {
		return nil
	}
	return o.byTask[slices.Min(slices.Collect(maps.Keys(o.byTask)))]
}
