package chain

import (
	"context"
	"slices"
	"sync"

	"github.com/ethereum/go-ethereum/core/types"

	"github.com/arcv-indexer/arcv-indexer/validators"
)

// sightedBlocks is how far back sightings are kept. It is over half an hour of Arc's blocks.
const sightedBlocks = 4096

// sightings are the blocks of one unbroken range in which an endpoint's logs have shown an event of the validator registry.
type sightings struct {
	mu             sync.Mutex
	first, through uint64
	heights        []uint64
}

// logsAndSightings asks for the validator registry's logs in the same call as those of a filter without topics.
// So following the set at the head costs no call of its own.
func (e *endpoint) logsAndSightings(ctx context.Context, filter logFilter, from, to uint64) (logs Logs, narrowed bool, err error) {
	logs, narrowed, err = e.logs(ctx, logFilter{addresses: append(slices.Clip(filter.addresses), validators.Registry)}, from, to)
	if err == nil {
		e.sightings.add(from, logs)
		logs.Items = slices.DeleteFunc(logs.Items, func(log types.Log) bool { return !slices.Contains(filter.addresses, log.Address) })
	}
	return logs, narrowed, err
}

// add never forgets a block that is read again, since the second reply may be a lagging backend's.
func (s *sightings) add(from uint64, logs Logs) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if from > s.through+1 {
		s.first = from
	}
	s.through = max(s.through, logs.Through)
	s.first = max(s.first, s.through-min(s.through, sightedBlocks))
	s.heights = append(s.heights, logs.ValidatorEventBlocks()...)
	s.heights = slices.DeleteFunc(s.heights, func(height uint64) bool { return height < s.first })
	slices.Sort(s.heights)
	s.heights = slices.Compact(s.heights)
}

func (s *sightings) within(from, to uint64) (heights []uint64, known bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if from < s.first || to > s.through {
		return nil, false
	}
	return slices.DeleteFunc(slices.Clone(s.heights), func(height uint64) bool { return height < from || height > to }), true
}

// SightedValidatorEvents lists in order the blocks of a range in which replies to Logs have shown an event of the validator registry.
// It makes no call, and reports false unless one endpoint has answered for the whole range.
func (c *Client) SightedValidatorEvents(from, to uint64) (heights []uint64, known bool) {
	for _, e := range c.ranked() {
		if heights, known = e.sightings.within(from, to); known {
			break
		}
	}
	return heights, known
}

// ValidatorEventBlocks gives the block of each log that is an event of the validator registry.
func (l Logs) ValidatorEventBlocks() (heights []uint64) {
	for i := range l.Items {
		if log := &l.Items[i]; len(validators.EventsIn(log)) > 0 {
			heights = append(heights, log.BlockNumber)
		}
	}
	return heights
}
