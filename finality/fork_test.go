package finality

import (
	"reflect"
	"testing"
)

// runSearch compares a ledger that holds every so many blocks of branch a with a node that is on branch b from forkedAt on.
func runSearch(search *ForkSearch, holdsEvery, forkedAt uint64) (calls int) {
	for !search.Done() {
		var held *BlockRef
		if height := search.Probe() / holdsEvery * holdsEvery; height > 0 {
			held = new(blockOn('a', height))
		}
		if !search.Wants(held) {
			search.Skip()
			continue
		}
		calls++
		if held.Number < forkedAt {
			search.Compare(*held, held.Hash)
		} else {
			search.Compare(*held, blockOn('b', held.Number).Hash)
		}
	}
	return calls
}

// forkBetween takes a height of 0 for no block.
func forkBetween(ancestor, replaced uint64) (fork Fork) {
	if ancestor > 0 {
		fork.Ancestor = new(blockOn('a', ancestor))
	}
	if replaced > 0 {
		fork.Replaced, fork.Replacement = new(blockOn('a', replaced)), blockOn('b', replaced).Hash
	}
	return fork
}

func TestForkSearch(t *testing.T) {
	const top = 1000
	for name, c := range map[string]struct {
		holdsEvery, forkedAt uint64
		want                 Fork
		maxCalls             int
	}{
		"no fork":             {1, top + 1, forkBetween(top, 0), 1},
		"the head":            {1, top, forkBetween(top-1, top), 3},
		"a deep fork":         {1, 300, forkBetween(299, 300), 20},
		"few hashes are held": {100, 450, forkBetween(400, 500), 8},
		"nothing is shared":   {1, 1, forkBetween(0, 1), 20},
		"nothing is held":     {2 * top, 1, Fork{}, 0},
	} {
		search := NewForkSearch(top)
		calls := runSearch(search, c.holdsEvery, c.forkedAt)
		if !reflect.DeepEqual(search.Fork, c.want) || calls > c.maxCalls {
			t.Errorf("%s: got %+v in %d calls", name, search.Fork, calls)
		}
	}
}

func TestForkSearchFindsEveryFork(t *testing.T) {
	const top = 60
	for every := uint64(1); every <= 6; every++ {
		for forkedAt := uint64(1); forkedAt <= top; forkedAt++ {
			ancestor := (forkedAt - 1) / every * every
			search := NewForkSearch(top)
			runSearch(search, every, forkedAt)
			if !reflect.DeepEqual(search.Fork, forkBetween(ancestor, ancestor+every)) {
				t.Errorf("every %d held, forked at %d: got %+v", every, forkedAt, search.Fork)
			}
		}
	}
}

func TestOnlyAReplacedFinalBlockIsAViolation(t *testing.T) {
	finalAt20 := Horizon{Final: new(blockOn('a', 20))}
	for name, c := range map[string]struct {
		horizon Horizon
		fork    Fork
		want    ForkKind
	}{
		"nothing replaced":       {finalAt20, forkBetween(30, 0), NoFork},
		"above the final block":  {finalAt20, forkBetween(20, 21), Reorg},
		"the final block itself": {finalAt20, forkBetween(19, 20), FinalBlockReplaced},
		"everything":             {finalAt20, forkBetween(0, 1), FinalBlockReplaced},
		"nothing is final":       {Horizon{}, forkBetween(0, 1), Reorg},
	} {
		if got := c.horizon.Judge(c.fork); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestAViolationCanDeepen(t *testing.T) {
	for name, c := range map[string]struct {
		first          Fork
		head, forkedAt uint64
		want           Fork
	}{
		"the same fork":         {forkBetween(10, 20), 30, 15, forkBetween(10, 0)},
		"a deeper one":          {forkBetween(10, 20), 30, 7, forkBetween(6, 7)},
		"a node that is behind": {forkBetween(10, 20), 5, 7, forkBetween(5, 0)},
		"nothing was shared":    {forkBetween(0, 20), 30, 7, Fork{}},
	} {
		search := c.first.Violation().DeeperSearch(c.head)
		runSearch(search, 1, c.forkedAt)
		if !reflect.DeepEqual(search.Fork, c.want) {
			t.Errorf("%s: got %+v", name, search.Fork)
		}
	}
}

func TestOnlyAnotherHashAtTheSameHeightContradicts(t *testing.T) {
	for other, want := range map[BlockRef]bool{blockOn('a', 5): false, blockOn('b', 5): true, blockOn('b', 6): false} {
		if got := blockOn('a', 5).Contradicts(other); got != want {
			t.Errorf("%s: got %t", other, got)
		}
	}
}

func TestNextFinal(t *testing.T) {
	horizon := Horizon{Final: new(blockOn('a', 20))}
	for name, c := range map[string]struct {
		voted, indexed, want uint64
		rises                bool
	}{
		"below the cursor": {25, 30, 25, true},
		"not indexed yet":  {40, 30, 30, true},
		"the same block":   {20, 30, 20, false},
		"a lower vote":     {15, 30, 15, false},
		"nothing new read": {40, 20, 20, false},
	} {
		next, rises := horizon.NextFinal(blockOn('a', c.voted), blockOn('a', c.indexed))
		if next != blockOn('a', c.want) || rises != c.rises {
			t.Errorf("%s: got %s, %t", name, next, rises)
		}
	}
}

func TestWhenANodeIsFarBehind(t *testing.T) {
	for name, c := range map[string]struct {
		head, final, cursor uint64
		syncing, askByHash  bool
	}{
		"a backend that trails":      {100, 116, 116, false, false},
		"a node that syncs":          {100, 117, 117, true, true},
		"it has every final block":   {100, 100, 500, false, false},
		"it lacks one, and far more": {100, 101, 500, true, false},
	} {
		syncing := Horizon{Final: &BlockRef{Number: c.final}}.StillSyncing(c.head, c.cursor)
		askByHash := Lead{Final: c.final, Head: c.head}.NeedsNodeHeight()
		if syncing != c.syncing || askByHash != c.askByHash {
			t.Errorf("%s: still syncing %t, asked by hash %t", name, syncing, askByHash)
		}
	}
}
