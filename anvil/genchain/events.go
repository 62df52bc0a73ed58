package genchain

import (
	"cmp"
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
	funds := new(big.Int).Mul(e.Reward, new(big.Int).SetUint64(e.Target))
	logs = config.Transfer.appendLog(logs, e.Sponsor, config.Registry, funds)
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
	transfer    Transfer
}

func (e *payment) appendLogs(logs []*types.Log, config *Config) []*types.Log {
	logs = cmp.Or(e.transfer, config.Transfer).appendLog(logs, config.Registry, e.contributor, e.amount)
	return append(logs, newLog(config.Registry, words{}.amount(e.amount), topicPaid, uintWord(e.dataset), addressWord(e.contributor)))
}

type rejection uint64

func (e rejection) appendLogs(logs []*types.Log, config *Config) []*types.Log {
	if config.NoRejectionEvent {
		return logs
	}
	return append(logs, newLog(config.Registry, nil, topicRejected, uintWord(uint64(e))))
}

func (t Transfer) appendLog(logs []*types.Log, from, to common.Address, amount *big.Int) []*types.Log {
	if amount.Sign() == 0 {
		return logs
	}
	emitter, topic := systemEmitter, topicTransfer
	switch t {
	case TransferSystem:
	case TransferLegacy:
		emitter, topic = legacyEmitter, topicLegacy
	case TransferNone:
		return logs
	case TransferWrongAmount:
		amount = new(big.Int).Add(amount, common.Big1)
	case TransferWrongRecipient:
		to = stranger
	case TransferWrongSender:
		from = stranger
	case TransferERC20:
		emitter = usdcToken
	}
	return append(logs, newLog(emitter, words{}.amount(amount), topic, addressWord(from), addressWord(to)))
}
