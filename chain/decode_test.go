package chain

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/ethereum/go-ethereum/rlp"
	"github.com/valyala/fastjson"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
)

func result(node *genchain.Chain, method, params string) []byte {
	request := encodeRequest([]*call{{method: method, params: params}}, 1)
	recorder := httptest.NewRecorder()
	node.ServeHTTP(recorder, httptest.NewRequest(http.MethodPost, "/", bytes.NewReader(request)))
	return must(fastjson.ParseBytes(recorder.Body.Bytes())).Get("result").MarshalTo(nil)
}

func logsResult(node *genchain.Chain) []byte {
	return result(node, methodLogs, fmt.Sprintf(`[{"address":"%s","fromBlock":"0x0"}]`, node.Registry()))
}

// readLogs takes a result through the whole of a reply's decoding.
func readLogs(list logList, result []byte) ([]types.Log, error) {
	c := list.call("[]")
	body := slices.Concat([]byte(`{"id":1,"result":`), result, []byte("}"))
	must(newEndpoint("http://node", &Config{})).readReply(body, envelope{status: http.StatusOK}, []*call{c}, 1)
	if c.err != nil {
		return nil, c.err
	}
	return list.logs, nil
}

func TestACutListOfLogsIsNoShortList(t *testing.T) {
	node := busyChain(5)
	whole := logsResult(node)
	list := logList{addresses: []common.Address{node.Registry()}, to: math.MaxInt64}
	if len(must(readLogs(list, whole))) < 5 {
		t.Fatal("the whole list lacks logs")
	}
	for end := range len(whole) {
		if logs, err := readLogs(list, whole[:end]); err == nil {
			t.Fatalf("cut at byte %d, it gives %d logs", end, len(logs))
		}
	}
}

// textOf is empty unless text begins with a JSON value.
func textOf(text string) jsonText {
	value, _, _ := cutValue([]byte(text))
	return value
}

func countValues(v *fastjson.Value) int {
	count := 1
	for _, item := range v.GetArray() {
		count += countValues(item)
	}
	v.GetObject().Visit(func(_ []byte, member *fastjson.Value) { count += countValues(member) })
	return count
}

// FuzzJSONText holds the cutting of a reply to encoding/json, and its count of values to the parser's.
func FuzzJSONText(f *testing.F) {
	for _, seed := range []string{`[]`, `[ ]`, ` [ 1 , [2,[3]] ,{"a":[4,5]} ] `, `["],","\"]","\\",{"}":"{"}]`, `[1,]`, `[true,-1e5]`} {
		f.Add(seed)
	}
	longNumber := regexp.MustCompile(`[-+.eE\d]{100}`)
	f.Fuzz(func(t *testing.T, list string) {
		var result, last member
		var got []json.RawMessage
		reply := jsonText{text: []byte(`{"id":{"result":[0]},"result":` + list + `,"last":1}`)}
		err := cmp.Or(reply.members(map[string]*member{"result": &result, "last": &last}), result.eachItem(func(item jsonText) error {
			if tree, err := fastjson.ParseBytes(item.text); err == nil && countValues(tree) > item.values {
				t.Errorf("%s is counted as %d values", item.text, item.values)
			}
			got = append(got, item.text)
			return nil
		}))

		var want []json.RawMessage
		if isList := json.Unmarshal([]byte(list), &want) == nil && want != nil; !isList || longNumber.MatchString(list) {
			return
		}
		same := slices.EqualFunc(got, want, func(a, b json.RawMessage) bool { return bytes.Equal(a, b) })
		if err != nil || !same || string(last.text) != "1" {
			t.Errorf("got the items %s, %v, want %s", got, err, want)
		}
	})
}

// paymentBlock mines a block with one payment and returns its header and receipts.
func paymentBlock(node *genchain.Chain) (header, receipts []byte) {
	number := quantity(node.Mine(genchain.Pay{Dataset: 5}).Number)
	return result(node, methodBlock, "["+number+",false]"), result(node, methodBlockReceipts, "["+number+"]")
}

func FuzzParseBlock(f *testing.F) {
	header, receipts := paymentBlock(busyChain(5))
	honest := must(ParseBlock(header, receipts))
	f.Add(header, receipts)
	f.Add(header, []byte("null"))
	f.Fuzz(func(t *testing.T, header, receipts []byte) {
		block, err := ParseBlock(header, receipts)
		if err != nil || block.Unproved != nil {
			return
		}
		if crypto.Keccak256Hash(block.RawHeader) != block.Hash {
			t.Error("a proved header does not hash to its hash")
		}
		if block.Hash == honest.Hash && !bytes.Equal(must(rlp.EncodeToBytes(block.Receipts)), must(rlp.EncodeToBytes(honest.Receipts))) {
			t.Error("other receipts were proved under the same hash")
		}
	})
}

func FuzzLogs(f *testing.F) {
	node := busyChain(5)
	f.Add(fastjson.MustParseBytes(logsResult(node)).Get("0").MarshalTo([]byte{}))
	f.Fuzz(func(t *testing.T, text []byte) {
		logs, _ := readLogs(logList{addresses: []common.Address{node.Registry()}, from: 1, to: 9}, []byte("["+string(text)+"]"))
		for _, log := range logs {
			if log.Address != node.Registry() || log.BlockNumber < 1 || log.BlockNumber > 9 || len(log.Topics) > maxTopics {
				t.Errorf("accepted %+v", log)
			}
		}
	})
}

func FuzzReply(f *testing.F) {
	f.Add(200, []byte(`[{"id":2,"result":"0x1"},{"id":1,"error":{"code":3,"message":"reverted","data":"0x01"}}]`))
	f.Add(429, []byte(`{"id":null,"error":{"code":-32005,"message":"rate limit for SecretKey99","data":{"rate":{"backoff_seconds":3}}}}`))
	f.Add(200, []byte(`[{"id":1,"error":"query returned more than 1 results [0x5, 0x1]"},{"id":1,"result":null}]`))
	f.Add(502, []byte(`<html>`))
	e := must(newEndpoint("http://node/SecretKey99", &Config{}))
	f.Fuzz(func(t *testing.T, status int, body []byte) {
		batch := []*call{(&read{}).call("", latest), headerCall(1, new(Header))}
		e.readReply(body, envelope{status: status}, batch, 1)
		for _, c := range batch {
			text := fmt.Sprint(c.err)
			if c.done == (c.err != nil) || strings.Contains(text, "SecretKey99") || strings.ContainsFunc(text, unicode.IsControl) {
				t.Errorf("done is %v, with error %q", c.done, text)
			}
		}
	})
}

func FuzzRedactor(f *testing.F) {
	f.Add("0123456789abcdef", "unknown key ")
	f.Add("a+b/c=%d é\xff", "")
	f.Fuzz(func(t *testing.T, key, before string) {
		key = "Key" + strings.ReplaceAll(key, "/", "") + "Ending"
		u := &url.URL{Scheme: "http", Host: "node", Path: "/" + key, RawQuery: "k=" + url.QueryEscape(key)}
		if got := newRedactor(u).quote(before + " " + key + " " + u.String()); strings.Contains(got, key) {
			t.Errorf("%q is in %q", key, got)
		}
	})
}

func FuzzUnpackAggregate(f *testing.F) {
	var seed []byte
	for _, word := range []int64{32, 1, 32, 1, 64, 32, 7} {
		seed = append(seed, common.BigToHash(big.NewInt(word)).Bytes()...)
	}
	f.Add(seed, uint8(1))
	f.Fuzz(func(t *testing.T, data []byte, count uint8) {
		if results, ok := unpackAggregate(data, int(count)); ok && len(results) != int(count) {
			t.Errorf("got %d results, want %d", len(results), count)
		}
	})
}

// BenchmarkProveBlock decodes and checks a block with one payment, and one with nine transactions.
func BenchmarkProveBlock(b *testing.B) {
	node := busyChain(10)
	busy := quantity(registryLogs(node)[len(registryLogs(node))-1].BlockNumber)
	header, receipts := paymentBlock(node)
	for name, block := range map[string][2][]byte{
		"payment": {header, receipts},
		"busy":    {result(node, methodBlock, "["+busy+",false]"), result(node, methodBlockReceipts, "["+busy+"]")},
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(block[0]) + len(block[1])))
			b.ReportAllocs()
			for b.Loop() {
				if err := must(ParseBlock(block[0], block[1])).Unproved; err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
