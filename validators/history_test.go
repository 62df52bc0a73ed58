package validators_test

import (
	"errors"
	"reflect"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/validators"
)

// changingChain has one change in each of its blocks 1 to 5, and none in block 6.
func changingChain() *genchain.Chain {
	chain := genchain.New(genchain.Config{Validators: genchain.Validators("a", "b", "c")})
	chain.Mine(genchain.RegisterValidator{Name: "d", Power: 1})
	chain.Mine(genchain.ActivateValidator(4))
	chain.Mine(genchain.SetValidatorPower{ID: 4, Power: 50_000})
	chain.Mine(genchain.RemoveValidator(1), genchain.RegisterValidator{Name: "e", Power: 3})
	chain.Mine(genchain.RemoveValidator(2))
	chain.Mine()
	return chain
}

func certificateOf(block *genchain.Block) *validators.Certificate {
	return must(validators.ParseCertificate(genchain.Certificate(block.Number, block.Hash, block.Parent().Validators())))
}

func changeIn(block *genchain.Block) validators.Change {
	return validators.Change{Certificate: *certificateOf(block), Events: validators.EventsIn(block.Logs()...)}
}

func setAfter(block *genchain.Block) validators.Set {
	return *must(validators.ParseFile(block.ValidatorFile()))
}

// follow takes the changes in these blocks, as if no other block had any.
func follow(t *testing.T, chain *genchain.Chain, heights ...uint64) *validators.History {
	t.Helper()
	history := &validators.History{}
	history.Pin(setAfter(chain.Block(0)))
	for _, height := range heights {
		history.Advance(height - 1)
		if err := history.Take(changeIn(chain.Block(height))); err != nil {
			t.Fatalf("block %d: %v", height, err)
		}
	}
	return history
}

func TestAChangeCountsFromTheNextBlock(t *testing.T) {
	chain := changingChain()
	history := follow(t, chain, 1, 2, 3, 4, 5)
	for height := uint64(1); height <= 6; height++ {
		if got, want := *must(history.At(height)), setAfter(chain.Block(height-1)); !reflect.DeepEqual(got, want) {
			t.Errorf("block %d is signed by %+v, want %+v", height, got, want)
		}
	}
	for _, height := range []uint64{0, 7} {
		if _, err := history.At(height); !errors.Is(err, validators.ErrSetUnknown) {
			t.Errorf("block %d: got %v", height, err)
		}
	}
}

func TestANewSetCannotCertifyItsOwnChange(t *testing.T) {
	chain := changingChain()
	history, block := follow(t, chain, 1, 2), chain.Block(3)
	change := changeIn(block)
	change.Certificate = *must(validators.ParseCertificate(genchain.Certificate(block.Number, block.Hash, block.Validators()[3:])))
	if err := history.Take(change); !errors.Is(err, validators.ErrNoQuorum) || history.HasChange(3) {
		t.Errorf("got %v", err)
	}
}

func TestAnActivationShowsAMissedRegistration(t *testing.T) {
	chain := changingChain()
	history := follow(t, chain)
	history.Advance(1)
	err := history.Take(changeIn(chain.Block(2)))
	if !errors.Is(err, validators.ErrMissedEvent) || !validators.ProblemOf(2, err).MayBeMissedEvent {
		t.Errorf("got %v", err)
	}
}

func TestAMissedChangeKeepsOnlyTheLaterOnesThatStillVerify(t *testing.T) {
	chain := changingChain()
	history := follow(t, chain, 1, 2, 4)
	if err := history.Take(changeIn(chain.Block(3))); err != nil || !history.HasChange(4) {
		t.Errorf("an honest change was lost: %v", err)
	}

	// The validators that block 3 made a minority sign a change of their own.
	history = follow(t, chain, 1, 2)
	history.Advance(3)
	forged := validators.Change{Certificate: *signed(4, genchain.Validators("a", "b", "c")...)}
	if err := errors.Join(history.Take(forged), history.Take(changeIn(chain.Block(3)))); err != nil {
		t.Fatal(err)
	}
	if history.HasChange(4) || history.Last().Through != 3 {
		t.Errorf("the forged change stands: %+v", history)
	}
}

func TestAnUpgradeCertifiesNothingUntilTheNextPin(t *testing.T) {
	chain := changingChain()
	upgrade := chain.Mine(genchain.UpgradeValidatorRegistry{})
	history := follow(t, chain, 1, 2, 3, 4, 5, upgrade.Number)
	if err := history.Verify(certificateOf(chain.Mine())); !errors.Is(err, validators.ErrUpgraded) {
		t.Errorf("after the upgrade: got %v", err)
	}
	history.Pin(setAfter(chain.Head()))
	for height, want := range map[uint64]bool{3: true, upgrade.Number: true, upgrade.Number + 1: false, upgrade.Number + 2: true} {
		if history.Trusts(height) != want {
			t.Errorf("block %d: trusted is not %t", height, want)
		}
	}
	if _, upgraded := history.UpgradedAt(); upgraded {
		t.Error("the new pin is still held back")
	}
}

func TestAPinThatRefutesTheHistoryKeepsWhatStateBoreOut(t *testing.T) {
	chain := changingChain()
	history := follow(t, chain, 1, 2)
	history.NoteAgreement()
	history.Advance(6)
	history.NoteDifference("node")
	if !history.Trusts(3) || history.Trusts(4) {
		t.Error("a difference must hold back the blocks after the last agreement, and no others")
	}
	history.Pin(setAfter(chain.Block(5)))
	for height, want := range map[uint64]bool{3: true, 4: false, 5: false, 6: true, 7: true} {
		if history.Trusts(height) != want {
			t.Errorf("block %d: trusted is not %t", height, want)
		}
	}
}

func TestAnEventInAnotherFormatCountsAsAnUpgrade(t *testing.T) {
	chain := changingChain()
	upgraded := []validators.Event{{Kind: validators.Upgraded}}
	for name, c := range map[string]struct {
		spoil func(*types.Log)
		want  []validators.Event
	}{
		"more data":       {func(log *types.Log) { log.Data = append(log.Data, 0) }, upgraded},
		"less data":       {func(log *types.Log) { log.Data = log.Data[:31] }, upgraded},
		"a huge power":    {func(log *types.Log) { log.Data[0] = 1 }, upgraded},
		"no id":           {func(log *types.Log) { log.Topics = log.Topics[:1] }, upgraded},
		"another emitter": {func(log *types.Log) { log.Address = common.Address{1} }, nil},
		"another event":   {func(log *types.Log) { log.Topics[0] = common.Hash{1} }, nil},
	} {
		for height := uint64(1); height <= 4; height++ {
			log := chain.Block(height).Logs()[0]
			c.spoil(log)
			if got := validators.EventsIn(log); !reflect.DeepEqual(got, c.want) {
				t.Errorf("%s in block %d: got %+v", name, height, got)
			}
		}
	}
}

func FuzzRegistryData(f *testing.F) {
	log := changingChain().Block(1).Logs()[0]
	f.Add(log.Data)
	f.Fuzz(func(t *testing.T, data []byte) {
		if events := validators.EventsIn(&types.Log{Address: log.Address, Topics: log.Topics, Data: data}); len(events) != 1 {
			t.Errorf("one log gives %d events", len(events))
		}
		if voters, err := validators.DecodeActiveSet(data); err == nil && len(voters) == 0 {
			t.Error("a set with no voters was taken")
		}
	})
}
