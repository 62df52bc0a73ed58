package bindings_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/math"
	"github.com/ethereum/go-ethereum/crypto"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func topicsOf(signature string, indexed ...any) []common.Hash {
	return append([]common.Hash{crypto.Keccak256Hash([]byte(signature))}, toTopics(words(indexed...))...)
}

// summary is a description on one line: the name, the two ids and the fields.
func summary(d bindings.Description) string {
	if d.Name == "" && d.Fields == nil && d.DatasetID == nil && d.BountyID == nil {
		return "unknown"
	}
	id := func(n *lineage.Uint256) string {
		if n == nil {
			return "-"
		}
		return n.String()
	}
	return fmt.Sprintf("%s %s %s %s", d.Name, id(d.DatasetID), id(d.BountyID), d.Fields)
}

const structEvents = `
	{"type": "event", "name": "Moved", "inputs": [
		{"name": "key", "type": "tuple", "indexed": true, "components": [{"name": "bountyId", "type": "uint8"}]},
		{"name": "to", "type": "tuple", "components": [{"name": "dataset_id", "type": "uint8"}, {"name": "", "type": "bool"}]}]},
	{"type": "event", "name": "Listed", "inputs": [
		{"name": "items", "type": "tuple[]", "components": [{"name": "$n", "type": "uint24"}, {"name": "_", "type": "string"}]}]}`

var manyEvents = func() *bindings.Contract {
	plain := declare(submitted, paid, datasets,
		"event Refused: uint64 indexed _dataset_id, string reason",
		"event ToppedUp: uint256 indexed bountyId, uint128 amount, int256 datasetId",
		"event Kinds: int24 indexed tick, int8 small, bool flag, bytes3 tag, uint8[2] pair, bytes blob, uint8[] list",
		"event Hashed: string indexed label, uint8[2] indexed pair",
		"event Names: uint8, uint8 arg0, uint8 a, uint8 a, uint8 a_2, uint8 q\"\x00",
		"event Nested: uint256[][][][] values",
		"event Texts: string[] values",
		"event Huge: uint256[500][1000] values",
		"event Empty:",
		"event Paused: address by",
		"event Transfer: address indexed from, uint256 value",
		"event Transfer: address indexed from, uint256 indexed token",
		"event Hidden anonymous: uint8 a",
	)
	return must(bindings.Fit(bindings.Spec{ABI: prepend(structEvents, plain)}))
}()

const (
	kindsSignature = "Kinds(int24,int8,bool,bytes3,uint8[2],bytes,uint8[])"
	address10      = `"0x000000000000000000000000000000000000000a"`
	hash10         = `"0x000000000000000000000000000000000000000000000000000000000000000a"`
)

var describeCases = map[string]struct {
	topics []common.Hash
	data   []byte
	want   string
}{
	"a mapped event": {
		topicsOf("DatasetSubmitted(uint256,uint256,bytes32,string,address)", 7, 3, 10), words(10, 64, 2, "id"),
		`DatasetSubmitted 7 3 {"datasetId":"7","bountyId":"3","dataSha256":` + hash10 +
			`,"arweaveTxId":"id","contributor":` + address10 + `}`,
	},
	"the largest integer": {
		topicsOf("DatasetPaid(uint256,address,uint256)", 7, 10), words(-1),
		`DatasetPaid 7 - {"datasetId":"7","contributor":` + address10 + `,"amount":"` + math.MaxBig256.String() + `"}`,
	},
	"text that jsonb would refuse": {
		topicsOf("Refused(uint64,string)", 7), words(32, 7, "é\x00\xff\"\n."),
		"Refused 7 - {\"_dataset_id\":\"7\",\"reason\":\"é\uFFFD" + `\ufffd\"\n."}`,
	},
	"a signed integer is no id": {
		topicsOf("ToppedUp(uint256,uint128,int256)", 3), words(5, 7),
		`ToppedUp - 3 {"bountyId":"3","amount":"5","datasetId":"7"}`,
	},
	"every kind of value": {
		topicsOf(kindsSignature, -1<<23), words(-2, 1, "\xab\xcd\xef", 1, 2, 224, 288, 1, "\xff", 1, 9),
		`Kinds - - {"tick":"-8388608","small":"-2","flag":true,"tag":"0xabcdef","pair":["1","2"],"blob":"0xff","list":["9"]}`,
	},
	"hashed values": {topicsOf("Hashed(string,uint8[2])", 10, 10), nil, `Hashed - - {"label":` + hash10 + `,"pair":` + hash10 + `}`},
	"structs": {
		topicsOf("Moved((uint8),(uint8,bool))", 10), words(7, 0),
		`Moved 7 - {"key":` + hash10 + `,"to":{"dataset_id":"7","arg1":false}}`,
	},
	"a list of structs": {
		topicsOf("Listed((uint24,string)[])"), words(32, 1, 32, 5, 64, 1, "x"), `Listed - - {"items":[{"$n":"5","_":"x"}]}`,
	},
	"names that clash": {
		topicsOf("Names(uint8,uint8,uint8,uint8,uint8,uint8)"), words(0, 1, 2, 3, 4, 5),
		`Names - - {"arg0_2":"0","arg0":"1","a":"2","a_3":"3","a_2":"4","q\"` + "\uFFFD" + `":"5"}`,
	},
	"no fields":                {topicsOf("Empty()"), nil, "Empty - - {}"},
	"a standard event":         {topicsOf("Upgraded(address)", 10), nil, `Upgraded - - {"implementation":` + address10 + `}`},
	"an old Initialized":       {topicsOf("Initialized(uint8)"), words(1), `Initialized - - {"version":"1"}`},
	"a new Initialized":        {topicsOf("Initialized(uint64)"), words(1), `Initialized - - {"version":"1"}`},
	"the ABI's own wins":       {topicsOf("Paused(address)"), words(10), `Paused - - {"by":` + address10 + `}`},
	"one topic0, other topics": {topicsOf("Transfer(address,uint256)", 10, 5), nil, `Transfer - - {"from":` + address10 + `,"token":"5"}`},

	"no topics":              {nil, words(1), "unknown"},
	"an unknown event":       {topicsOf("Other()"), nil, "unknown"},
	"an anonymous event":     {topicsOf("Hidden(uint8)"), words(1), "unknown"},
	"a topic too few":        {topicsOf("Upgraded(address)"), nil, "unknown"},
	"no data":                {topicsOf("Paused(address)"), nil, "unknown"},
	"data left over":         {topicsOf("Empty()"), words(0), "unknown"},
	"a dirty address":        {topicsOf("Upgraded(address)", -1), nil, "unknown"},
	"a wide uint64 topic":    {topicsOf("Refused(uint64,string)", -1), words(32, 0), "unknown"},
	"a wide uint128":         {topicsOf("ToppedUp(uint256,uint128,int256)", 3), words(-1, 7), "unknown"},
	"a wide int24":           {topicsOf(kindsSignature, 1<<23), words(0, 0, 0, 0, 0, 224, 256, 0, 0), "unknown"},
	"a wide integer, nested": {topicsOf("Listed((uint24,string)[])"), words(32, 1, 32, 1<<24, 64, 0), "unknown"},
	"dirty padding":          {topicsOf("Refused(uint64,string)", 7), words(32, 1, "ab"), "unknown"},
	"a shared offset":        {topicsOf("Texts(string[])"), words(32, 2, 64, 64, 0, 0), "unknown"},
}

func TestDescribe(t *testing.T) {
	for name, c := range describeCases {
		if got := summary(manyEvents.Describe(c.topics, c.data)); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", name, got, c.want)
		}
	}
}

func TestDescribeFindsIDsUnderTheMappedNames(t *testing.T) {
	rename := strings.NewReplacer("datasetId", "entry", "bountyId", "campaign").Replace
	contract := must(bindings.Fit(bindings.Spec{
		ABI: declare(rename(submitted), rename(datasets),
			"event DatasetPaid: uint256 campaign, uint256, address contributor, uint256 amount",
			"event DatasetRejected: uint256 id",
			"event BountyCreated: uint256 id, address sponsor, uint256 reward, uint256 targetCount",
			"event Mapped: uint8 _campaign, uint8 entry",
			"event Ours: uint8 bounty_id, uint8 datasetID",
			"event Ambiguous: uint8 id, uint8",
		),
		Fields: []string{
			"datasetId=entry", "bountyId=campaign", "DatasetPaid.datasetId=1", "DatasetRejected.datasetId=id", "BountyCreated.bountyId=id",
		},
	}))
	for _, c := range []struct {
		signature string
		data      []byte
		want      string
	}{
		{"DatasetPaid(uint256,uint256,address,uint256)", words(3, 7, 0, 0), "DatasetPaid 7 3 "},
		{"DatasetRejected(uint256)", words(7), "DatasetRejected 7 - "},
		{"BountyCreated(uint256,address,uint256,uint256)", words(3, 0, 0, 0), "BountyCreated - 3 "},
		{"Mapped(uint8,uint8)", words(3, 7), "Mapped 7 3 "},
		{"Ours(uint8,uint8)", words(3, 7), "Ours 7 3 "},
		{"Ambiguous(uint8,uint8)", words(3, 7), "Ambiguous - - "},
	} {
		if got := summary(contract.Describe(topicsOf(c.signature), c.data)); !strings.HasPrefix(got, c.want) {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestDescribeAllocatesInProportionToTheLog(t *testing.T) {
	const count = 300
	// Every element of the list points at whatever follows the list.
	aliasing := slices.Concat(words(count), bytes.Repeat(words(32*count), count))
	for signature, data := range map[string][]byte{
		"Nested(uint256[][][][])":  slices.Concat(words(32), bytes.Repeat(aliasing, 4)),
		"Texts(string[])":          slices.Concat(words(32), aliasing, words(1<<16), make([]byte, 1<<16)),
		"Huge(uint256[500][1000])": make([]byte, 32*1000),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := summary(manyEvents.Describe(topicsOf(signature), data))
		runtime.ReadMemStats(&after)
		allocated := after.TotalAlloc - before.TotalAlloc
		if got != "unknown" || allocated > 20*uint64(len(data)) {
			t.Errorf("%s: got %.40s, with %d bytes allocated for a log of %d", signature, got, allocated, len(data))
		}
	}
}

func TestEventsDigestChangesWithWhatDescribeAnswers(t *testing.T) {
	const other = "event Other: uint8 a, uint8 b"
	digest := func(fields []string, lines ...string) common.Hash { return fitWith(lines, fields...).EventsDigest() }
	base := digest(nil, other, "event Empty:")
	if digest([]string{"reward=none"}, "event Empty:", "function datasetCount: -> uint256", other) != base {
		t.Error("a function or the order of events changed the digest")
	}
	seen := map[common.Hash]string{base: "the base"}
	for change, got := range map[string]common.Hash{
		"an event fewer":   digest(nil, other),
		"a field's name":   digest(nil, "event Other: uint8 a, uint8 c", "event Empty:"),
		"a field's type":   digest(nil, "event Other: uint8 a, uint16 b", "event Empty:"),
		"what is indexed":  digest(nil, "event Other: uint8 indexed a, uint8 b", "event Empty:"),
		"a mapped event":   digest([]string{"DatasetRejected=Other", "DatasetRejected.datasetId=a"}, other, "event Empty:"),
		"its mapped field": digest([]string{"DatasetRejected=Other", "DatasetRejected.datasetId=b"}, other, "event Empty:"),
	} {
		if same, ok := seen[got]; ok {
			t.Errorf("%s has the digest of %s", change, same)
		}
		seen[got] = change
	}
}

func FuzzDescribe(f *testing.F) {
	for _, c := range describeCases {
		f.Add(fromTopics(c.topics), c.data)
	}
	f.Add(fromTopics(topicsOf("Nested(uint256[][][][])")), words(32, 1, 32, 1, 32, 1, 32, 1, 5))
	f.Fuzz(func(t *testing.T, topics, data []byte) {
		got := manyEvents.Describe(toTopics(topics), data)
		if summary(got) == "unknown" {
			return
		}
		var fields map[string]any
		if err := json.Unmarshal(got.Fields, &fields); err != nil || !utf8.Valid(got.Fields) {
			t.Fatalf("%q is not a JSON object in UTF-8: %v", got.Fields, err)
		}
		if strings.Contains(fmt.Sprint(fields), "\x00") {
			t.Fatalf("%q holds a NUL", got.Fields)
		}
		if longer := manyEvents.Describe(toTopics(topics), slices.Concat(data, words(0))); longer.Name != "" {
			t.Fatalf("with a word left over, got %s", summary(longer))
		}
	})
}
