package jobs

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// DefaultLease leaves room, in the two minutes within which a dead process's downloads must resume,
	// for River to elect a leader and to look for stuck jobs, which it does every 30 seconds.
	DefaultLease = 30 * time.Second
	// shortestTurn lets even a tiny lease get something done, and shortestMargin lets a job save its work after its turn.
	shortestTurn   = 500 * time.Millisecond
	shortestMargin = 5 * time.Second
	// longestFirstLook is how long a new download may keep others waiting for its slot.
	longestFirstLook = 5 * time.Second
	// maxDoublings takes the default turn to nearly a day.
	maxDoublings = 12
)

// job is a bounded piece of downloading. A batch gives each of its downloads a first look, in which nearly all of them end.
// One that does not end becomes a long download, which goes on in jobs of its own, a turn at a time.
type job struct {
	Ledger  int64   `json:"ledger"`
	Tickets tickets `json:"tickets"`
	// Paid jobs go before the others.
	Paid bool `json:"paid,omitempty"`
	Long bool `json:"long,omitempty"`
	// Crawling is set for a long download that crawled in its last turn.
	Crawling bool `json:"crawling,omitempty"`
	// Turn is how long a long download runs. A batch takes less.
	Turn time.Duration `json:"turn"`
}

// turnFor is what a lease leaves for downloading.
func turnFor(lease time.Duration, doublings int) time.Duration {
	return max(lease*2/3, shortestTurn) << doublings
}

// timeout is when the job is stopped, and when it counts as lost. With no doubling it is the lease.
func (j job) timeout() time.Duration { return j.Turn + max(j.Turn/2, shortestMargin) }

func (j job) firstLook() time.Duration { return min(j.Turn/4, longestFirstLook) }

// startWindow is how long a batch waits for slots. What it has not begun by then is handed out again, to any process.
func (j job) startWindow() time.Duration { return j.firstLook() / 5 }

// tickets are one string in JSON, since River's index on a job's arguments would have an entry for each value.
type tickets []ledger.Ticket

func (t tickets) MarshalText() (text []byte, err error) {
	for _, ticket := range t {
		text = fmt.Appendf(text, "%s:%d ", ticket.Dataset, ticket.ArtifactTag)
	}
	return text, nil
}

func (t *tickets) UnmarshalText(text []byte) error {
	for field := range strings.FieldsSeq(string(text)) {
		id, tag, _ := strings.Cut(field, ":")
		var ticket ledger.Ticket
		var err error
		if ticket.Dataset, err = lineage.ParseUint256(id); err != nil {
			return err
		}
		if ticket.ArtifactTag, err = strconv.ParseInt(tag, 10, 64); err != nil {
			return err
		}
		*t = append(*t, ticket)
	}
	return nil
}

// priority is in River's terms, where 1 goes first.
func (j job) priority() int {
	if j.Paid {
		return 1
	}
	return 2
}
