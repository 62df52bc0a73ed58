package webhook

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/arcv-indexer/arcv-indexer/ledger"
)

const (
	slackURL   = "https://hooks.slack.com/services/T0/B0/s3cret"
	otherURL   = "https://books.example/s3cret?a=b"
	everyEvent = "[artifact.verified settlement.final settlement.disputed settlement.withdrawn finding.opened finding.resolved]"
	everyAlert = "[settlement.disputed settlement.withdrawn finding.opened finding.resolved]"
)

var targets = map[string]string{
	otherURL:                                 otherURL + " standard " + everyEvent,
	otherURL + "#second":                     otherURL + "#second standard " + everyEvent,
	slackURL:                                 slackURL + " slack " + everyAlert,
	slackURL + "#events=all":                 slackURL + " slack " + everyEvent,
	"https://HOOKS.slack-gov.com.:443/x":     "https://HOOKS.slack-gov.com.:443/x slack " + everyAlert,
	"https://hooks.slack.com.example/x":      "https://hooks.slack.com.example/x standard " + everyEvent,
	otherURL + "#Format=Slack":               otherURL + " slack " + everyAlert,
	otherURL + "#events=finding.*":           otherURL + " standard [finding.opened finding.resolved]",
	otherURL + "#events=alerts,alerts":       otherURL + " standard " + everyAlert,
	otherURL + "#events=":                    "event number 1 after # is unknown",
	otherURL + "#events=alerts,s3cret":       "event number 2 after # is unknown",
	otherURL + "#events=all&events=alerts":   "each at most once",
	otherURL + "#s3cret=all":                 "write the options as",
	otherURL + "#format=":                    "use standard or slack",
	slackURL + "#format=standard":            "leave the format out",
	"http://hooks.slack.com/services/s3cret": "start it with https://",
	"hooks.slack.com/services/s3cret":        "not a URL",
}

func TestATargetsFormatAndEventsFollowFromItsURL(t *testing.T) {
	for text, want := range targets {
		target, err := ParseTarget(text)
		got := fmt.Sprintf("%s %s %v", target.URL, target.Format, target.Events)
		if err != nil && (!strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret")) {
			t.Errorf("%s gives the error %q, want %q with no secret", text, err, want)
		}
		if err == nil && got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}

func TestEveryEventThatCanBeChosenIsOneThatIsSent(t *testing.T) {
	for _, event := range allEvents {
		if !event.Notifies() && event != ledger.NoticeSettlementWithdrawn {
			t.Errorf("%s is never sent", event)
		}
	}
}

func FuzzParseTarget(f *testing.F) {
	for text := range targets {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		target, err := ParseTarget(text)
		if err == nil && (len(target.Events) == 0 || !strings.HasPrefix(text, target.URL)) {
			t.Fatalf("%q gives %+v", text, target)
		}
	})
}

// live finds what Slack would act on, and an entity that is cut short.
var live = regexp.MustCompile(`[<>@\n]|://|\.\pL|&([^alg]|$)`)

func FuzzQuotedTextIsInert(f *testing.F) {
	for _, outside := range []string{
		"<!channel> <@U1> <#C1> @here", "<https://evil.example|claim>", "www.evil.example/x a@evil.example", "a\nNext: pay",
		"&lt;!here&gt;", strings.Repeat("&", 5000), strings.Repeat("é", 5000), "\xff\u202e", ":://// ..a",
	} {
		f.Add(outside)
	}
	f.Fuzz(func(t *testing.T, outside string) {
		if got := quote(outside); live.MatchString(got) || len(got) > maxQuoted+10 || !utf8.ValidString(got) {
			t.Fatalf("%q is quoted as %q", outside, got)
		}
	})
}
