package proxy

import (
	"encoding/json"
	"math/big"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/core/types"
)

const methodTrace = "debug_traceBlockByNumber"

// systemEmitters log Arc's native transfers, in the present format and in the old one.
var systemEmitters = map[common.Address]bool{
	common.HexToAddress("0xfffffffffffffffffffffffffffffffffffffffe"): true,
	common.HexToAddress("0x1800000000000000000000000000000000000000"): true,
}

// SystemLog matches Arc's logs of native transfers.
func SystemLog(log types.Log) bool { return systemEmitters[log.Address] }

// SystemLogIn matches Arc's logs of native transfers in one block.
func SystemLogIn(number uint64) LogMatch {
	return func(log types.Log) bool { return SystemLog(log) && log.BlockNumber == number }
}

// AlterBalance changes every balance, from eth_getBalance and from Multicall3's getEthBalance.
// A result below zero is served as zero.
func AlterBalance(change func(*big.Int) *big.Int) Fault {
	alter := func(balance *big.Int) *big.Int {
		if altered := change(balance); altered.Sign() > 0 {
			return altered
		}
		return new(big.Int)
	}
	plain := editResult(func(_ Call, result json.RawMessage) json.RawMessage {
		var balance hexutil.Big
		if json.Unmarshal(result, &balance) != nil {
			return result
		}
		return mustJSON((*hexutil.Big)(alter(balance.ToInt())))
	})
	inMulticall := AlterReads(Getter("getEthBalance(address)"), func(returned []byte) []byte {
		if len(returned) != common.HashLength {
			return returned
		}
		return common.BigToHash(alter(new(big.Int).SetBytes(returned))).Bytes()
	})
	return All(plain.On("eth_getBalance"), inMulticall)
}

// ShiftBalance adds to every balance. The amount may be negative.
func ShiftBalance(amount *big.Int) Fault {
	return AlterBalance(func(balance *big.Int) *big.Int { return balance.Add(balance, amount) })
}

// NoTraces refuses traces as an unknown method, as most public endpoints do.
func NoTraces() Fault { return LackMethods(methodTrace) }

// Frame is a call in a callTracer trace, less what says nothing of value.
type Frame struct {
	Type  string         `json:"type"`
	From  common.Address `json:"from"`
	To    common.Address `json:"to"`
	Value *hexutil.Big   `json:"value,omitempty"`
	Error string         `json:"error,omitempty"`
	Calls []*Frame       `json:"calls,omitempty"`
}

// AlterTraces lets change see and edit the outermost frame of each transaction in a block's trace.
// The frames within it are its Calls. A trace that it changes keeps only the fields of Frame.
func AlterTraces(change func(transaction common.Hash, frame *Frame)) Fault {
	edit := func(raw json.RawMessage) json.RawMessage {
		var trace struct {
			TxHash common.Hash `json:"txHash"`
			Result Frame       `json:"result"`
		}
		if json.Unmarshal(raw, &trace) != nil {
			return raw
		}
		before := mustJSON(trace)
		change(trace.TxHash, &trace.Result)
		if after := mustJSON(trace); string(after) != string(before) {
			return after
		}
		return raw
	}
	return editResult(func(_ Call, result json.RawMessage) json.RawMessage { return editList(result, edit) }).On(methodTrace)
}

// OmitInnerCalls leaves out of traces every frame but the outermost, and so every outflow of a contract.
func OmitInnerCalls() Fault {
	return AlterTraces(func(_ common.Hash, frame *Frame) { frame.Calls = nil })
}
