package finality

import "time"

// StuckAfter is how long an endpoint may stand still behind the others before it abstains, how long the last word
// of one that fails stands, and how long finality may wait before that is reported. It outlasts a node's restart.
const StuckAfter = 5 * time.Minute

// Memory is what one vote hands on to the next. It is empty while all endpoints are in step.
type Memory struct {
	Endpoints map[string]Record `json:"endpoints,omitempty"`
	// Awaited is a block that some endpoint has finalized, and the vote has not.
	Awaited *Wait `json:"awaited,omitempty"`
}

// ForksOnly leaves out the standstills and objections, whose heights mean nothing under another policy.
func (m Memory) ForksOnly() Memory {
	forks := Memory{Endpoints: map[string]Record{}}
	for endpoint, record := range m.Endpoints {
		forks.Endpoints[endpoint] = Record{ForkedAt: record.ForkedAt, Dissent: record.Dissent}
	}
	return forks
}

// HasDissent reports whether the endpoints were split in the last vote.
func (m Memory) HasDissent() bool {
	for _, record := range m.Endpoints {
		if record.Dissent != nil {
			return true
		}
	}
	return false
}

// notAfter begins anew the waits that a clock which has since been put back dated in the future.
func (m Memory) notAfter(now time.Time) Memory {
	corrected := Memory{Endpoints: map[string]Record{}, Awaited: m.Awaited.notAfter(now)}
	for endpoint, record := range m.Endpoints {
		record.Still = record.Still.notAfter(now)
		if record.FailingSince != nil && record.FailingSince.After(now) {
			record.FailingSince = &now
		}
		corrected.Endpoints[endpoint] = record
	}
	return corrected
}

// Record is what is remembered of one endpoint.
type Record struct {
	// ForkedAt is a height at which it was seen on a minority fork.
	ForkedAt *uint64 `json:"forked_at,omitempty"`
	// Dissent is its block at a height where the endpoints differ and none has a majority.
	Dissent *BlockRef `json:"dissent,omitempty"`
	// Still is the height at which it stands while another endpoint is ahead.
	Still *Wait `json:"still,omitempty"`
	// Objection is set if finality was waiting for it when it last answered.
	Objection *Objection `json:"objection,omitempty"`
	// FailingSince is when it began to fail, while its dissent or objection stands in for its answer.
	FailingSince *time.Time `json:"failing_since,omitempty"`
}

// Objection is a height that another endpoint had finalized, and this one was seen not to have reached.
type Objection struct {
	Height uint64 `json:"height"`
	// LacksTag is set if the endpoint offered no tag then, so that it lacked the block itself.
	LacksTag bool `json:"lacks_tag,omitempty"`
}

// Wait is a height, and since when it has been waited at or for.
type Wait struct {
	Height uint64    `json:"height"`
	Since  time.Time `json:"since"`
}

func (w *Wait) notAfter(now time.Time) *Wait {
	if w != nil && w.Since.After(now) {
		return &Wait{Height: w.Height, Since: now}
	}
	return w
}

func (w *Wait) overdue(now time.Time) bool { return w != nil && now.Sub(w.Since) >= StuckAfter }
