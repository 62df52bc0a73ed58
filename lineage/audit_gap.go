package lineage

import (
	"fmt"
	"strconv"

	"github.com/ethereum/go-ethereum/common"
)

// Gap is a log that state shows there must be, and the ledger lacks.
type Gap struct {
	Kind EventKind
	// ID is the dataset or bounty. Missing submissions come in runs, of which this is the first and More follow.
	ID   Uint256
	More uint64
	// Contributor is who a missing payment should have gone to.
	Contributor common.Address
	// The log lies in these blocks, unless it is older than the deployment's first block.
	FirstBlock, LastBlock uint64
	// FirstOfKind is set if the ledger holds no event of this kind at all, as when the ABI is wrong.
	FirstOfKind bool
	// MayPredateStart is set if nothing that the ledger holds must come before the log.
	MayPredateStart bool

	// The rest is what the search for the log has found out.

	// PredatesStart is set if the log is older than the deployment's first block.
	PredatesStart bool
	// Pruned is an endpoint's word that it no longer has the blocks, or nil.
	Pruned error
	// Located is the block in which state changed, or nil.
	Located *uint64
	// Unlogged is set if that block's receipts were read, and have no such log.
	Unlogged bool

	unknown *unknownLogs
}

// GapReason is why a search that met no obstacle did not find a gap's log.
type GapReason uint8

// The reasons.
const (
	// GapUnexplained is a log that a later search may still find.
	GapUnexplained GapReason = iota
	// GapBeforeStart is a log that is older than the deployment's first block.
	GapBeforeStart
	// GapChangeUnlogged means that the ABI is wrong: no log has ever had this kind,
	// and the block where state changed has an unknown one in its place.
	GapChangeUnlogged
	// GapNoSubmissions means that the ABI is wrong: no log is a submission, and enough are unknown to be the missing ones.
	GapNoSubmissions
)

// unknownSubmissions is how many unknown logs must stand against missing submissions before the ABI is blamed for them.
const unknownSubmissions = 5

// ReasonNotFound explains a search that met no obstacle and found nothing.
func (g *Gap) ReasonNotFound() GapReason {
	mayBlameABI := g.FirstOfKind && !g.unknown.afterUpgrade
	switch {
	case mayBlameABI && g.Located != nil && g.unknown.blocks[*g.Located]:
		return GapChangeUnlogged
	case mayBlameABI && g.Located == nil && g.Kind == DatasetSubmitted && g.unknown.count >= min(g.More+1, unknownSubmissions):
		return GapNoSubmissions
	case g.MayPredateStart && g.Located == nil:
		return GapBeforeStart
	}
	return GapUnexplained
}

// Reflects reports whether a dataset with this status has had an event of a kind.
func (s RecordStatus) Reflects(kind EventKind) bool {
	switch kind {
	case DatasetPaid:
		return s == RecordPaid
	case DatasetRejected:
		return s == RecordRejected
	default:
		return s != RecordNone
	}
}

// Closed reports whether the status can no longer change.
func (s RecordStatus) Closed() bool { return s == RecordPaid || s == RecordRejected }

var gapEventNames = map[EventKind]string{
	BountyCreated:    "BountyCreated",
	DatasetSubmitted: "DatasetSubmitted",
	DatasetPaid:      "DatasetPaid",
	DatasetRejected:  "DatasetRejected",
}

// Subject names what is missing.
func (g *Gap) Subject() string {
	if g.More == 0 {
		return fmt.Sprintf("the %s log of dataset %s", gapEventNames[g.Kind], g.ID)
	}
	first, _ := g.ID.Uint64()
	return fmt.Sprintf("the %s logs of datasets %d to %d", gapEventNames[g.Kind], first, first+g.More)
}

func (g *Gap) sameLogs(other *Gap) bool {
	return g.Kind == other.Kind && g.ID == other.ID && g.More == other.More
}

func (g *Gap) cause(fromBlock uint64) Cause {
	cause := Cause{
		Kind:   FindingLogsMissing,
		Key:    fmt.Sprintf("%s %s+%d", g.Kind, g.ID, g.More),
		Detail: "contract state calls for " + g.Subject() + ", which no endpoint has served",
		Evidence: map[string]string{
			"first_block": strconv.FormatUint(g.FirstBlock, 10),
			"last_block":  strconv.FormatUint(g.LastBlock, 10),
		},
	}
	if g.More == 0 {
		cause.Dataset = &g.ID
	}
	switch {
	case g.PredatesStart:
		cause.Kind = FindingHistoryUnavailable
		cause.Detail = fmt.Sprintf("%s cannot be found from block %d on: --from-block is too late, so lower it", g.Subject(), fromBlock)
		cause.Evidence["from_block"] = strconv.FormatUint(fromBlock, 10)
	case g.Pruned != nil:
		cause.Kind = FindingHistoryUnavailable
		cause.Detail = fmt.Sprintf("no endpoint keeps %s: %v", g.Subject(), g.Pruned)
	case g.Unlogged:
		cause.Detail += fmt.Sprintf("; the state changed in block %d, whose receipts have no such log: check --status-enum", *g.Located)
		cause.Evidence["unlogged_block"] = strconv.FormatUint(*g.Located, 10)
	case g.Located != nil:
		cause.Detail += fmt.Sprintf("; the state changed in block %d", *g.Located)
	}
	return cause
}

// SubmissionSearch finds the runs of ids that the ledger lacks. Ids rise with blocks, so a run lies between its neighbours.
//
// Its user shows it the ledger's submissions up to the state's last block, in the order of their ids. It is done once
// the runs make up the contract's count, so history that is lost for good costs each audit only the first page.
type SubmissionSearch struct {
	state     *ContractState
	fromBlock uint64
	// held and missing count the submissions that the ledger has, and the ids that are in gaps or unused.
	held, missing uint64
	// nextID is the one after the last that was visited, and lastBlock is where that one was submitted.
	nextID, lastBlock uint64
	gaps              []*Gap
}

// NewSubmissionSearch begins a search in a deployment that starts at fromBlock.
func NewSubmissionSearch(state *ContractState, holdings *Holdings, fromBlock uint64) *SubmissionSearch {
	s := &SubmissionSearch{state: state, fromBlock: fromBlock, nextID: state.FirstID, lastBlock: fromBlock}
	s.held = uint64(holdings.Submissions)
	// State that was read on a moving chain may count some later submissions too.
	for _, event := range holdings.Later {
		counted := event.Block <= state.Last.Number && event.DatasetID.Compare(NewUint256(s.endID())) < 0
		if event.Kind == DatasetSubmitted && counted {
			s.held++
		}
	}
	return s
}

// endID is the first id that the contract had not given out.
func (s *SubmissionSearch) endID() uint64 { return s.state.FirstID + s.state.Count }

// Done reports whether every dataset that the contract counts is either held or in a gap.
func (s *SubmissionSearch) Done() bool { return s.held+s.missing >= s.state.Count }

// Visit takes the ledger's next submission, and reports whether more are needed.
func (s *SubmissionSearch) Visit(dataset Uint256, block uint64) (more bool) {
	id, fits := dataset.Uint64()
	if fits && s.nextID <= id && id < s.endID() {
		s.addGapBefore(id, block)
		s.nextID, s.lastBlock = id+1, block
	}
	return !s.Done()
}

// Gaps ends the search. What is still missing then comes after the ledger's last submission.
func (s *SubmissionSearch) Gaps() []*Gap {
	if !s.Done() {
		s.addGapBefore(s.endID(), s.state.Last.Number)
	}
	return s.gaps
}

func (s *SubmissionSearch) addGapBefore(id, block uint64) {
	if id <= s.nextID {
		return
	}
	s.missing += id - s.nextID
	for _, run := range (IDRun{s.nextID, id - 1}).without(s.state.Unused) {
		s.gaps = append(s.gaps, &Gap{
			Kind:            DatasetSubmitted,
			ID:              NewUint256(run.First),
			More:            run.Last - run.First,
			FirstBlock:      min(s.lastBlock, block),
			LastBlock:       block,
			FirstOfKind:     s.held == 0,
			MayPredateStart: s.nextID == s.state.FirstID && s.fromBlock > 0,
		})
	}
}
