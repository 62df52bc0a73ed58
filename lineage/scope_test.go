package lineage

import (
	"errors"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

func TestPlanScope(t *testing.T) {
	otherPolicy := func(r *ScopeRequest) { r.Wanted.Policy.Finality = "safe" }
	otherABI := func(r *ScopeRequest) { r.Wanted.Selectors = common.Hash{2} }
	otherChain := func(r *ScopeRequest) { r.Wanted.Genesis = common.Hash{2} }
	keepsFacts := func(r *ScopeRequest) { r.KeepsFacts = true }
	enum := func(was, is string) func(*ScopeRequest) {
		return func(r *ScopeRequest) { r.Stored.Policy.StatusEnum, r.Wanted.Policy.StatusEnum = was, is }
	}
	rescope := func(r *ScopeRequest) { r.Rescope = true }
	empty := func(r *ScopeRequest) { r.HasDatasets = false }
	halted := func(r *ScopeRequest) { r.Horizon.Violation = &finality.Violation{FirstSuspect: 15} }
	decodeAgain := ScopePlan{Action: DecodeAgain}
	type changes = []func(*ScopeRequest)

	for name, test := range map[string]struct {
		changes changes
		want    ScopePlan
		refusal string
	}{
		"the same scope":                {changes: changes{rescope}, want: ScopePlan{Action: KeepScope}},
		"another policy":                {changes: changes{otherPolicy}, refusal: "finality was finalized and is now safe"},
		"another policy and no dataset": {changes: changes{otherPolicy, empty}, refusal: "finality was"},
		"another ABI":                   {changes: changes{otherABI}, refusal: "the ABI gives other events"},
		"another chain":                 {changes: changes{otherChain, otherABI, empty}, refusal: "had genesis"},
		"an ABI that found nothing":     {changes: changes{otherABI, empty}, want: ScopePlan{Action: StartOver}},
		"an ABI is added":               {changes: changes{otherABI, keepsFacts}, want: decodeAgain},
		"and needs no rescope":          {changes: changes{otherABI, keepsFacts, rescope}, want: decodeAgain},
		"the enum grows":                {changes: changes{enum("pending,paid", "pending,paid,rejected")}, want: decodeAgain},
		"a value gains a meaning":       {changes: changes{enum("pending,none,paid", "pending,rejected,paid")}, want: decodeAgain},
		"the enum shrinks":              {changes: changes{enum("pending,paid,rejected", "pending,paid")}, refusal: "the status enum was"},
		"a meaning changes":             {changes: changes{enum("pending,paid", "paid,pending,rejected")}, refusal: "the status enum was"},
		"an ABI and another policy":     {changes: changes{otherABI, keepsFacts, otherPolicy}, refusal: "finality was"},
		"a rescope keeps final logs":    {changes: changes{otherPolicy, rescope}, want: ScopePlan{Action: StartOver, OrphanFrom: 21}},
		"but none above a violation": {
			changes: changes{otherPolicy, rescope, halted}, want: ScopePlan{Action: StartOver, OrphanFrom: 15},
		},
		"and none under another ABI": {changes: changes{otherABI, rescope}, want: ScopePlan{Action: StartOver}},
		"or of another chain":        {changes: changes{otherChain, rescope}, want: ScopePlan{Action: StartOver}},
	} {
		scope := Scope{ChainID: 1, Genesis: common.Hash{1}, Selectors: common.Hash{1}, Policy: Policy{Finality: "finalized"}}
		request := ScopeRequest{Stored: scope, Wanted: scope, HasDatasets: true}
		request.Horizon.Final = &finality.BlockRef{Number: 20}
		for _, change := range test.changes {
			change(&request)
		}
		got, err := PlanScope(request)
		if test.refusal == "" && (err != nil || got != test.want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
		if test.refusal != "" && (!errors.Is(err, ErrScopeChanged) || !strings.Contains(err.Error(), test.refusal)) {
			t.Errorf("%s: got %+v, %v; want a refusal with %q", name, got, err, test.refusal)
		}
	}
}
