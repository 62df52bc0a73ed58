package genchain

import (
	"math/big"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
)

// Transfer says which log, if any, shows that a payment's value moved.
type Transfer uint8

// The first two are Arc's formats. The others do not back a payment.
const (
	TransferSystem         Transfer = iota + 1 // EIP-7708, from Zero5 on
	TransferLegacy                             // NativeCoinTransferred, before Zero5
	TransferNone                               // as on any other chain
	TransferWrongAmount                        // a system log for one base unit more
	TransferWrongRecipient                     // a system log to someone else
	TransferWrongSender                        // a system log from someone else
	TransferERC20                              // the system log's topics and data, emitted by the USDC token
)

var (
	topicBountyCreated = keccak("BountyCreated(uint256,address,uint256,uint256)")
	topicToppedUp      = keccak("BountyToppedUp(uint256,address,uint256)")
	topicRefunded      = keccak("BountyRefunded(uint256,address,uint256)")
	topicSwept         = keccak("Swept(address,uint256)")
	topicSubmitted     = keccak("DatasetSubmitted(uint256,uint256,bytes32,string,address)")
	topicPaid          = keccak("DatasetPaid(uint256,address,uint256)")
	topicRejected      = keccak("DatasetRejected(uint256)")
	topicTransfer      = keccak("Transfer(address,address,uint256)")
	topicLegacy        = keccak("NativeCoinTransferred(address,address,uint256)")

	systemEmitter = common.HexToAddress("0xfffffffffffffffffffffffffffffffffffffffe")
	legacyEmitter = common.HexToAddress("0x1800000000000000000000000000000000000000")
	usdcToken     = common.HexToAddress("0x3600000000000000000000000000000000000000")
	stranger      = common.HexToAddress("0x000000000000000000000000000000000000dEaD")
)

// An event is something that a transaction did, from which its logs follow.
type event interface {
	appendLogs(logs []*types.Log, config *Config) []*types.Log
}

func newLog(emitter common.Address, data words, topics ...common.Hash) *types.Log {
	return &types.Log{Address: emitter, Topics: topics, Data: data}
}

type bountyCreated Bounty

func (e bountyCreated) appendLogs(logs []*types.Log, config *Config) []*types.Log {
	data := words{}.amount(e.Reward).uint(e.Target)
	return append(logs, newLog(config.Registry, data, topicBountyCreated, uintWord(e.ID), addressWord(e.Sponsor)))
}

type submission struct {
	id uint64
	Submit
}

func (e *submission) appendLogs(logs []*types.Log, config *Config) []*types.Log {
	data := make(words, 0, 5*wordSize).hash(e.Digest).uint(2 * wordSize).bytes([]byte(e.ArweaveID))
	return append(logs, newLog(config.Registry, data, topicSubmitted, uintWord(e.id), uintWord(e.Bounty), addressWord(e.Contributor)))
}

type payment struct {
	dataset     uint64
	amount      *big.Int
	contributor common.Address
}

func (e *payment) appendLogs(logs []*types.Log, config *Config) []*types.Log {
	return append(logs, newLog(config.Registry, words{}.amount(e.amount), topicPaid, uintWord(e.dataset), addressWord(e.contributor)))
}

type rejection uint64

func (e rejection) appendLogs(logs []*types.Log, config *Config) []*types.Log {
	if config.NoRejectionEvent {
		return logs
	}
	return append(logs, newLog(config.Registry, nil, topicRejected, uintWord(uint64(e))))
}

// fundsChanged is BountyToppedUp or BountyRefunded, which have one shape.
type fundsChanged struct {
	topic   common.Hash
	bounty  uint64
	account common.Address
	amount  *big.Int
}

func (e fundsChanged) appendLogs(logs []*types.Log, config *Config) []*types.Log {
	return append(logs, newLog(config.Registry, words{}.amount(e.amount), e.topic, uintWord(e.bounty), addressWord(e.account)))
}

type swept Sweep

func (e swept) appendLogs(logs []*types.Log, config *Config) []*types.Log {
	return append(logs, newLog(config.Registry, words{}.amount(e.Amount), topicSwept, addressWord(e.To)))
}
