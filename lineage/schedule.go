package lineage

import "time"

// Work is what is still to be done about a dataset's chain checks or its artifact.
type Work uint8

// The kinds of work.
const (
	NoWork Work = iota
	// FirstTry is work that was never tried on these inputs.
	FirstTry
	// Retry is work whose last try did not settle the matter.
	Retry
)

const (
	// firstWait doubles with each try, up to a longest wait.
	firstWait = time.Second
	// maxDoublings is past every longest wait, and keeps the doubling from overflowing.
	maxDoublings = 20
	// LongestChainWait is short, since a node that failed is soon back.
	LongestChainWait = 10 * time.Minute
	// LongestArtifactWait is not, since an upload can take hours to appear, and gateways are shared.
	LongestArtifactWait = time.Hour
	// waitAfterMiss outlasts a gateway's cached 404, so that a second miss is a second opinion.
	waitAfterMiss = 10 * time.Minute
)

// PaidPriority is above any block's height.
const PaidPriority = 1 << 62

// Schedule says when a dataset's chain or artifact work is next done.
type Schedule struct {
	Work Work
	// Priority orders first tries, the highest first. It is the height of the dataset's newest event,
	// to which a paid dataset's download adds PaidPriority.
	Priority uint64
	// Due is when a retry may begin. The zero time is at once.
	Due time.Time
	// Tries counts those that came back without settling the matter.
	Tries int
	// Again asks for everything to be fetched anew, even what has passed.
	Again bool
}

// Schedules are a dataset's two kinds of work.
type Schedules struct {
	Chain, Artifact Schedule
}

// NextTry is the earliest retry that is set for a time, or nil.
func (s Schedules) NextTry() *time.Time {
	var next *time.Time
	for _, due := range [...]time.Time{s.Chain.Due, s.Artifact.Due} {
		if !due.IsZero() && (next == nil || due.Before(*next)) {
			next = &due
		}
	}
	return next
}

// Rescheduling is all that a dataset's next schedules follow from.
type Rescheduling struct {
	Prior Schedules
	// A schedule lapses when the inputs of its work change.
	EventsChanged, ArtifactChanged bool
	// BecamePaid ends any wait for a download.
	BecamePaid  bool
	Offer       *Offer
	Accepted    Accepted
	Decision    *Decision
	NewestBlock uint64
	Now         time.Time
}

// Reschedule says when the work that a decision leaves open is done.
func Reschedule(r Rescheduling) Schedules {
	return Schedules{Chain: r.chain(), Artifact: r.artifact()}
}

func (r *Rescheduling) chain() Schedule {
	prior := r.Prior.Chain
	if r.EventsChanged {
		prior = Schedule{}
	}
	if (r.Offer.Reverify || r.Offer.Reread) && r.Decision.Final {
		prior = Schedule{Work: Retry, Again: true}
	}
	tried := r.Accepted.ChainTried && prior.isAnsweredBy(r.Offer.ChainAgain)
	wait := min(prior.doubledWait(), LongestChainWait)
	wait = max(wait, r.Decision.ShortestChainWait)
	return r.next(prior, r.Decision.ChainWork, tried, wait)
}

func (r *Rescheduling) artifact() Schedule {
	prior := r.Prior.Artifact
	if r.ArtifactChanged {
		prior = Schedule{}
	}
	if (r.Offer.Reverify || r.Offer.Refetch) && r.Decision.Artifact != nil {
		prior = Schedule{Work: Retry, Again: true}
	}
	if r.BecamePaid {
		prior.Due = time.Time{}
	}
	if r.Decision.ArtifactWork == FirstTry && prior.isPostponed() {
		return prior
	}
	tried := r.Accepted.ArtifactTried && prior.isAnsweredBy(r.Offer.ArtifactAgain)
	wait := min(prior.doubledWait(), LongestArtifactWait)
	if evidence := r.Decision.ArtifactEvidence; evidence != nil && evidence.Misses > 0 {
		wait = max(wait, waitAfterMiss)
	}
	next := r.next(prior, r.Decision.ArtifactWork, tried, wait)
	if next.Work == FirstTry && r.Decision.Payment != nil {
		next.Priority += PaidPriority
	}
	return next
}

// isPostponed is true of a first try that was put off before it had ended.
func (s Schedule) isPostponed() bool { return s.Tries == 0 && !s.Due.IsZero() }

// isAnsweredBy is false of work that began before a request to check again.
func (s Schedule) isAnsweredBy(fetchedAnew bool) bool { return fetchedAnew || !s.Again }

func (s Schedule) doubledWait() time.Duration { return firstWait << min(s.Tries, maxDoublings) }

// next is one schedule after the decision. tried says that work on the present inputs has just come back.
func (r *Rescheduling) next(prior Schedule, open Work, tried bool, wait time.Duration) Schedule {
	switch {
	case open == FirstTry:
		return Schedule{Work: FirstTry, Priority: r.NewestBlock}
	case prior.Again && !tried:
		return prior
	case open == NoWork:
		return Schedule{}
	case tried:
		return Schedule{Work: Retry, Due: r.Now.Add(wait), Tries: prior.Tries + 1}
	case prior.Work == NoWork:
		return Schedule{Work: Retry}
	}
	return prior
}
