package genchain

import (
	"encoding/hex"
	"math/big"
	"strconv"

	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/core/types"
)

// text is JSON in the making. Replies are appended by hand, because in a
// benchmark this server shares its cores with the indexer being measured.
type text []byte

func (t text) raw(s string) text { return append(t, s...) }

// data appends prefix, then b as a hex string.
func (t text) data(prefix string, b []byte) text {
	return text(hex.AppendEncode(t.raw(prefix).raw(`"0x`), b)).raw(`"`)
}

// quantity appends prefix, then n as a hex string.
func (t text) quantity(prefix string, n uint64) text {
	return text(strconv.AppendUint(t.raw(prefix).raw(`"0x`), n, 16)).raw(`"`)
}

// amount appends prefix, then n as a hex string.
func (t text) amount(prefix string, n *big.Int) text {
	return t.raw(prefix).raw(`"`).raw(hexutil.EncodeBig(n)).raw(`"`)
}

// comma separates the next element of an array from the one before, if any.
func (t text) comma() text {
	if t[len(t)-1] == '[' {
		return t
	}
	return t.raw(",")
}

// replies are a block's answers, rendered ahead of time.
type replies struct {
	block, receipts, certificate text
	logs                         []*types.Log
	logTexts                     []text
}

// Prerender renders the canonical blocks' replies now, so that serving them
// is only copying. It costs about 4 KB for each transaction.
func (c *Chain) Prerender() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for b := c.head; b != nil; b = b.parent {
		if b.body == nil {
			continue
		}
		r := &replies{
			block:       text{}.block(b, false),
			receipts:    text{}.receipts(b),
			certificate: text{}.certificate(b),
			logs:        b.Logs(),
		}
		for _, log := range r.logs {
			r.logTexts = append(r.logTexts, text{}.log(b, log))
		}
		b.body.rendered = r
	}
}

func (b *Block) rendered() *replies {
	if b.body == nil {
		return nil
	}
	return b.body.rendered
}

// header appends the header's fields and leaves the object open.
func (t text) header(b *Block) text {
	h := b.Header()
	t = t.data(`{"hash":`, b.Hash[:]).
		data(`,"parentHash":`, h.ParentHash[:]).
		data(`,"sha3Uncles":`, h.UncleHash[:]).
		data(`,"miner":`, h.Coinbase[:]).
		data(`,"stateRoot":`, h.Root[:]).
		data(`,"transactionsRoot":`, h.TxHash[:]).
		data(`,"receiptsRoot":`, h.ReceiptHash[:]).
		data(`,"logsBloom":`, h.Bloom[:]).
		quantity(`,"difficulty":`, 0).
		quantity(`,"number":`, b.Number).
		quantity(`,"gasLimit":`, h.GasLimit).
		quantity(`,"gasUsed":`, h.GasUsed).
		quantity(`,"timestamp":`, h.Time).
		data(`,"extraData":`, h.Extra).
		data(`,"mixHash":`, h.MixDigest[:]).
		data(`,"nonce":`, h.Nonce[:]).
		quantity(`,"baseFeePerGas":`, baseFee).
		data(`,"withdrawalsRoot":`, h.WithdrawalsHash[:]).
		quantity(`,"blobGasUsed":`, 0).
		quantity(`,"excessBlobGas":`, 0).
		data(`,"parentBeaconBlockRoot":`, h.ParentBeaconRoot[:]).
		data(`,"requestsHash":`, h.RequestsHash[:])
	if b.extended {
		t = t.quantity(`,"timestampMillisPart":`, b.millisPart())
	}
	return t
}

func (t text) block(b *Block, full bool) text {
	if r := b.rendered(); r != nil && !full {
		return append(t, r.block...)
	}
	// Nothing checks a block's size, so an estimate will do.
	const headerSize, txSize = 620, 240
	txs := b.transactions()
	t = t.header(b).quantity(`,"size":`, uint64(headerSize+txSize*len(txs))).raw(`,"uncles":[],"withdrawals":[],"transactions":[`)
	for i := range txs {
		if full {
			t = t.comma().transaction(b, i)
		} else {
			t = t.comma().data("", txs[i].hash[:])
		}
	}
	return t.raw("]}")
}

// placed appends the fields that say where something lies in the chain.
func (t text) placed(b *Block, txIndex uint64) text {
	return t.data(`,"blockHash":`, b.Hash[:]).quantity(`,"blockNumber":`, b.Number).quantity(`,"transactionIndex":`, txIndex)
}

func (t text) transaction(b *Block, i int) text {
	tx := &b.body.txs[i]
	m := tx.call.message(b.chain.config.Registry)
	r, s := tx.signature()
	t = t.data(`{"hash":`, tx.hash[:]).placed(b, uint64(i)).
		quantity(`,"type":`, uint64(tx.kind())).
		data(`,"from":`, m.from[:]).
		data(`,"to":`, m.to[:]).
		quantity(`,"nonce":`, tx.nonce).
		quantity(`,"gas":`, gasPerTx).
		quantity(`,"gasPrice":`, baseFee).
		amount(`,"value":`, m.value).
		data(`,"input":`, m.input)
	if tx.kind() == depositTxType {
		return t.data(`,"sourceHash":`, r[:]).raw(`,"mint":"0x0","v":"0x0","r":"0x0","s":"0x0"}`)
	}
	return t.quantity(`,"chainId":`, b.chain.config.ChainID).
		quantity(`,"maxFeePerGas":`, baseFee).
		raw(`,"maxPriorityFeePerGas":"0x0","accessList":[],"v":"0x0","yParity":"0x0"`).
		data(`,"r":`, r[:]).data(`,"s":`, s[:]).raw("}")
}

func (t text) receipts(b *Block) text {
	if r := b.rendered(); r != nil {
		return append(t, r.receipts...)
	}
	t = t.raw("[")
	for _, receipt := range b.Receipts() {
		t = t.comma().receipt(b, receipt)
	}
	return t.raw("]")
}

func (t text) receipt(b *Block, r *types.Receipt) text {
	m := b.body.txs[r.TransactionIndex].call.message(b.chain.config.Registry)
	t = t.quantity(`{"type":`, uint64(r.Type)).
		quantity(`,"status":`, r.Status).
		quantity(`,"cumulativeGasUsed":`, r.CumulativeGasUsed).
		raw(`,"logs":[`)
	for _, log := range r.Logs {
		t = t.comma().log(b, log)
	}
	return t.data(`],"logsBloom":`, r.Bloom[:]).
		data(`,"transactionHash":`, r.TxHash[:]).placed(b, uint64(r.TransactionIndex)).
		quantity(`,"gasUsed":`, r.GasUsed).
		quantity(`,"effectiveGasPrice":`, baseFee).
		data(`,"from":`, m.from[:]).
		data(`,"to":`, m.to[:]).
		raw(`,"contractAddress":null}`)
}

func (t text) log(b *Block, log *types.Log) text {
	t = t.data(`{"address":`, log.Address[:]).raw(`,"topics":[`)
	for i := range log.Topics {
		t = t.comma().data("", log.Topics[i][:])
	}
	t = t.data(`],"data":`, log.Data).placed(b, uint64(log.TxIndex))
	if !b.chain.config.NoLogTimestamp {
		t = t.quantity(`,"blockTimestamp":`, log.BlockTimestamp)
	}
	return t.data(`,"transactionHash":`, log.TxHash[:]).quantity(`,"logIndex":`, uint64(log.Index)).raw(`,"removed":false}`)
}

// logs appends the block's logs that match, as elements of an open array.
func (t text) logs(b *Block, f *logFilter) text {
	if r := b.rendered(); r != nil {
		for i, log := range r.logs {
			if f.matches(log) {
				t = append(t.comma(), r.logTexts[i]...)
			}
		}
		return t
	}
	for _, log := range b.Logs() {
		if f.matches(log) {
			t = t.comma().log(b, log)
		}
	}
	return t
}
