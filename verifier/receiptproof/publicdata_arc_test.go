//go:build publicdata

package receiptproof

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/core/types"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func TestARealArcReceiptPassesTheTransferRule(t *testing.T) {
	var recorded struct {
		Root    common.Hash `json:"receipts_root"`
		TxIndex uint64      `json:"transaction_index"`
		Proof   []hexutil.Bytes
	}
	content := must(os.ReadFile(filepath.Join(os.Getenv("ARCV_TEST_DATA"), "arc", "testnet-receipt-59327040.json")))
	if err := json.Unmarshal(content, &recorded); err != nil {
		t.Fatal(err)
	}
	encoded, _, err := walk(recorded.Root, recorded.TxIndex, recorded.Proof)
	if err != nil {
		t.Fatal(err)
	}
	var receipt types.Receipt
	if err := receipt.UnmarshalBinary(encoded); err != nil {
		t.Fatal(err)
	}

	// The receipt logs 1.159398 USDC twice: from the system with 18 decimals, and from the token with 6.
	sender := common.HexToAddress("0x0400618038622d1236e048b6b732ccd8ffd903ad")
	recipient := common.HexToAddress("0x8683b2b372d823e3f44848029b5dcb6fb323a1b9")
	transfers := chain.NativeTransfers(&receipt)
	for amount, want := range map[uint64]bool{1_159_398e12: true, 1_159_398e12 + 1: false, 1_159_398: false} {
		payment := &lineage.Event{Kind: lineage.DatasetPaid, Account: recipient, Amount: lineage.NewUint256(amount)}
		if got := lineage.HasTransfer(payment, nil, transfers, sender); got != want {
			t.Errorf("a payment of %d: backed is %t, want %t", amount, got, want)
		}
	}
}
