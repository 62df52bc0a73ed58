package lineage

import (
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/common"
)

// OtherLog is a canonical log that is none of the four events, with what the ABIs make of it.
type OtherLog struct {
	*Log
	// Name is empty if it is no event of any ABI. Dataset is the one that the event names, or nil.
	Name    string
	Dataset *Uint256
	// Misfit is set if it has the topic of one of the four, and does not decode.
	Misfit error
}

// unknownLogs is what an audit has seen of the logs that are no event of any ABI.
type unknownLogs struct {
	count  uint64
	blocks map[uint64]bool
	// afterUpgrade is set if the registry has been upgraded, so that they show nothing against the ABI of its first version.
	afterUpgrade bool
}

// OtherLogsFrom is the lowest block whose other logs may tell that the ABIs no longer fit.
// Those that an audit has held over matter only if they could be a missing log.
func (d *Discrepancies) OtherLogsFrom() uint64 {
	first := d.facts.FromBlock
	if d.facts.Complete != nil {
		first = *d.facts.Complete + 1
	}
	for _, gap := range d.Gaps {
		first = min(first, gap.FirstBlock)
	}
	return first
}

// Examine takes the next of the other logs, in chain order. The first that shows a misfit stands.
func (d *Discrepancies) Examine(log OtherLog) {
	if log.Name == "" {
		d.unknown.count++
		d.unknown.blocks[log.Block.Number] = true
	}
	if d.misfit != nil {
		return
	}
	if symptom := d.symptomIn(log); symptom != "" {
		d.misfit = NewMisfit(log.Block.Number, symptom, d.facts.Upgrades)
	}
}

// symptomIn says how a log shows that the ABIs do not fit, or is empty. An unknown event alone shows nothing,
// or a harmless upgrade would leave the ledger incomplete: it must have the id of something whose log is missing.
func (d *Discrepancies) symptomIn(log OtherLog) string {
	if log.Misfit != nil {
		return log.Misfit.Error()
	}
	followsUpgrade := d.facts.Upgrades.LastBy(log.Block.Number) != nil
	var gap *Gap
	var what string
	switch {
	case log.Name == "" && len(d.facts.Upgrades) > 0:
		gap, what = d.gapAmong(log.words(), log.Block.Number), "is no event of any ABI"
	case log.Dataset != nil && followsUpgrade:
		gap, what = d.gapOf(*log.Dataset, log.Block.Number), "is "+log.Name+", which --abi-field may need to name"
	}
	if gap == nil {
		return ""
	}
	return fmt.Sprintf("state calls for %s, and log %d of block %d, which has such an id, %s",
		gap.Subject(), log.LogIndex, log.Block.Number, what)
}

// words are the log's topics after the first, and its data.
func (l OtherLog) words() (words []Uint256) {
	if l.Content == nil || len(l.Content.Topics) == 0 {
		return nil
	}
	for _, topic := range l.Content.Topics[1:] {
		words = append(words, Uint256FromBytes(topic[:]))
	}
	for word := range slices.Chunk(l.Content.Data, common.HashLength) {
		words = append(words, Uint256FromBytes(word))
	}
	return words
}

// gapAmong finds a gap that a log with these words could close.
func (d *Discrepancies) gapAmong(words []Uint256, block uint64) *Gap {
	for _, word := range words {
		if gap := d.gapOf(word, block); gap != nil {
			return gap
		}
	}
	// A bounty's creation may be missing for good, as when it is older than the first block, so its id is not enough.
	for _, gap := range d.MissingBounties {
		sponsor := d.facts.State.Bounties[gap.ID].Sponsor
		if sponsor != nil && slices.Contains(words, gap.ID) && slices.Contains(words, Uint256FromBytes(sponsor[:])) {
			return gap
		}
	}
	return nil
}

// gapOf finds a dataset's gap that reaches over a block.
func (d *Discrepancies) gapOf(id Uint256, block uint64) *Gap {
	n, fits := id.Uint64()
	for _, gap := range d.Gaps {
		first, _ := gap.ID.Uint64()
		isOfDataset := gap.ID == id || (gap.More > 0 && fits && first <= n && n <= first+gap.More)
		if isOfDataset && gap.FirstBlock <= block && block <= gap.LastBlock {
			return gap
		}
	}
	return nil
}

// Misfit is the sign, if there is one, that the discrepancies come of code that no ABI describes.
func (d *Discrepancies) Misfit() *Misfit {
	if d.misfit != nil {
		return d.misfit
	}
	upgrades := d.facts.Upgrades
	for _, gap := range d.Gaps {
		if gap.Unlogged && (upgrades.LastBy(*gap.Located) != nil || d.unknown.blocks[*gap.Located]) {
			symptom := fmt.Sprintf("state changed in block %d as if by %s, and the block has no such log", *gap.Located, gap.Subject())
			return NewMisfit(*gap.Located, symptom, upgrades)
		}
	}
	for _, miscount := range d.Miscounts {
		if miscount.reported && upgrades.AnyAfter(d.facts.Complete) {
			return NewMisfit(d.facts.State.Last.Number, miscount.detail, upgrades)
		}
	}
	return nil
}

// Witness is a dataset whose record shows whether state is read rightly.
type Witness struct {
	Submission *Event
	Paid       bool
}

// IsBorneOutBy reports whether a record has what the witness's events say.
func (w Witness) IsBorneOutBy(record Record) bool {
	return len(recordDifferences(record, w.Submission, w.Paid, false)) == 0
}

// IsContradictedBy reports whether evidence has a record that differs from the task's events.
func (t *ChainTask) IsContradictedBy(evidence *ChainEvidence) bool {
	return evidence.State != nil && !t.expects(evidence.State.Record)
}
