package web

import (
	"strings"
	"testing"
	"time"

	"github.com/arcv-indexer/arcv-indexer/internal/store"
)

func TestHealthLeadsWithWhatMattersMost(t *testing.T) {
	now := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	longAgo := now.Add(-2 * time.Hour)
	for want, spoil := range map[string]func(*store.Status){
		"Healthy":                     func(*store.Status) {},
		"Indexing is halted":          func(s *store.Status) { s.Halted, s.OpenFindings, s.PolledAt = true, 1, &longAgo },
		"Waiting for the first block": func(s *store.Status) { *s = store.Status{} },
		"No node has answered":        func(s *store.Status) { s.PolledAt, s.ProgressedAt, s.OpenFindings = &longAgo, &longAgo, 1 },
		"No new block":                func(s *store.Status) { s.ProgressedAt = &longAgo },
		"3,000 blocks to go":          func(s *store.Status) { s.HeadBlock = new(uint64(4000)) },
		"has gone quiet":              func(s *store.Status) { s.HeadBlock, s.ProgressedAt = new(uint64(4000)), &longAgo },
		"2 open findings":             func(s *store.Status) { s.OpenFindings = 2 },
		"could be missing":            func(s *store.Status) { s.CompleteThrough, s.CompleteTime = new(uint64(5)), &longAgo },
		"not audited yet":             func(s *store.Status) { s.CompleteThrough = nil },
	} {
		head := new(uint64(1000))
		status := store.Status{
			HeadBlock: head, IndexedBlock: head, FinalBlock: head, CompleteThrough: head,
			HeadTime: &now, CompleteTime: &now, PolledAt: &now, ProgressedAt: &now,
		}
		spoil(&status)
		got := healthOf(&status, &store.Missing{}, now, time.Minute)
		if !strings.Contains(got.Headline+got.Detail, want) || got.Percent != nil && *got.Percent != 25 {
			t.Errorf("want %q, got %+v", want, got)
		}
	}
}
