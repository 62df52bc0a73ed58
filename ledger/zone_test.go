package ledger_test

import (
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/ledger"
)

func TestEveryZoneIsReadInAnyLetterCase(t *testing.T) {
	t.Parallel()
	for _, name := range ledger.ZoneNames() {
		for _, typed := range []string{strings.ToLower(name), " " + strings.ToUpper(strings.ReplaceAll(name, "_", " "))} {
			if zone, err := ledger.ParseZone(typed); err != nil || zone.String() != name {
				t.Errorf("%q gives %v, %v", typed, zone, err)
			}
		}
	}
	for typed, want := range map[string]string{
		"new york": "did you mean America/New_York?", "Europe/Tokyo": "did you mean Asia/Tokyo?",
		"Local": "give an IANA name", "localtime": "give an IANA name", "./localtime": "give an IANA name",
		"Mars/Olympus": "give an IANA name",
	} {
		if _, err := ledger.ParseZone(typed); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", typed, err, want)
		}
	}
}
