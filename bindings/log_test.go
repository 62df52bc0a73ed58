package bindings_test

import (
	"bytes"
	"errors"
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
		packed := must(declared.Inputs.NonIndexed().Pack(data...))
		return &types.Log{Topics: append([]common.Hash{declared.ID}, topics...), Data: packed}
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

// checkExact fails if the decoders disagree about a log, or accept one that is not the encoding of what they read.
func checkExact(t rapid.TB, log *types.Log) (decoded bool) {
	event, ours, err := reference.Decode(log)
	other, otherOurs, otherErr := bothDecoders["supplied"].Decode(log)
	if other != event || otherOurs != ours || (otherErr == nil) != (err == nil) {
		t.Fatalf("log %x %x:\nreference %+v, %v\nsupplied  %+v, %v", log.Topics, log.Data, event, err, other, otherErr)
	}
	if err != nil && !errors.Is(err, bindings.ErrWrongABI) {
		t.Fatalf("got %v, want ErrWrongABI", err)
	}
	if !ours || err != nil {
		return false
	}
	if again := pack(event); !sameContent(again, log) {
		t.Fatalf("log %x %x is not the encoding of %+v", log.Topics, log.Data, event)
	}
	return true
}

func sameContent(a, b *types.Log) bool {
	return slices.Equal(a.Topics, b.Topics) && bytes.Equal(a.Data, b.Data)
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

func TestBothDecodersAcceptExactLogsAndNoOthers(t *testing.T) {
	blob := func(t *rapid.T, size int) []byte { return rapid.SliceOfN(rapid.Byte(), 0, size).Draw(t, "bytes") }
	rapid.Check(t, func(t *rapid.T) {
		for _, kind := range kinds {
			log := pack(lineage.Event{
				Kind: kind, DatasetID: lineage.Uint256FromBytes(blob(t, 32)), BountyID: lineage.Uint256FromBytes(blob(t, 32)),
				Amount: lineage.Uint256FromBytes(blob(t, 32)), TargetCount: lineage.Uint256FromBytes(blob(t, 32)),
				Account: common.BytesToAddress(blob(t, 20)), DataSHA256: common.BytesToHash(blob(t, 32)), ArweaveTxID: string(blob(t, 100)),
			})
			if !checkExact(t, log) {
				t.Fatalf("log %x %x does not decode", log.Topics, log.Data)
			}
			checkExact(t, &types.Log{Topics: log.Topics, Data: spoil(t, bytes.Clone(log.Data))})
			checkExact(t, &types.Log{Topics: toTopics(spoil(t, fromTopics(log.Topics))), Data: log.Data})
		}
	})
}

func FuzzDecode(f *testing.F) {
	for _, kind := range kinds {
		log := pack(lineage.Event{Kind: kind, Amount: lineage.NewUint256(7), ArweaveTxID: "id"})
		f.Add(fromTopics(log.Topics), log.Data)
	}
	f.Fuzz(func(t *testing.T, topics, data []byte) {
		checkExact(t, &types.Log{Topics: toTopics(topics), Data: data})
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
		"word 3 of the data has stray bits":   func(log *types.Log) { log.Data[len(log.Data)-1] = 1 },
		"word 1 of the data":                  func(log *types.Log) { log.Data[63] = 0 },
		"has 2 indexed fields, and the ABI 3": func(log *types.Log) { log.Topics = log.Topics[:3] },
	} {
		log := pack(lineage.Event{Kind: lineage.DatasetSubmitted, ArweaveTxID: "id"})
		log.BlockNumber, log.Index = 12, 3
		change(log)
		for _, contract := range bothDecoders {
			_, _, err := contract.Decode(log)
			wantError(t, err, want, "log 3 of block 12", "--abi")
		}
	}
}

// exercise hands data to every decoder, none of which may panic.
func exercise(contract *bindings.Contract, data []byte) {
	for _, kind := range kinds {
		for _, topic := range contract.Topics(kind) {
			for indexed := range 4 {
				topics := append([]common.Hash{topic}, make([]common.Hash, indexed)...)
				_, _, _ = contract.Decode(&types.Log{Topics: topics, Data: data})
				contract.Describe(topics, data)
			}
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
