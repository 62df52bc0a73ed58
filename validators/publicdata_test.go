//go:build publicdata

package validators_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/validators"
)

func readPublic(t *testing.T, name string, into any) {
	t.Helper()
	if err := json.Unmarshal(must(os.ReadFile(filepath.Join(os.Getenv("ARCV_TEST_DATA"), "arc", name))), into); err != nil {
		t.Fatal(err)
	}
}

func realCertificate(t *testing.T) (*validators.Certificate, validators.Voters) {
	t.Helper()
	var recorded struct {
		Certificate json.RawMessage
		Validators  []struct {
			Key   validators.Key `json:"public_key"`
			Power uint64         `json:"voting_power"`
		}
	}
	readPublic(t, "testnet-59326947.json", &recorded)
	var set validators.Set
	for _, entry := range recorded.Validators {
		set.Validators = append(set.Validators, validators.Validator{Key: entry.Key, Power: entry.Power, Active: true})
	}
	return must(validators.ParseCertificate(recorded.Certificate)), set.Voters()
}

func TestTheRealCertificateVerifiesAndFailsWithAnyByteChanged(t *testing.T) {
	certificate, voters := realCertificate(t)
	if err := certificate.Verify(voters); err != nil {
		t.Fatal(err)
	}
	wantRefused := func(field string, index int) {
		if certificate.Verify(voters) == nil {
			t.Errorf("it passes with byte %d of %s changed", index, field)
		}
	}
	spoilEach := func(field string, bytes []byte) {
		for i := range bytes {
			bytes[i] ^= 1
			wantRefused(field, i)
			bytes[i] ^= 1
		}
	}
	for i := range 8 {
		certificate.Height ^= 1 << (8 * i)
		wantRefused("the height", i)
		certificate.Height ^= 1 << (8 * i)
	}
	for i := range 4 {
		certificate.Round = 1 << (8 * i)
		wantRefused("the round", i)
	}
	certificate.Round = 0
	spoilEach("the hash", certificate.BlockHash[:])

	// Votes are in no order. Each takes its turn as the first, where a fault is found soonest.
	votes := certificate.Signatures
	for i := range votes {
		votes[0], votes[i] = votes[i], votes[0]
		spoilEach("an address", votes[0].Address[:])
		spoilEach("a signature", votes[0].Signature)
	}
	votes[len(votes)-1].Signature[0] ^= 1
	wantRefused("a signature that the quorum does not need", 0)
}

func TestTheRealCertificateFailsWithASignerRepeated(t *testing.T) {
	certificate, voters := realCertificate(t)
	certificate.Signatures = append(certificate.Signatures, certificate.Signatures[3])
	if err := certificate.Verify(voters); !errors.Is(err, validators.ErrRepeatedSigner) {
		t.Errorf("got %v", err)
	}
}

func TestTheRealCertificateFailsWithExactlyTwoThirds(t *testing.T) {
	certificate, voters := realCertificate(t)
	// The real total is no multiple of 3, so a validator that did not sign gets half of the signers' 29,002.
	absent := validators.Genesis(5042).Validators[0].Key
	for power, want := range map[uint64]error{14_501: validators.ErrNoQuorum, 14_500: nil} {
		voters[absent] = power
		if err := certificate.Verify(voters); !errors.Is(err, want) {
			t.Errorf("with %d absent: got %v, want %v", power, err, want)
		}
	}
}

func TestTheBuiltInSetsAreThoseOfTheGenesisFiles(t *testing.T) {
	type genesis struct {
		Storage map[common.Hash]common.Hash `json:"registry_storage"`
	}
	var recorded struct{ Mainnet, Testnet genesis }
	readPublic(t, "genesis-sets.json", &recorded)
	for chainID, file := range map[uint64]genesis{5042: recorded.Mainnet, 5042002: recorded.Testnet} {
		stored := must(validators.FromStorage(func(slots []common.Hash) (values []byte, _ error) {
			for _, slot := range slots {
				values = slices.Concat(values, file.Storage[slot].Bytes())
			}
			return values, nil
		}))
		if builtIn := validators.Genesis(chainID).Validators; !reflect.DeepEqual(stored, builtIn) {
			t.Errorf("chain %d: its genesis has %+v, and the binary %+v", chainID, stored, builtIn)
		}
	}
}
