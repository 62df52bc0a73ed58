package lineage

import (
	"errors"
	"slices"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/google/go-cmp/cmp"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

func TestJudgeChainReport(t *testing.T) {
	c, reward := soundPayment(), NewUint256(25)
	suspect, record := at(10).Block, Record{Status: RecordPaid}
	task := ChainTask{Submission: &Event{}, Payment: &c.payment, ReadPayment: true, Suspects: []finality.BlockRef{suspect, c.payment.Block}}
	report := ChainReport{
		Registry: paymentRegistry,
		Blocks:   map[uint64]*BlockReport{suspect.Number: {Unread: errors.New("pruned")}, c.payment.Block.Number: c.report()},
		State:    StateReport{Endpoint: "node", Block: at(20).Block, Record: record, Bounty: BountyRecord{Reward: &reward}},
	}
	pass := Outcome{Result: Pass}
	want := ChainEvidence{
		Payment:       PaymentEvidence{Canonical: pass, Receipt: pass, Inclusion: pass, TransferEvidence: TransferEvidence{Transfer: pass}},
		State:         &StateReading{Block: at(20).Block, Record: record, Reward: &reward},
		Proved:        []finality.BlockRef{c.payment.Block},
		Unproved:      []finality.BlockRef{suspect},
		ProofObstacle: "pruned",
		Rules:         RulesVersion,
		Endpoint:      "node",
	}
	if diff := cmp.Diff(want, JudgeChainReport(&task, report, Rules{})); diff != "" {
		t.Error(diff)
	}

	report.State = StateReport{Unread: errors.New("down")}
	if got := JudgeChainReport(&task, report, Rules{}); got.State != nil || got.StateObstacle != "down" {
		t.Errorf("with no state: got %+v", got)
	}
}

func TestWhichRecordsAreConfirmedOrSetAside(t *testing.T) {
	submission, closing := &Event{DataSHA256: common.Hash{1}}, &Event{}
	open, paid := ChainTask{Submission: submission}, ChainTask{Submission: submission, Payment: closing}
	rejected := ChainTask{Submission: submission, Rejection: closing}
	with := func(status RecordStatus) Record { return Record{Status: status, DataSHA256: submission.DataSHA256} }
	for name, test := range map[string]struct {
		task   ChainTask
		record Record
		// tooOld records do not count if the endpoint cannot date them.
		confirm, tooOld bool
	}{
		"open":                  {open, with(RecordPending), false, false},
		"paid since":            {open, with(RecordPaid), false, false},
		"no record":             {open, Record{Status: RecordNone}, true, true},
		"paid":                  {paid, with(RecordPaid), false, false},
		"paid, but pending":     {paid, with(RecordPending), true, true},
		"paid, but rejected":    {paid, with(RecordRejected), true, false},
		"rejected, but pending": {rejected, with(RecordPending), true, true},
		"another digest":        {paid, Record{Status: RecordPaid}, true, false},
		"accused before":        {ChainTask{Submission: submission, Doubted: "node"}, with(RecordPending), true, false},
	} {
		if got := test.task.NeedsConfirming(test.record, BountyRecord{PaidCount: &Uint256{}}); got != test.confirm {
			t.Errorf("%s: needs confirming is %t", name, got)
		}
		for _, undated := range []bool{false, true} {
			report := ChainReport{State: StateReport{Record: test.record, MayPredateEvents: undated}}
			evidence := JudgeChainReport(&test.task, report, Rules{})
			if setAside := evidence.State == nil; setAside != (undated && test.tooOld) {
				t.Errorf("%s, undated %t: got %+v", name, undated, evidence)
			}
		}
	}
}

func TestWhichBountyRecordsAreConfirmed(t *testing.T) {
	created, raised, count := NewUint256(25), NewUint256(30), NewUint256(1)
	creation := &Event{Amount: created}
	for name, test := range map[string]struct {
		creation *Event
		bounty   BountyRecord
		want     bool
	}{
		"the created reward":       {creation, BountyRecord{Reward: &created, PaidCount: &count}, false},
		"no reward in state":       {creation, BountyRecord{PaidCount: &count}, false},
		"a raised reward":          {creation, BountyRecord{Reward: &raised, PaidCount: &count}, true},
		"no creation to compare":   {nil, BountyRecord{Reward: &created, PaidCount: &count}, true},
		"no counter for the audit": {creation, BountyRecord{Reward: &created}, true},
	} {
		task := ChainTask{Bounty: test.creation, Submission: &Event{}, Payment: &Event{}}
		if got := task.NeedsConfirming(Record{Status: RecordPaid}, test.bounty); got != test.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestJudgeRewardsAtPayment(t *testing.T) {
	low, high := NewUint256(25), NewUint256(30)
	for name, test := range map[string]struct {
		atEnd, atStart *Uint256
		want           RewardReading
	}{
		"changed in the block": {&high, &low, RewardReading{Rewards: []Uint256{high, low}}},
		"created in the block": {&high, nil, RewardReading{Rewards: []Uint256{high}}},
		"no such bounty":       {nil, nil, RewardReading{Unavailable: true, Obstacle: "the contract had no such bounty at block 12"}},
	} {
		if diff := cmp.Diff(test.want, JudgeRewardsAtPayment(&Event{Position: at(12)}, test.atEnd, test.atStart)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestFindMisreading(t *testing.T) {
	payments := func(count int, receipt Result, status RecordStatus) []ChainEvidence {
		evidence := ChainEvidence{State: &StateReading{Record: Record{Status: status}}}
		evidence.Payment.Receipt.Result = receipt
		return slices.Repeat([]ChainEvidence{evidence}, count)
	}
	fivePending := payments(5, Pass, RecordPending)
	for name, test := range map[string]struct {
		batch []ChainEvidence
		want  Misreading
	}{
		"all paid":          {payments(9, Pass, RecordPaid), Misreading{}},
		"five pending":      {fivePending, Misreading{RecordPending, 5}},
		"five unrecorded":   {payments(5, Pass, RecordNone), Misreading{RecordNone, 5}},
		"only four":         {payments(4, Pass, RecordPending), Misreading{}},
		"one reads as paid": {slices.Concat(fivePending, payments(1, Pass, RecordPaid)), Misreading{}},
		"not proved":        {payments(5, Pending, RecordPending), Misreading{}},
		"one has no state":  {slices.Concat(fivePending, []ChainEvidence{{}}), Misreading{RecordPending, 5}},
	} {
		if got, found := FindMisreading(test.batch); got != test.want || found != (test.want.Payments > 0) {
			t.Errorf("%s: got %+v, %t", name, got, found)
		}
	}
}
