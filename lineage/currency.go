package lineage

import (
	"math/big"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/text"
)

const (
	// coinDecimals holds for every EVM chain's own coin, Arc's USDC included.
	coinDecimals = 18
	// maxSymbol is longer than any ticker, and short enough to follow each amount.
	maxSymbol = 20
)

// coinSymbols names the coins of Ethereum, anvil and Arc's three networks.
var coinSymbols = map[uint64]string{1: "ETH", 31337: "ETH", 5042: "USDC", 5042001: "USDC", 5042002: "USDC"}

// Currency is what a registry pays in. Every amount is a whole number of its base units.
type Currency struct {
	// Symbol is safe in a terminal, a spreadsheet's cell and a journal.
	Symbol   string `json:"symbol"`
	Decimals uint8  `json:"decimals"`
	// Address is that of an ERC-20 token, and zero for the chain's own coin.
	Address common.Address `json:"token,omitzero"`
}

// Coin is a chain's own currency.
func Coin(chainID uint64) Currency {
	symbol, known := coinSymbols[chainID]
	if !known {
		symbol = "coins"
	}
	return Currency{Symbol: symbol, Decimals: coinDecimals}
}

// Token is the currency of a token that gives this symbol and these decimals, which may be nil.
// Whoever deployed it chose the symbol, so one that is not a plain ticker is not used.
func Token(address common.Address, symbol string, decimals *uint8) Currency {
	symbol = strings.TrimSpace(symbol)
	if !isTicker(symbol) {
		symbol = "tokens"
	}
	if decimals == nil {
		// Nothing tells how many base units make a whole token, so amounts must not look like whole ones.
		return Currency{Symbol: symbol + "-base-units", Address: address}
	}
	return Currency{Symbol: symbol, Decimals: *decimals, Address: address}
}

func isTicker(symbol string) bool {
	isWordLike := func(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Sc) }
	for i, r := range symbol {
		isJoiner := i > 0 && strings.ContainsRune(".-_+", r)
		if !isWordLike(r) && !isJoiner {
			return false
		}
	}
	return utf8.RuneCountInString(symbol) <= maxSymbol && strings.ContainsFunc(symbol, unicode.IsLetter)
}

// IsToken is false for the chain's own coin.
func (c Currency) IsToken() bool { return c.Address != common.Address{} }

// Decimal writes base units as an exact number of whole coins or tokens.
func (c Currency) Decimal(amount *big.Int) string { return text.Decimal(amount, int(c.Decimals)) }

// Format writes base units for people: exact, and with the symbol.
func (c Currency) Format(amount *big.Int) string { return c.Decimal(amount) + " " + c.Symbol }

// describe is Format for a finding or a check. Rules that name no currency leave an amount in base units.
func (c Currency) describe(amount *big.Int) string {
	if c.Symbol == "" {
		return amount.String() + " base units"
	}
	return c.Format(amount)
}

// CurrencyName says in words what a token's address stands for, which may be zero.
func CurrencyName(token common.Address) string {
	if token == (common.Address{}) {
		return "the chain's own coin"
	}
	return "the token " + hexutil.Encode(token[:])
}
