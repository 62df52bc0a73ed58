package validators_test

import (
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/validators"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func setOf(members []genchain.Validator) *validators.Set {
	set := &validators.Set{ChainID: genchain.ArcChainID}
	for i, member := range members {
		validator := validators.Validator{ID: uint64(i + 1), Key: validators.Key(member.PublicKey()), Power: member.Power, Active: true}
		set.Validators = append(set.Validators, validator)
	}
	return set
}

func signed(height uint64, signers ...genchain.Validator) *validators.Certificate {
	return must(validators.ParseCertificate(genchain.Certificate(height, common.Hash{1}, signers)))
}

func TestQuorumGoesByPower(t *testing.T) {
	for name, c := range map[string]struct {
		powers  []uint64
		signers []int
		want    error
	}{
		"all":                    {[]uint64{1, 1, 1}, []int{2, 0, 1}, nil},
		"exactly two thirds":     {[]uint64{1, 1, 1}, []int{0, 1}, validators.ErrNoQuorum},
		"just over two thirds":   {[]uint64{1000, 1001, 1000}, []int{0, 1}, nil},
		"two thirds, rounded":    {[]uint64{6, 4}, []int{0}, validators.ErrNoQuorum},
		"one heavy signer":       {[]uint64{7, 1, 1, 1}, []int{0}, nil},
		"many light signers":     {[]uint64{7, 1, 1, 1}, []int{1, 2, 3}, validators.ErrNoQuorum},
		"a total beyond 64 bits": {[]uint64{math.MaxUint64, 2}, []int{1}, validators.ErrNoQuorum},
		"a signer twice":         {[]uint64{1, 1, 1}, []int{0, 1, 1}, validators.ErrRepeatedSigner},
		"a signer with no power": {[]uint64{1, 0}, []int{0, 1}, validators.ErrUnknownSigner},
	} {
		members := genchain.Validators("a", "b", "c", "d")[:len(c.powers)]
		for i, power := range c.powers {
			members[i].Power = power
		}
		var signers []genchain.Validator
		for _, i := range c.signers {
			signers = append(signers, members[i])
		}
		if err := signed(7, signers...).Verify(setOf(members).Voters()); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestInactiveValidatorsAndInvalidKeysAreNoPartOfTheTotal(t *testing.T) {
	members := genchain.Validators("a", "b", "c")
	set := setOf(members)
	set.Validators[1].Active = false
	set.Validators[2].Key = validators.Key{2} // no point of the curve has this coordinate
	if err := signed(7, members[0]).Verify(set.Voters()); err != nil {
		t.Error(err)
	}
}

func TestUnknownFormatsAreRefused(t *testing.T) {
	valid := string(genchain.Certificate(7, common.Hash{1}, genchain.Validators("a")))
	for name, answer := range map[string]string{
		"a negative round":       strings.Replace(valid, `"round":0`, `"round":-1`, 1),
		"a round beyond 32 bits": strings.Replace(valid, `"round":0`, `"round":4294967296`, 1),
		"a height in hex":        strings.Replace(valid, `"height":7`, `"height":"0x7"`, 1),
		"a longer signature":     strings.Replace(valid, `"signature":"`, `"signature":"AAAA`, 1),
		"an aggregate signature": strings.Replace(valid, `"signatures"`, `"aggregate"`, 1),
		"no object":              `[]`,
		"too many bytes":         valid + strings.Repeat(" ", 1<<20),
	} {
		if _, err := validators.ParseCertificate([]byte(answer)); !errors.Is(err, validators.ErrUnknownFormat) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func FuzzParseCertificate(f *testing.F) {
	members := genchain.Validators("a", "b")
	voters, original := setOf(members).Voters(), signed(7, members...)
	f.Add(genchain.Certificate(7, common.Hash{1}, members))
	f.Add([]byte(`{"height":1,"round":-1,"signatures":[null]}`))
	f.Fuzz(func(t *testing.T, answer []byte) {
		certificate, err := validators.ParseCertificate(answer)
		if err != nil {
			return
		}
		if again := must(validators.ParseCertificate(must(json.Marshal(certificate)))); !reflect.DeepEqual(again, certificate) {
			t.Errorf("%+v reads back as %+v", certificate, again)
		}
		if certificate.Verify(voters) == nil && (certificate.Block() != original.Block() || certificate.Round != 0) {
			t.Errorf("%+v passes, and nobody signed it", certificate)
		}
	})
}
