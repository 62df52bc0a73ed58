package bindings_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"slices"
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
			wantError(t, err, "the enum "+c.enum, "--status-enum")
		}
		if _, raw, err := contract.RawDataset(ret); err != nil || uint64(raw) != uint64(c.status) {
			t.Errorf("%+v: the raw status is %d", c, raw)
		}
	}
}

func TestAStatusTooLargeForAnEnumIsNeverCutShort(t *testing.T) {
	contract := must(bindings.Fit(bindings.Spec{ABI: declare(submitted, paid, strings.Replace(datasets, "uint8", "uint256", 1))}))
	ret := words(1, 0, 160, 0, 256+2, 0)
	_, err := contract.DecodeDataset(ret)
	wantError(t, err, bindings.ErrWrongEnum.Error(), "has status 258")
	_, _, err = contract.RawDataset(ret)
	wantError(t, err, bindings.ErrWrongABI.Error(), "258 is too large for an enum")
}

func TestOutputsInAnotherOrderAreNamedPlainly(t *testing.T) {
	for _, contract := range bothDecoders {
		// A digest stands where the string's offset is declared.
		_, err := contract.DecodeDataset(words(1, 160, strings.Repeat("d", 32), 0, 2, 0))
		wantError(t, err, "does not fit the declared types, which may be wrong or in another order")
	}
}

func TestOnlyExactAnswersDecode(t *testing.T) {
	for name, contract := range bothDecoders {
		for _, c := range []struct {
			decode       func([]byte) error
			exact, dirty []byte
		}{
			{errorOf(contract.DecodeDataset), words(1, 0, 160, 9, 2, 2, "id"), words(1, 0, 160, 9, 2, 1, "id")},
			{errorOf(contract.DecodeDataset), words(1, 0, 160, 9, 2, 0), words(1, 0, 160, -9, 2, 0)},
			{errorOf(contract.DecodeBounty), words(9, 1, 2, 3, 4), words(-9, 1, 2, 3, 4)},
			{errorOf(contract.DecodeCount), words(3), nil},
			{errorOf(contract.DecodeBool), words(1), words(2)},
		} {
			if err := c.decode(c.exact); err != nil {
				t.Errorf("%s: %x gave %v", name, c.exact, err)
			}
			for _, inexact := range [][]byte{nil, c.dirty, c.exact[:len(c.exact)-1], slices.Concat(c.exact, words(0))} {
				if err := c.decode(inexact); !errors.Is(err, bindings.ErrWrongABI) {
					t.Errorf("%s: %x gave %v", name, inexact, err)
				}
			}
		}
	}
}

func errorOf[T any](decode func([]byte) (T, error)) func([]byte) error {
	return func(ret []byte) error {
		_, err := decode(ret)
		return err
	}
}

func TestCallsAreAbigens(t *testing.T) {
	id, digest, account := lineage.NewUint256(7), common.Hash{1}, common.Address{2}
	for i, c := range [][2][]byte{
		{reference.DatasetCalls(id)[0], generated.PackDatasets(id.Big())},
		{reference.BountyCalls(id)[0], generated.PackBounties(id.Big())},
		{reference.CountCalls()[0], generated.PackDatasetCount()},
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
	fits := contract.BountyCalls(lineage.NewUint256(1<<32-1)) != nil
	bounty := contract.BountyCalls(lineage.NewUint256(1<<32)) != nil
	dataset := contract.DatasetCalls(must(lineage.ParseUint256("18446744073709551616"))) != nil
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
	want := lineage.Record{
		Status:      lineage.RecordPaid,
		BountyID:    lineage.NewUint256(7),
		DataSHA256:  common.Hash{1},
		ArweaveTxID: "id",
		Contributor: common.Address{2},
	}
	known := map[string]any{
		"Status": 2, "BountyId": 7, "DataSha256": want.DataSHA256, "ArweaveTxId": "id", "Contributor": want.Contributor,
	}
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
				group := abi.ArgumentMarshaling{Name: fmt.Sprint("group", i), Type: "tuple", Components: outputs[cut:]}
				outputs = append(outputs[:cut:cut], group)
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

		getter := fmt.Sprintf(`{"name":"datasets","inputs":[{"type":"uint256"}],"outputs":%s}`, must(json.Marshal(outputs)))
		contract := must(bindings.Fit(bindings.Spec{ABI: prepend(getter, declare(submitted, paid))}))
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

func TestCallsFillStructsNarrowIntegersAndBytes(t *testing.T) {
	const submit = `{"name": "submitDataset", "inputs": [
		{"name": "contributor", "type": "address"},
		{"name": "entry", "type": "tuple", "components": [
			{"name": "arweaveTxId", "type": "bytes"}, {"name": "bountyId", "type": "uint16"}, {"name": "dataSha256", "type": "bytes32"}]}]}`
	contract := must(bindings.Fit(bindings.Spec{ABI: prepend(submit, declare(submitted, paid, datasets))}))
	selector := crypto.Keccak256([]byte("submitDataset(address,(bytes,uint16,bytes32))"))[:4]
	got := must(contract.SubmitCall(lineage.NewUint256(7), common.Hash{31: 1}, "id", common.Address{19: 2}))
	if want := slices.Concat(selector, words(2, 64, 96, 7, 1, 2, "id")); !bytes.Equal(got, want) {
		t.Errorf("got %x, want %x", got, want)
	}
	_, err := contract.SubmitCall(lineage.NewUint256(1<<16), common.Hash{}, "id", common.Address{})
	wantError(t, err, "65536 does not fit the contract's uint16")
}
