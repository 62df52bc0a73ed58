package chain

import (
	"fmt"
	"math/big"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
)

func TestEachTransferOfAnAssetCountsOnce(t *testing.T) {
	token := common.Address{0x70}
	transfer := func(by common.Address, amount int64) *types.Log {
		topics := []common.Hash{transferTopic, {31: 1}, {31: 2}}
		return &types.Log{Address: by, Topics: topics, Data: common.BigToHash(big.NewInt(amount)).Bytes()}
	}
	collectible := &types.Log{Address: token, Topics: []common.Hash{transferTopic, {31: 1}, {31: 2}, {31: 8}}}
	logs := []*types.Log{
		transfer(emitter, 5e12), transfer(arcUSDC, 5), transfer(emitter, 6e12+1), transfer(arcUSDC, 5), transfer(token, 7), collectible,
	}
	for asset, want := range map[Asset]string{
		{ChainID: arcMainnetID}:                 "[5000000000000 6000000000001], and 3 of other tokens",
		{ChainID: arcMainnetID, Token: arcUSDC}: "[5 6 5], and 1 of other tokens",
		{ChainID: arcMainnetID, Token: token}:   "[7], and 2 of other tokens",
		{ChainID: 1, Token: arcUSDC}:            "[5 5], and 1 of other tokens",
		{ChainID: 1}:                            "[], and 3 of other tokens",
	} {
		var amounts []string
		for _, transfer := range asset.Transfers(logs) {
			amounts = append(amounts, transfer.Amount.String())
		}
		if got := fmt.Sprintf("%v, and %d of other tokens", amounts, len(asset.OtherTokens(logs))); got != want {
			t.Errorf("%+v: got %s, want %s", asset, got, want)
		}
	}
}

func TestWhatATokenSaysOfItselfMayBeAnything(t *testing.T) {
	huge := common.MaxHash.Bytes()
	for _, result := range []CallResult{{}, {Data: huge, Reverted: true}, {Data: append(common.Hash{31: 32}.Bytes(), huge...)}} {
		if symbol, decimals := decodeSymbol(result), decodeDecimals(result); symbol != "" || decimals != nil {
			t.Errorf("%+v: got %q, %v", result, symbol, decimals)
		}
	}
	if decimals := decodeDecimals(CallResult{Data: common.Hash{31: 200}.Bytes()}); decimals != nil {
		t.Errorf("got %d decimals", *decimals)
	}
}
