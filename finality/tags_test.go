package finality

import (
	"slices"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"
)

// blockOn is the block at a height on the branch that a letter names.
func blockOn(branch byte, height uint64) BlockRef {
	return BlockRef{Number: height, Hash: common.Hash{branch, byte(height >> 8), byte(height)}}
}

func tagsAt(head, final uint64) Tags[BlockRef] {
	return NewTags(blockOn('a', head), blockOn('a', final))
}

func TestWhenATagIsAskedForTwice(t *testing.T) {
	for name, c := range map[string]struct {
		confirmed   Tags[BlockRef]
		head, final uint64
		want        bool
	}{
		"the first reply":                {Tags[BlockRef]{}, 10, 10, true},
		"the final block stands":         {tagsAt(10, 5), 11, 5, false},
		"it falls":                       {tagsAt(10, 5), 11, 4, false},
		"it rises":                       {tagsAt(10, 5), 11, 6, true},
		"it jumps to the head":           {tagsAt(10, 5), 11, 11, true},
		"the head is always final":       {tagsAt(10, 10), 11, 11, false},
		"and grew between the calls":     {tagsAt(10, 10), 11, 12, false},
		"the head is final no longer":    {tagsAt(10, 10), 12, 11, true},
		"the endpoint had no tag so far": {Tags[BlockRef]{Head: blockOn('a', 10)}, 11, 11, true},
	} {
		if got := c.confirmed.NeedsSecondReply(blockOn('a', c.head), blockOn('a', c.final)); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestTheLowerOfTwoRepliesIsBelieved(t *testing.T) {
	low, high := blockOn('a', 5), blockOn('a', 6)
	for _, replies := range [][2]BlockRef{{low, high}, {high, low}, {low, blockOn('b', 5)}} {
		if got := BelievedReply(replies[0], replies[1]); got != low {
			t.Errorf("of %v: got %s", replies, got)
		}
	}
}

func TestWhichTagsAreConfirmedByNumber(t *testing.T) {
	confirmed, other := tagsAt(10, 5), blockOn('b', 10)
	for name, c := range map[string]struct {
		read Tags[BlockRef]
		want []BlockRef
	}{
		"nothing new":                  {tagsAt(10, 5), nil},
		"a new head":                   {tagsAt(11, 5), []BlockRef{blockOn('a', 11)}},
		"both new":                     {tagsAt(11, 6), []BlockRef{blockOn('a', 11), blockOn('a', 6)}},
		"the old head is final":        {tagsAt(11, 10), []BlockRef{blockOn('a', 11)}},
		"a final block above the head": {tagsAt(11, 12), []BlockRef{blockOn('a', 12)}},
		"another hash, with no tag":    {Tags[BlockRef]{Head: other}, []BlockRef{other}},
	} {
		if got := c.read.Unconfirmed(confirmed); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestWhenAnEndpointIsDown(t *testing.T) {
	var (
		good        = Attempt{Outcome: TagsConfirmed, Reachable: true}
		failed      = Attempt{Outcome: TagsFailed, Reachable: true}
		unreachable = Attempt{Outcome: TagsFailed}
		unconfirmed = Attempt{Outcome: TagsUnconfirmed, Reachable: true}
		lacksTag    = Attempt{Outcome: TagRefused, Reachable: true}
		onlyHead    = Attempt{Outcome: OnlyHeadGiven, Reachable: true}
	)
	// Each attempt takes six seconds.
	for name, c := range map[string]struct {
		attempts               []Attempt
		usable, down, lacksTag bool
	}{
		"in order":                  {[]Attempt{good}, true, false, false},
		"unreachable":               {[]Attempt{unreachable}, false, true, false},
		"back again":                {[]Attempt{unreachable, good}, true, false, false},
		"a short failure":           {[]Attempt{failed}, false, false, false},
		"a long one":                {[]Attempt{failed, failed}, false, true, false},
		"two short ones":            {[]Attempt{failed, good, failed}, false, false, false},
		"never confirms":            {[]Attempt{unconfirmed, unconfirmed}, false, false, false},
		"never had the tag":         {[]Attempt{lacksTag}, true, false, true},
		"and then fails briefly":    {[]Attempt{lacksTag, lacksTag, failed}, false, false, false},
		"refuses the tag once":      {[]Attempt{good, lacksTag}, true, false, false},
		"goes on refusing that tag": {[]Attempt{good, lacksTag, lacksTag}, true, false, true},
		"fails on the tag once":     {[]Attempt{onlyHead}, true, false, false},
		"goes on failing on it":     {[]Attempt{onlyHead, onlyHead}, true, false, true},
	} {
		var health Health
		var usable bool
		now := time.Unix(1000, 0)
		for _, attempt := range c.attempts {
			attempt.Began, attempt.Ended = now, now.Add(6*time.Second)
			health, usable, now = health.After(attempt), attempt.Usable(), attempt.Ended
		}
		if usable != c.usable || health.Down != c.down || health.LacksTag != c.lacksTag {
			t.Errorf("%s: usable %t, health %+v", name, usable, health)
		}
	}
}
