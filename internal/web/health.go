package web

import (
	"fmt"
	"time"

	"github.com/arcv-indexer/arcv-indexer/internal/store"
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
	// ToFindings is set if the findings say what to do.
	ToFindings bool
	// Percent is how far catching up has come, or nil.
	Percent *uint64
}

// healthOf calls nothing healthy that /readyz calls not ready.
func healthOf(s *store.Status, now time.Time, within time.Duration) health {
	notReady := s.NotReady(now, within)
	switch {
	case s.Halted:
		return health{
			Mark: "disputed", Headline: "Indexing is halted", Everywhere: true, ToFindings: true,
			Detail: "A block that was held final has been replaced. Settlements above the fork are disputed, and nothing turns final until the nodes agree again or the operator rewinds.",
		}
	case s.IndexedBlock == nil:
		return health{
			Mark: "pending", Headline: "Waiting for the first block", Everywhere: true,
			Detail: "Nothing has been read from the chain yet. If this lasts, the operator should run `arcv-indexer doctor`.",
		}
	case notReady != "" && s.Lag() > 0 && s.ProgressedAt != nil && now.Sub(*s.ProgressedAt) <= within:
		return catchingUp(s)
	case notReady != "":
		return health{
			Mark: "attention", Headline: "The indexer has gone quiet", Everywhere: true,
			Detail: sentence(notReady) + " Later payments are not shown. The operator should check that `arcv-indexer run` is running, and that its node is.",
		}
	case s.OpenFindings > 0:
		return health{
			Mark: "attention", Headline: "Needs attention: " + counted(s.OpenFindings, "open finding"), ToFindings: true,
			Detail: "The ledger is up to date. Each finding says who should do what.",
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
func auditIsOverdue(s *store.Status) bool {
	if s.CompleteThrough == nil || s.CompleteTime == nil || s.FinalBlock == nil || s.HeadTime == nil {
		return true
	}
	return *s.CompleteThrough < *s.FinalBlock && s.HeadTime.Sub(*s.CompleteTime) > auditWithin
}

func catchingUp(s *store.Status) health {
	done := *s.IndexedBlock - min(s.FromBlock, *s.IndexedBlock)
	left := ""
	if s.SecondsLeft > 0 {
		left = fmt.Sprintf(", about %s", time.Duration(s.SecondsLeft)*time.Second)
	}
	return health{
		Mark: "confirming", Headline: "Catching up", Everywhere: true, Percent: new(100 * done / (done + s.Lag())),
		Detail: fmt.Sprintf("%s to go%s. Totals are incomplete until then.", counted(s.Lag(), "block"), left),
	}
}
