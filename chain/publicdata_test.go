//go:build publicdata

package chain

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/valyala/fastjson"
)

func publicResult(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(os.Getenv("ARCV_TEST_DATA"), "rpc", name))
	if err != nil {
		t.Fatal(err)
	}
	if _, reply, recorded := bytes.Cut(data, []byte("\n<< ")); recorded {
		return must(fastjson.ParseBytes(reply)).Get("result").MarshalTo(nil)
	}
	return must(fastjson.ParseBytes(data)).MarshalTo(nil)
}

// spoil returns copies of text, each with the last digit changed in one of the first values of the field.
func spoil(text []byte, field string) (copies [][]byte) {
	for _, at := range regexp.MustCompile(`"`+field+`":\[?"0x[0-9a-f]+`).FindAllIndex(text, 3) {
		spoilt, last := slices.Clone(text), at[1]-1
		if spoilt[last] = '0'; text[last] == '0' {
			spoilt[last] = '1'
		}
		copies = append(copies, spoilt)
	}
	return copies
}

func TestRealBlocks(t *testing.T) {
	for headerFile, receiptsFile := range map[string]string{
		"eth-mainnet-21925176.block.json": "eth-mainnet-21925176.receipts.json",
		"execapis-54.block.io":            "execapis-54.receipts.io",
	} {
		t.Run(headerFile, func(t *testing.T) {
			header, receipts := publicResult(t, headerFile), publicResult(t, receiptsFile)
			block := must(ParseBlock(header, receipts))
			if block.Unproved != nil {
				t.Fatal(block.Unproved)
			}
			for i, receipt := range block.Receipts {
				if !bytes.Equal(encodeReceipt(receipt, nil), must(receipt.MarshalBinary())) {
					t.Errorf("receipt %d is not encoded as go-ethereum does", i)
				}
			}
			for _, field := range []string{
				"parentHash", "sha3Uncles", "miner", "stateRoot", "transactionsRoot", "receiptsRoot", "logsBloom", "difficulty",
				"number", "gasLimit", "gasUsed", "timestamp", "mixHash", "baseFeePerGas", "withdrawalsRoot", "blobGasUsed",
				"excessBlobGas", "parentBeaconBlockRoot",
			} {
				if got := must(ParseBlock(spoil(header, field)[0], receipts)); !errors.Is(got.Unproved, ErrHeaderHash) {
					t.Errorf("with %s changed: %v", field, got.Unproved)
				}
			}
			for _, field := range []string{"type", "status", "cumulativeGasUsed", "logsBloom", "address", "topics", "data"} {
				copies := spoil(receipts, field)
				if len(copies) == 0 {
					t.Errorf("no %s to change", field)
				}
				for _, spoilt := range copies {
					if got := must(ParseBlock(header, spoilt)); !errors.Is(got.Unproved, ErrReceiptsRoot) {
						t.Errorf("with %s changed: %v", field, got.Unproved)
					}
				}
			}
		})
	}
}
