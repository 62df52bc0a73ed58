package lineage

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"
)

// sample makes the log that a word names. All are at one position of block 10, apart from "next".
func sample(word string) Log {
	log := Log{Event: Event{Position: at(10), Kind: DatasetPaid, Amount: NewUint256(25)}, Content: &LogContent{Data: []byte{25}}}
	switch word {
	case "altered":
		log.Amount, log.Content.Data = NewUint256(26), []byte{26}
	case "padded":
		log.Content.Data = []byte{25, 0}
	case "format1":
		log.Content = nil
	case "undecoded":
		log.Event = Event{Position: log.Position, Kind: OtherEvent}
	case "rehashed":
		log.TxHash = common.Hash{0x7f}
	case "next":
		log.Event = Event{Position: log.Position, Kind: OtherEvent}
		log.LogIndex++
	}
	return log
}

var sampleWords = []string{"true", "altered", "padded", "format1", "undecoded", "rehashed", "next"}

func sampleLogs(words string) (logs []Log) {
	for word := range strings.FieldsSeq(words) {
		logs = append(logs, sample(word))
	}
	return logs
}

// heldLogs reads words of the form log:standing.
func heldLogs(words string) (held []*HeldLog) {
	for variant, word := range strings.Fields(words) {
		name, standing, _ := strings.Cut(word, ":")
		held = append(held, &HeldLog{Log: sample(name), Standing: Standing(standing), Variant: variant})
	}
	return held
}

// wordsOf writes changes as heldLogs reads them, with a + before a new log.
func wordsOf(changes []LogChange) string {
	var words []string
	for _, change := range changes {
		i := slices.IndexFunc(sampleWords, func(word string) bool { return reflect.DeepEqual(sample(word), change.Log.Log) })
		word := sampleWords[i] + ":" + string(change.Log.Standing)
		if change.IsNew() {
			word = "+" + word
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestObserve(t *testing.T) {
	hash := at(10).Block.Hash
	var (
		known         = &KnownBlock{Hash: hash}
		replaced      = &KnownBlock{Hash: common.Hash{0xff}}
		proved        = &KnownBlock{Hash: hash, Read: true, Proved: true, KeptEveryLog: true}
		provedFormat1 = &KnownBlock{Hash: hash, Read: true, Proved: true}
	)
	for name, test := range map[string]struct {
		block            *KnownBlock
		held, seen, want string
	}{
		"a new log counts":                      {nil, "", "true next", "+true:canonical +next:canonical"},
		"a repeated log is one fact":            {known, "", "true true", "+true:canonical"},
		"a log that is held changes nothing":    {proved, "true:canonical", "true", ""},
		"silence changes nothing":               {known, "true:canonical", "", ""},
		"other content conflicts":               {known, "true:canonical", "altered", "+altered:conflicting"},
		"other bytes alone conflict":            {known, "true:canonical", "padded", "+padded:conflicting"},
		"an orphan returns with its block":      {known, "true:orphaned", "true", "true:canonical"},
		"a log of another block is an orphan":   {replaced, "", "true", "+true:orphaned"},
		"a replaced block orphans its logs":     {replaced, "true:canonical altered:refuted", "", "true:orphaned"},
		"proof refutes what it lacks":           {proved, "true:canonical", "altered next", "+altered:refuted +next:refuted"},
		"a refutation stands":                   {proved, "true:canonical altered:refuted", "altered", ""},
		"a later ABI reads the same bytes anew": {proved, "undecoded:canonical", "true", "undecoded:orphaned +true:canonical"},

		"format 1 gains its bytes":                   {provedFormat1, "format1:canonical", "true", "true:canonical"},
		"format 1's proof allows other logs":         {provedFormat1, "", "next", "+next:canonical"},
		"format 1's proof refutes a payment":         {provedFormat1, "format1:canonical", "altered", "+altered:refuted"},
		"format 1's proof says nothing of the bytes": {provedFormat1, "padded:canonical", "true", "+true:conflicting"},
		"format 1's refutation stands":               {provedFormat1, "next:refuted", "next", ""},
	} {
		blocks := map[uint64]KnownBlock{}
		if test.block != nil {
			blocks[10] = *test.block
		}
		held := heldLogs(test.held)
		if got := wordsOf(Observe(held, blocks, sampleLogs(test.seen))); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
		if !reflect.DeepEqual(held, heldLogs(test.held)) {
			t.Errorf("%s: the held logs were changed in place", name)
		}
	}
}

func TestTakeReceipts(t *testing.T) {
	for name, test := range map[string]struct {
		proved               bool
		held, receipts, want string
	}{
		"proof agrees":               {true, "true:canonical", "true", ""},
		"proof fills a gap":          {true, "true:canonical", "true next", "+next:canonical"},
		"proof refutes an invention": {true, "true:canonical next:canonical", "true", "next:refuted"},
		"proof overrules":            {true, "altered:canonical", "true", "altered:refuted +true:canonical"},
		"proof overrules bytes":      {true, "padded:canonical", "true", "padded:refuted +true:canonical"},
		"proof gives format 1 bytes": {true, "format1:canonical", "true", "true:canonical"},
		"a refuted hash stays so":    {true, "true:canonical rehashed:refuted", "rehashed", ""},

		"no proof fills a gap":       {false, "", "true", "+true:canonical"},
		"no proof breaks a tie":      {false, "altered:canonical true:conflicting", "true", "altered:refuted true:canonical"},
		"no proof overrules nothing": {false, "altered:canonical", "true", ""},
		"no proof refutes nothing":   {false, "true:canonical", "", ""},
	} {
		reading := &BlockReading{Block: at(10).Block, Logs: sampleLogs(test.receipts)}
		if test.proved {
			reading.Proof = []byte{1}
		}
		if got := wordsOf(TakeReceipts(heldLogs(test.held), reading)); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestOrphanLeavesWhatWasRefuted(t *testing.T) {
	got := wordsOf(Orphan(heldLogs("true:canonical altered:conflicting padded:refuted next:orphaned")))
	if want := "true:orphaned altered:orphaned"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyASettlementEventThatBeginsOrCeasesToCountBearsOnSettlements(t *testing.T) {
	for _, test := range []struct {
		log  string
		was  Standing
		want bool
	}{
		{"true:canonical", "", true},
		{"true:refuted", Canonical, true},
		{"true:canonical", Canonical, false},
		{"true:refuted", Conflicting, false},
		{"next:canonical", "", false},
	} {
		if got := (LogChange{Log: heldLogs(test.log)[0], Was: test.was}).BearsOnSettlements(); got != test.want {
			t.Errorf("%s after %q: got %t", test.log, test.was, got)
		}
	}
}
