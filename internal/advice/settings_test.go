package advice

import (
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func TestAChangedScopeIsToldInTheUsersWords(t *testing.T) {
	for _, test := range []struct {
		was, now lineage.Policy
		want     string
	}{
		{now: lineage.Policy{NoInclusion: true}, want: "the inclusion check was on and is now off: leave out --no-inclusion, or"},
		{was: lineage.Policy{NoInclusion: true}, want: "the inclusion check was off and is now on: add --no-inclusion, or"},
		{now: lineage.Policy{RequireArchived: true}, want: "confirmation was off and is now on: leave out --require-archived, or"},
		{
			was:  lineage.Policy{StatusEnum: "pending,paid", RequireArchived: true},
			now:  lineage.Policy{StatusEnum: "paid,pending"},
			want: "the status enum was pending,paid and is now paid,pending: add --require-archived and use --status-enum pending,paid, or",
		},
	} {
		err := &lineage.ScopeError{Stored: lineage.Scope{Policy: test.was}, Wanted: lineage.Scope{Policy: test.now}}
		if got := Add(err).Error(); !strings.Contains(got, test.want) {
			t.Errorf("got %q, want %q in it", got, test.want)
		}
	}
}

func TestAnErrorWithItsOwnInstructionGainsOnlyItsFlag(t *testing.T) {
	_, location := ledger.Open(t.Context(), ledger.Config{Location: ":memory:"})
	_, mapping := bindings.Fit(bindings.Spec{Fields: []string{"foo=bar"}})
	_, enum := bindings.Fit(bindings.Spec{StatusEnum: []string{"none,paid"}})
	for flag, err := range map[string]error{"--db": location, "--abi-field": mapping, "--status-enum": enum} {
		if got, want := Add(Add(err)).Error(), flag+": "+err.Error(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
