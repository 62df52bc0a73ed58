package chain

import (
	"bytes"
	"context"
	"errors"
	"math/big"
	"slices"
	"sync"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/finality"
)

// Multicall3 has this address on every chain that has it.
var Multicall3 = common.HexToAddress("0xcA11bde05977b3631167028862bE2a173976CA11")

var multicall3 = sync.OnceValue(bindings.NewMulticall3)

var (
	// errNoMulticall means that nothing, or some other contract, is at Multicall3's address.
	errNoMulticall = errors.New("no Multicall3")
	// errAggregateGas stands for a revert of the whole call. Every read may fail, so only gas can cause one.
	errAggregateGas = &CallError{kind: kindSize}
)

// multicall answers as many reads as it can through Multicall3 at one block. Without an error, the
// rest are left for plain calls.
func (e *endpoint) multicall(ctx context.Context, at finality.BlockRef, reads []*read) (narrowed bool, err error) {
	if at.Number < e.multicallFrom.Load() {
		return false, nil
	}
	// A read that is left over is cheaper as a plain call.
	return e.inGroups(reads, min(2, len(reads)), func(group []*read) ([]CallResult, error) {
		return aggregate(group, func(outer *read) error {
			err := e.readEach(ctx, at, []*read{outer})
			if err == nil && !outer.result.Reverted && len(outer.result.Data) == 0 {
				raise(&e.multicallFrom, at.Number+1)
			}
			return err
		})
	})
}

// inGroups answers reads in groups of a size that the endpoint takes, for as long as fewest are left.
func (e *endpoint) inGroups(reads []*read, fewest int, ask func([]*read) ([]CallResult, error)) (narrowed bool, err error) {
	for len(reads) >= fewest {
		group := reads[:min(len(reads), max(2, int(e.reads.current())))]
		size := uint64(len(group))
		results, err := ask(group)
		switch f := failureOf(err); {
		case errors.Is(err, errNoMulticall):
			return false, nil
		case f.kind == kindSize && size > 2:
			e.reads.refused(size, f)
			continue
		case f.kind == kindSize, f.kind.mayBeOfMethod() && size <= 2:
			return false, nil
		case f.kind.oneOf(kindNoMethod, kindParams, kindDenied):
			return false, nil
		case f.kind.mayBeOfMethod():
			return e.reads.failed(size, f.kind), err
		case err != nil:
			return false, err
		}
		e.reads.accepted(size)
		takeResults(group, results)
		reads = append(unanswered(group), reads[len(group):]...)
	}
	return false, nil
}

// aggregate makes one call to Multicall3 with send, and returns a result for each read.
func aggregate(reads []*read, send func(outer *read) error) ([]CallResult, error) {
	calls := aggregatedCalls(reads)
	calldata, err := multicall3().TryPackAggregate3(calls)
	if err != nil {
		return nil, err
	}
	outer := &read{to: Multicall3, calldata: calldata}
	if err := send(outer); err != nil {
		return nil, err
	}
	if outer.result.Reverted {
		return nil, errAggregateGas
	}
	answers, ok := unpackAggregate(outer.result.Data, len(calls))
	if !ok {
		return nil, errNoMulticall
	}
	results := make([]CallResult, len(reads))
	for i, r := range reads {
		if r.hashes != nil {
			results[i], answers = r.hashes.join(answers)
		} else {
			results[i], answers = answers[0], answers[1:]
		}
	}
	return results, nil
}

// takeResults answers the reads, except those that may only have run out of gas, which looks like
// a revert without data. Such a revert is believed once no other read has used gas before it.
func takeResults(group []*read, results []CallResult) {
	spent := false
	for i := range results {
		bare := results[i].Reverted && len(results[i].Data) == 0
		if !bare || !spent {
			group[i].result = &results[i]
		}
		spent = spent || !bare
	}
}

func aggregatedCalls(reads []*read) []bindings.Multicall3Call3 {
	calls := make([]bindings.Multicall3Call3, 0, len(reads))
	for _, r := range reads {
		switch {
		case r.hashes != nil:
			calls = append(calls, r.hashes.aggregated()...)
		case r.balance:
			calls = append(calls, innerCall(Multicall3, multicall3().PackGetEthBalance(r.to)))
		default:
			calls = append(calls, innerCall(r.to, r.calldata))
		}
	}
	return calls
}

func innerCall(to common.Address, calldata []byte) bindings.Multicall3Call3 {
	return bindings.Multicall3Call3{Target: to, AllowFailure: true, CallData: calldata}
}

// unpackAggregate reads exactly count results.
func unpackAggregate(data []byte, count int) ([]CallResult, bool) {
	// The length is checked first, since the decoder allocates for as many results as it is told.
	const word = common.HashLength
	opening := slices.Concat(common.BigToHash(big.NewInt(word)).Bytes(), common.BigToHash(big.NewInt(int64(count))).Bytes())
	if !bytes.HasPrefix(data, opening) {
		return nil, false
	}
	answers, err := multicall3().UnpackAggregate3(data)
	if err != nil {
		return nil, false
	}
	results := make([]CallResult, count)
	returned := 0
	for i, answer := range answers {
		results[i] = CallResult{Data: answer.ReturnData, Reverted: !answer.Success}
		returned += len(answer.ReturnData)
	}
	// Results that all point to the same bytes would each be copied when they are decoded.
	return results, returned <= len(data)
}
