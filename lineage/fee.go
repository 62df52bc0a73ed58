package lineage

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/text"
)

// Fee is a share of a reward that the registry withholds, in millionths. As text it is a percentage.
type Fee uint32

const (
	// feeDecimals is how many a percentage can have.
	feeDecimals = 4
	onePercent  = 10_000
	wholeReward = 100 * onePercent
)

var percentage = regexp.MustCompile(`^(\d{1,2})(?:\.(\d{1,4})0*)? ?%$`)

// ParseFee reads a percentage below 100. Only 0 may lack the sign, since 0.5 could mean a half.
func ParseFee(written string) (Fee, error) {
	if written == "0" {
		return 0, nil
	}
	parts := percentage.FindStringSubmatch(written)
	if parts == nil {
		return 0, fmt.Errorf("%.40q is not a fee: write a percentage below 100 with its sign and at most %d decimals, such as 2.5%%",
			written, feeDecimals)
	}
	whole, fraction := parts[1], parts[2]
	millionths, err := strconv.ParseUint(whole+fraction+strings.Repeat("0", feeDecimals-len(fraction)), 10, 32)
	return Fee(millionths), err
}

func (f Fee) String() string { return text.Decimal(big.NewInt(int64(f)), feeDecimals) + "%" }

// MarshalText writes the percentage.
func (f Fee) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText reads a percentage.
func (f *Fee) UnmarshalText(written []byte) (err error) {
	*f, err = ParseFee(string(written))
	return err
}

// Allows reports whether a contributor who is due an amount may receive this much of it.
// A contract may round its fee up to the next base unit, but never to all of the amount.
func (f Fee) Allows(due, received Uint256) bool {
	if received == due {
		return true
	}
	if f == 0 || received.IsZero() || received.Compare(due) > 0 {
		return false
	}
	_, most := f.of(due)
	return new(big.Int).Sub(due.Big(), received.Big()).Cmp(most) <= 0
}

// of is the fee on an amount, rounded each way.
func (f Fee) of(amount Uint256) (down, up *big.Int) {
	exact := new(big.Int).Mul(amount.Big(), big.NewInt(int64(f)))
	down, rest := new(big.Int).QuoRem(exact, big.NewInt(wholeReward), new(big.Int))
	return down, new(big.Int).Add(down, big.NewInt(int64(rest.Sign())))
}

// leaves reports whether just this fee, rounded either way, leaves so much of what is due.
func (f Fee) leaves(due, received Uint256) bool {
	withheld := new(big.Int).Sub(due.Big(), received.Big())
	down, up := f.of(due)
	return withheld.Cmp(down) == 0 || withheld.Cmp(up) == 0
}

// FeeTaken is the roundest fee that leaves a contributor this much of what is due. If no fee leaves just that,
// it is the least that allows it. It reports false if none does.
func FeeTaken(due, received Uint256) (Fee, bool) {
	if received == due || !Fee(wholeReward-1).Allows(due, received) {
		return 0, received == due
	}
	withheld := new(big.Int).Sub(due.Big(), received.Big())
	scaled := new(big.Int).Mul(withheld, big.NewInt(wholeReward))
	below := Fee(scaled.Quo(scaled, due.Big()).Uint64())
	for step := Fee(onePercent); step > 0; step /= 10 {
		for _, fee := range [...]Fee{below / step * step, below/step*step + step} {
			if fee < wholeReward && fee.leaves(due, received) {
				return fee, true
			}
		}
	}
	return below + 1, true
}

// Payout is what a payment's event announces, and what its contributor received.
// The event of a registry that takes a fee may give the amount before the fee, or after it.
type Payout struct{ Announced, Received Uint256 }

// PaidInFull is the payout of a contributor who received what was announced, or is taken to have.
func PaidInFull(amount Uint256) Payout { return Payout{Announced: amount, Received: amount} }

// Fits reports whether this is the payout of a reward, less a fee of at most maxFee.
func (p Payout) Fits(reward Uint256, maxFee Fee) bool {
	return p.Announced.Compare(reward) <= 0 && maxFee.Allows(reward, p.Received)
}
