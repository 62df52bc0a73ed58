package bindings_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"
	"pgregory.net/rapid"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func packRecord(bounty int64, status uint8) []byte {
	return must(referenceABI.Methods["datasets"].Outputs.Pack(big.NewInt(bounty), common.Hash{}, "", common.Address{}, status))
}

func TestStatusFollowsTheEnum(t *testing.T) {
	const wrong = lineage.RecordStatus("")
	for _, c := range []struct {
		enum   string
		bounty int64
		status uint8
		want   lineage.RecordStatus
	}{
		{"none,pending,paid,rejected", 0, 0, lineage.RecordNone},
		{"none,pending,paid,rejected", 1, 2, lineage.RecordPaid},
		{"none,pending,paid,rejected", 1, 0, wrong},
		{"none,pending,paid,rejected", 1, 4, wrong},
		{"pending,paid,rejected", 0, 0, lineage.RecordNone},
		{"pending,paid,rejected", 1, 0, lineage.RecordPending},
		{"pending,paid,rejected", 1, 3, wrong},
		{"none,pending,pending,paid", 1, 2, lineage.RecordPending},
		{"pending,paid,none", 0, 2, lineage.RecordNone},
	} {
		contract := must(bindings.Fit(bindings.Spec{StatusEnum: strings.Split(c.enum, ",")}))
		ret := packRecord(c.bounty, c.status)
		record, err := contract.DecodeDataset(ret)
		if record.Status != c.want || errors.Is(err, bindings.ErrWrongEnum) != (c.want == wrong) {
			t.Errorf("%+v: got %q, %v", c, record.Status, err)
		}
		if c.want == wrong {
			wantError(t, err, "--status-enum "+c.enum)
		}
		if _, raw, err := contract.RawDataset(ret); err != nil || uint64(raw) != uint64(c.status) {
			t.Errorf("%+v: the raw status is %d", c, raw)
		}
	}
}

func TestEmptyAnswersAreNeverValues(t *testing.T) {
	_, dataset := reference.DecodeDataset(nil)
	_, count := reference.DecodeCount(nil)
	_, bounty := reference.DecodeBounty(nil)
	_, used := reference.DecodeBool(nil)
	_, two := reference.DecodeBool(common.LeftPadBytes([]byte{2}, 32))
	for i, err := range []error{dataset, count, bounty, used, two} {
		if !errors.Is(err, bindings.ErrWrongABI) {
			t.Errorf("answer %d: got %v", i, err)
		}
	}
}

func TestCallsAreAbigens(t *testing.T) {
	id, digest, account := lineage.NewUint256(7), common.Hash{1}, common.Address{2}
	dataset, _ := reference.DatasetCall(id)
	bounty, _ := reference.BountyCall(id)
	for i, c := range [][2][]byte{
		{dataset, generated.PackDatasets(id.Big())},
		{bounty, generated.PackBounties(id.Big())},
		{reference.CountCall(), generated.PackDatasetCount()},
		{reference.UsedHashCall(digest), generated.PackUsedHashes(digest)},
		{reference.UsedArweaveTxIDCall("id"), generated.PackUsedArweaveTxIds(crypto.Keccak256Hash([]byte("id")))},
		{must(reference.SubmitCall(id, digest, "id", account)), generated.PackSubmitDataset(id.Big(), digest, "id", account)},
	} {
		if !bytes.Equal(c[0], c[1]) {
			t.Errorf("call %d: got %x, want %x", i, c[0], c[1])
		}
	}
}

func TestIDsWiderThanTheABIAreNotAsked(t *testing.T) {
	contract := must(bindings.Fit(anvil.Reordered.Spec()))
	_, fits := contract.BountyCall(lineage.NewUint256(1<<32 - 1))
	_, bounty := contract.BountyCall(lineage.NewUint256(1 << 32))
	_, dataset := contract.DatasetCall(must(lineage.ParseUint256("18446744073709551616")))
	if !fits || bounty || dataset {
		t.Errorf("got %t %t %t, want true false false", fits, bounty, dataset)
	}
}

func TestRevertName(t *testing.T) {
	reason := must(abi.Arguments{{Type: must(abi.NewType("string", "", nil))}}.Pack("no\x1b[2J"))
	for _, c := range [][2]string{
		{"", ""},
		{"\x08\xc3", ""},
		{string(crypto.Keccak256([]byte("DuplicateHash()"))[:4]), "DuplicateHash"},
		{"\x08\xc3\x79\xa0" + string(reason), `"no\x1b[2J"`},
		{"\x08\xc3\x79\xa0", "0x08c379a0"},
	} {
		if got := reference.RevertName([]byte(c[0])); got != c[1] {
			t.Errorf("%x: got %s, want %s", c[0], got, c[1])
		}
	}
}

func drawType(t *rapid.T, name string, depth int) abi.ArgumentMarshaling {
	types := []string{"string", "bytes", "uint8", "uint256", "int16", "bool", "address", "bytes3"}
	if depth < 2 {
		types = append([]string{"tuple"}, types...)
	}
	argument := abi.ArgumentMarshaling{Name: name, Type: rapid.SampledFrom(types).Draw(t, "type")}
	if argument.Type == "tuple" {
		for i := range rapid.IntRange(1, 3).Draw(t, "members") {
			argument.Components = append(argument.Components, drawType(t, fmt.Sprint("member", i), depth+1))
		}
	}
	argument.Type += rapid.SampledFrom([]string{"", "", "[]", "[2]", "[2][]", "[][2]"}).Draw(t, "array")
	return argument
}

// fill gives a value of go-ethereum's random content, except for the fields that known has.
func fill(t *rapid.T, value reflect.Value, known map[string]any) {
	switch value.Kind() {
	case reflect.Struct:
		for field, member := range value.Fields() {
			if ours, ok := known[field.Name]; ok {
				member.Set(reflect.ValueOf(ours).Convert(field.Type))
			} else {
				fill(t, member, known)
			}
		}
	case reflect.Slice:
		length := rapid.IntRange(0, 2).Draw(t, "length")
		value.Set(reflect.MakeSlice(value.Type(), length, length))
		fallthrough
	case reflect.Array:
		for i := range value.Len() {
			fill(t, value.Index(i), known)
		}
	case reflect.Pointer:
		value.Set(reflect.ValueOf(big.NewInt(rapid.Int64Min(0).Draw(t, "number"))))
	case reflect.String:
		value.SetString(rapid.StringN(0, 40, -1).Draw(t, "text"))
	case reflect.Bool:
		value.SetBool(rapid.Bool().Draw(t, "flag"))
	case reflect.Int16:
		value.SetInt(int64(rapid.Int16().Draw(t, "signed")))
	default:
		value.SetUint(uint64(rapid.Byte().Draw(t, "byte")))
	}
}

// go-ethereum encodes a record among random extra fields, in any order and nesting.
func TestRecordIsFoundInAnyLayout(t *testing.T) {
	want := lineage.Record{Status: lineage.RecordPaid, BountyID: lineage.NewUint256(7), DataSHA256: common.Hash{1}, ArweaveTxID: "id", Contributor: common.Address{2}}
	known := map[string]any{"Status": 2, "BountyId": 7, "DataSha256": want.DataSHA256, "ArweaveTxId": "id", "Contributor": want.Contributor}
	rapid.Check(t, func(t *rapid.T) {
		outputs := []abi.ArgumentMarshaling{
			{Name: "status", Type: "uint8"}, {Name: "bountyId", Type: "uint32"}, {Name: "dataSha256", Type: "bytes32"},
			{Name: "arweaveTxId", Type: "string"}, {Name: "contributor", Type: "address"},
		}
		for i := range rapid.IntRange(0, 3).Draw(t, "extras") {
			outputs = append(outputs, drawType(t, fmt.Sprint("extra", i), 0))
		}
		for i := range rapid.IntRange(1, 3).Draw(t, "structs") {
			outputs = rapid.Permutation(outputs).Draw(t, "order")
			if i > 0 {
				cut := rapid.IntRange(0, len(outputs)-1).Draw(t, "cut")
				outputs = append(outputs[:cut:cut], abi.ArgumentMarshaling{Name: fmt.Sprint("group", i), Type: "tuple", Components: outputs[cut:]})
			}
		}
		all := must(abi.NewType("tuple", "", outputs))
		value := reflect.New(all.GetType()).Elem()
		fill(t, value, known)
		var (
			arguments abi.Arguments
			values    []any
		)
		for i, member := range all.TupleElems {
			arguments, values = append(arguments, abi.Argument{Type: *member}), append(values, value.Field(i).Interface())
		}
		ret := must(arguments.Pack(values...))

		events := declare(submitted, paid)
		document := fmt.Appendf(nil, `[{"name":"datasets","inputs":[{"type":"uint256"}],"outputs":%s},%s`, must(json.Marshal(outputs)), events[1:])
		contract := must(bindings.Fit(bindings.Spec{ABI: document}))
		if got, err := contract.DecodeDataset(ret); got != want {
			t.Fatalf("%s: got %+v, %v", all, got, err)
		}
		for _, inexact := range [][]byte{ret[:len(ret)-32], append(bytes.Clone(ret), make([]byte, 32)...)} {
			if _, err := contract.DecodeDataset(inexact); !errors.Is(err, bindings.ErrWrongABI) {
				t.Fatalf("%s: %d bytes in place of %d gave %v", all, len(inexact), len(ret), err)
			}
		}
		exercise(contract, spoil(t, ret))
	})
}
