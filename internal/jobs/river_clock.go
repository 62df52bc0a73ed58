package jobs

import (
	"context"
	"fmt"
	"time"
)

// A clock that was fast leaves River times far ahead. Until then it would start no such job, rescue none, and elect no
// new leader to do so. An hour is far beyond any time that we set, and any honest difference between machines.
var futureTimeCorrections = [...]string{
	`UPDATE river_job SET scheduled_at = now() WHERE finalized_at IS NULL AND scheduled_at > now() + interval '1 hour'`,
	`UPDATE river_job SET attempted_at = now() WHERE state = 'running' AND attempted_at > now() + interval '1 hour'`,
	`DELETE FROM river_leader WHERE expires_at > now() + interval '1 hour'`,
}

func (q *riverQueue) correctFutureTimes(ctx context.Context) error {
	if time.Now().Before(q.nextCorrection) {
		return nil
	}
	store := q.ledger.Store()
	for _, statement := range futureTimeCorrections {
		if _, err := store.Postgres().ExecContext(ctx, statement); err != nil {
			return fmt.Errorf("correct the jobs' times in %s: %w", store.Name(), err)
		}
	}
	q.nextCorrection = time.Now().Add(upkeepEvery)
	return nil
}
