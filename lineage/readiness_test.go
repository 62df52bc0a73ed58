package lineage

import (
	"testing"
	"time"
)

func TestNotReady(t *testing.T) {
	longAgo := noon.Add(-61 * time.Second)
	for name, test := range map[string]struct {
		spoil func(*Progress)
		want  string
	}{
		"current":               {func(*Progress) {}, ""},
		"a few blocks behind":   {func(p *Progress) { *p.HeadBlock += readyLag }, ""},
		"a node that lags":      {func(p *Progress) { *p.HeadBlock -= 50 }, ""},
		"halted":                {func(p *Progress) { p.Halted = true }, "indexing is halted on a finality violation"},
		"new":                   {func(p *Progress) { p.IndexedBlock = nil }, "no block has been indexed yet"},
		"a silent node":         {func(p *Progress) { p.PolledAt = &longAgo }, "no node has answered for 1m1s"},
		"a clock that was fast": {func(p *Progress) { p.PolledAt = new(noon.Add(time.Hour)) }, "no node has answered for 1h0m0s"},
		"far behind":            {func(p *Progress) { *p.HeadBlock += 11 }, "indexing is 11 blocks behind the head"},
		"a head that is stuck":  {func(p *Progress) { p.ProgressedAt = &longAgo }, "no new block has been indexed for 1m1s"},
	} {
		progress := Progress{HeadBlock: new(uint64(100)), IndexedBlock: new(uint64(100)), PolledAt: &noon, ProgressedAt: &noon}
		test.spoil(&progress)
		if got := progress.NotReady(noon, time.Minute); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
