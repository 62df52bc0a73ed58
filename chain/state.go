package chain

import (
	"context"
	"fmt"

	"github.com/ethereum/go-ethereum/common"
	"github.com/valyala/fastjson"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

const latest = `"latest"`

// CallResult is a contract's answer: its return data, or its revert data.
type CallResult struct {
	Data     []byte
	Reverted bool
}

// read is one eth_call, one reading of an account's balance, or one of earlier blocks' hashes.
type read struct {
	to       common.Address
	calldata []byte
	balance  bool
	hashes   *hashQuery
	result   *CallResult // nil until answered
}

// results makes reads as of one block, and returns their results in order.
// It uses Multicall3 where that exists at the block, so a read must not depend on its sender.
// If the node does not have that very block, the error is ErrBehind.
func (c *Client) results(ctx context.Context, at finality.BlockRef, reads []*read) ([]CallResult, error) {
	if err := c.answer(ctx, at, reads); err != nil {
		return nil, err
	}
	return resultsOf(reads), nil
}

func (c *Client) answer(ctx context.Context, at finality.BlockRef, reads []*read) error {
	if len(reads) == 0 {
		return nil
	}
	err := c.retry(ctx, func(e *endpoint) (bool, error) {
		if e.onlyLatest.Active() {
			return false, e.errOnlyLatest(methodCall)
		}
		open := unanswered(reads)
		narrowed, err := e.readAnyWay(ctx, at, open)
		return narrowed || len(unanswered(open)) < len(open), err
	})
	f := failureOf(err)
	if f.kind.mayBeOfMethod() && f.kind != kindTimeout && c.answersAtLatest(ctx, f.source, unanswered(reads)[0]) {
		return f.as(kindState)
	}
	return err
}

// readAnyWay reads through Multicall3, and makes plain calls for what that leaves.
func (e *endpoint) readAnyWay(ctx context.Context, at finality.BlockRef, reads []*read) (narrowed bool, err error) {
	if len(reads) > 1 {
		if narrowed, err := e.multicall(ctx, at, reads); err != nil {
			return narrowed, err
		}
		return false, e.readEach(ctx, at, unanswered(reads))
	}
	// A single read is cheaper as a plain call, but a balance has a method of its own, which may fail alone.
	err = e.readEach(ctx, at, reads)
	if reads[0].balance && kindOf(err).unexplained() {
		if _, failed := e.multicall(ctx, at, reads); failed == nil && reads[0].result != nil {
			return false, nil
		}
	}
	return false, err
}

// answersAtLatest reports whether a read that fails at a named block works at the tag, so that the block is at fault.
func (c *Client) answersAtLatest(ctx context.Context, e *endpoint, failed *read) bool {
	if c.verify(ctx, e) != nil {
		return false
	}
	control := *failed
	_, err := e.readLatest(ctx, []*read{&control})
	return err == nil
}

func newReads(to common.Address, calldata [][]byte) []*read {
	reads := make([]*read, len(calldata))
	for i, data := range calldata {
		reads[i] = &read{to: to, calldata: data, balance: data == nil}
	}
	return reads
}

func resultsOf(reads []*read) []CallResult {
	results := make([]CallResult, len(reads))
	for i, r := range reads {
		results[i] = *r.result
	}
	return results
}

func forgetResults(reads []*read) {
	for _, r := range reads {
		r.result = nil
	}
}

func unanswered(reads []*read) (open []*read) {
	for _, r := range reads {
		if r.result == nil {
			open = append(open, r)
		}
	}
	return open
}

// readEach makes one eth_call for each read, pinned to the block by its hash if the endpoint takes
// that, and else by its number.
func (e *endpoint) readEach(ctx context.Context, at finality.BlockRef, reads []*read) error {
	if len(reads) == 0 {
		return nil
	}
	var hashErr error
	if !e.noBlockHashes.Active() {
		hashErr = e.readAt(ctx, at.Number, `{"blockHash":"`+at.Hash.Hex()+`","requireCanonical":true}`, reads)
		if !kindOf(hashErr).oneOf(kindParams, kindOther, kindBadAnswer, kindNoTag) {
			return hashErr
		}
	}
	reads = unanswered(reads)
	err := e.readAt(ctx, at.Number, quantity(at.Number), reads)
	if len(unanswered(reads)) == len(reads) {
		return e.prunedIfOld(at.Number, err)
	}
	if kindOf(hashErr) == kindParams {
		e.noBlockHashes.Failed()
	}
	if unsure := e.confirm(ctx, at); unsure != nil {
		forgetResults(reads)
		return unsure
	}
	return err
}

// prunedIfOld reads an unknown error about a block long past as pruned state, for which every provider
// has its own words. If that is wrong, the caller only reads a later block.
func (e *endpoint) prunedIfOld(number uint64, err error) error {
	if f := failureOf(err); f.kind == kindOther && e.longPast(number) {
		return f.as(kindState)
	}
	return err
}

// confirm checks that the endpoint has this block at its height. It waits out a few refusals of
// rate itself, because giving up would throw away the reads that it vouches for.
func (e *endpoint) confirm(ctx context.Context, at finality.BlockRef) error {
	var header Header
	c := headerCall(at.Number, &header)
	_, err := e.run(ctx, c)
	for round := 1; round < briefRounds && kindOf(err) == kindRate; round++ {
		_, err = e.run(ctx, c)
	}
	if err == nil && header.Hash != at.Hash {
		return e.fail(kindBehind, methodCall, fmt.Sprintf("block %d is %s there, not %s", at.Number, header.Hash, at.Hash))
	}
	return err
}

func (e *endpoint) readAt(ctx context.Context, number uint64, block string, reads []*read) error {
	calls := make([]*call, len(reads))
	for i, r := range reads {
		calls[i] = r.call("", block)
	}
	return e.runPinned(ctx, number, calls, func() { takeReverts(reads, calls) })
}

func (r *read) call(sender, block string) *call {
	if r.balance {
		return r.balanceCall(block)
	}
	if r.hashes != nil {
		return r.hashesCall(block)
	}
	params := fmt.Sprintf(`[{%s"to":"%#x","data":"0x%x"},%s]`, sender, r.to[:], r.calldata, block)
	return &call{method: methodCall, params: params, decode: func(v *fastjson.Value) error {
		data, err := decodeBytes(v.GetStringBytes())
		if err != nil {
			return fmt.Errorf("the result %w", err)
		}
		r.result = &CallResult{Data: data}
		return nil
	}}
}

func (r *read) balanceCall(block string) *call {
	return &call{method: methodBalance, params: fmt.Sprintf(`["%#x",%s]`, r.to[:], block), decode: func(v *fastjson.Value) error {
		balance, err := decodeBig(v)
		if err != nil {
			return fmt.Errorf("the balance %w", err)
		}
		r.result = &CallResult{Data: common.BigToHash(balance).Bytes()}
		return nil
	}}
}

func takeReverts(reads []*read, calls []*call) {
	for i, c := range calls {
		reads[i].takeRevert(c)
	}
}

// takeRevert turns a revert, which JSON-RPC reports as an error, into the read's result. So it does a read that is not offered.
func (r *read) takeRevert(c *call) {
	f := failureOf(c.err)
	notOffered := r.balance && f.kind == kindNoMethod || r.hashes != nil && r.hashes.isRefused(f.kind)
	if f.kind == kindReverted || notOffered {
		r.result, c.done, c.err = &CallResult{Data: f.data, Reverted: true}, true, nil
	}
}

// runPinned makes calls that read state at a past block, and recognises the ways in which pruned
// state is refused without saying so.
func (e *endpoint) runPinned(ctx context.Context, number uint64, calls []*call, settle func()) error {
	for _, c := range calls {
		c.pinned = true
	}
	_, _ = e.run(ctx, calls...)
	settle()
	err := mostRetryable(calls)
	f := failureOf(err)
	switch {
	case err == nil && number < e.stateFrom.Load():
		e.stateFrom.Store(number)
		return nil
	case f.kind == kindBehind && e.longPast(number):
		return f.as(kindState)
	case f.kind != kindRate:
		return err
	case len(unfinished(calls)) < len(calls):
		e.limiter.Refused(f.wait)
		return err
	case number < e.stateFrom.Load():
		return f.as(kindState)
	}
	err = e.explainRefusal(ctx, calls[0])
	if kindOf(err) == kindState {
		raise(&e.stateFrom, number+1)
	}
	if err != nil {
		return err
	}
	settle()
	return mostRetryable(calls)
}

// explainRefusal tells a real rate limit from the 429 with which Arc's public endpoint answers every
// read of old state. It repeats the refused call after a pause, between two reads of the latest
// state. Only if those pass and it does not is the state at fault. The rate is cut only otherwise.
// It returns nil if the call was answered after all.
func (e *endpoint) explainRefusal(ctx context.Context, refused *call) error {
	control := func() error {
		c := (&read{}).call("", latest)
		if _, err := e.run(ctx, c); kindOf(err).transient() || ctx.Err() != nil {
			return err
		}
		return nil
	}
	wait := failureOf(refused.err).wait
	if err := control(); err != nil {
		return err
	}
	e.limiter.Skip(2)
	if _, err := e.run(ctx, refused); kindOf(err) != kindRate {
		e.limiter.Refused(wait)
		return nil
	}
	if err := control(); err != nil {
		return err
	}
	return failureOf(refused.err).as(kindState)
}

// Simulate runs a call from an account on the latest state, and returns its result or revert data.
func (c *Client) Simulate(ctx context.Context, from, to common.Address, calldata []byte) (CallResult, error) {
	r := &read{to: to, calldata: calldata}
	err := c.retry(ctx, func(e *endpoint) (bool, error) {
		simulation := r.call(fmt.Sprintf(`"from":"%#x",`, from[:]), latest)
		_, _ = e.run(ctx, simulation)
		r.takeRevert(simulation)
		return false, simulation.err
	})
	if err != nil {
		return CallResult{}, err
	}
	return *r.result, nil
}

// HasCode reports whether the address holds a contract at that height, or at the head if it is nil.
func (c *Client) HasCode(ctx context.Context, address common.Address, number *uint64) (bool, error) {
	block := latest
	if number != nil {
		block = quantity(*number)
	}
	var code []byte
	get := &call{method: methodCode, params: fmt.Sprintf(`["%#x",%s]`, address[:], block), decode: func(v *fastjson.Value) (err error) {
		code, err = decodeBytes(v.GetStringBytes())
		return err
	}}
	err := c.retry(ctx, func(e *endpoint) (bool, error) {
		if number == nil {
			return e.run(ctx, get)
		}
		if e.onlyLatest.Active() {
			return false, e.errOnlyLatest(methodCode)
		}
		return false, e.prunedIfOld(*number, e.runPinned(ctx, *number, []*call{get}, func() {}))
	})
	return len(code) > 0, err
}
