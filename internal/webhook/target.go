package webhook

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Format is how a receiver's messages are written.
type Format string

// The formats.
const (
	// Standard is signed JSON with the whole dataset or finding, for programs.
	Standard Format = "standard"
	// Slack is a few lines of text, for people. It is not signed: Slack's URL is the secret.
	Slack Format = "slack"
)

var (
	allEvents = []lineage.ChangeType{
		lineage.ChangeArtifactVerified, lineage.ChangeSettlementFinal, lineage.ChangeSettlementDisputed,
		ledger.NoticeSettlementWithdrawn, lineage.ChangeFindingOpened, lineage.ChangeFindingResolved,
	}
	// alerts are Slack's default. It takes one message a second, so behind a backfill's settlements an alert could wait for a day.
	alerts = []lineage.ChangeType{
		lineage.ChangeSettlementDisputed, ledger.NoticeSettlementWithdrawn, lineage.ChangeFindingOpened, lineage.ChangeFindingResolved,
	}
	slackHosts = []string{"hooks.slack.com", "hooks.slack-gov.com"}
)

// Target is a receiver, and what it is sent.
type Target struct {
	// URL is without the options, so that changing them keeps the receiver's place in the feed.
	URL    string
	Format Format
	Events []lineage.ChangeType
}

const optionsForm = "write the options as URL#format=slack&events=finding.opened,settlement.disputed, each at most once"

// ParseTarget reads a URL whose fragment, which HTTP never sends, may hold options. Its errors repeat none of the text.
func ParseTarget(text string) (Target, error) {
	address, fragment, _ := strings.Cut(text, "#")
	if !strings.Contains(fragment, "=") {
		address, fragment = text, ""
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") {
		return Target{}, errors.New("the value is not a URL that starts with http://, https://")
	}
	options, err := parseOptions(fragment)
	if err != nil {
		return Target{}, err
	}

	target := Target{URL: address, Format: Standard, Events: allEvents}
	atSlack := slices.Contains(slackHosts, strings.TrimSuffix(strings.ToLower(parsed.Hostname()), "."))
	switch format := Format(options.Get("format")); {
	case options.Has("format") && format != Standard && format != Slack:
		return Target{}, errors.New("the format after # is unknown: use standard or slack")
	case atSlack && format == Standard:
		return Target{}, errors.New("the URL is Slack's, which refuses the standard format: leave the format out")
	case atSlack && parsed.Scheme != "https":
		return Target{}, errors.New("the URL is Slack's and a secret: start it with https://")
	case atSlack, format == Slack:
		target.Format, target.Events = Slack, alerts
	}
	if options.Has("events") {
		target.Events, err = parseEvents(options.Get("events"))
	}
	return target, err
}

func parseOptions(fragment string) (url.Values, error) {
	options, err := url.ParseQuery(strings.ToLower(fragment))
	if err != nil {
		return nil, errors.New(optionsForm)
	}
	for name, values := range options {
		if (name != "format" && name != "events") || len(values) > 1 {
			return nil, errors.New(optionsForm)
		}
	}
	return options, nil
}

// parseEvents gives the chosen types once each, in the order of allEvents.
func parseEvents(list string) ([]lineage.ChangeType, error) {
	var chosen []lineage.ChangeType
	for i, name := range strings.Split(list, ",") {
		named := eventsWhere(func(event lineage.ChangeType) bool { return names(strings.TrimSpace(name), event) })
		if len(named) == 0 {
			return nil, fmt.Errorf("event number %d after # is unknown: use all, alerts, finding.*, settlement.* or one of %v",
				i+1, allEvents)
		}
		chosen = append(chosen, named...)
	}
	return eventsWhere(func(event lineage.ChangeType) bool { return slices.Contains(chosen, event) }), nil
}

func eventsWhere(fits func(lineage.ChangeType) bool) []lineage.ChangeType {
	return slices.DeleteFunc(slices.Clone(allEvents), func(event lineage.ChangeType) bool { return !fits(event) })
}

// names reports whether a name is an event's own, or that of a group with it.
func names(name string, event lineage.ChangeType) bool {
	subject, _, _ := strings.Cut(string(event), ".")
	isAlert := name == "alerts" && slices.Contains(alerts, event)
	return isAlert || slices.Contains([]string{"all", subject + ".*", string(event)}, name)
}

// Equal reports whether two targets are sent the same.
func (t Target) Equal(other Target) bool {
	return t.URL == other.URL && t.Format == other.Format && slices.Equal(t.Events, other.Events)
}
