package chain

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// maxDecimals is twice that of any token in wide use. With more, no amount could be read.
const maxDecimals = 36

// ErrNotAToken means that an address is not that of an ERC-20 token.
var ErrNotAToken = errors.New("is not an ERC-20 token")

// erc721Interface is the id by which a contract says that its tokens are no amounts, though it has Transfer and balanceOf too.
var erc721Interface = common.Hash{0x80, 0xac, 0x58, 0xcd}

func calldataOf(signature string, arguments ...common.Hash) []byte {
	calldata := slices.Clone(topicOf(signature).Bytes()[:4])
	for _, argument := range arguments {
		calldata = append(calldata, argument[:]...)
	}
	return calldata
}

func balanceOfCall(holder common.Address) []byte {
	return calldataOf("balanceOf(address)", *topicFor(&holder))
}

// Token asks a token what it calls itself. holder is an account whose balance it must be able to tell.
func (c *Client) Token(ctx context.Context, token, holder common.Address) (lineage.Currency, error) {
	calls := [][]byte{
		balanceOfCall(holder), calldataOf("supportsInterface(bytes4)", erc721Interface), calldataOf("symbol()"), calldataOf("decimals()"),
	}
	// A ledger keeps the answer, so one false reply must not make it.
	var results, earlier []CallResult
	for round := 0; round < 3 && (round == 0 || !reflect.DeepEqual(results, earlier)); round++ {
		again, _, err := c.LatestCalls(ctx, 0, token, calls)
		if err != nil {
			return lineage.Currency{}, fmt.Errorf("read the token %#x: %w", token[:], err)
		}
		results, earlier = again, results
	}

	balance, isCollectible, symbol, decimals := results[0], results[1], results[2], results[3]
	switch {
	case !balance.isWord():
		return lineage.Currency{}, fmt.Errorf("%#x on chain %d %w: it does not answer balanceOf",
			token[:], c.Identity().ChainID, ErrNotAToken)
	case isCollectible.isWord() && common.Hash(isCollectible.Data) == common.Hash{31: 1}:
		return lineage.Currency{}, fmt.Errorf("%#x %w, but an ERC-721 collection", token[:], ErrNotAToken)
	}
	return lineage.Token(token, decodeSymbol(symbol), decodeDecimals(decimals)), nil
}

// decodeSymbol takes a string, or the bytes32 of some early tokens. Anything else is empty.
func decodeSymbol(result CallResult) string {
	if result.isWord() {
		return string(bytes.TrimRight(result.Data, "\x00"))
	}
	values, err := abi.Arguments{{Type: abi.Type{T: abi.StringTy}}}.Unpack(result.Data)
	if result.Reverted || err != nil {
		return ""
	}
	return values[0].(string)
}

func decodeDecimals(result CallResult) *uint8 {
	if !result.isWord() {
		return nil
	}
	decimals, fits := lineage.Uint256FromBytes(result.Data).Uint64()
	if !fits || decimals > maxDecimals {
		return nil
	}
	return new(uint8(decimals))
}
