package genchain

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/big"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/ethereum/go-ethereum/rlp"
	"github.com/ethereum/go-ethereum/trie"
)

const (
	gasLimit = 30_000_000
	baseFee  = 20_000_000_000
)

// Block is a mined block. It never changes. It keeps what its transactions
// did rather than their receipts, which are ten times the size.
type Block struct {
	Number uint64
	Hash   common.Hash

	chain    *Chain
	branch   *branch
	parent   *Block
	serial   uint64 // order of mining, which tells twins on two branches apart
	millis   int64
	extended bool
	totals   totals
	balance  *big.Int // the registry's; shared between blocks, so never changed in place
	seats    []seat   // the validator registry's entries; shared in the same way
	body     *body    // nil when empty
}

// totals are counts from genesis through a block.
type totals struct {
	transactions, bounties, datasets uint64
}

type body struct {
	txs                 []transaction
	txRoot, receiptRoot common.Hash
	bloom               types.Bloom
	rendered            *replies
}

// A branch is a run of blocks that leaves its parent branch at height first.
type branch struct {
	parent *branch
	first  uint64
	blocks []*Block
}

func (b *Block) graft(parent *Block) {
	b.parent = parent
	switch {
	case parent == nil:
		b.branch = &branch{}
	case parent.branch.blocks[len(parent.branch.blocks)-1] == parent:
		b.branch = parent.branch
	default:
		b.branch = &branch{parent: parent.branch, first: b.Number}
	}
	b.branch.blocks = append(b.branch.blocks, b)
}

// ancestor returns the block at height on the way to b, or nil above b.
func (b *Block) ancestor(height uint64) *Block {
	if height > b.Number {
		return nil
	}
	at := b.branch
	for height < at.first {
		at = at.parent
	}
	return at.blocks[height-at.first]
}

// includes reports whether other is b or one of its ancestors.
func (b *Block) includes(other *Block) bool { return b.ancestor(other.Number) == other }

// Parent returns the block before b, or nil for genesis.
func (b *Block) Parent() *Block { return b.parent }

// Time returns the block's timestamp.
func (b *Block) Time() time.Time { return time.Unix(int64(b.timestamp()), 0).UTC() }

func (b *Block) timestamp() uint64 { return uint64(b.millis / 1000) }

func (b *Block) millisPart() uint64 { return uint64(b.millis % 1000) }

// Err returns the reverts in the block, or nil if there were none.
func (b *Block) Err() error {
	var err error
	for _, tx := range b.transactions() {
		err = errors.Join(err, tx.revert)
	}
	return err
}

func (b *Block) transactions() []transaction {
	if b.body == nil {
		return nil
	}
	return b.body.txs
}

func (b *Block) execute(txs []Tx) {
	if len(txs) == 0 {
		return
	}
	b.body = &body{txs: make([]transaction, len(txs))}
	for i, call := range txs {
		tx := &b.body.txs[i]
		tx.call, tx.nonce = call, b.totals.transactions
		tx.events, tx.revert = call.apply(&b.chain.registry, b)
		b.totals.transactions++
	}
}

func (b *Block) seal() {
	if b.body != nil {
		var txs, receipts encodedList
		for i := range b.body.txs {
			tx := &b.body.txs[i]
			txs = append(txs, tx.encode(&b.chain.config))
			tx.hash = crypto.Keccak256Hash(txs[i])
		}
		for _, r := range b.Receipts() {
			fields := []any{r.Status, r.CumulativeGasUsed, r.Bloom[:], r.Logs}
			receipts = append(receipts, append([]byte{r.Type}, encodeRLP(fields)...))
			for i, bits := range r.Bloom {
				b.body.bloom[i] |= bits
			}
		}
		b.body.txRoot = types.DeriveSha(txs, trie.NewStackTrie(nil))
		b.body.receiptRoot = types.DeriveSha(receipts, trie.NewStackTrie(nil))
	}

	h := b.Header()
	fields := []any{
		h.ParentHash[:], h.UncleHash[:], h.Coinbase[:], h.Root[:], h.TxHash[:], h.ReceiptHash[:], h.Bloom[:],
		h.Difficulty, h.Number, h.GasLimit, h.GasUsed, h.Time, h.Extra, h.MixDigest[:], h.Nonce[:],
		h.BaseFee, h.WithdrawalsHash, h.BlobGasUsed, h.ExcessBlobGas, h.ParentBeaconRoot, h.RequestsHash,
	}
	if b.extended {
		fields = append(fields, b.millisPart())
	}
	b.Hash = crypto.Keccak256Hash(encodeRLP(fields))
}

// Header returns the block's 21 Prague fields, filled as Arc fills them.
func (b *Block) Header() *types.Header {
	h := &types.Header{
		UncleHash:       types.EmptyUncleHash,
		Coinbase:        operator,
		TxHash:          types.EmptyTxsHash,
		ReceiptHash:     types.EmptyReceiptsHash,
		Difficulty:      new(big.Int),
		Number:          new(big.Int).SetUint64(b.Number),
		GasLimit:        max(gasLimit, gasPerTx*uint64(len(b.transactions()))),
		GasUsed:         gasPerTx * uint64(len(b.transactions())),
		Time:            b.timestamp(),
		Extra:           binary.BigEndian.AppendUint64(nil, baseFee),
		BaseFee:         big.NewInt(baseFee),
		WithdrawalsHash: new(types.EmptyWithdrawalsHash),
		BlobGasUsed:     new(uint64),
		ExcessBlobGas:   new(uint64),
		RequestsHash:    new(types.EmptyRequestsHash),
	}
	if b.parent != nil {
		h.ParentHash = b.parent.Hash
	}
	h.ParentBeaconRoot = new(h.ParentHash)
	h.Root = h.ParentHash
	binary.BigEndian.PutUint64(h.Root[16:], b.chain.config.ChainID)
	binary.BigEndian.PutUint64(h.Root[24:], b.serial)
	if b.body != nil {
		h.TxHash, h.ReceiptHash, h.Bloom = b.body.txRoot, b.body.receiptRoot, b.body.bloom
	}
	return h
}

// Logs returns every log in the block, whoever emitted it.
func (b *Block) Logs() []*types.Log {
	var logs []*types.Log
	for i, tx := range b.transactions() {
		first := len(logs)
		for _, e := range tx.events {
			logs = e.appendLogs(logs, &b.chain.config)
		}
		for j, log := range logs[first:] {
			log.BlockNumber, log.BlockHash, log.BlockTimestamp = b.Number, b.Hash, b.timestamp()
			log.TxHash, log.TxIndex, log.Index = tx.hash, uint(i), uint(first+j)
		}
	}
	return logs
}

// Receipts returns the block's receipts.
func (b *Block) Receipts() types.Receipts {
	receipts := make(types.Receipts, len(b.transactions()))
	for i, tx := range b.transactions() {
		receipts[i] = &types.Receipt{
			Type:              tx.kind(),
			Status:            tx.status(),
			CumulativeGasUsed: gasPerTx * uint64(i+1),
			Logs:              []*types.Log{},
			TxHash:            tx.hash,
			GasUsed:           gasPerTx,
			EffectiveGasPrice: big.NewInt(baseFee),
			BlockHash:         b.Hash,
			BlockNumber:       new(big.Int).SetUint64(b.Number),
			TransactionIndex:  uint(i),
		}
	}
	for _, log := range b.Logs() {
		receipts[log.TxIndex].Logs = append(receipts[log.TxIndex].Logs, log)
	}
	for _, r := range receipts {
		r.Bloom = types.CreateBloom(r)
	}
	return receipts
}

// encodedList feeds ready encodings to DeriveSha, since go-ethereum's own
// lists cannot encode a transaction type that it does not know.
type encodedList [][]byte

func (l encodedList) Len() int { return len(l) }

func (l encodedList) EncodeIndex(i int, w *bytes.Buffer) { w.Write(l[i]) }

func encodeRLP(fields []any) []byte {
	encoded, err := rlp.EncodeToBytes(fields)
	if err != nil {
		panic(err) // only a negative amount, which is the caller's mistake
	}
	return encoded
}
