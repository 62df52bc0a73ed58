package chain

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/valyala/fastjson"
)

// heldWeight bounds the receipts that one batch of blocks holds. Further blocks wait until those are handed over.
const heldWeight = 32 << 20

var (
	errPostponed  = errors.New("the receipts of other blocks fill the memory")
	errNoReceipts = fmt.Errorf("%w: the block has transactions but no receipts", errNull)
)

// fetch is one block on its way from one endpoint. Calls that were answered are kept between
// tries, so a strict rate limit cannot make it start over for ever.
//
// Two methods give its receipts: eth_getBlockReceipts, and eth_getTransactionReceipt for each transaction.
// If one keeps failing, it changes to the other.
type fetch struct {
	number uint64
	source *endpoint
	// fellows are the fetches that it is being made with, itself included.
	fellows []*fetch

	outlineCall *call
	outline     *blockOutline

	byTransaction bool
	receiptCalls  []*call // nil until they are planned
	receipts      []encodedReceipt
	decoder       receiptDecoder
	failures      int // of the receipts' calls
	// changedFor is the failure that made it change its method, or nil.
	changedFor error

	block *Block
	err   error
}

func newFetch(e *endpoint, number uint64) *fetch {
	f := &fetch{number: number, source: e, byTransaction: e.noBlockReceipts.Active()}
	f.outlineCall = blockCall(number, func(v *fastjson.Value, header Header) (err error) {
		f.outline, err = decodeBlockOutline(v, header)
		return err
	})
	return f
}

// repeatOn begins the fetch of an unproved block again. An endpoint whose list lacked receipts is asked for each.
func (f *fetch) repeatOn(e *endpoint) *fetch {
	again := newFetch(e, f.number)
	if e == f.source && len(f.receipts) < len(f.outline.transactions) {
		again.byTransaction = true
	}
	return again
}

// fetchBlocks gives each fetch a block or an error, and reports whether another try would have less to ask.
func (e *endpoint) fetchBlocks(ctx context.Context, fetches []*fetch) (progress bool) {
	for open := fetches; len(open) > 0; {
		asked := make([][]*call, len(open))
		for i, f := range open {
			f.fellows = fetches
			asked[i] = f.nextCalls()
		}
		further, _ := e.run(ctx, slices.Concat(asked...)...)
		progress = progress || further

		var next []*fetch
		for i, f := range open {
			if f.advance(asked[i]) {
				next = append(next, f)
			}
			// A method that hangs uses up all patience, and has yet to be told from an endpoint that does.
			firstTimeout := f.failures == 1 && f.askedForReceipts(asked[i]) && kindOf(f.err) == kindTimeout
			progress = progress || firstTimeout
		}
		open = next
	}
	e.learnReceiptsMethod(fetches)
	e.learnBlockWeight(fetches)
	return progress
}

func (e *endpoint) learnBlockWeight(fetches []*fetch) {
	var blocks, weight int64
	for _, f := range fetches {
		if f.block != nil {
			blocks++
			weight += int64(f.decoder.weight)
		}
	}
	if blocks > 0 {
		e.blockWeight.Store(weight / blocks)
	}
}

// learnReceiptsMethod spares later blocks a method that has failed where the other worked.
func (e *endpoint) learnReceiptsMethod(fetches []*fetch) {
	servedByBlock := func(f *fetch) bool { return f.block != nil && !f.byTransaction }
	hadToChange := func(f *fetch) bool { return f.block != nil && f.changedFor != nil && kindOf(f.changedFor) != kindSize }
	if slices.ContainsFunc(fetches, servedByBlock) {
		e.noBlockReceipts.Reset()
	} else if slices.ContainsFunc(fetches, hadToChange) {
		e.noBlockReceipts.Failed()
	}
}

// nextCalls are those that can be made now.
func (f *fetch) nextCalls() []*call {
	// After a failure the outline goes alone, which shows whether the endpoint as a whole is at fault.
	if !f.outlineCall.done && (f.byTransaction || f.failures > 0) {
		return []*call{f.outlineCall}
	}
	if f.receiptCalls == nil {
		f.planReceiptCalls()
	}
	// One call shows whether this method works, before hundreds are spent on it.
	if f.changedFor != nil && len(f.receiptCalls) > 0 && !f.receiptCalls[0].done {
		return f.receiptCalls[:1]
	}
	return append([]*call{f.outlineCall}, f.receiptCalls...)
}

func (f *fetch) askedForReceipts(asked []*call) bool { return asked[len(asked)-1] != f.outlineCall }

func (f *fetch) planReceiptCalls() {
	f.receipts, f.decoder = nil, receiptDecoder{}
	// An outline that lists no transaction though it has some leaves only one method.
	if f.byTransaction && len(f.outline.transactions) == 0 && f.outline.lacks(nil) {
		f.byTransaction = false
	}
	if !f.byTransaction {
		f.receiptCalls = []*call{{method: methodBlockReceipts, params: "[" + quantity(f.number) + "]", decodeText: f.takeReceipts}}
		return
	}
	f.receipts = make([]encodedReceipt, len(f.outline.transactions))
	f.receiptCalls = make([]*call, len(f.receipts))
	for i, hash := range f.outline.transactions {
		take := func(p *parser, result jsonText) (err error) {
			if err = f.checkRoom(); err == nil {
				f.receipts[i], err = f.decoder.decode(p, result)
			}
			return err
		}
		f.receiptCalls[i] = &call{method: methodReceipt, params: `["` + hash.Hex() + `"]`, decodeText: take}
	}
}

func (f *fetch) takeReceipts(p *parser, result jsonText) (err error) {
	if err := f.checkRoom(); err != nil {
		return err
	}
	var decoder receiptDecoder
	if f.receipts, err = decoder.decodeList(p, result); err != nil {
		return err
	}
	f.decoder = decoder
	if f.outlineCall.done && f.outline.lacks(f.receipts) {
		return errNoReceipts
	}
	return nil
}

// checkRoom always has room for the first block of a batch.
func (f *fetch) checkRoom() error {
	held := 0
	for _, fellow := range f.fellows {
		held += fellow.decoder.weight
	}
	if held > heldWeight && f != f.fellows[0] {
		return errPostponed
	}
	return nil
}

// advance takes the outcome of the calls that were just made, and reports whether there are others to make at once.
func (f *fetch) advance(asked []*call) (more bool) {
	if f.block = f.assemble(); f.block != nil {
		f.block.Endpoint, f.err = f.source.name, nil
		return false
	}
	f.err = mostRetryable(asked)
	if f.err == nil {
		return true
	}
	if f.askedForReceipts(asked) && f.changeMethod(mostRetryable(f.receiptCalls)) {
		return true
	}
	if f.changedFor != nil && kindOf(f.err) == kindNoMethod {
		f.err = f.changedFor
	}
	f.err = f.source.prunedIfMissing(f.number, f.err)
	return false
}

// assemble returns nil while answers are missing.
func (f *fetch) assemble() *Block {
	if !f.outlineCall.done || f.receiptCalls == nil {
		return nil
	}
	missing := unfinished(f.receiptCalls)
	switch last := len(f.receiptCalls) - 1; {
	case len(missing) == 0 && f.outline.lacks(f.receipts):
		// The empty list came before the outline that shows it to be short.
		f.receiptCalls[0].done, f.receiptCalls[0].err = false, f.source.fail(kindBehind, methodBlockReceipts, errNoReceipts.Error())
	case len(missing) == 0:
		return f.outline.assemble(f.receipts)
	case f.byTransaction && missing[0] == f.receiptCalls[last] && trieOf(f.receipts[:last]).root == f.outline.consensus.ReceiptHash:
		// Some nodes list a last system transaction, and fail on its receipt.
		return f.outline.assemble(f.receipts[:last])
	}
	return nil
}

// changeMethod counts a failure of the receipts' calls, and reports whether it has changed to the other method.
func (f *fetch) changeMethod(failure error) bool {
	k := kindOf(failure)
	if !k.mayBeOfMethod() && !k.oneOf(kindSize, kindBehind) {
		return false
	}
	f.failures++
	wouldRepeat := f.failures > 1 || k.oneOf(kindNoMethod, kindParams, kindSize)
	if !wouldRepeat || !f.outlineCall.done || f.changedFor != nil {
		return false
	}
	f.byTransaction, f.changedFor, f.receiptCalls = !f.byTransaction, failure, nil
	return true
}
