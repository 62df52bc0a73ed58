package lineage

import (
	"errors"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"
)

func TestWhatIsPutDownToAnUpgrade(t *testing.T) {
	sponsor := common.Address{19: 9}
	unknown := func(block uint64, words ...byte) OtherLog {
		content := &LogContent{Topics: []common.Hash{{1}}}
		for _, word := range words {
			content.Data = append(content.Data, common.Hash{31: word}.Bytes()...)
		}
		return OtherLog{Log: &Log{Event: Event{Position: at(block)}, Content: content}}
	}
	named, undecodable := unknown(70), unknown(70)
	named.Name, named.Dataset, undecodable.Misfit = "Rewarded", &openID, errors.New("it does not decode")

	upgraded := func(f *AuditFacts) { f.Upgrades = Upgrades{{Block: 20}, {Block: 60}, {Block: 90}} }
	upgradedLater := func(f *AuditFacts) { f.Upgrades = Upgrades{{Block: 90}} }
	heldSince := func(f *AuditFacts) { f.Complete = new(uint64(95)) }
	miscounted := func(f *AuditFacts) { f.State.Bounties[auditedBounty] = countersOf(2, 1) }
	paid := func(f *AuditFacts) { f.State.Statuses[openID] = RecordPaid }
	uncreated := func(f *AuditFacts) {
		f.Created, f.State.Bounties[auditedBounty] = nil, BountyRecord{Sponsor: &sponsor}
	}
	type changes = []func(*AuditFacts)

	for name, test := range map[string]struct {
		changes changes
		log     OtherLog
		// want is part of the finding's detail, or empty if there is no such finding.
		want string
	}{
		"an unknown event alone":          {changes{upgraded}, unknown(70, 3), ""},
		"one with a missing payment's id": {changes{upgraded, paid}, unknown(70, 3), "in block 60"},
		"one with another id":             {changes{upgraded, paid}, unknown(70, 4), ""},
		"one from before the submission":  {changes{upgraded, paid}, unknown(30, 3), ""},
		"one with no upgrade":             {changes{paid}, unknown(70, 3), ""},
		"one from before any upgrade":     {changes{upgradedLater, paid}, unknown(70, 3), "as the first --abi"},
		"an event under another name":     {changes{upgraded, paid}, named, "is Rewarded, which --abi-field"},
		"a log that does not decode":      {changes{upgraded}, undecodable, "in block 60"},
		"and that with no upgrade":        {nil, undecodable, "announced no upgrade"},
		"a bounty's creation":             {changes{upgraded, uncreated}, unknown(70, 7, 9), "the BountyCreated log"},
		"a log with only the bounty's id": {changes{upgraded, uncreated}, unknown(70, 7), ""},
		"counters that differ":            {changes{upgraded, miscounted}, unknown(70), "in block 90"},
		"and agreed since the upgrade":    {changes{upgraded, miscounted, heldSince}, unknown(70), ""},
	} {
		facts := soundAudit()
		for _, change := range test.changes {
			change(facts)
		}
		found := Audit(facts)
		found.Examine(test.log)
		found.ReportRepeatedMiscounts([]string{"counters 7"})
		got := ""
		for _, cause := range found.Causes() {
			if cause.Kind == FindingContractUpgraded {
				got = cause.Detail
			}
		}
		if (got == "") != (test.want == "") || !strings.Contains(got, test.want) || (got != "" && found.Holds()) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
