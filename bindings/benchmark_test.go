package bindings_test

import (
	"math/big"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func usualLog(kind lineage.EventKind) *types.Log {
	return pack(lineage.Event{
		Kind:        kind,
		DatasetID:   lineage.NewUint256(12345),
		BountyID:    lineage.NewUint256(12),
		Account:     common.Address{1},
		Amount:      lineage.NewUint256(1e18),
		DataSHA256:  common.Hash{2},
		ArweaveTxID: strings.Repeat("a", 43),
	})
}

func BenchmarkDecode(b *testing.B) {
	outputs := referenceABI.Methods["datasets"].Outputs
	record := must(outputs.Pack(big.NewInt(1), common.Hash{}, strings.Repeat("a", 43), common.Address{}, uint8(2)))
	for name, contract := range bothDecoders {
		for _, kind := range []lineage.EventKind{lineage.DatasetSubmitted, lineage.DatasetPaid} {
			log := usualLog(kind)
			b.Run(name+"/"+string(kind), func(b *testing.B) {
				for b.Loop() {
					if _, _, err := contract.Decode(log); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		b.Run(name+"/state", func(b *testing.B) {
			for b.Loop() {
				contract.DatasetCalls(lineage.NewUint256(12345))
				must(contract.DecodeDataset(record))
			}
		})
	}
}

func BenchmarkDescribe(b *testing.B) {
	for _, kind := range []lineage.EventKind{lineage.DatasetSubmitted, lineage.DatasetPaid} {
		log := usualLog(kind)
		b.Run(string(kind), func(b *testing.B) {
			for b.Loop() {
				if reference.Describe(log.Topics, log.Data).Name == "" {
					b.Fatal("the log is unknown")
				}
			}
		})
	}
}
