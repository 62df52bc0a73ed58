package arweave

import (
	"errors"
	"math"
	"strings"
	"testing"

	local "github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func TestNewNamesTheSettingAtFault(t *testing.T) {
	local := []string{"https://a.test"}
	for _, tc := range []struct {
		config Config
		want   string
	}{
		{Config{}, "no Arweave gateway"},
		{Config{Gateways: []string{"a.test/SECRET"}}, "gateway 1"},
		{Config{Gateways: []string{"https://a.test", "https://SECRET:%zz@a.test"}}, "gateway 2"},
		{Config{Gateways: local, Rate: -1}, "rate -1"},
		{Config{Gateways: local, Rate: math.NaN()}, "rate NaN"},
		{Config{Gateways: local, MaxSize: -1}, "size, -1"},
		{Config{Gateways: local, Stall: -1}, "stall timeout"},
		{Config{Gateways: local, ParallelShards: -1}, "shards"},
	} {
		if _, err := New(tc.config); err == nil || !strings.Contains(err.Error(), tc.want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%+v: got %v; want an error naming %s", tc.config, err, tc.want)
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
	stem := canonical[:42]
	for _, id := range []string{"", canonical[1:], canonical + "=", stem + "x", stem + "\n", "../" + canonical[3:], stem + "\xff"} {
		detail := wantOutcome(t, c, id, nil, lineage.ArtifactNoncanonicalID).Evidence.Detail
		unprintable := strings.ContainsFunc(detail, func(r rune) bool { return r < ' ' || r > '~' })
		if unprintable || c.Confirmation(t.Context(), id, "") != lineage.ConfirmationUnknown {
			t.Errorf("%q: detail %q", id, detail)
		}
	}
	if n := g.Requests(local.All); n != 0 {
		t.Errorf("%d requests were made for bad ids", n)
	}
}
