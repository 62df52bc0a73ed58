package chain

import (
	"errors"
	"fmt"
	"math"

	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/rlp"
	"github.com/valyala/fastjson"
)

// Transaction types whose receipts are not encoded in the usual way.
const (
	typeArbitrumLegacy = 0x78 // has no type byte
	typeDeposit        = 0x7e // OP Stack: has two more fields since Canyon
)

// encodedReceipt is a receipt and its value in the receipts trie.
type encodedReceipt struct {
	*types.Receipt
	encoded []byte
}

func decodeReceipts(v *fastjson.Value) ([]encodedReceipt, error) {
	if present(v) == nil {
		return nil, nil
	}
	items, err := v.Array()
	if err != nil {
		return nil, errors.New("the result is not a list of receipts")
	}
	receipts := make([]encodedReceipt, len(items))
	for i, item := range items {
		if receipts[i], err = decodeReceipt(item); err != nil {
			return nil, fmt.Errorf("receipt %d: %w", i, err)
		}
	}
	return receipts, nil
}

func decodeReceipt(v *fastjson.Value) (encodedReceipt, error) {
	if present(v) == nil {
		return encodedReceipt{}, errNull
	}
	f := fields{object: v}
	r := &types.Receipt{
		CumulativeGasUsed: f.uint64("cumulativeGasUsed"),
		TxHash:            f.hash("transactionHash"),
		BlockHash:         f.hash("blockHash"),
	}
	if f.has("type") {
		r.Type = uint8(f.atMost("type", math.MaxUint8))
	}
	// A missing status must not read as "failed". Only a receipt from before Byzantium may lack one.
	if f.has("status") || !f.has("root") {
		r.Status = f.atMost("status", types.ReceiptStatusSuccessful)
	} else {
		r.PostState = f.hash("root").Bytes()
	}
	items := f.list("logs")
	logs := make([]types.Log, len(items))
	r.Logs = make([]*types.Log, len(items))
	for i, item := range items {
		log := fields{object: item}
		logs[i], r.Logs[i] = decodeLogContent(&log), &logs[i]
		if log.err != nil {
			return encodedReceipt{}, fmt.Errorf("log %d: %w", i, log.err)
		}
	}
	if f.has("logsBloom") {
		f.fixed("logsBloom", r.Bloom[:])
	} else {
		r.Bloom = types.CreateBloom(r)
	}
	var extra []uint64
	if r.Type == typeDeposit && f.has("depositReceiptVersion") {
		extra = []uint64{f.uint64("depositNonce"), f.uint64("depositReceiptVersion")}
	}
	if f.err != nil {
		return encodedReceipt{}, f.err
	}
	return encodedReceipt{Receipt: r, encoded: encodeReceipt(r, extra)}, nil
}

// encodeReceipt stands in for go-ethereum's encoder, which writes only the type byte for a type
// that it does not know.
func encodeReceipt(r *types.Receipt, extra []uint64) []byte {
	w := rlp.NewEncoderBuffer(nil)
	if r.Type != types.LegacyTxType && r.Type != typeArbitrumLegacy {
		_, _ = w.Write([]byte{r.Type})
	}
	receipt := w.List()
	if r.PostState != nil {
		w.WriteBytes(r.PostState)
	} else {
		w.WriteUint64(r.Status)
	}
	w.WriteUint64(r.CumulativeGasUsed)
	w.WriteBytes(r.Bloom[:])
	logs := w.List()
	for _, log := range r.Logs {
		entry := w.List()
		w.WriteBytes(log.Address[:])
		topics := w.List()
		for i := range log.Topics {
			w.WriteBytes(log.Topics[i][:])
		}
		w.ListEnd(topics)
		w.WriteBytes(log.Data)
		w.ListEnd(entry)
	}
	w.ListEnd(logs)
	for _, n := range extra {
		w.WriteUint64(n)
	}
	w.ListEnd(receipt)
	encoded := w.ToBytes()
	_ = w.Flush() // with no writer, this only releases the buffer
	return encoded
}
