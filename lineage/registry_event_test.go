package lineage

import (
	"slices"
	"testing"
)

func TestAnEventsMembersAreEscapedNoMoreThanJSONNeeds(t *testing.T) {
	event := RegistryEvent{Fields: []byte(`{"text":"\"q\" \u003c","struct":{"a":"\u003cb\u003e\u0026\u001b","b":"\\u003c"}}`)}
	want := []EventField{{"text", `"q" <`}, {"struct", `{"a":"<b>&\u001b","b":"\\u003c"}`}}
	if got := event.Members(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
