package lineage

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

func rewardsRead(values ...uint64) *RewardReading {
	reading := &RewardReading{}
	for _, value := range values {
		reading.Rewards = append(reading.Rewards, NewUint256(value))
	}
	return reading
}

var (
	prunedReward = &RewardReading{Unavailable: true, Obstacle: "pruned"}
	rewardOutage = &RewardReading{Obstacle: "timeout"}
)

// raised is a payment of 25 on a bounty whose reward is now 30.
func raised() *fixture {
	f := settled()
	f.chain.State.Reward = new(NewUint256(30))
	return f
}

// createdAt gives the bounty's log. The fixture has proved block 10, and not block 9.
func (f *fixture) createdAt(block, reward uint64) {
	f.facts.Bounty = &Event{Position: at(block), Kind: BountyCreated, Amount: NewUint256(reward)}
}

func TestTheAmountCheck(t *testing.T) {
	type outcome struct {
		result  Result
		status  Status
		finding FindingKind
		work    Work
	}
	var (
		final    = outcome{Pass, StatusFinal, "", NoWork}
		toRead   = outcome{Pending, StatusVerifying, "", FirstTry}
		unknown  = outcome{Pending, StatusVerifying, FindingAmountUnknown, Retry}
		disputed = outcome{Fail, StatusDisputed, FindingLineageConflict, Retry}
	)
	for name, c := range map[string]struct {
		arrange func(*fixture)
		want    outcome
	}{
		"the present reward":   {func(f *fixture) { f.payment.Amount = NewUint256(30) }, final},
		"the created reward":   {func(f *fixture) { f.createdAt(10, 25) }, final},
		"an unproved creation": {func(f *fixture) { f.createdAt(9, 25) }, toRead},
		"neither":              {func(f *fixture) { f.createdAt(10, 20) }, toRead},
		"the reward then":      {func(f *fixture) { f.chain.RewardAtPayment = rewardsRead(25) }, final},
		"raised in its block":  {func(f *fixture) { f.chain.RewardAtPayment = rewardsRead(30, 25) }, final},
		"never the reward":     {func(f *fixture) { f.chain.RewardAtPayment = rewardsRead(20, 20) }, disputed},
		"no old state":         {func(f *fixture) { f.chain.RewardAtPayment = prunedReward }, unknown},
		"an outage": {
			func(f *fixture) { f.chain.RewardAtPayment = rewardOutage },
			outcome{Pending, StatusVerifying, "", Retry},
		},
		"a creation that cannot be proved, and no old state": {func(f *fixture) {
			f.createdAt(9, 25)
			f.chain.Unproved, f.chain.RewardAtPayment = []finality.BlockRef{at(9).Block}, prunedReward
		}, unknown},
		"no getter, and another created reward": {func(f *fixture) {
			f.createdAt(10, 20)
			f.chain.State.Reward, f.rules.NoRewardInState = nil, true
		}, outcome{Pending, StatusVerifying, FindingAmountUnknown, NoWork}},
		"no getter, and another reward in a log that may be false": {func(f *fixture) {
			f.createdAt(9, 20)
			f.chain.State.Reward, f.rules.NoRewardInState = nil, true
		}, outcome{Pending, StatusVerifying, FindingAmountUnknown, FirstTry}},
		"no reward at all": {
			func(f *fixture) { f.rules = f.rules.Without(CheckAmount) },
			outcome{Skipped, StatusFinal, "", NoWork},
		},
		"final before it was checked": {
			func(f *fixture) { f.chain.State.Reward, f.chain.Rules, f.facts.Was = nil, 0, StatusFinal },
			outcome{Skipped, StatusFinal, "", FirstTry},
		},
		"final before, and wrong": {
			func(f *fixture) { f.chain.RewardAtPayment, f.facts.Was = rewardsRead(20), StatusFinal }, disputed,
		},
		"disputed under older rules": {
			func(f *fixture) { f.chain.Rules, f.facts.Was = 0, StatusDisputed },
			outcome{Fail, StatusDisputed, FindingLineageConflict, FirstTry},
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := raised()
			c.arrange(f)
			d := f.decide()
			got := outcome{result: d.Checks.Amount.Result, status: d.Status, work: d.ChainWork}
			for _, cause := range d.Causes {
				got.finding += cause.Kind
			}
			if got != c.want {
				t.Fatalf("got %+v, want %+v: %s", got, c.want, d.Checks.Amount.Detail)
			}
		})
	}
}

func TestALaterRewardUndoesNoPass(t *testing.T) {
	f := raised()
	f.chain.RewardAtPayment = prunedReward
	facts := f.stamped()
	facts.Chain = slices.Concat(settled().stamped().Chain, facts.Chain)
	if d := Decide(facts, f.rules, f.horizon, f.now); d.Status != StatusFinal || d.ChainWork != NoWork {
		t.Fatalf("%+v", d)
	}
}

func TestAnOutageKeepsWhatWasReadOfTheReward(t *testing.T) {
	for _, prior := range []*RewardReading{rewardsRead(25), prunedReward} {
		merged, changed := ChainEvidence{RewardAtPayment: rewardOutage}.After(&ChainEvidence{RewardAtPayment: prior})
		if changed || merged.RewardAtPayment != prior {
			t.Errorf("%+v became %+v", prior, merged.RewardAtPayment)
		}
	}
}

func TestAWaiverCoversOnlyItsOwnUnknownAmount(t *testing.T) {
	f := raised()
	f.chain.RewardAtPayment = prunedReward
	cause := f.decide().Causes[0]
	f.facts.Waivers = []Stamped[Waiver]{{WaiverFingerprint(cause.Kind, cause.Key), Waiver{By: "controller", Reason: "agreed"}}}

	d := f.decide()
	amount := d.Checks.Amount
	if d.Status != StatusFinal || amount.Result != Skipped || !strings.HasPrefix(amount.Detail, "waived by controller: agreed") {
		t.Errorf("waived: %s, %+v", d.Status, amount)
	}

	f.chain.RewardAtPayment = rewardsRead(20)
	if d := f.decide(); d.Status != StatusDisputed {
		t.Errorf("shown to be wrong: %s", d.Status)
	}

	f.chain.RewardAtPayment, f.payment.Amount = prunedReward, NewUint256(250)
	if d := f.decide(); d.Reason != ReasonAmountUnknown {
		t.Errorf("another payment: %s (%s)", d.Status, d.Reason)
	}
}

func TestAgreedReward(t *testing.T) {
	reward := func(n uint64) *Uint256 { return new(NewUint256(n)) }
	for name, test := range map[string]struct {
		answers []*Uint256
		want    *Uint256
		agreed  bool
	}{
		"one alone":          {[]*Uint256{reward(25)}, reward(25), true},
		"two against one":    {[]*Uint256{reward(250), reward(25), reward(25)}, reward(25), true},
		"one against one":    {[]*Uint256{reward(250), reward(25)}, nil, false},
		"most see no bounty": {[]*Uint256{reward(25), nil, nil}, nil, true},
	} {
		if got, agreed := AgreedReward(test.answers); agreed != test.agreed || !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s: got %v, %t", name, got, agreed)
		}
	}
}

func TestAPassAgainstTheBountysLogIsLookedAtOnceMore(t *testing.T) {
	for age, want := range map[time.Duration]Work{0: Retry, rewardRecheckAfter: NoWork} {
		f := settled()
		f.createdAt(10, 20)
		f.chain.Time = noon.Add(-age)
		if d := f.decide(); d.Status != StatusFinal || d.ChainWork != want {
			t.Errorf("after %s it is %s, with the work %d", age, d.Status, d.ChainWork)
		}
	}
}
