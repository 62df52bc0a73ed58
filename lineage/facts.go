package lineage

import "time"

// Standing says whether the ledger counts an observed event.
type Standing string

// The standings. Events are never deleted: they change standing.
const (
	Canonical Standing = "canonical"
	// Orphaned events are in a block that left the chain. They return if it does.
	Orphaned Standing = "orphaned"
	// Rival events have a canonical event's identity and other content, until receipts settle it.
	Rival Standing = "conflicting"
	// Refuted events were reported by a node, and are not in their block's proved receipts.
	Refuted Standing = "refuted"
)

// Observation is an event as the ledger holds it.
type Observation struct {
	Event
	Standing Standing
	SeenAt   time.Time
}

// Facts is all that is known about one dataset.
type Facts struct {
	DatasetID Uint256
	// Events are the dataset's canonical events, in chain order.
	Events []Observation
	// Twins are canonical submissions of other datasets with this digest or storage id.
	Twins []Event
	// Bounty is the creation of the dataset's bounty, if it was seen.
	Bounty *Event

	// Evidence of each sort, oldest first. A record counts only while its fingerprint matches.
	Chain     []Stamped[ChainEvidence]
	Artifacts []Stamped[ArtifactEvidence]
	Audits    []Stamped[AuditEvidence]
	Waivers   []Stamped[Waiver]

	// Was is the status last decided, and Since is when that began.
	Was   Status
	Since time.Time
}

// First is the dataset's earliest canonical event of a kind, or nil.
func (f *Facts) First(kind EventKind) *Observation { return f.nth(kind, 0) }

func (f *Facts) nth(kind EventKind, n int) *Observation {
	for i := range f.Events {
		if f.Events[i].Kind == kind {
			if n == 0 {
				return &f.Events[i]
			}
			n--
		}
	}
	return nil
}
