package chain

import (
	"context"
	"encoding/binary"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

const wordBytes = 32

var (
	// Multicall3 has this address on every chain that has it.
	Multicall3 = common.HexToAddress("0xcA11bde05977b3631167028862bE2a173976CA11")
	// aggregate3((address target, bool allowFailure, bytes callData)[]) returns ((bool, bytes)[])
	aggregate3 = [4]byte{0x82, 0xad, 0x56, 0xcb}
)

// multicall answers as many reads as it can through Multicall3. Without an error, the rest are
// left for plain calls.
func (e *endpoint) multicall(ctx context.Context, at finality.BlockRef, reads []*read) (narrowed bool, err error) {
	for len(reads) > 1 && at.Number >= e.multicallFrom.Load() {
		group := reads[:min(len(reads), max(2, int(e.reads.current())))]
		size := uint64(len(group))
		outer := &read{to: Multicall3, calldata: packAggregate(group)}
		err := e.readEach(ctx, at, []*read{outer})
		f := failureOf(err)
		if err == nil && outer.result.Reverted {
			f = &failure{kind: kindSize} // every read may fail, so only gas can make the whole revert
		}
		switch {
		case f.kind == kindSize && size > 2:
			e.reads.refused(size, f)
			continue
		case f.kind == kindSize || f.kind == kindOther && size <= 2:
			return false, nil
		case f.kind.outage() || f.kind == kindOther:
			return size > 2 && e.reads.doubt(size), err
		case err != nil:
			return false, err
		case len(outer.result.Data) == 0:
			raise(&e.multicallFrom, at.Number+1)
			return false, nil
		}
		results, ok := unpackAggregate(outer.result.Data, len(group))
		if !ok {
			return false, nil // some other contract has that address
		}
		e.reads.accepted(size)
		takeResults(group, results)
		reads = append(unanswered(group), reads[len(group):]...)
	}
	return false, nil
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

func packAggregate(reads []*read) []byte {
	const tupleWords = 4 // target, allowFailure, and the offset and length of callData
	padded := func(r *read) int { return (len(r.calldata) + wordBytes - 1) / wordBytes * wordBytes }

	out := appendWord(appendWord(aggregate3[:], wordBytes), len(reads))
	offset := len(reads) * wordBytes
	for _, r := range reads {
		out = appendWord(out, offset)
		offset += tupleWords*wordBytes + padded(r)
	}
	for _, r := range reads {
		out = append(out, common.LeftPadBytes(r.to[:], wordBytes)...)
		out = appendWord(appendWord(appendWord(out, 1), 3*wordBytes), len(r.calldata))
		out = append(out, common.RightPadBytes(r.calldata, padded(r))...)
	}
	return out
}

func appendWord(out []byte, n int) []byte {
	return binary.BigEndian.AppendUint64(append(out, make([]byte, wordBytes-8)...), uint64(n))
}

// unpackAggregate reads exactly count results, whose data stays in place.
func unpackAggregate(data []byte, count int) ([]CallResult, bool) {
	ok := true
	// word reads an offset, length or flag, none of which can exceed the data's length.
	word := func(at int) int {
		if at+wordBytes > len(data) || [wordBytes - 8]byte(data[at:]) != [wordBytes - 8]byte{} {
			ok = false
			return 0
		}
		n := binary.BigEndian.Uint64(data[at+wordBytes-8:])
		if n > uint64(len(data)) {
			ok = false
			return 0
		}
		return int(n)
	}
	list := word(0)
	if word(list) != count {
		return nil, false
	}
	items := list + wordBytes
	results := make([]CallResult, count)
	for i := range results {
		tuple := items + word(items+i*wordBytes)
		success, length := word(tuple), tuple+word(tuple+wordBytes)
		start := length + wordBytes
		end := start + word(length)
		if !ok || success > 1 || end > len(data) {
			return nil, false
		}
		results[i] = CallResult{Data: data[start:end:end], Reverted: success == 0}
	}
	return results, ok
}
