package web_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
)

func TestAFormKeepsItsValuesAndMarksEachThatIsWrong(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	w.Sync()
	r := newReader(t, w.Indexer)
	for path, wrong := range map[string]string{
		"/datasets?bounty_id=1.5&contributor=0x12&status=final":          "bounty_id contributor",
		"/datasets?bounty_id=1&contributor=%22%3E%3Ci%3E&q=7&payable=no": "contributor",
		"/datasets?bounty_id=1&q=1+2":                                    "q",
		"/money?month=2026-13&tz=Mars&bounty_id=x&kind=fee":              "bounty_id month tz",
		"/money?month=2026-01&tz=asia/tokyo&bounty_id=9":                 "bounty_id",
		"/money?from=2026-01-01&tz=Mars":                                 "to tz",
		"/money?from=soon&to=later&bounty_id=1":                          "from to",
		"/money?from=2026-02-01&to=2026-01-01":                           "to",
		"/money?month=2026-01&from=2026-01-01&to=2026-02-01":             "month",
		"/report?month=March&tz=New+York":                                "month tz",
		"/report?month=2026-01&tz=Local":                                 "tz",
	} {
		reply := r.get(path)
		source := r.want(path, reply.Code)
		marked := slices.Sorted(slices.Values(matches(source, `id="(\w+)-problem"`)))
		if strings.Join(marked, " ") != wrong || reply.Code/100 != 4 || strings.Contains(reply.Body.String(), "<i>") {
			t.Errorf("%s gave %d, and marks %q: want %q", path, reply.Code, marked, wrong)
		}
		for name, values := range world.Must(url.Parse(path))(t).Query() {
			r.want(path, reply.Code, fmt.Sprintf(`name="%s" value="%s"`, name, values[0]))
		}
	}
}

func TestAMonthFollowsTheChosenZone(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	w.Sync()
	r := newReader(t, w.Indexer)
	for now, lastMonths := range map[time.Time]map[string]string{
		time.Date(2026, 1, 1, 2, 0, 0, 0, time.UTC):   {"": "2025-12", "america/new_york": "2025-11", "ASIA/TOKYO": "2025-12"},
		time.Date(2026, 3, 31, 20, 0, 0, 0, time.UTC): {"utc": "2026-02", "America/New York": "2026-02", "asia/tokyo": "2026-03"},
	} {
		r.ahead = time.Until(now)
		for zone, month := range lastMonths {
			tz, first := "tz="+url.QueryEscape(zone), world.Must(time.Parse("2006-01", month))(t)
			r.want("/report?"+tz, 200, first.Format("Report for January 2006"))
			for _, page := range []string{"/report?month=2020-01&", "/money?from=2020-01-01&"} {
				for shortcut, want := range map[string]time.Time{"last_month": first, "this_month": first.AddDate(0, 1, 0)} {
					r.want(r.get(page+tz+"&shortcut="+shortcut).Header().Get("Location"), 200, want.Format(`name="month" value="2006-01"`))
				}
			}
		}
	}
	r.want("/money?month=2026-01&tz=asia/tokyo", 200, "From 1 Jan 2026, 00:00:00 Asia/Tokyo", `href="/report?tz=asia%2Ftokyo"`)

	origin := w.Start("serve").URL()
	for _, command := range []string{"statement", "report", "journal", "export"} {
		w.CLI(command, "--month", "2025-06", "--tz", "america/NEW_york").Want(0)
		download(t, origin+"/v1/"+command+"?month=2025-06&tz=america/NEW_york", 200)
	}
}

// fill types into a field of the page's first form, in place of what it holds.
func (b *browser) fill(name, value string) {
	b.t.Helper()
	b.await(`document.readyState == "complete"`)
	b.eval(fmt.Sprintf(`(filters.elements[%q].focus(), document.activeElement.select())`, name))
	b.do(chromedp.KeyEvent(value))
}

func TestAControllerCorrectsAForm(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	w.SubmitAndPay("tides.csv")
	w.Sync()
	b := newBrowser(t, w.Start("serve").URL())
	b.open("/money?month=2026-01")
	b.want(`[...filters.tz.list.options].some(option => option.value == "Asia/Tokyo")`, "true")
	b.fill("bounty_id", "1")
	b.fill("tz", "tokyo\r")
	b.sees("label:has([name=tz]) .problem", "did you mean Asia/Tokyo?")
	b.want(`[filters.month.value, filters.tz.value, filters.bounty_id.value]`, "2026-01,tokyo,1")
	b.await(`document.activeElement.name == "tz"`)
	b.fill("tz", "asia/tokyo\r")
	b.sees("#title", "From 1 Jan 2026, 00:00:00 Asia/Tokyo")

	b.fill("tz", "pacific/auckland")
	b.eval(`document.querySelector("[value=last_month]").click()`)
	b.sees("#title", "00:00:00 Pacific/Auckland")
	b.want(`filters.bounty_id.value`, "1")

	b.open("/money?month=March")
	b.want(`filters.month.value`, "March")
}

func TestAnOpenPageKeepsItsDeploymentWhenAnotherAppears(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	w.SubmitAndPay("tides.csv")
	w.Sync()
	origin, first := w.Start("serve").URL(), strings.ToLower(w.Registry.Address.Hex())

	// Without a script, these are all that a page has.
	r := newReader(t, w.Indexer)
	for _, path := range []string{"/", "/datasets", "/datasets/1", "/datasets/9", "/money", "/bounties/1", "/findings", "/report", "/x"} {
		source := r.want(path, r.get(path).Code)
		for _, link := range matches(source, `(?:<a [^>]*href|data-changes)="(/.*?)"`) {
			if !strings.Contains(link, "registry="+first) && link != "/deployments" && link != "/openapi.json" {
				t.Errorf("on %s, %s forgets the deployment", path, link)
			}
		}
		if forms, scoped := strings.Count(source, "<form"), strings.Count(source, `name="registry" value="`+first); forms != scoped {
			t.Errorf("on %s, %d of %d forms name the deployment", path, scoped, forms)
		}
	}

	b := newBrowser(t, origin)
	b.open("/datasets?status=final#list")
	b.sees("#dataset-1", "Final")
	w.Config.Registry = world.Must(w.Node.Deploy(anvil.Reference))(t).Address
	w.Sync()
	b.sees("header .deployment", "change")
	b.sees("#dataset-1", "Final")
	b.want(`location.hash`, "#list")
	b.eval(`(window.stale = true, location.reload())`)
	b.await(`!window.stale`)
	b.sees("#dataset-1", "Final")
	b.search("1")
	b.sees("#answer h2", "25 ETH was paid")
}
