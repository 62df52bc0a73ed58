//go:build publicdata

package receiptproof

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/chain"
)

func TestRealBlocksCanBeKept(t *testing.T) {
	result := func(name string) []byte {
		content := must(os.ReadFile(filepath.Join(os.Getenv("ARCV_TEST_DATA"), "rpc", name)))
		var reply struct{ Result json.RawMessage }
		if _, recorded, found := bytes.Cut(content, []byte("\n<< ")); found && json.Unmarshal(recorded, &reply) == nil {
			return reply.Result
		}
		return content
	}
	for _, files := range [][2]string{
		{"eth-mainnet-21925176.block.json", "eth-mainnet-21925176.receipts.json"},
		{"execapis-54.block.io", "execapis-54.receipts.io"},
	} {
		block := must(chain.ParseBlock(result(files[0]), result(files[1])))
		wantEachProved(t, block.RawHeader, block.Trie, block.Receipts)
		for i, want := range block.Receipts {
			index := uint64(i)
			got := must(must(must(Keep(block.RawHeader, block.Trie, []uint64{index})).Inclusion(index)).Open(index))
			sameBlock := got.BlockHash == block.Hash && got.Number == block.Number && got.Parent == block.Parent
			if !sameBlock || int64(got.Time) != block.Timestamp || got.Succeeded != (want.Status == 1) || len(got.Logs) != len(want.Logs) {
				t.Fatalf("receipt %d of %s reads as %+v", i, files[0], got)
			}
		}
	}
}
