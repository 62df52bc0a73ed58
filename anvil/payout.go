package anvil

import (
	"math/big"

	"github.com/ethereum/go-ethereum/common"
)

// Token is a kind of ERC-20 token. The zero value is the chain's own coin.
type Token string

// The tokens.
const (
	// PlainToken is USDX, with 6 decimals.
	PlainToken Token = "PlainToken"
	// EarlyToken has the bytes32 symbol OLD, and no decimals.
	EarlyToken Token = "EarlyToken"
	// ArcUSDC is PlainToken at the address of Arc's USDC. On Arc's chain ID it logs each transfer at both scales.
	ArcUSDC Token = "ArcUSDC"
)

// ArcChainID gives a Paying registry Arc's system logs.
const ArcChainID = 5042

var (
	// Treasury is where a Paying registry's fees go.
	Treasury = common.Address{0x7e, 0xa5}

	arcSystem = common.HexToAddress("0xfffffffffffffffffffffffffffffffffffffffe")
	arcUSDC   = common.HexToAddress("0x3600000000000000000000000000000000000000")
)

// Payout is a way of paying. The zero value is the reference's.
type Payout struct {
	Token          Token
	FeeBasisPoints int64
	// Gross announces the reward, and not what the contributor receives.
	Gross    bool
	RoundsUp bool
	// KeepsFees holds them until Transact(nil, "collectFees").
	KeepsFees bool
	// Credits pays a contributor only on their own Transact(nil, "withdraw").
	Credits bool
}

// Paying is the Faulty variant with another way of paying. Top-ups are always in the chain's own coin, with no system log.
func Paying(payout Payout) Variant {
	return Variant{Name: "PayoutRegistry", FirstID: 1, payout: &payout}
}

func (r *Registry) setPayout(p *Payout) (err error) {
	if r.node.ChainID == ArcChainID {
		if err := r.node.install("SystemLogger", arcSystem); err != nil {
			return err
		}
	}
	switch p.Token {
	case "":
	case ArcUSDC:
		r.Token.Address, err = arcUSDC, r.node.install(string(PlainToken), arcUSDC)
	default:
		r.Token, err = r.node.deploy(mustLoad(string(p.Token)))
	}
	if err != nil {
		return err
	}
	_, err = r.Transact(nil, "setPayout", struct {
		Token, Treasury                     common.Address
		FeeBasisPoints                      *big.Int
		Gross, RoundsUp, KeepsFees, Credits bool
	}{r.Token.Address, Treasury, big.NewInt(p.FeeBasisPoints), p.Gross, p.RoundsUp, p.KeepsFees, p.Credits})
	return err
}
