package genchain

import (
	"crypto/sha256"
	"encoding/binary"
	"math/big"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
)

const (
	gasPerTx      = 150_000
	depositTxType = 0x7e
)

// operator sends every transaction but a sponsor's or a funder's, and holds every role.
var operator = common.HexToAddress("0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266")

// A transaction is a Tx as it was mined.
type transaction struct {
	hash   common.Hash
	nonce  uint64
	call   Tx
	events []event
	revert error
}

// A message is what a transaction's sender chose.
type message struct {
	from, to common.Address
	value    *big.Int
	input    []byte
}

func callTo(to common.Address, input []byte) message {
	return message{from: operator, to: to, value: new(big.Int), input: input}
}

func (tx *transaction) kind() byte {
	if _, ok := tx.call.(Deposit); ok {
		return depositTxType
	}
	return types.DynamicFeeTxType
}

func (tx *transaction) status() uint64 {
	if _, forced := tx.call.(Failed); forced || tx.revert != nil {
		return types.ReceiptStatusFailed
	}
	return types.ReceiptStatusSuccessful
}

// signature stands in for a real one, which would cost more than all the rest
// of mining. It doubles as a deposit's source hash.
func (tx *transaction) signature() (r, s common.Hash) {
	r = sha256.Sum256(binary.BigEndian.AppendUint64(nil, tx.nonce))
	s = sha256.Sum256(r[:])
	r[0], s[0] = r[0]&0x3f|0x10, s[0]&0x3f|0x10 // in range, and with no leading zero to trim
	return r, s
}

func (tx *transaction) encode(config *Config) []byte {
	m := tx.call.message(config.Registry)
	r, s := tx.signature()
	const zero, gas, fee = uint64(0), uint64(gasPerTx), uint64(baseFee)
	fields := []any{config.ChainID, tx.nonce, zero, fee, gas, m.to[:], m.value, m.input, []any{}, zero, r[:], s[:]}
	if tx.kind() == depositTxType {
		fields = []any{r[:], m.from[:], m.to[:], zero, m.value, gas, false, m.input}
	}
	return append([]byte{tx.kind()}, encodeRLP(fields)...)
}
