package text

import (
	"math/big"
	"strings"
)

// Decimal writes an amount of base units exactly, with no trailing zeros: 1500 with 3 decimals is "1.5".
func Decimal(amount *big.Int, decimals int) string {
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(decimals)), nil)
	exact := new(big.Rat).SetFrac(amount, unit).FloatString(decimals)
	if decimals == 0 {
		return exact
	}
	return strings.TrimSuffix(strings.TrimRight(exact, "0"), ".")
}
