package lineage

import (
	"time"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

// Observation is a canonical event, and when the ledger first saw it.
type Observation struct {
	Event
	SeenAt time.Time
}

// Facts is all that is known about one dataset.
type Facts struct {
	DatasetID Uint256
	// PaidElsewhere is set if it is unpaid, and another deployment has paid for its digest or its Arweave id.
	PaidElsewhere bool
	// Events are the dataset's canonical events, in chain order.
	Events []Observation
	// Twins are canonical submissions of other datasets with this digest or storage id.
	Twins []Event
	// Bounty is the creation of the dataset's bounty, if it was seen.
	Bounty *Event
	// Signed has the hashes that Arc's validators signed at the heights of a paid dataset's events, as far as they are known.
	Signed finality.Signed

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

// NewestBlock is the height of the dataset's last event. The facts must hold one.
func (f *Facts) NewestBlock() uint64 { return f.Events[len(f.Events)-1].Block.Number }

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
