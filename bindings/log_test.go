package bindings_test

import (
	"bytes"
	"errors"
	"math/big"
	"slices"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"pgregory.net/rapid"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var (
	generated    = bindings.NewRegistry()
	referenceABI = must(bindings.RegistryMetaData.ParseABI())
	kinds        = []lineage.EventKind{lineage.BountyCreated, lineage.DatasetSubmitted, lineage.DatasetPaid, lineage.DatasetRejected}
)

// pack encodes an event of the reference with go-ethereum, keeping only the fields of its kind.
func pack(e lineage.Event) *types.Log {
	build := func(name string, topics []common.Hash, data ...any) *types.Log {
		declared := referenceABI.Events[name]
		return &types.Log{Topics: append([]common.Hash{declared.ID}, topics...), Data: must(declared.Inputs.NonIndexed().Pack(data...))}
	}
	dataset, bounty, account := e.DatasetID.Bytes32(), e.BountyID.Bytes32(), common.BytesToHash(e.Account[:])
	switch e.Kind {
	case lineage.BountyCreated:
		return build("BountyCreated", []common.Hash{bounty, account}, e.Amount.Big(), e.TargetCount.Big())
	case lineage.DatasetSubmitted:
		return build("DatasetSubmitted", []common.Hash{dataset, bounty, account}, e.DataSHA256, e.ArweaveTxID)
	case lineage.DatasetPaid:
		return build("DatasetPaid", []common.Hash{dataset, account}, e.Amount.Big())
	default:
		return build("DatasetRejected", []common.Hash{dataset})
	}
}

func number(n *big.Int) lineage.Uint256 {
	if n == nil {
		return lineage.Uint256{}
	}
	return lineage.Uint256FromBytes(n.Bytes())
}

// abigenDecode is the slow way to a strict decoder: abigen's, then packing again and comparing.
func abigenDecode(log *types.Log) (event lineage.Event, exact bool) {
	if e, err := generated.UnpackBountyCreatedEvent(log); err == nil {
		event = lineage.Event{Kind: lineage.BountyCreated, BountyID: number(e.BountyId), Account: e.Sponsor, Amount: number(e.Reward), TargetCount: number(e.TargetCount)}
	} else if e, err := generated.UnpackDatasetSubmittedEvent(log); err == nil {
		event = lineage.Event{Kind: lineage.DatasetSubmitted, DatasetID: number(e.DatasetId), BountyID: number(e.BountyId), DataSHA256: e.DataSha256, ArweaveTxID: e.ArweaveTxId, Account: e.Contributor}
	} else if e, err := generated.UnpackDatasetPaidEvent(log); err == nil {
		event = lineage.Event{Kind: lineage.DatasetPaid, DatasetID: number(e.DatasetId), Account: e.Contributor, Amount: number(e.Amount)}
	} else if e, err := generated.UnpackDatasetRejectedEvent(log); err == nil {
		event = lineage.Event{Kind: lineage.DatasetRejected, DatasetID: number(e.DatasetId)}
	} else {
		return lineage.Event{}, false
	}
	if again := pack(event); !slices.Equal(again.Topics, log.Topics) || !bytes.Equal(again.Data, log.Data) {
		return lineage.Event{}, false
	}
	return event, true
}

func agreeWithAbigen(t rapid.TB, log *types.Log) {
	want, exact := abigenDecode(log)
	got, ours, err := reference.Decode(log)
	if got != want || exact != (ours && err == nil) || err != nil && !errors.Is(err, bindings.ErrWrongABI) {
		t.Fatalf("log %x %x:\ngot  %+v, ours %t, %v\nwant %+v, exact %t", log.Topics, log.Data, got, ours, err, want, exact)
	}
}

// spoil changes data in one of the ways that a wrong ABI does, or leaves it alone.
func spoil(t *rapid.T, data []byte) []byte {
	switch how := rapid.IntRange(0, 4).Draw(t, "how"); {
	case how == 0:
		return append(data, make([]byte, rapid.IntRange(1, 64).Draw(t, "extra"))...)
	case how == 1:
		return data[:rapid.IntRange(0, len(data)).Draw(t, "length")]
	case how < 4 && len(data) > 0:
		at := 32*rapid.IntRange(0, len(data)/32-1).Draw(t, "word") + 31 - rapid.IntRange(0, 31).Draw(t, "byte")
		data[at] = rapid.Byte().Draw(t, "value")
	}
	return data
}

func TestDecodeAgreesWithAbigen(t *testing.T) {
	blob := func(t *rapid.T, size int) []byte { return rapid.SliceOfN(rapid.Byte(), 0, size).Draw(t, "bytes") }
	rapid.Check(t, func(t *rapid.T) {
		for _, kind := range kinds {
			log := pack(lineage.Event{
				Kind: kind, DatasetID: lineage.Uint256FromBytes(blob(t, 32)), BountyID: lineage.Uint256FromBytes(blob(t, 32)),
				Amount: lineage.Uint256FromBytes(blob(t, 32)), TargetCount: lineage.Uint256FromBytes(blob(t, 32)),
				Account: common.BytesToAddress(blob(t, 20)), DataSHA256: common.BytesToHash(blob(t, 32)), ArweaveTxID: string(blob(t, 100)),
			})
			agreeWithAbigen(t, log)
			agreeWithAbigen(t, &types.Log{Topics: log.Topics, Data: spoil(t, bytes.Clone(log.Data))})
			agreeWithAbigen(t, &types.Log{Topics: toTopics(spoil(t, fromTopics(log.Topics))), Data: log.Data})
		}
	})
}

func FuzzDecode(f *testing.F) {
	for _, kind := range kinds {
		log := pack(lineage.Event{Kind: kind, Amount: lineage.NewUint256(7), ArweaveTxID: "id"})
		f.Add(fromTopics(log.Topics), log.Data)
	}
	f.Fuzz(func(t *testing.T, topics, data []byte) {
		agreeWithAbigen(t, &types.Log{Topics: toTopics(topics), Data: data})
	})
}

func fromTopics(topics []common.Hash) (flat []byte) {
	for _, topic := range topics {
		flat = append(flat, topic[:]...)
	}
	return flat
}

func toTopics(flat []byte) (topics []common.Hash) {
	for chunk := range slices.Chunk(flat, 32) {
		topics = append(topics, common.BytesToHash(chunk))
	}
	return topics
}

func TestWhatAbigenLetsPassIsRefused(t *testing.T) {
	for want, change := range map[string]func(*types.Log){
		"ends too early":                      func(log *types.Log) { log.Data = nil },
		"32 bytes are left over":              func(log *types.Log) { log.Data = append(log.Data, make([]byte, 32)...) },
		"topic 3 is not a clean address":      func(log *types.Log) { log.Topics[3][0] = 1 },
		"bits set beyond its type":            func(log *types.Log) { log.Data[len(log.Data)-1] = 1 },
		"an offset does not point":            func(log *types.Log) { log.Data[63] = 0 },
		"has 2 indexed fields, and the ABI 3": func(log *types.Log) { log.Topics = log.Topics[:3] },
	} {
		log := pack(lineage.Event{Kind: lineage.DatasetSubmitted, ArweaveTxID: "id"})
		log.BlockNumber, log.Index = 12, 3
		change(log)
		_, _, err := reference.Decode(log)
		wantError(t, err, want, "log 3 of block 12", "--abi")
	}
}

// exercise hands data to every decoder, none of which may panic.
func exercise(contract *bindings.Contract, data []byte) {
	for _, kind := range kinds {
		topic, _ := contract.Topic(kind)
		for indexed := range 4 {
			_, _, _ = contract.Decode(&types.Log{Topics: append([]common.Hash{topic}, make([]common.Hash, indexed)...), Data: data})
			contract.Describe(append([]common.Hash{topic}, make([]common.Hash, indexed)...), data)
		}
	}
	_, _ = contract.DecodeDataset(data)
	_, _, _ = contract.RawDataset(data)
	_, _ = contract.DecodeBounty(data)
	_, _ = contract.DecodeCount(data)
	_, _ = contract.DecodeBool(data)
	_, _ = contract.SubmitCall(lineage.NewUint256(1), common.Hash{}, string(data), common.Address{})
	contract.UsedArweaveTxIDCall(string(data))
	contract.RevertName(data)
}
