package chain

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// arcUSDC is Arc's own coin as an ERC-20 token. It shows the same balances, with 6 decimals in place of 18.
var (
	arcUSDC          = common.HexToAddress("0x3600000000000000000000000000000000000000")
	coinUnitsPerUSDC = big.NewInt(1e12)
)

// Asset is the money whose transfers are looked for.
type Asset struct {
	ChainID uint64
	// Token is zero for the chain's own coin.
	Token common.Address
}

// Asset is what the registry pays in.
func (r Registry) Asset() Asset {
	return Asset{ChainID: r.Client.Identity().ChainID, Token: r.Token.Address}
}

// Currency is how its amounts are written.
func (r Registry) Currency() lineage.Currency {
	return cmp.Or(r.Token, lineage.Coin(r.Client.Identity().ChainID))
}

// Logged reports whether each transfer leaves a log. If not, only a trace shows one.
func (a Asset) Logged() bool { return len(a.emitters()) > 0 }

func (a Asset) isArcUSDC() bool { return IsArc(a.ChainID) && a.Token == arcUSDC }

// emitters are the addresses that log the asset's transfers.
func (a Asset) emitters() []common.Address {
	switch {
	case a.isArcUSDC():
		// The token's balance also changes when value is sent, which only the system logs.
		return []common.Address{legacyEmitter, emitter, arcUSDC}
	case a.Token != common.Address{}:
		return []common.Address{a.Token}
	case IsArc(a.ChainID):
		return []common.Address{legacyEmitter, emitter}
	}
	return nil
}

// MayBeIn reports whether a block's bloom admits a transfer that names an account.
func (a Asset) MayBeIn(block Header, account common.Address) bool {
	hasEmitter := slices.ContainsFunc(a.emitters(), func(address common.Address) bool { return block.Bloom.Test(address[:]) })
	return hasEmitter && block.Bloom.Test(topicFor(&account)[:])
}

// Transfers returns those of the asset that a receipt's logs record, in order.
func (a Asset) Transfers(logs []*types.Log) (transfers []lineage.Transfer) {
	for _, log := range a.transferLogs(logs) {
		transfers = append(transfers, log.Transfer)
	}
	return transfers
}

// OtherTokens returns the transfers of every other ERC-20 token that a receipt's logs record.
func (a Asset) OtherTokens(logs []*types.Log) (transfers []lineage.TokenTransfer) {
	emitters := a.emitters()
	for _, log := range logs {
		if isSystemLog(log) || slices.Contains(emitters, log.Address) {
			continue
		}
		if transfer, ok := decodeTransfer(log); ok {
			transfers = append(transfers, lineage.TokenTransfer{Transfer: transfer, Token: log.Address})
		}
	}
	return transfers
}

func (a Asset) transferLogs(logs []*types.Log) (found []TransferLog) {
	emitters := a.emitters()
	var twins systemTwins
	if a.isArcUSDC() {
		twins = systemTwinsAmong(logs)
	}
	for _, log := range logs {
		if !slices.Contains(emitters, log.Address) {
			continue
		}
		transfer, ok := decodeTransfer(log)
		switch {
		case !ok, log.Address == arcUSDC && twins.take(transfer):
			continue
		case isSystemLog(log) && a.isArcUSDC():
			transfer = inUSDC(transfer)
		}
		found = append(found, TransferLog{Transfer: transfer, Block: log.BlockNumber, Time: int64(log.BlockTimestamp)})
	}
	return found
}

// inUSDC drops what is less than the token's base unit, as its balanceOf does.
func inUSDC(transfer lineage.Transfer) lineage.Transfer {
	transfer.Amount = lineage.Uint256FromBytes(new(big.Int).Quo(transfer.Amount.Big(), coinUnitsPerUSDC).Bytes())
	return transfer
}

// systemTwins counts the transfers in system logs, at USDC's scale and without their place in the transaction.
// The token logs its own transfers a second time, and each must count once.
type systemTwins map[lineage.Transfer]int

func systemTwinsAmong(logs []*types.Log) systemTwins {
	twins := systemTwins{}
	for _, log := range logs {
		if transfer, ok := decodeTransfer(log); ok && isSystemLog(log) {
			transfer.LogIndex = 0
			twins[inUSDC(transfer)]++
		}
	}
	return twins
}

// take reports whether a system log is left that records the same transfer.
func (t systemTwins) take(transfer lineage.Transfer) bool {
	transfer.LogIndex = 0
	if t[transfer] == 0 {
		return false
	}
	t[transfer]--
	return true
}
