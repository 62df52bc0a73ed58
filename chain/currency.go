package chain

import (
	"math/big"

	"github.com/arcv-indexer/arcv-indexer/text"
)

// nativeDecimals holds for every EVM chain's own coin, Arc's USDC included.
const nativeDecimals = 18

// Currency names the coin in which a chain pays.
func Currency(chainID uint64) string {
	switch {
	case IsArc(chainID):
		return "USDC"
	case chainID == 1 || chainID == 31337:
		return "ETH"
	}
	return "coins"
}

// Coins writes an amount of base units as an exact decimal.
func Coins(amount *big.Int) string { return text.Decimal(amount, nativeDecimals) }

// FormatAmount writes an amount for people: exact, with its currency.
func FormatAmount(chainID uint64, amount *big.Int) string {
	return Coins(amount) + " " + Currency(chainID)
}
