package webhook

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/text"
)

const (
	// slackPause keeps to Slack's limit of a message a second. Above it, Slack may accept a message and not show it.
	slackPause = time.Second
	// maxQuoted bounds a text from outside. A message has one or two, and Slack splits one of over 4,000 characters.
	maxQuoted = 1200
)

// slackMessage turns off all that Slack would make of the text: markup, links, mentions and previews.
type slackMessage struct {
	Text        string `json:"text"`
	Markup      bool   `json:"mrkdwn"`
	Parse       string `json:"parse"`
	UnfurlLinks bool   `json:"unfurl_links"`
	UnfurlMedia bool   `json:"unfurl_media"`
}

func slackBody(d *ledger.Deployment, notice *ledger.Notice) ([]byte, error) {
	describe := describeDataset
	if isOfFinding(notice) {
		describe = describeFinding
	}
	lines, err := describe(d, notice)
	if err != nil {
		return nil, err
	}
	network := fmt.Sprint("chain ", d.ChainID)
	if known, isKnown := chain.NetworkByID(d.ChainID); isKnown {
		network = known.Name
	}
	moment := notice.ChangedAt.Format("2 Jan 2006, 15:04:05 UTC")
	lines = append(lines, fmt.Sprintf("Registry %s on %s, %s", d.RegistryHex(), network, moment))
	return json.Marshal(slackMessage{Text: strings.Join(lines, "\n"), Parse: "none"})
}

func describeFinding(_ *ledger.Deployment, notice *ledger.Notice) ([]string, error) {
	var f lineage.Finding
	if err := json.Unmarshal(notice.Subject, &f); err != nil {
		return nil, err
	}
	subject := inWords(f.Kind)
	if f.DatasetID != nil {
		subject += " in dataset " + f.DatasetID.String()
	}
	if notice.Type == lineage.ChangeFindingResolved {
		return []string{fmt.Sprintf("Finding %d is resolved: %s. Nobody needs to act.", f.ID, subject)}, nil
	}
	return []string{
		fmt.Sprintf("Finding %d needs attention: %s.", f.ID, subject),
		"Found: " + quote(f.Detail),
		"Next: " + slackEscapes.Replace(f.NextStep),
	}, nil
}

func describeDataset(deployment *ledger.Deployment, notice *ledger.Notice) ([]string, error) {
	var d lineage.Dataset
	if err := json.Unmarshal(notice.Subject, &d); err != nil {
		return nil, err
	}
	lines := []string{headline(notice.Type, &d)}
	if d.Amount != nil && d.Payment != nil {
		payment := "Payment: " + quote(cmp.Or(d.Currency, deployment.Currency()).Format(d.Amount.Big()))
		if recipient := cmp.Or(d.Recipient, d.Contributor); recipient != nil {
			payment += " to " + hexutil.Encode(recipient[:])
		}
		lines = append(lines, payment+", in transaction "+d.Payment.TxHash.Hex())
	}
	for i, check := range d.Checks.InOrder() {
		if check.Result == lineage.Fail {
			lines = append(lines, fmt.Sprintf("The %s check failed: %s", lineage.CheckNames[i], quote(check.Detail)))
			break
		}
	}
	if d.NextStep != "" && d.Status != lineage.StatusFinal {
		lines = append(lines, "Next: "+slackEscapes.Replace(d.NextStep))
	}
	return lines, nil
}

func headline(event lineage.ChangeType, d *lineage.Dataset) string {
	switch {
	case event == lineage.ChangeArtifactVerified:
		return fmt.Sprintf("The artifact of dataset %s is verified.", d.DatasetID)
	case event == lineage.ChangeSettlementFinal:
		return fmt.Sprintf("Dataset %s is final.", d.DatasetID)
	case event == lineage.ChangeSettlementDisputed:
		return fmt.Sprintf("Dataset %s is disputed: %s.", d.DatasetID, inWords(d.Reason))
	case d.Status == "":
		return fmt.Sprintf("Dataset %s is no longer final: it has left the chain.", d.DatasetID)
	}
	return fmt.Sprintf("Dataset %s is no longer final. It is %s: %s.", d.DatasetID, d.Status, inWords(d.Reason))
}

func inWords[Code ~string](code Code) string { return strings.ReplaceAll(string(code), "_", " ") }

var (
	// slackEscapes are the only three that Slack knows. Its mentions and named links all stand between < and >.
	slackEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	// Slack also links a bare URL, domain or address, and does not say that webhooks honour "parse".
	// Its look-alikes, such as Mattermost, take a bare @channel for a mention.
	unlinked    = strings.NewReplacer("://", "[:]//", "@", "[at]")
	dotInDomain = regexp.MustCompile(`[.。．｡](\pL)`)
)

// quote makes outside text one line that can be no link and no mention.
func quote(outside string) string {
	inert := unlinked.Replace(dotInDomain.ReplaceAllString(text.Printable(outside, len(outside)), "[.]$1"))
	var quoted strings.Builder
	for _, r := range inert {
		if quoted.Len() >= maxQuoted {
			return quoted.String() + "…"
		}
		quoted.WriteString(slackEscapes.Replace(string(r)))
	}
	return quoted.String()
}

const (
	wantsSlackFormat = "it wants Slack's format, so add #format=slack to its --webhook"
	needsNewURL      = "make a new incoming webhook in Slack, and give its URL in place of this one, which takes over what waits"
)

// slackRefusals are the words with which Slack refuses a message. Any other reply may repeat the URL, and is not logged.
var slackRefusals = map[string]string{
	"no_text":                           wantsSlackFormat,
	"invalid_payload":                   wantsSlackFormat,
	"invalid_token":                     needsNewURL,
	"no_service":                        needsNewURL,
	"no_service_id":                     needsNewURL,
	"no_active_hooks":                   needsNewURL,
	"no_team":                           needsNewURL,
	"team_disabled":                     needsNewURL,
	"channel_not_found":                 needsNewURL,
	"channel_is_archived":               needsNewURL,
	"action_prohibited":                 "ask the workspace's admin to allow this webhook",
	"posting_to_general_channel_denied": "ask the workspace's admin to allow this webhook",
}

// explainSlackRefusal is empty for a reply that is none of Slack's.
func explainSlackRefusal(reply []byte, sent Format) string {
	code := strings.TrimSpace(string(reply))
	switch advice, known := slackRefusals[code]; {
	case !known:
		return ""
	case advice == wantsSlackFormat && sent == Slack:
		return " " + code
	default:
		return " " + code + ": " + advice
	}
}
