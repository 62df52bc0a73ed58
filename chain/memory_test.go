package chain

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"math/big"
	"net/http"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
)

func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestNoShapeOfReplyIsCostlyToRefuse(t *testing.T) {
	const size = 600_000
	zeros := string(proxy.Flood("0", size))
	junk := map[string]string{
		"numbers":    zeros,
		"lists":      string(proxy.Flood("[]", size)),
		"members":    "{" + strings.Repeat(`"":0,`, size/5) + `"":0}`,
		"nesting":    strings.Repeat("[", size/2) + strings.Repeat("]", size/2),
		"a bad word": strings.Repeat("[", 250) + "t" + strings.Repeat("\x00", size) + strings.Repeat("]", 250),
		"a number":   strings.Repeat("9", size),
	}
	places := []string{
		`%s`, `[%s]`, `{"id":%s}`, `{"id":1,"result":%s}`, `[{"id":1,"result":%s}]`, `{"id":1,"result":[%s]}`,
		`{"id":1,"result":[{"logs":%s}]}`, `{"id":1,"result":[{"logs":[{"topics":%s}]}]}`, `{"id":1,"result":[{"logs":[],"more":%s}]}`,
		`{"id":1,"error":{"code":3,"data":%s}}`,
	}
	e := must(newEndpoint("http://node", &Config{}))
	for shape, text := range junk {
		for _, place := range places {
			body := []byte(strings.Replace(place, "%s", text, 1))
			receipts := newFetch(e, 1)
			receipts.planReceiptCalls()
			for _, c := range []*call{headerCall(1, new(Header)), new(logList).call("[]"), receipts.receiptCalls[0]} {
				allocated := allocatedBy(func() { e.readReply(body, envelope{status: http.StatusOK}, []*call{c}, 1) })
				if c.err == nil || allocated > 3*size {
					t.Errorf("%s in %s for %s: %d bytes were allocated, and the error is %v", shape, place, c.method, allocated, c.err)
				}
			}
		}
	}
}

func TestAReceiptWithMoreValuesThanATreeIsRead(t *testing.T) {
	const logs = maxTreeValues / 4
	log := `{"address":"` + common.Address{1}.Hex() + `","topics":null,"data":"0x","removed":false}`
	hash := common.Hash{1}.Hex()
	text := `{"status":"0x1","logs":[` + strings.Repeat(log+",", logs-1) + log + `],"cumulativeGasUsed":"0x1",` +
		`"logsBloom":` + string(must(json.Marshal(types.Bloom{}))) + `,"blockHash":"` + hash + `","transactionHash":"` + hash + `"}`
	var decoder receiptDecoder
	if receipt := must(decoder.decode(new(parser), textOf(text))); len(receipt.Logs) != logs {
		t.Errorf("got %d logs", len(receipt.Logs))
	}
	decoder.weight = maxReceiptsWeight
	_, err := decoder.decode(new(parser), textOf(text))
	wantError(t, err, errReceiptsTooHeavy)
}

func TestBlocksWaitWhileOthersFillTheMemory(t *testing.T) {
	scenario(t, "and come next", func(t *testing.T) {
		node := busyChain(10)
		e := dial(t, proxy.New(node)).all[0]
		heavy, later := newFetch(e, 1), newFetch(e, firstBusy(node).Number)
		e.fetchBlocks(t.Context(), []*fetch{heavy})
		heavy.decoder.weight = heldWeight + 1
		if e.fetchBlocks(t.Context(), []*fetch{heavy, later}); kindOf(later.err) != kindPostponed {
			t.Fatalf("got %v", later.err)
		}
		e.fetchBlocks(t.Context(), []*fetch{later})
		wantProved(t, outcome{later.block, later.err}, firstBusy(node))
	})
}

func TestLargeRepliesTakeTurns(t *testing.T) {
	places, large := newReplyPlaces(), make([]byte, mediumReplyBytes+1000)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	first, second := places.newBuffer(), places.newBuffer()
	if err := first.read(t.Context(), iotest.DataErrReader(bytes.NewReader(large)), -1); err != nil || len(first.data) != len(large) {
		t.Fatalf("read %d bytes: %v", len(first.data), err)
	}
	if err := second.read(ended, bytes.NewReader(large[:smallReplyBytes]), -1); err != nil {
		t.Errorf("a small reply waited: %v", err)
	}
	if err := second.read(ended, bytes.NewReader(large), int64(len(large))); !errors.Is(err, context.Canceled) {
		t.Errorf("a second large reply did not wait: %v", err)
	}
	first.release()
	second.release()
	if taken := len(places.medium) + len(places.large); taken > 0 {
		t.Errorf("%d places were not given back", taken)
	}
}

func TestAggregateResultsMayNotShareTheirBytes(t *testing.T) {
	const count, words = 20, 100
	var data []byte
	add := func(word int64) { data = append(data, common.BigToHash(big.NewInt(word)).Bytes()...) }
	add(32)
	add(count)
	for range count {
		add(32 * count)
	}
	for _, word := range []int64{1, 64, 32 * words} {
		add(word)
	}
	if _, ok := unpackAggregate(append(data, make([]byte, 32*words)...), count); ok {
		t.Error("they were taken")
	}
}

func TestFullBlocksAreAskedForInBatchesWhoseRepliesCanBeReadSideBySide(t *testing.T) {
	scenario(t, "once their weight is known", func(t *testing.T) {
		node := genchain.New(genchain.Config{})
		workload := genchain.NewWorkload(node, genchain.Shape{Others: 200})
		const blocks = 30
		for range blocks {
			workload.MineBusy()
		}
		var largest atomic.Uint64
		c := dial(t, proxy.New(node, proxy.Rewrite(methodBlockReceipts, func(call proxy.Call, next proxy.Next) proxy.Answer {
			raise(&largest, uint64(call.BatchSize))
			return next(call)
		})))
		for _, heights := range [][]uint64{{2}, upTo(blocks)} {
			c.EachBlock(t.Context(), heights, func(number uint64, block *Block, err error) {
				if err != nil || block.Unproved != nil {
					t.Errorf("block %d is not proved: %v", number, err)
				}
			})
		}
		// A block takes two calls, and about 400 KB.
		if calls := largest.Load(); calls < 4 || calls/2*400_000 > mediumReplyBytes {
			t.Errorf("the largest batch has %d calls", calls)
		}
	})
}
