package ledger

import (
	"database/sql"
	"time"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// firstRetry doubles with each try, up to a longest wait.
	firstRetry = time.Second
	// A node that failed is soon back. An upload can take hours to appear, and gateways are shared.
	longestChainWait    = 10 * time.Minute
	longestArtifactWait = time.Hour
	// missRetry outlasts a gateway's cached 404, so that a second miss is a second opinion.
	missRetry = 10 * time.Minute
)

// schedule says when a dataset's chain or artifact work is next due.
type schedule struct {
	// due is null if nothing is owed, 0 for "at once", and below that minus the block of a first try.
	due   sql.NullInt64
	tries int64
	// again asks for everything to be fetched anew, even what has passed.
	again bool
}

var checkAgain = schedule{due: someInt(0), again: true}

// next is the schedule after a decision. tried says that work on the current inputs has just come back.
func (s schedule) next(debt lineage.Debt, tried bool, block uint64, now time.Time, least, most time.Duration) schedule {
	switch {
	case debt == lineage.OwedFirstTry:
		return schedule{due: someInt(-1 - int64(block))}
	case s.again && !tried:
		return s
	case debt == lineage.OwedNothing:
		return schedule{}
	case tried:
		wait := min(max(firstRetry<<min(s.tries, 20), least), most)
		return schedule{due: someInt(now.Add(wait).UnixMicro()), tries: s.tries + 1}
	case !s.due.Valid:
		return schedule{due: someInt(0)}
	}
	return s
}

// reschedule fills a new row's schedules from the old row's, which lapse when their inputs change.
func (tx *Tx) reschedule(r *datasetRow, f *file, d *lineage.Decision, n *news, took accepted) {
	if old := f.row; old != nil {
		if old.eventsTag == r.eventsTag {
			r.chain = old.chain
		}
		if old.artifactTag == r.artifactTag {
			r.artifact = old.artifact
		}
	}
	if n.reverify && d.Final {
		r.chain = checkAgain
	}
	if (n.reverify || n.refetch) && d.Artifact != nil {
		r.artifact = checkAgain
	}
	// Work that began before a request to check again does not answer it.
	chainTried, artifactTried := took.chain && (n.chainAgain || !r.chain.again), took.artifact && (n.artifactAgain || !r.artifact.again)
	var least time.Duration
	if d.ArtifactEvidence != nil && d.ArtifactEvidence.Misses > 0 {
		least = missRetry
	}
	r.chain = r.chain.next(d.ChainDebt, chainTried, f.newestBlock(), tx.now, 0, longestChainWait)
	r.artifact = r.artifact.next(d.ArtifactDebt, artifactTried, f.newestBlock(), tx.now, least, longestArtifactWait)
}

// nextTry is the earliest retry that is set for a time, or nil.
func (v *verdict) nextTry() *time.Time {
	var next sql.NullInt64
	for _, due := range [...]sql.NullInt64{v.chain.due, v.artifact.due} {
		if due.Int64 > 0 && (!next.Valid || due.Int64 < next.Int64) {
			next = due
		}
	}
	return optionalMoment(next)
}
