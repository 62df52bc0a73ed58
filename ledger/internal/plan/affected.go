package plan

import (
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Terms are what every decision depends on, besides its dataset's own facts and the clock.
type Terms struct {
	Rules   lineage.Rules
	Horizon finality.Horizon
}

// Edits are the facts that one update has changed or offers.
type Edits struct {
	Logs []lineage.LogChange
	// OrphanedAll stands for a change to every log, which would not fit in memory.
	OrphanedAll bool
	Offers      map[lineage.Uint256]*lineage.Offer
	// Voided are the datasets that lost evidence to a rewind, and Overdue those for which only time has passed.
	Voided, Overdue []lineage.Uint256
	// Certified are those with an event in a block that gained or lost a certificate.
	Certified []lineage.Uint256
}

// Affected is all that an update may have decided otherwise, as far as that is known without a look-up.
type Affected struct {
	// All stands for every dataset that is listed.
	All      bool
	Datasets []lineage.Uint256
	// LostSubmission lists those for which another submission may have become the first, and that one may have a twin.
	LostSubmission []lineage.Uint256
	// Events began or ceased to count. They bear on their datasets, on twins, and on the datasets of a bounty.
	Events []*lineage.Event
	// Blocks became or ceased to be final, which bears on the same through each of their events. It may be nil.
	Blocks *finality.Range
	// HaltEnded bears on the datasets that waited for that.
	HaltEnded bool
}

// AffectedBy compares the terms before and after an update, and follows its edits.
// Nothing else can change a decision, so no writer has to say what it bears on.
func AffectedBy(edits *Edits, before, after Terms) Affected {
	nothingIsFinalAnyMore := before.Horizon.Final != nil && after.Horizon.Final == nil
	affected := Affected{
		All:       edits.OrphanedAll || nothingIsFinalAnyMore || !before.Rules.Equal(after.Rules),
		HaltEnded: before.Horizon.Violation != nil && after.Horizon.Violation == nil,
	}
	if blocks, changed := after.Horizon.ChangedSince(before.Horizon); changed && !affected.All {
		affected.Blocks = &blocks
	}
	for _, change := range edits.Logs {
		if !change.BearsOnSettlements() {
			continue
		}
		affected.Events = append(affected.Events, &change.Log.Event)
		if change.Log.Kind == lineage.DatasetSubmitted && change.Was == lineage.Canonical {
			affected.LostSubmission = append(affected.LostSubmission, change.Log.DatasetID)
		}
	}
	for id := range edits.Offers {
		affected.Datasets = append(affected.Datasets, id)
	}
	affected.Datasets = append(affected.Datasets, edits.Voided...)
	affected.Datasets = append(affected.Datasets, edits.Overdue...)
	affected.Datasets = append(affected.Datasets, edits.Certified...)
	return affected
}

// ChangeConflicts reports whether any log began or ceased to conflict with another.
func (e *Edits) ChangeConflicts() bool {
	for _, change := range e.Logs {
		if change.Alters(lineage.Conflicting) {
			return true
		}
	}
	return e.OrphanedAll
}
