package lineage

import (
	"strings"
	"testing"
	"time"
)

func TestAnOpenPeriodGivesItsFirstObstacle(t *testing.T) {
	end := time.Date(2026, 4, 1, 0, 0, 0, 0, time.UTC)
	before, after := new(end.Add(-time.Second)), new(end.Add(time.Hour))
	block := func(n uint64) *uint64 { return &n }
	closable := Closing{
		Progress: Progress{HeadBlock: block(100), IndexedBlock: block(100)},
		Now:      *after, End: end, FinalBlock: block(90), HeadTime: after, FinalTime: &end,
	}
	for name, c := range map[string]struct {
		spoil  func(*Closing)
		kind   ObstacleKind
		detail string
	}{
		"only the audit": {func(*Closing) {}, ObstacleNotAudited, "2026-03-31T23:59:59Z"},
		"halt":           {func(c *Closing) { c.Halted, c.Misfit = true, true }, ObstacleHalted, "halted"},
		"upgrade":        {func(c *Closing) { c.Misfit = true }, ObstacleMisfit, "ABI"},
		"running":        {func(c *Closing) { c.Now, c.HeadTime, c.FinalTime = *before, before, before }, ObstacleNotOver, "2026-04-01"},
		"slow clock":     {func(c *Closing) { c.Now, c.FinalTime = *before, before }, ObstacleNotFinal, "through 90"},
		"set aside":      {func(c *Closing) { c.AllSetAside, c.FinalTime = true, before }, ObstacleNoEndpoint, "no endpoint"},
		"rewind":         {func(c *Closing) { c.Rewound, c.HeadTime, c.FinalTime = true, nil, nil }, ObstacleRewound, "block 91"},
		"new ledger":     {func(c *Closing) { c.IndexedBlock, c.FinalTime = nil, nil }, ObstacleCatchingUp, "no block"},
		"backfill":       {func(c *Closing) { c.HeadBlock, c.FinalTime = block(900), before }, ObstacleCatchingUp, "100 of 900"},
		"backfill's end": {func(c *Closing) { c.IndexedBlock, c.FinalTime = block(90), before }, ObstacleCatchingUp, "90 of 100"},
		"backfill, past": {func(c *Closing) { c.HeadBlock = block(900) }, ObstacleNotAudited, "final"},
		"indexer off":    {func(c *Closing) { c.HeadTime, c.FinalTime = before, before }, ObstacleNoLaterBlock, "23:59:59Z"},
		"not final":      {func(c *Closing) { c.FinalTime = before }, ObstacleNotFinal, "through 90"},
		"nothing final":  {func(c *Closing) { c.FinalBlock, c.FinalTime = nil, nil }, ObstacleNotFinal, "no indexed block"},
	} {
		closing := closable
		c.spoil(&closing)
		for _, got := range []*Obstacle{closing.OfReport(before, nil), closing.OfStatement(before, false)} {
			if got == nil || got.Kind != c.kind || !strings.Contains(got.Detail, c.detail) {
				t.Errorf("%s gives %+v, want %s with %q", name, got, c.kind, c.detail)
			}
		}
	}

	gap := &Finding{ID: 3, Kind: FindingLogsMissing}
	if got := closable.OfReport(nil, gap); got.Kind != ObstacleAuditFinding || !strings.Contains(got.Detail, "finding 3 (logs_missing)") {
		t.Errorf("a gap gives %+v", got)
	}
	if got := closable.OfStatement(&end, true); got.Kind != ObstacleUnplaced {
		t.Errorf("unplaced money gives %+v", got)
	}
	if report, statement := closable.OfReport(&end, gap), closable.OfStatement(&end, false); report != nil || statement != nil {
		t.Errorf("an audited period gives %+v and %+v", report, statement)
	}
}
