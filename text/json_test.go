package text

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestUnmarshalStrictJSON(t *testing.T) {
	type Position struct {
		Block int `json:"block"`
	}
	type target struct {
		Position
		List   []*Position         `json:"list"`
		ByName map[string]Position `json:"by_name"`
		Raw    json.RawMessage     `json:"raw,omitempty"`
		Hidden int                 `json:"-"`
	}
	for input, want := range map[string]string{
		`{"block":1,"list":[{"block":2},null],"by_name":{"A":{"block":3},"a":{}},"raw":[{"Any":1e999}]}`: "",

		`{"block":1,"bl\u006fck":2}`:    `"block" is repeated`,
		`{"raw":[{"a":1,"a":1}]}`:       `"a" is repeated`,
		`{"by_name":{"a":{},"a":{}}}`:   `"a" is repeated`,
		`{"Block":1}`:                   `"Block" is unknown`,
		`{"bloc\u212a":1}`:              "is unknown",
		`{"list":[{"BLOCK":1}]}`:        `"BLOCK" is unknown`,
		`{"by_name":{"a":{"other":1}}}`: `"other" is unknown`,
		`{"Position":{}}`:               `"Position" is unknown`,
		`{"-":1}`:                       `"-" is unknown`,
		`{"block":"1"}`:                 `"block" holds the wrong kind of value (string)`,
		"{\"raw\":\"\xff\"}":            "not UTF-8",
		`{} {}`:                         "text follows",
		`{"block":1,}`:                  "invalid character",
		`{"block":`:                     "unexpected EOF",
		` `:                             "unexpected EOF",
		strings.Repeat("[", 20_000):     "max depth",
	} {
		var got target
		err := UnmarshalStrictJSON([]byte(input), &got)
		if want == "" && (err != nil || got.List[0].Block != 2) {
			t.Errorf("%s gives %+v, %v", input, got, err)
		}
		if want != "" && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%.40s gives %v, want %s", input, err, want)
		}
	}
}
