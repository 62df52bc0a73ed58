package web

import (
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// auditWithin is several times what the slowest finality policy and one audit take together.
const auditWithin = time.Hour

// health answers "is it healthy?" with the one thing that matters most now.
type health struct {
	// Mark names the icon and its colour.
	Mark             string
	Headline, Detail string
	// Everywhere is set if no page's figures should be read without knowing this.
	Everywhere bool
	// Findings is the list that holds the cause, whether or not it is acknowledged. It is nil if there is none.
	Findings *url.URL
	// Causes lead to each thing that is missing.
	Causes []cause
	// Missing is a second warning, for when logs are missing and something else matters more.
	Missing *health
	// Percent is how far catching up has come, or nil.
	Percent *uint64
}

type cause struct {
	Label   string
	Address url.URL
}

// readHealth is the health of one deployment, with the status that it follows from.
func (d *dashboard) readHealth(s *ledger.Snapshot, now time.Time) (ledger.Status, health, error) {
	status, err := s.Status()
	if err != nil {
		return status, health{}, err
	}
	missing, err := s.Missing()
	return status, healthOf(&status, &missing, now, d.ReadyWithin), err
}

// healthOf always warns of what is missing. Only what stops the whole ledger comes before it.
func healthOf(s *ledger.Status, missing *ledger.Missing, now time.Time, within time.Duration) health {
	h := progressOf(s, now, within)
	switch {
	case !missing.Any():
		return h
	case h.Everywhere:
		h.Missing = new(incomplete(missing))
		return h
	}
	return incomplete(missing)
}

func incomplete(missing *ledger.Missing) health {
	h := health{
		Mark: "attention", Headline: "Logs may be missing", Everywhere: true,
		Detail: "Totals and lists may be incomplete until this is resolved.",
	}
	certain := slices.ContainsFunc(missing.Findings, func(found ledger.FindingCount) bool {
		return found.Kind == lineage.FindingLogsMissing || found.Kind == lineage.FindingHistoryUnavailable
	})
	if certain || missing.WithoutSubmission != nil || missing.WithoutPayment != nil {
		h.Headline = "Logs are missing"
	}
	for _, found := range missing.Findings {
		label := words(found.Kind) + ": " + counted(found.Count, "finding")
		h.Causes = append(h.Causes, cause{label, *unresolvedFindings(found.Kind)})
	}
	if len(missing.Findings) > 0 {
		h.Findings = unresolvedFindings(missing.Findings[0].Kind)
		return h
	}
	// The audit has not reported these yet.
	if id := missing.WithoutSubmission; id != nil {
		h.Causes = append(h.Causes, datasetLacks(*id, "submission"))
	}
	if id := missing.WithoutPayment; id != nil {
		h.Causes = append(h.Causes, datasetLacks(*id, "payment"))
	}
	return h
}

func datasetLacks(id lineage.Uint256, log string) cause {
	return cause{fmt.Sprintf("Dataset %s lacks its %s's log", short(id), log), url.URL{Path: "/datasets/" + id.String()}}
}

func unresolvedFindings(kind lineage.FindingKind) *url.URL {
	return &url.URL{Path: "/findings", RawQuery: url.Values{"show": {"unresolved"}, "kind": {string(kind)}}.Encode()}
}

// progressOf calls nothing healthy that /readyz calls not ready.
func progressOf(s *ledger.Status, now time.Time, within time.Duration) health {
	notReady := s.Progress().NotReady(now, within)
	switch {
	case s.Halted:
		return health{
			Mark: "disputed", Headline: "Indexing is halted", Everywhere: true,
			Findings: unresolvedFindings(lineage.FindingFinalityViolation),
			Detail: "A block that was held final has been replaced. " +
				"Settlements above the fork are disputed, and nothing turns final until the nodes agree again or the operator rewinds.",
		}
	case s.AllSetAside:
		return health{
			Mark: "attention", Headline: "No endpoint can be believed", Everywhere: true,
			Findings: unresolvedFindings(lineage.FindingEndpointSetAside),
			Detail:   "What the nodes say does not fit the indexer's settings, so later payments may be missing. The finding says why.",
		}
	case s.IndexedBlock == nil:
		return health{
			Mark: "pending", Headline: "Waiting for the first block", Everywhere: true,
			Detail: "Nothing has been read from the chain yet. If this lasts, the operator should check the --rpc endpoints.",
		}
	case notReady != "" && s.Progress().Lag() > 0 && s.ProgressedAt != nil && now.Sub(*s.ProgressedAt) <= within:
		return catchingUp(s)
	case notReady != "":
		return health{
			Mark: "attention", Headline: "The indexer has gone quiet", Everywhere: true,
			Detail: sentence(notReady) + " Later payments are not shown. " +
				"The operator should check that the indexer is running, and that its node is.",
		}
	case s.OpenFindings > 0:
		return health{
			Mark: "attention", Headline: "Needs attention: " + counted(s.OpenFindings, "open finding"),
			Findings: &url.URL{Path: "/findings"},
			Detail:   "The ledger is up to date. Each finding says who should do what.",
		}
	case auditIsOverdue(s):
		return health{
			Mark: "confirming", Headline: "Up to date, not audited yet",
			Detail: "The ledger has not been found to match the contract at a recent final block, so a payment could be missing.",
		}
	}
	return health{Mark: "final", Headline: "Healthy", Detail: "The ledger is up to date, and nothing needs attention."}
}

// auditIsOverdue compares the times of blocks, so a chain that stands still is not held against the audit.
func auditIsOverdue(s *ledger.Status) bool {
	if s.CompleteThrough == nil || s.CompleteTime == nil || s.FinalBlock == nil || s.HeadTime == nil {
		return true
	}
	return *s.CompleteThrough < *s.FinalBlock && s.HeadTime.Sub(*s.CompleteTime) > auditWithin
}

func catchingUp(s *ledger.Status) health {
	done := *s.IndexedBlock - min(s.FromBlock, *s.IndexedBlock)
	left := ""
	if s.SecondsLeft > 0 {
		left = fmt.Sprintf(", about %s", time.Duration(s.SecondsLeft)*time.Second)
	}
	return health{
		Mark: "confirming", Headline: "Catching up", Everywhere: true, Percent: new(100 * done / (done + s.Progress().Lag())),
		Detail: fmt.Sprintf("%s to go%s. Totals are incomplete until then.", counted(s.Progress().Lag(), "block"), left),
	}
}
