package genchain

import (
	"math/big"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
)

// Balance returns the registry's balance after block b.
func (b *Block) Balance() *big.Int { return new(big.Int).Set(b.balance) }

// balanceOf gives any account but the registry what it has received: gas and what it sends are not counted.
func (b *Block) balanceOf(account common.Address) *big.Int {
	if account == b.chain.config.Registry {
		return b.balance
	}
	received := new(big.Int)
	for block := b; block != nil; block = block.parent {
		received.Add(received, block.paidTo(account))
	}
	return received
}

func (b *Block) paidTo(account common.Address) *big.Int {
	paid := new(big.Int)
	if b.body == nil {
		return paid
	}
	for _, tx := range b.body.txs {
		for _, e := range tx.events {
			if m, moved := e.(*movement); moved && m.enters(account) {
				paid.Add(paid, m.amount)
			}
		}
	}
	return paid
}

// A movement is value that changed hands. The balance, the system logs and the traces all follow from it.
type movement struct {
	from, to common.Address
	amount   *big.Int
	log      Transfer // TransferSystem, TransferLegacy, TransferERC20 or TransferNone
	forced   bool     // by selfdestruct
}

// native is false for a token's transfer, which changes no balance and shows in no trace.
func (m *movement) native() bool { return m.log != TransferERC20 }

func (m *movement) leaves(account common.Address) bool { return m.native() && m.from == account }

func (m *movement) enters(account common.Address) bool { return m.native() && m.to == account }

func (m *movement) appendLogs(logs []*types.Log, _ *Config) []*types.Log {
	if m.amount.Sign() == 0 || m.log == TransferNone {
		return logs
	}
	emitter, topic := systemEmitter, topicTransfer
	switch {
	case m.log == TransferLegacy:
		emitter, topic = legacyEmitter, topicLegacy
	case m.log == TransferERC20:
		emitter = usdcToken
	case m.from == m.to:
		return logs // only the old format logs these
	}
	return append(logs, newLog(emitter, words{}.amount(m.amount), topic, addressWord(m.from), addressWord(m.to)))
}

func (b *Block) lacks(amount *big.Int) bool { return b.balance.Cmp(amount) < 0 }

// move applies m to the registry's balance, and returns it.
func (b *Block) move(m *movement) *movement {
	registry := b.chain.config.Registry
	if m.enters(registry) {
		b.balance = new(big.Int).Add(b.balance, m.amount)
	}
	if m.leaves(registry) {
		b.balance = new(big.Int).Sub(b.balance, m.amount)
	}
	return m
}

func (b *Block) receive(from common.Address, amount *big.Int) *movement {
	config := &b.chain.config
	return b.move(&movement{from: from, to: config.Registry, amount: amount, log: config.Transfer})
}

func (b *Block) send(to common.Address, amount *big.Int) *movement {
	config := &b.chain.config
	return b.move(&movement{from: config.Registry, to: to, amount: amount, log: config.Transfer})
}

func times(amount *big.Int, count uint64) *big.Int {
	return new(big.Int).Mul(amount, new(big.Int).SetUint64(count))
}
