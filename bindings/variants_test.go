package bindings_test

import (
	"errors"
	"math/big"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/google/go-cmp/cmp"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// story is a registry with one bounty, and a paid, a rejected and a pending dataset.
type story struct {
	node        *anvil.Node
	registry    *anvil.Registry
	submissions []anvil.Submission
	logs        []*types.Log
}

func tell(t *testing.T, variant anvil.Variant) story {
	s := story{node: must(anvil.StartNode(anvil.NodeOptions{}))}
	t.Cleanup(s.node.Close)
	s.registry = must(s.node.Deploy(variant))
	bounty := must(s.registry.CreateBounty(big.NewInt(500), 9))
	for _, letter := range []byte("abc") {
		submission := anvil.Submission{
			BountyID:    bounty,
			DataSHA256:  common.Hash{letter},
			ArweaveTxID: strings.Repeat(string(letter), 43),
			Contributor: common.Address{letter},
		}
		must(s.registry.Submit(submission))
		s.submissions = append(s.submissions, submission)
	}
	must(s.registry.Pay(variant.FirstID))
	must(s.registry.Reject(variant.FirstID + 1))
	if err := s.node.Call(&s.logs, "eth_getLogs", map[string]string{"fromBlock": "0x0"}); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s story) read(data []byte) ([]byte, error) {
	return s.node.Read(anvil.Message{From: s.node.Accounts[0], To: &s.registry.Address, Data: data})
}

func (s story) id(n int) lineage.Uint256 {
	return lineage.NewUint256(s.registry.Variant.FirstID + uint64(n))
}

func TestEveryVariantTellsTheSameStory(t *testing.T) {
	everything := reference.Features()
	features := map[string]bindings.Features{
		anvil.Reference.Name: everything,
		anvil.Faulty.Name:    everything,
		anvil.Reordered.Name: everything,
		anvil.Renamed.Name:   {BountyEvent: true, RejectionEvent: true, DatasetCount: true, Bounties: true, Submit: true},
		anvil.Minimal.Name:   {Submit: true},
	}
	for _, variant := range append([]anvil.Variant{anvil.Reference, anvil.Faulty}, anvil.Variants...) {
		t.Run(variant.Name, func(t *testing.T) {
			s, contract := tell(t, variant), must(bindings.Fit(variant.Spec()))
			if got := contract.Features(); got != features[variant.Name] {
				t.Fatalf("got features %+v", got)
			}
			s.checkEvents(t, contract)
			s.checkState(t, contract)
			s.checkPreflight(t, contract)
		})
	}
}

func (s story) checkEvents(t *testing.T, contract *bindings.Contract) {
	var got, want []lineage.Event
	reward := lineage.NewUint256(500)
	if contract.Features().BountyEvent {
		want = append(want, lineage.Event{
			Kind:        lineage.BountyCreated,
			BountyID:    s.id(0),
			Account:     s.node.Accounts[0],
			Amount:      reward,
			TargetCount: lineage.NewUint256(9),
		})
	}
	for n, sent := range s.submissions {
		e := lineage.Event{
			Kind:        lineage.DatasetSubmitted,
			DatasetID:   s.id(n),
			BountyID:    s.id(0),
			Account:     sent.Contributor,
			DataSHA256:  sent.DataSHA256,
			ArweaveTxID: sent.ArweaveTxID,
		}
		if s.registry.Variant.Name == anvil.Reordered.Name {
			e.ArweaveTxID, e.ArweaveTxIDHash = "", crypto.Keccak256Hash([]byte(sent.ArweaveTxID))
		}
		want = append(want, e)
	}
	want = append(want, lineage.Event{Kind: lineage.DatasetPaid, DatasetID: s.id(0), Account: s.submissions[0].Contributor, Amount: reward})
	if contract.Features().RejectionEvent {
		want = append(want, lineage.Event{Kind: lineage.DatasetRejected, DatasetID: s.id(1)})
	}

	for _, log := range s.logs {
		log.TxIndex += 5 // Every index would be 0 otherwise.
		e, ours, err := contract.Decode(log)
		if err != nil || contract.Describe(log.Topics, log.Data).Name == "" {
			t.Fatalf("log %+v: %v", log, err)
		}
		if !ours {
			continue
		}
		block := finality.BlockRef{Number: log.BlockNumber, Hash: log.BlockHash}
		position := lineage.Position{Block: block, TxIndex: 5, LogIndex: uint64(log.Index)}
		if e.Position != position || e.TxHash != log.TxHash || e.Timestamp == 0 || e.Timestamp != int64(log.BlockTimestamp) {
			t.Errorf("log %+v became %+v", log, e)
		}
		e.Position, e.TxHash, e.Timestamp = lineage.Position{}, common.Hash{}, 0
		got = append(got, e)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func (s story) checkState(t *testing.T, contract *bindings.Contract) {
	for n, status := range []lineage.RecordStatus{lineage.RecordPaid, lineage.RecordRejected, lineage.RecordPending, lineage.RecordNone} {
		want := lineage.Record{Status: status}
		if status != lineage.RecordNone {
			sent := s.submissions[n]
			want.BountyID, want.Contributor = s.id(0), sent.Contributor
			want.DataSHA256, want.ArweaveTxID = sent.DataSHA256, sent.ArweaveTxID
		}
		call := contract.DatasetCalls(s.id(n))[0]
		if got, err := contract.DecodeDataset(must(s.read(call))); got != want {
			t.Errorf("got %+v (%v), want %+v", got, err, want)
		}
	}
	for _, call := range contract.CountCalls() {
		if got, err := contract.DecodeCount(must(s.read(call))); got != lineage.NewUint256(3) {
			t.Errorf("counted %s datasets (%v)", got, err)
		}
	}
	for _, call := range contract.BountyCalls(s.id(0)) {
		want := lineage.BountyRecord{Sponsor: &s.node.Accounts[0], Reward: new(lineage.NewUint256(500))}
		if s.registry.Variant.Name != anvil.Renamed.Name {
			want.TargetCount = new(lineage.NewUint256(9))
			want.PendingCount, want.PaidCount = new(lineage.NewUint256(1)), new(lineage.NewUint256(1))
		}
		if diff := cmp.Diff(want, must(contract.DecodeBounty(must(s.read(call))))); diff != "" {
			t.Error(diff)
		}
	}
}

func (s story) checkPreflight(t *testing.T, contract *bindings.Contract) {
	taken, freshDigest, freshID := s.submissions[0], common.Hash{'z'}, strings.Repeat("z", 43)
	isUsed := func(call []byte) bool { return must(contract.DecodeBool(must(s.read(call)))) }
	for _, c := range []struct {
		digest       common.Hash
		id, reverted string
	}{
		{freshDigest, freshID, ""},
		{taken.DataSHA256, freshID, "DuplicateHash"},
		{freshDigest, taken.ArweaveTxID, "DuplicateArweaveTxId"},
	} {
		_, err := s.read(must(contract.SubmitCall(s.id(0), c.digest, c.id, taken.Contributor)))
		reverted := ""
		if revert, refused := errors.AsType[*anvil.RevertError](err); refused {
			reverted = contract.RevertName(revert.Data)
		}
		if reverted != c.reverted || (err == nil) != (c.reverted == "") {
			t.Errorf("got %v, want revert %q", err, c.reverted)
		}
		if call := contract.UsedHashCall(c.digest); call != nil && isUsed(call) != (c.digest != freshDigest) {
			t.Errorf("wrong reservation of %s", c.digest)
		}
		if call := contract.UsedArweaveTxIDCall(c.id); call != nil && isUsed(call) != (c.id != freshID) {
			t.Errorf("wrong reservation of %s", c.id)
		}
	}
}

func TestReferenceABIReadsNothingFromAnotherContract(t *testing.T) {
	for _, variant := range anvil.Variants {
		s := tell(t, variant)
		for _, log := range s.logs {
			if e, ours, err := reference.Decode(log); ours && err == nil {
				t.Errorf("%s: decoded %+v", variant.Name, e)
			}
		}
		call := reference.DatasetCalls(s.id(0))[0]
		if ret, err := s.read(call); err == nil {
			if record, err := reference.DecodeDataset(ret); !errors.Is(err, bindings.ErrWrongABI) {
				t.Errorf("%s: got %+v, %v", variant.Name, record, err)
			}
		}
	}
}
