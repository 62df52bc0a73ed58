package tables

import (
	"encoding/hex"
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/fxamacker/cbor/v2"
	"github.com/google/go-cmp/cmp"

	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// fill gives every stored field a value of its own, so that two fields under one number cannot pass.
func fill(value reflect.Value, next *uint64) {
	*next++
	switch value.Interface().(type) {
	case time.Time:
		value.Set(reflect.ValueOf(time.Unix(int64(*next), 0).UTC()))
		return
	case lineage.Uint256:
		value.Set(reflect.ValueOf(lineage.Uint256FromBytes(common.Hash{0: 0xff, 31: byte(*next)}.Bytes())))
		return
	case lineage.Result:
		value.SetUint(1 + *next%3)
		return
	}
	switch value.Kind() {
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		fill(value.Elem(), next)
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 1, 1))
		fill(value.Index(0), next)
	case reflect.Array:
		fill(value.Index(0), next)
	case reflect.Struct:
		for field, member := range value.Fields() {
			if field.IsExported() && field.Tag.Get("json") != "-" {
				fill(member, next)
			}
		}
	case reflect.String:
		value.SetString(fmt.Sprint("text ", *next))
	case reflect.Bool:
		value.SetBool(true)
	case reflect.Int, reflect.Int64:
		value.SetInt(int64(*next))
	default:
		value.SetUint(*next)
	}
}

func TestEveryFieldOfEvidenceIsReadBackFromBothFormats(t *testing.T) {
	for _, want := range []any{&lineage.ChainEvidence{}, &lineage.ArtifactEvidence{}, &lineage.AuditEvidence{}, &lineage.Waiver{}} {
		fill(reflect.ValueOf(want).Elem(), new(uint64))
		for _, body := range [][]byte{encodeEvidence(want), []byte(JSON(want))} {
			got := reflect.New(reflect.TypeOf(want).Elem()).Interface()
			if err := decodeEvidence(body, got); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%q reads as %+v, want %+v: %v", body, got, want, err)
			}
		}
	}
}

// A name or number that changed would lose its field from stored evidence.
func TestStoredEvidenceKeepsItsKeys(t *testing.T) {
	hash := func(first string) string { return "h'" + first + hex.EncodeToString(make([]byte, 31)) + "'" }
	stored := map[any]string{
		&lineage.ArtifactEvidence{}: `{1: "text 2", 2: "text 3", 3: ["text 5"], 4: 6, 5: 7, 6: 8, 7: ` + hash("0b") +
			`, 8: true, 9: true, 10: true, 11: true, 12: "text 17", 17: "text 19", 18: 20, 19: "text 21", 13: 22, 14: 23, ` +
			`15: "text 24", 16: "1970-01-01T00:00:25Z"}`,
		&lineage.AuditEvidence{}: `{"status": "text 2", "block": {1: 4, 2: ` + hash("06") + `}, "time": "1970-01-01T00:00:07Z"}`,
		&lineage.Waiver{}:        `{"finding_id": 2, "by": "text 3", "reason": "text 4", "time": "1970-01-01T00:00:05Z"}`,
	}
	for evidence, want := range stored {
		fill(reflect.ValueOf(evidence).Elem(), new(uint64))
		if got, err := cbor.Diagnose(encodeEvidence(evidence)); err != nil || got != want {
			t.Errorf("%T is stored as %s: %v", evidence, got, err)
		}
	}
}

// A field that changed its number would be lost from stored evidence.
func TestStoredEvidenceKeepsItsMeaning(t *testing.T) {
	zeros := func(bytes int) string { return hex.EncodeToString(make([]byte, bytes)) }
	stored := "a501a301a1010102a2010202616404a1010102a301a20107025820" + zeros(32) + "02a5016470616964024102035820" + zeros(32) +
		"046b6e6f74205554462d3820ff0554" + zeros(20) + "034008040961650a74313937302d30312d30315430303a30303a30305a"
	pass := lineage.Outcome{Result: lineage.Pass}
	want := lineage.ChainEvidence{
		Payment: lineage.PaymentEvidence{Canonical: pass, Receipt: lineage.Outcome{Result: lineage.Fail, Detail: "d"}},
		State: &lineage.StateReading{
			Block:  finality.BlockRef{Number: 7},
			Record: lineage.Record{Status: lineage.RecordPaid, BountyID: lineage.NewUint256(2), ArweaveTxID: "not UTF-8 \xff"},
			Reward: new(lineage.Uint256),
		},
		Rules: 4, Endpoint: "e", Time: time.Unix(0, 0).UTC(),
	}
	want.Payment.Transfer = pass
	body := encodeEvidence(&want)
	var got lineage.ChainEvidence
	err := decodeEvidence(body, &got)
	if diff := cmp.Diff(want, got); err != nil || diff != "" || hex.EncodeToString(body) != stored {
		t.Errorf("it is stored as %x: %v\n%s", body, err, diff)
	}
}
