package chain

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
)

var traced, outsider = common.Address{1}, common.Address{2}

// frame is a call of 5 from the traced account, with any further members.
func frame(frameType, more string) string {
	return fmt.Sprintf(`{"type":%q,"from":"%#x","to":"%#x","value":"0x5"%s}`, frameType, traced[:], outsider[:], more)
}

func decodeTrace(text string) (*Trace, error) {
	trace := &Trace{TxHashes: []common.Hash{{7}}}
	return trace, trace.decode(new(parser), textOf(text), traced)
}

func TestATraceCountsOnlyTheValueThatMoved(t *testing.T) {
	within := func(frames ...string) string { return `,"calls":[` + strings.Join(frames, ",") + `]` }
	call := frame("CALL", "")
	for text, want := range map[string]int{
		call: 1,
		frame("CREATE2", within(frame("SELFDESTRUCT", ""), call)):               3,
		frame("DELEGATECALL", within(call)):                                     1,
		frame("CALLCODE", ""):                                                   0,
		frame("CALL", `,"error":"execution reverted"`+within(call)):             0,
		frame("CALL", within(frame("CALL", `,"error":"out of gas"`), call)):     2,
		`{"type":"STATICCALL"}`:                                                 0,
		strings.Replace(call, fmt.Sprintf("%#x", traced[:]), outsider.Hex(), 1): 0,
	} {
		trace, err := decodeTrace(`[{"result":` + text + `}]`)
		if err != nil || !trace.Read || len(trace.Transfers) != want {
			t.Errorf("%s: got %+v and %v, want %d transfers", text, trace, err, want)
		}
	}
}

func TestATraceThatIsNotOfTheWholeBlockIsRefused(t *testing.T) {
	call := frame("CALL", "")
	for _, text := range []string{
		`null`, `[]`, `{}`, `[{"error":"execution timeout"}]`, `[{"result":{"structLogs":[]}}]`,
		`[{"result":` + call + `},{"result":` + call + `}]`,
		`[{"txHash":"` + common.Hash{8}.Hex() + `","result":` + call + `}]`,
		`[{"result":` + strings.Replace(call, "0x5", "5 coins", 1) + `}]`,
	} {
		if trace, err := decodeTrace(text); err == nil || trace.Read {
			t.Errorf("%s was read as %+v", text, trace)
		}
	}
}

func FuzzTrace(f *testing.F) {
	f.Add(`[{"result":` + frame("CALL", `,"calls":[`+frame("CREATE", "")+`]`) + `}]`)
	f.Fuzz(func(t *testing.T, text string) {
		trace, err := decodeTrace(text)
		if trace.Read != (err == nil) {
			t.Errorf("got %+v with the error %v", trace, err)
		}
		for _, transfer := range trace.Transfers {
			if !transfer.Involves(traced) || transfer.Amount.IsZero() || transfer.TxHash != trace.TxHashes[0] {
				t.Errorf("accepted %+v", transfer)
			}
		}
	})
}

func TestAnOldMintOrBurnIsATransferWithTheZeroAddress(t *testing.T) {
	log := func(topic string) *types.Log {
		topics := []common.Hash{common.HexToHash(topic), *topicFor(&traced)}
		return &types.Log{Address: legacyEmitter, Topics: topics, Data: common.Hash{31: 5}.Bytes()}
	}
	mint := log("0xb049859d09b3a7d0189a07db4d4becee1a2aa269023205478b1360ab6fc12114")
	burn := log("0xaaf1ef013644e67c5cea90217acdf0accd334f8437fc9a89a53cfc9b25fb5c25")
	got := Asset{ChainID: arcMainnetID}.Transfers([]*types.Log{mint, burn})
	var zero common.Address
	if len(got) != 2 || got[0].From != zero || got[0].To != traced || got[1].From != traced || got[1].To != zero {
		t.Errorf("got %+v", got)
	}
}
