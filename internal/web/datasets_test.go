package web_test

import (
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// validatorsDesk has a final dataset, then pending ones that are sound, mismatched, unsupported and unconfirmed, then a rejected one.
func validatorsDesk(t *testing.T) *world.World {
	w := world.New(t, world.Options{})
	w.SubmitAndPay("tides")
	w.Submit("winds")
	submitAltered(w)
	unsupported := w.Submit("a list")
	fresh, digest := w.Upload("fresh")
	w.Gateway.SetFault(fresh, gateway.Fault{Unconfirmed: true})
	w.SubmitArtifact(fresh, digest)
	w.Reject(w.Submit("spam"))
	w.Sync()
	publishArtifactEvidence(w, unsupported, lineage.ArtifactEvidence{
		Outcome: lineage.ArtifactManifestUnsupported, Detail: "it lists files", RulesVersion: lineage.RulesVersion,
	})
	return w
}

func TestAValidatorsLists(t *testing.T) {
	t.Parallel()
	w := validatorsDesk(t)
	r := newReader(t, w.Indexer)
	const tabs = "All 6 Pending 4 Confirming 0 Verifying 0 Final 1 Disputed 0 Rejected 1 Ready to pay 1 Do not pay 1"
	r.want("/datasets", 200, tabs, "#2 Pending Ready to pay", "#3 Pending Do not pay. Artifact mismatch",
		"#4 Pending Not ready. Manifest unsupported", "#5 Pending Not archived")

	both := "bounty_id=1&contributor=" + w.Contributor.Hex()
	for path, want := range map[string]string{
		"/datasets?payable=yes":                            "2",
		"/datasets?payable=no&" + both:                     "3",
		"/bounties/1?payable=unknown":                      "5 4",
		"/datasets?status=final&status=rejected":           "6 1",
		"/datasets?status=&status=final,rejected&" + both:  "6 1",
		"/datasets?bounty_id=&bounty_id=1&status=rejected": "6",
	} {
		if got := strings.Join(matches(r.want(path, 200, tabs), `<tr id="dataset-(\d+)"`), " "); got != want {
			t.Errorf("%s lists %q, want %q", path, got, want)
		}
	}
	r.want("/datasets?q=3", 200, "All 1 Pending 1 Confirming 0", "Ready to pay 0 Do not pay 1")
	r.want("/datasets?payable=yes", 200, `href="/v1/export?payable=yes"`, `href="/datasets?status=final"`)
	if strings.Contains(r.want("/datasets?payable=yes", 200), `type="checkbox"`) {
		t.Error("a list of pending datasets offers other statuses")
	}
	several := r.want("/datasets?status=final&status=rejected", 200,
		`href="/v1/export?status=final&status=rejected"`, `value="final" checked`, `value="rejected" checked`)
	if current := strings.Join(matches(several, `aria-current="true">(\w+) <span`), " "); current != "Final Rejected" {
		t.Errorf("the current tabs are %q", current)
	}

	for _, path := range []string{
		"/datasets?bounty_id=1&bounty_id=2", "/datasets?payable=yes&payable=no", "/money?kind=fee&kind=refund", "/search?q=1&q=2",
	} {
		r.want(path, 400, "more than once")
	}
	r.want("/datasets?status=final&status=paid", 400, "is not a status")
	r.want("/datasets?status=final;status=pending", 400, "semicolon")
}

func TestAValidatorChoosesSeveralStatusesOnAPhone(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(newReader(t, validatorsDesk(t).Indexer).handler)
	t.Cleanup(server.Close)
	b := newBrowser(t, server.URL)
	b.do(chromedp.EmulateViewport(360, 800))
	b.open("/datasets")
	b.want(`document.documentElement.scrollWidth <= innerWidth`, "true")
	b.want(`new Set([2, 3, 4, 5].map(id => getComputedStyle(document.querySelector("#dataset-" + id + " .reason")).color)).size`, "4")

	b.eval(`document.querySelectorAll("[name=status]:is([value=final], [value=rejected])").forEach(box => box.click())`)
	b.open("/datasets?" + b.eval(`new URLSearchParams(new FormData(document.querySelector("#filters")))`))
	b.want(`[...document.querySelectorAll("#datasets tbody tr")].map(row => row.id)`, "dataset-6,dataset-1")
	b.want(`document.querySelectorAll("[name=status]:checked").length`, "2")
}
