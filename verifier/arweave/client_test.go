package arweave

import (
	"errors"
	"math"
	"strings"
	"testing"

	local "github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func TestNewNamesTheFlagAtFault(t *testing.T) {
	local := []string{"https://a.test"}
	for _, tc := range []struct {
		config Config
		flag   string
	}{
		{Config{}, "--gateway"},
		{Config{Gateways: []string{"a.test/SECRET"}}, "--gateway number 1"},
		{Config{Gateways: []string{"https://a.test", "https://SECRET:%zz@a.test"}}, "--gateway number 2"},
		{Config{Gateways: local, Rate: -1}, "--gateway-rate"},
		{Config{Gateways: local, Rate: math.NaN()}, "--gateway-rate"},
		{Config{Gateways: local, MaxSize: -1}, "--max-artifact-size"},
		{Config{Gateways: local, Stall: -1}, "--stall-timeout"},
	} {
		if _, err := New(tc.config); err == nil || !strings.Contains(err.Error(), tc.flag) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%+v: got %v; want an error naming %s", tc.config, err, tc.flag)
		}
	}
}

func TestProbeTellsAGatewayFromAWebPage(t *testing.T) {
	page := local.New()
	page.SetFault(local.All, local.Fault{Answer: local.HomePage})
	got := inProcess(t, Config{}, local.New(), page).Probe(t.Context())
	if got[0] != (GatewayHealth{"https://a.test", nil}) || got[1] != (GatewayHealth{"https://b.test", errUnreadable}) {
		t.Errorf("got %v", got)
	}
}

func TestIDs(t *testing.T) {
	const canonical = "----LT69qUmuIeC4qb0MZHlxVp7UxLu_14rEkA_9n6w"
	if err := CheckID(canonical); err != nil {
		t.Error(err)
	}
	for _, last := range "xyz" {
		if err := CheckID(canonical[:42] + string(last)); !errors.Is(err, ErrAlias) || !strings.Contains(err.Error(), canonical) {
			t.Errorf("ending %c: got %v; want an alias of %s", last, err, canonical)
		}
	}
	g := local.New()
	c := inProcess(t, Config{}, g)
	for _, id := range []string{"", canonical[1:], canonical + "=", canonical[:42] + "x", canonical[:42] + "\n", "../" + canonical[3:], canonical[:42] + "\xff"} {
		detail := wantOutcome(t, c, id, nil, lineage.ArtifactNoncanonicalID).Evidence.Detail
		if strings.ContainsFunc(detail, func(r rune) bool { return r < ' ' || r > '~' }) || c.Confirmation(t.Context(), id, "") != lineage.ConfirmationUnknown {
			t.Errorf("%q: detail %q", id, detail)
		}
	}
	if n := g.Requests(local.All); n != 0 {
		t.Errorf("%d requests were made for bad ids", n)
	}
}
