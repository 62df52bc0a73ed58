package plan

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var (
	id         = lineage.NewUint256(42)
	submission = lineage.Event{Position: at(10), Kind: lineage.DatasetSubmitted, DatasetID: id, Account: common.Address{1}}
	payment    = lineage.Event{Position: at(12), Kind: lineage.DatasetPaid, DatasetID: id, Account: common.Address{1}, Amount: id}
)

func at(block uint64) lineage.Position {
	return lineage.Position{Block: finality.BlockRef{Number: block, Hash: common.Hash{byte(block)}}}
}

func moved(event lineage.Event, block uint64) lineage.Event {
	event.Position = at(block)
	return event
}

// planFor plans for a dataset that has these events, after the plan before, which may be nil.
func planFor(before *Plan, events []lineage.Event) *Plan {
	dataset := &Stored{Facts: lineage.Facts{DatasetID: id}}
	for _, event := range events {
		dataset.Events = append(dataset.Events, lineage.Observation{Event: event})
	}
	if before != nil && len(before.Inserted) > 0 {
		dataset.Row = before.Inserted[0].Row
	}
	basis := Basis{Rules: lineage.Rules{StallAfter: time.Hour}}
	return Datasets(basis, []*Stored{dataset}, nil, nil)
}

func summary(p *Plan) string {
	words := []string{fmt.Sprintf("-%d +%d", len(p.Deleted), len(p.Inserted))}
	for _, change := range p.Changes {
		words = append(words, string(change.Type))
	}
	if totals := p.Totals[lineage.Overall][""]; totals != nil {
		words = append(words, fmt.Sprintf("datasets%+d paid%+d", totals.Datasets(), totals.UnresolvedAmount.Big()))
	}
	return strings.Join(words, " ")
}

func TestDatasets(t *testing.T) {
	type events = []lineage.Event
	unpaid, paid, paidTwice := events{submission}, events{submission, payment}, events{submission, payment, moved(payment, 13)}
	for name, test := range map[string]struct {
		before, after events
		want          string
	}{
		"never heard of":  {nil, nil, "-0 +0"},
		"submitted":       {nil, unpaid, "-0 +1 dataset.pending datasets+1 paid+0"},
		"nothing new":     {paid, paid, "-0 +0"},
		"paid":            {unpaid, paid, "-1 +1 dataset.confirming datasets+0 paid+42"},
		"payment undone":  {paid, unpaid, "-1 +1 payment.orphaned dataset.pending datasets+0 paid-42"},
		"payment moved":   {paid, events{submission, moved(payment, 13)}, "-1 +1 payment.orphaned dataset.confirming datasets+0 paid+0"},
		"submitted later": {unpaid, events{moved(submission, 11)}, "-1 +1"},
		"paid again":      {paid, paidTwice, "-0 +0 extra_payment.counted datasets+0 paid+42"},
		"all undone":      {paidTwice, nil, "-1 +0 extra_payment.orphaned payment.orphaned dataset.removed datasets-1 paid-84"},
	} {
		if got := summary(planFor(planFor(nil, test.before), test.after)); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestFindingsOpenChangeAndResolveWithTheirCauses(t *testing.T) {
	cause := func(key, detail string) lineage.Cause {
		return lineage.Cause{Kind: lineage.FindingLogsMissing, Key: key, Detail: detail}
	}
	causes := []lineage.Cause{cause("a", ""), cause("b", ""), cause("a", ""), cause("c", "")}
	first := Findings(Basis{LastFinding: 6}, SourceAudit, nil, causes)
	causes = []lineage.Cause{cause("b", "new"), cause("c", ""), cause("d", "")}
	second := Findings(Basis{LastFinding: 9}, SourceAudit, first.OpenedFindings, causes)

	var got []string
	for _, finding := range slices.Concat(first.OpenedFindings, second.ChangedFindings, second.OpenedFindings) {
		got = append(got, fmt.Sprintf("%d %s %q %t", finding.ID, finding.CauseKey(), finding.Detail, finding.ResolvedAt != nil))
	}
	want := []string{`7 a "" false`, `8 b "" false`, `9 c "" false`, `7 a "" true`, `8 b "new" false`, `10 d "" false`}
	if !slices.Equal(got, want) || summary(second) != "-0 +0 finding.resolved finding.opened" {
		t.Errorf("got %q and %s", got, summary(second))
	}
}

func TestAffectedBy(t *testing.T) {
	finalAt := func(height uint64) Terms { return Terms{Horizon: finality.Horizon{Final: new(at(height).Block)}} }
	halted, stricter := finalAt(20), finalAt(20)
	halted.Horizon.Violation = &finality.Violation{FirstSuspect: 15}
	stricter.Rules.RequireArchived = true
	change := func(event lineage.Event, was, now lineage.Standing) Edits {
		return Edits{Logs: []lineage.LogChange{{Log: &lineage.HeldLog{Log: lineage.Log{Event: event}, Standing: now}, Was: was}}}
	}
	ids := []lineage.Uint256{id}

	for name, test := range map[string]struct {
		edits         Edits
		before, after Terms
		want          Affected
	}{
		"nothing":           {Edits{}, finalAt(20), finalAt(20), Affected{}},
		"new rules":         {Edits{}, finalAt(20), stricter, Affected{All: true}},
		"a rescope":         {Edits{}, finalAt(20), Terms{}, Affected{All: true}},
		"all orphaned":      {Edits{OrphanedAll: true}, Terms{}, Terms{}, Affected{All: true}},
		"more is final":     {Edits{}, finalAt(20), finalAt(25), Affected{Blocks: &finality.Range{First: 21, Last: 25}}},
		"a halt":            {Edits{}, finalAt(20), halted, Affected{Blocks: &finality.Range{First: 15, Last: 20}}},
		"its end":           {Edits{}, halted, finalAt(20), Affected{Blocks: &finality.Range{First: 15, Last: 20}, HaltEnded: true}},
		"an offer":          {Edits{Offers: map[lineage.Uint256]*lineage.Offer{id: {}}}, Terms{}, Terms{}, Affected{Datasets: ids}},
		"void evidence":     {Edits{Voided: ids}, Terms{}, Terms{}, Affected{Datasets: ids}},
		"a payment":         {change(payment, "", lineage.Canonical), Terms{}, Terms{}, Affected{Events: []*lineage.Event{&payment}}},
		"a conflicting one": {change(payment, "", lineage.Conflicting), Terms{}, Terms{}, Affected{}},
		"a lost submission": {
			change(submission, lineage.Canonical, lineage.Refuted), Terms{}, Terms{},
			Affected{Events: []*lineage.Event{&submission}, LostSubmission: ids},
		},
	} {
		if got := AffectedBy(&test.edits, test.before, test.after); !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
	}
}
