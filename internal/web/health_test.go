package web

import (
	"strings"
	"testing"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger"
)

func TestHealthLeadsWithWhatMattersMost(t *testing.T) {
	now := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	longAgo := now.Add(-2 * time.Hour)
	for want, spoil := range map[string]func(*ledger.Status){
		"Healthy":                     func(*ledger.Status) {},
		"Indexing is halted":          func(s *ledger.Status) { s.Halted, s.OpenFindings, s.PolledAt = true, 1, &longAgo },
		"Waiting for the first block": func(s *ledger.Status) { *s = ledger.Status{} },
		"No node has answered":        func(s *ledger.Status) { s.PolledAt, s.ProgressedAt, s.OpenFindings = &longAgo, &longAgo, 1 },
		"No new block":                func(s *ledger.Status) { s.ProgressedAt = &longAgo },
		"3,000 blocks to go":          func(s *ledger.Status) { s.HeadBlock = new(uint64(4000)) },
		"has gone quiet":              func(s *ledger.Status) { s.HeadBlock, s.ProgressedAt = new(uint64(4000)), &longAgo },
		"2 open findings":             func(s *ledger.Status) { s.OpenFindings = 2 },
		"could be missing":            func(s *ledger.Status) { s.CompleteThrough, s.CompleteTime = new(uint64(5)), &longAgo },
		"not audited yet":             func(s *ledger.Status) { s.CompleteThrough = nil },
	} {
		head := new(uint64(1000))
		status := ledger.Status{
			HeadBlock: head, IndexedBlock: head, FinalBlock: head, CompleteThrough: head,
			HeadTime: &now, CompleteTime: &now, PolledAt: &now, ProgressedAt: &now,
		}
		spoil(&status)
		got := healthOf(&status, &ledger.Missing{}, now, time.Minute)
		if !strings.Contains(got.Headline+got.Detail, want) || got.Percent != nil && *got.Percent != 25 {
			t.Errorf("want %q, got %+v", want, got)
		}
	}
}
