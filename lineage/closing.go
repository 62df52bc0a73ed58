package lineage

import (
	"fmt"
	"time"
)

// ObstacleKind is a fixed code for why a period cannot be closed.
type ObstacleKind string

// The obstacles. Of the last three, two are a report's alone, and one a statement's.
const (
	ObstacleHalted          ObstacleKind = "halted"
	ObstacleMisfit          ObstacleKind = "contract_upgraded"
	ObstacleNotOver         ObstacleKind = "period_not_over"
	ObstacleRewound         ObstacleKind = "rewound"
	ObstacleNoEndpoint      ObstacleKind = "endpoints_set_aside"
	ObstacleCatchingUp      ObstacleKind = "catching_up"
	ObstacleNoLaterBlock    ObstacleKind = "no_later_block"
	ObstacleNotFinal        ObstacleKind = "not_final"
	ObstacleNotAudited      ObstacleKind = "not_audited"
	ObstacleAuditFinding    ObstacleKind = "audit_finding"
	ObstaclePaymentsChanged ObstacleKind = "payments_changed"
	ObstacleUnplaced        ObstacleKind = "unplaced_money"
)

// ObstacleKinds lists them all.
var ObstacleKinds = [...]ObstacleKind{
	ObstacleHalted, ObstacleMisfit, ObstacleNotOver, ObstacleRewound, ObstacleNoEndpoint, ObstacleCatchingUp, ObstacleNoLaterBlock,
	ObstacleNotFinal, ObstacleNotAudited, ObstacleAuditFinding, ObstaclePaymentsChanged, ObstacleUnplaced,
}

// Obstacle is the first thing that keeps a period from being closed.
type Obstacle struct {
	Kind   ObstacleKind `json:"kind"`
	Detail string       `json:"detail"`
}

func obstacle(kind ObstacleKind, format string, args ...any) *Obstacle {
	return &Obstacle{kind, fmt.Sprintf(format, args...)}
}

// Closing is what bears on closing a period. A nil field has no value yet.
type Closing struct {
	Progress
	// End is zero for all time.
	Now, End time.Time
	// Misfit is set if the contract stopped fitting its ABI before the period's end was audited.
	Misfit bool
	// Rewound is set from a rewind until a block turns final again.
	Rewound             bool
	FinalBlock          *uint64
	HeadTime, FinalTime *time.Time
}

// reaches reports whether a block with this time, which may be nil, shows that the period has no more blocks.
func (c *Closing) reaches(blockTime *time.Time) bool {
	return blockTime != nil && !blockTime.Before(c.End)
}

// OfReport is nil once the audit has passed the period's end. gap is an open finding that keeps the audit from holding, or nil.
func (c *Closing) OfReport(auditedUntil *time.Time, gap *Finding) *Obstacle {
	if stop := c.stop(); stop != nil || c.reaches(auditedUntil) {
		return stop
	}
	if gap != nil {
		return obstacle(ObstacleAuditFinding, "the audit cannot pass while finding %d (%s) stands", gap.ID, gap.Kind)
	}
	if wait := c.chainWait(); wait != nil {
		return wait
	}
	if auditedUntil == nil {
		return obstacle(ObstacleNotAudited, "the period's blocks are indexed and final, but the audit has yet to pass them")
	}
	return obstacle(ObstacleNotAudited, "the period's blocks are indexed and final, but the audit has reached only %s", utc(auditedUntil))
}

// OfStatement is nil once the books have equalled the balance at or after the period's end, with nothing unplaced in it.
func (c *Closing) OfStatement(auditedUntil *time.Time, hasUnplaced bool) *Obstacle {
	if stop := c.stop(); stop != nil {
		return stop
	}
	if c.reaches(auditedUntil) {
		if hasUnplaced {
			return obstacle(ObstacleUnplaced,
				"the balance changed in a way that no endpoint could place, in blocks that overlap the period")
		}
		return nil
	}
	if wait := c.chainWait(); wait != nil {
		return wait
	}
	if auditedUntil == nil {
		return obstacle(ObstacleNotAudited, "the books have yet to be compared with the registry's balance")
	}
	return obstacle(ObstacleNotAudited, "the period's blocks are final, but the balance is audited only up to %s", utc(auditedUntil))
}

// PaymentsChanged is the obstacle of a repeated report whose period no longer has the payments that it counts.
func PaymentsChanged() *Obstacle {
	return obstacle(ObstaclePaymentsChanged, "the period's payments have changed since this report was first made")
}

// stop is what no waiting will end.
func (c *Closing) stop() *Obstacle {
	switch {
	case c.Halted:
		return obstacle(ObstacleHalted,
			"indexing is halted on a finality violation, so these figures may rest on blocks that were replaced")
	case c.Misfit:
		return obstacle(ObstacleMisfit, "the contract no longer fits its ABI, as after an upgrade, so payments may be missing")
	}
	return nil
}

// chainWait is nil if the ledger holds a final block at or after the period's end.
func (c *Closing) chainWait() *Obstacle {
	switch {
	case c.reaches(c.FinalTime):
		return nil
	case c.Now.Before(c.End) && !c.reaches(c.HeadTime):
		return obstacle(ObstacleNotOver, "the period is not over: it ends at %s", c.End.Format(time.RFC3339))
	case c.AllSetAside:
		return obstacle(ObstacleNoEndpoint, "indexing has stopped, since no endpoint gives answers that can be right")
	case c.Rewound:
		return obstacle(ObstacleRewound,
			"the ledger was rewound, so the chain from block %d on must be indexed, turn final and be audited again", c.firstOpen())
	case c.IndexedBlock == nil || c.HeadTime == nil:
		return obstacle(ObstacleCatchingUp, "no block has been indexed yet")
	case c.Lag() > readyLag || c.Lag() > 0 && c.firstOpen() > *c.IndexedBlock:
		return obstacle(ObstacleCatchingUp, "indexing is catching up: it has reached block %d of %d", *c.IndexedBlock, *c.HeadBlock)
	case !c.reaches(c.HeadTime):
		return obstacle(ObstacleNoLaterBlock,
			"the newest block that the indexer has seen was made at %s, before the period's end", utc(c.HeadTime))
	case c.FinalBlock == nil:
		return obstacle(ObstacleNotFinal, "no indexed block is final yet")
	}
	return obstacle(ObstacleNotFinal, "the period's end is not final yet: blocks are final only through %d", *c.FinalBlock)
}

func (c *Closing) firstOpen() uint64 {
	if c.FinalBlock == nil {
		return c.FromBlock
	}
	return *c.FinalBlock + 1
}

func utc(t *time.Time) string { return t.UTC().Format(time.RFC3339) }
