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
	encoded, _, err := walk(recorded.Root, recorded.TxIndex, byHash(recorded.Proof))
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
	usdc := common.HexToAddress("0x3600000000000000000000000000000000000000")
	for token, want := range map[common.Address]uint64{{}: 1_159_398e12, usdc: 1_159_398} {
		transfers := chain.Asset{ChainID: 5042, Token: token}.Transfers(receipt.Logs)
		payment := lineage.Event{Kind: lineage.DatasetPaid, Account: recipient, Amount: lineage.NewUint256(want)}
		// The one transfer backs the first of two such payments, and leaves nothing for the second.
		events := []lineage.Event{payment, payment}
		first, second := lineage.Received(events, 0, transfers, sender), lineage.Received(events, 1, transfers, sender)
		if first != payment.Amount || !second.IsZero() {
			t.Errorf("in %s: %s and %s were received, want %d and 0", lineage.CurrencyName(token), first, second, want)
		}
	}
}
