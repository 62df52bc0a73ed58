package validators_test

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/arcv-indexer/arcv-indexer/validators"
)

const (
	firstKey  = "8396f9da70e4daf1af3bcba234d7247f34bceee859a83b09d9b22e938ce0eccb"
	secondKey = "634059e702a3d9991215218098266f65cd363f82e4a8f82862bdcc36761116da"
	validFile = `{"chain_id": 5042, "block": 9, "validators": [
		{"id": 4, "public_key": "0x` + secondKey + `", "power": 5, "active": false},
		{"id": 1, "public_key": "0x` + firstKey + `", "power": 2000}]}`
)

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	want := `{"chain_id":5042,"block":9,"validators":[{"id":1,"public_key":"0x` + firstKey + `","power":2000},` +
		`{"id":4,"public_key":"0x` + secondKey + `","power":5,"active":false}]}`
	for _, content := range []string{
		validFile,
		"\ufeff" + strings.ReplaceAll(validFile, "\n", "\r\n"),
		must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(validFile)),
		strings.Replace(validFile, "0x"+firstKey, strings.ToUpper(firstKey), 1),
	} {
		if got := string(must(json.Marshal(must(validators.ParseFile([]byte(content)))))); got != want {
			t.Errorf("%q reads as %s", content, got)
		}
	}
}

func TestAWrongFileIsRefusedWithItsCause(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`"chain_id": 5042,`, ``, `lacks "chain_id"`},
		{`"block": 9,`, ``, `lacks "block"`},
		{`"block": 9`, `"block": 18446744073709551615`, `beyond any chain`},
		{`"block": 9`, `"block": 9, "block": 0`, `"block" is repeated`},
		{`"id": 4,`, ``, `entry 1 of "validators" lacks "id"`},
		{`"id": 4`, `"id": 1`, `entry 2 of "validators" repeats the id 1`},
		{secondKey, firstKey, `repeats a public key`},
		{secondKey, secondKey[2:], `32 bytes in hex`},
		{`, "power": 5`, ``, `lacks "power"`},
		{`"power": 5`, `"power": -5`, `"power" holds the wrong kind`},
		{`"power": 2000`, `"power": 0`, `none that is active`},
		{`"active"`, `"activ"`, `"activ" is unknown`},
		{`}]}`, ``, `cut short`},
		{`}]}`, `},]}`, `line 3 is not valid JSON`},
		{`}]}`, `}]}` + strings.Repeat(" ", validators.MaxFile), `larger than 1 MiB`},
	} {
		_, err := validators.ParseFile([]byte(strings.Replace(validFile, c.old, c.new, 1)))
		if !errors.Is(err, validators.ErrBadFile) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %.40q for %q: got %v, want %q", c.new, c.old, err, c.want)
		}
	}
}

func FuzzParseFile(f *testing.F) {
	f.Add([]byte(validFile))
	f.Add([]byte(`{"chain_id":1,"block":0,"validators":[null]}`))
	f.Fuzz(func(t *testing.T, content []byte) {
		set, err := validators.ParseFile(content)
		if err != nil {
			return
		}
		if len(set.Voters()) == 0 {
			t.Error("a set with no voters was taken")
		}
		if again := must(validators.ParseFile(must(json.Marshal(set)))); !reflect.DeepEqual(again, set) {
			t.Errorf("%+v reads back as %+v", set, again)
		}
	})
}
