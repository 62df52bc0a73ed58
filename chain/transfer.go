package chain

import (
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// transferEvents holds the event that each of Arc's system emitters logs for a native transfer:
// EIP-7708's since the Zero5 fork, and Arc's own before it. No contract can log from these addresses.
var transferEvents = map[common.Address]common.Hash{
	common.HexToAddress("0xfffffffffffffffffffffffffffffffffffffffe"): topicOf("Transfer(address,address,uint256)"),
	common.HexToAddress("0x1800000000000000000000000000000000000000"): topicOf("NativeCoinTransferred(address,address,uint256)"),
}

func topicOf(signature string) common.Hash { return crypto.Keccak256Hash([]byte(signature)) }

// NativeTransfers returns the native transfers that a receipt's system logs record, in order.
// The ERC-20 face of USDC logs the same event with 6 decimals, and is left out by its emitter.
func NativeTransfers(receipt *types.Receipt) []lineage.Transfer {
	var transfers []lineage.Transfer
	for _, log := range receipt.Logs {
		event, system := transferEvents[log.Address]
		if !system || len(log.Topics) != 3 || log.Topics[0] != event || len(log.Data) != common.HashLength {
			continue
		}
		from, to := common.BytesToAddress(log.Topics[1][:]), common.BytesToAddress(log.Topics[2][:])
		if common.BytesToHash(from[:]) == log.Topics[1] && common.BytesToHash(to[:]) == log.Topics[2] {
			amount := lineage.Uint256FromBytes(log.Data)
			transfers = append(transfers, lineage.Transfer{From: from, To: to, Amount: amount, LogIndex: uint64(log.Index)})
		}
	}
	return transfers
}
