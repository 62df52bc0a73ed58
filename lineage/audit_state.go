package lineage

import (
	"math"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

// maxUnheld bounds the records read beyond the last dataset that the ledger holds. Later audits read on.
const maxUnheld = 1024

// ContractState is as much of the contract's state as an audit needs. Read at the final block, it is all of that block.
// Read at the head of a moving chain, its parts may be of any block from Block to Last.
type ContractState struct {
	// Block is the one through which the ledger is complete if the audit holds.
	Block finality.TimedBlock `json:"block"`
	Last  finality.BlockRef   `json:"last"`
	// Sources are the blocks that its readings began and ended on.
	Sources []finality.BlockRef `json:"sources"`
	// CountersThrough is the last block that a bounty's counters may be of.
	CountersThrough uint64 `json:"counters_through"`
	// CountersTime is that block's, in Unix seconds.
	CountersTime int64 `json:"counters_time,omitempty"`
	// Balance is the registry's, read with the counters. It is nil if the node does not tell it.
	Balance *Amount `json:"balance,omitempty"`
	// Terms has every bounty that was asked about, and the zero record for one that does not exist.
	Terms map[Uint256]BountyRecord `json:"terms,omitempty"`

	// BalanceOnly is set if nothing below was read, because no ABI fits.
	BalanceOnly bool `json:"balance_only,omitempty"`

	// FirstID is 0 or 1. Count ids follow from there, the Unused among them; with no datasetCount it may be too low.
	FirstID uint64  `json:"first_id"`
	Count   uint64  `json:"count"`
	Unused  []IDRun `json:"unused,omitempty"`
	// HasHighest is set if there is a record of the ledger's last dataset.
	HasHighest bool                     `json:"has_highest,omitempty"`
	Bounties   map[Uint256]BountyRecord `json:"bounties"`
	Statuses   map[Uint256]RecordStatus `json:"statuses"`
	// Undated counts, by bounty, the rejections that have no log and may have come after its counters were read.
	Undated map[Uint256]int64 `json:"undated,omitempty"`

	// uncounted is set while Count must still be raised by the datasets that a probe finds.
	uncounted bool
}

// CounterReport is what a node gave for the first query of an audit.
type CounterReport struct {
	// The reading began on the block First, and ended on Last.
	First, Last finality.TimedBlock
	// Count is nil if the contract has no datasetCount.
	Count   *Uint256
	Balance *Amount
	// Asked lists the bounties that were asked about, and Bounties has those that exist.
	Asked    []Uint256
	Bounties map[Uint256]BountyRecord
	// Datasets has the records of Holdings.BoundaryIDs.
	Datasets map[Uint256]Record
}

// BoundaryIDs are the ids whose records show where the contract's datasets begin, and whether they go on beyond
// the ledger's. The first id is 0 or 1, so the next one is one of two, unless ids have been left out.
func (h *Holdings) BoundaryIDs() []Uint256 {
	held := uint64(h.Submissions)
	ids := []Uint256{NewUint256(0), NewUint256(held), NewUint256(held + 1)}
	if highest, has := h.highest(); has {
		ids = append(ids, NewUint256(highest), NewUint256(highest+1))
	}
	slices.SortFunc(ids, Uint256.Compare)
	return slices.Compact(ids)
}

// highest reports false for an id that no counter would reach.
func (h *Holdings) highest() (uint64, bool) {
	if h.HighestID == nil {
		return 0, false
	}
	id, fits := h.HighestID.Uint64()
	return id, fits && id < math.MaxInt64
}

// NewContractState begins the state with the counters. It also lists the ids beyond the ledger's last
// that the contract may have given out.
func NewContractState(report CounterReport, holdings *Holdings) (state *ContractState, unheld []Uint256) {
	held := uint64(holdings.Submissions)
	state = &ContractState{
		Block:           report.First,
		CountersThrough: report.Last.Number,
		CountersTime:    report.Last.Timestamp,
		Balance:         report.Balance,
		Terms:           TermsOf(report.Asked, report.Bounties),
		Count:           held,
		Bounties:        map[Uint256]BountyRecord{},
		Statuses:        map[Uint256]RecordStatus{},
		Undated:         map[Uint256]int64{},
	}
	for id, record := range report.Bounties {
		if _, isAudited := holdings.Bounties[id]; isAudited {
			state.Bounties[id] = record
		}
	}
	state.AddSources(report.First.BlockRef, report.Last.BlockRef)
	if report.Datasets[NewUint256(0)].Status == RecordNone {
		state.FirstID = 1
	}

	if highest, has := holdings.highest(); has && report.Datasets[NewUint256(highest)].Status != RecordNone {
		state.HasHighest = true
		state.Count = max(held, highest+1-state.FirstID)
	}
	return state, state.countOn(report, held)
}

// countOn takes Count from the ids that the ledger's submissions span to those that the contract has given out.
func (s *ContractState) countOn(report CounterReport, held uint64) (unheld []Uint256) {
	spanned, next := s.Count, s.FirstID+s.Count
	var count, beyond uint64
	if report.Count != nil {
		count, _ = report.Count.Uint64()
	}
	// Where ids are left out, datasetCount is either the last id or the number of datasets. Only the first says where they end.
	countsOnlyUsed := spanned > held && count < spanned
	switch {
	case report.Count != nil && !countsOnlyUsed:
		s.Count, beyond = count, count-min(spanned, count)
	case report.Datasets[NewUint256(next)].Status != RecordNone:
		s.uncounted, beyond = true, maxUnheld
	}
	for i := range min(beyond, maxUnheld) {
		unheld = append(unheld, NewUint256(next+i))
	}
	return unheld
}

// TermsOf has a record for each bounty that was asked about, which is zero if it was not found.
func TermsOf(asked []Uint256, found map[Uint256]BountyRecord) map[Uint256]BountyRecord {
	terms := make(map[Uint256]BountyRecord, len(asked))
	for _, id := range asked {
		terms[id] = found[id]
	}
	return terms
}

// AddSources notes the blocks that a reading began and ended on.
func (s *ContractState) AddSources(blocks ...finality.BlockRef) {
	for _, block := range blocks {
		if !slices.Contains(s.Sources, block) {
			s.Sources = append(s.Sources, block)
		}
		if block.Number >= s.Last.Number {
			s.Last = block
		}
	}
}

// AddRecords notes the statuses of some datasets, once the sources of their reading are added.
func (s *ContractState) AddRecords(records map[Uint256]Record, features AuditFeatures) {
	undated := s.Last.Number > s.Block.Number && !features.RejectionEvent
	for id, record := range records {
		s.Statuses[id] = record.Status
		if undated && record.Status == RecordRejected {
			s.Undated[record.BountyID]++
		}
	}
}

// CountUnheld stands in for datasetCount where that did not tell, by adding to the ledger's count each of these ids that has a record.
func (s *ContractState) CountUnheld(unheld []Uint256) {
	for _, id := range unheld {
		if s.uncounted && s.Statuses[id] != RecordNone {
			s.Count++
		}
	}
}

// CountersMatch reports whether the number of datasets and every bounty's counters are exactly the ledger's.
func (s *ContractState) CountersMatch(holdings *Holdings) bool {
	for id, record := range s.Bounties {
		if !record.fits(holdings.Bounties[id], 0) {
			return false
		}
	}
	return s.Count == uint64(holdings.Submissions)
}

// NeedsRecords reports whether a bounty's open datasets must be read one by one. They must if its counters
// are not the ledger's, or cannot show that no log is missing.
func (s *ContractState) NeedsRecords(bounty Uint256, holdings *Holdings) bool {
	record := s.Bounties[bounty]
	switch {
	case !record.hasCounters():
		return true
	case holdings.Slack[bounty] > 0:
		// A log that state does not bear out can make up for a missing one.
		return true
	case s.CountersThrough > s.Block.Number:
		// So can an event between two calls.
		return true
	}
	return !record.fits(holdings.Bounties[bounty], 0)
}
