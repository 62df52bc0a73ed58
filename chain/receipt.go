package chain

import (
	"cmp"
	"fmt"
	"math"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/rlp"
	"github.com/valyala/fastjson"
)

// Transaction types whose receipts are not encoded in the usual way.
const (
	typeArbitrumLegacy = 0x78 // has no type byte
	typeDeposit        = 0x7e // OP Stack: has two more fields since Canyon
)

// What a decoded receipt and a log weigh in memory, beside the log's data.
const (
	receiptWeight = 1000
	logWeight     = 300
	// maxReceiptsWeight is above that of a block of 60 million gas that is full of logs.
	maxReceiptsWeight = 64 << 20
)

var errReceiptsTooHeavy = fmt.Errorf("the block's receipts need more than %d MiB", maxReceiptsWeight>>20)

// encodedReceipt is a receipt and its value in the receipts trie.
type encodedReceipt struct {
	*types.Receipt
	encoded []byte
	// gasless is set if the node says that the transaction used no gas.
	gasless bool
}

// receiptDecoder decodes the receipts of one block.
type receiptDecoder struct {
	// weight is about the memory that they hold.
	weight int
}

func (d *receiptDecoder) add(weight int) error {
	if d.weight += weight; d.weight > maxReceiptsWeight {
		return errReceiptsTooHeavy
	}
	return nil
}

// decodeList gives no receipts for null.
func (d *receiptDecoder) decodeList(p *parser, list jsonText) (receipts []encodedReceipt, err error) {
	if list.isNull() {
		return nil, nil
	}
	err = list.eachItem(func(item jsonText) error {
		receipt, err := d.decode(p, item)
		if err != nil {
			return fmt.Errorf("receipt %d: %w", len(receipts), err)
		}
		receipts = append(receipts, receipt)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return receipts, nil
}

func (d *receiptDecoder) decode(p *parser, text jsonText) (encodedReceipt, error) {
	if text.isNull() {
		return encodedReceipt{}, errNull
	}
	logs := []*types.Log{}
	rest, err := p.parseInParts(text, "logs", func(index int, item *fastjson.Value) error {
		f := fields{object: item}
		log := decodeLogContent(&f)
		if f.err != nil {
			return fmt.Errorf("log %d: %w", index, f.err)
		}
		logs = append(logs, &log)
		// The data is held a second time in the encoding.
		return d.add(logWeight + 2*(len(log.Data)+len(log.Topics)*common.HashLength))
	})
	if err = cmp.Or(err, d.add(receiptWeight)); err != nil {
		return encodedReceipt{}, err
	}
	return decodeReceipt(rest, logs)
}

func decodeReceipt(v *fastjson.Value, logs []*types.Log) (encodedReceipt, error) {
	f := fields{object: v}
	r := &types.Receipt{TxHash: f.hash("transactionHash"), BlockHash: f.hash("blockHash"), Logs: logs}
	gasless := f.has("gasUsed") && isZero(v.Get("gasUsed"))
	if !gasless || f.has("cumulativeGasUsed") {
		r.CumulativeGasUsed = f.uint64("cumulativeGasUsed")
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
	return encodedReceipt{Receipt: r, encoded: encodeReceipt(r, extra), gasless: gasless}, nil
}

func isZero(v *fastjson.Value) bool {
	n, err := decodeQuantity(v)
	return err == nil && n == 0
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
