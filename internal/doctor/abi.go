package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/crypto"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// sampleRecords is how many datasets are read for each way in which one can end.
const sampleRecords = 4

// rawRecord is a dataset in state, with no meaning given to its status, beside its sampled events.
type rawRecord struct {
	id lineage.Uint256
	lineage.Record
	value  uint8
	exists bool
	// submission and last are nil if the sample lacks them.
	submission, last *lineage.Event
}

// chooseRecords picks the ids that a contract may start with, and the newest datasets of each kind, in the order of their ids.
func chooseRecords(s *sample) (chosen []rawRecord) {
	submissions, lasts := map[lineage.Uint256]*lineage.Event{}, map[lineage.Uint256]*lineage.Event{}
	for i := range s.events {
		if e := &s.events[i]; e.Kind != lineage.BountyCreated {
			if lasts[e.DatasetID] = e; e.Kind == lineage.DatasetSubmitted {
				submissions[e.DatasetID] = e
			}
		}
	}
	ids, taken := []lineage.Uint256{lineage.NewUint256(0), lineage.NewUint256(1)}, map[lineage.EventKind]int{}
	for i, e := range slices.Backward(s.events) {
		if lasts[e.DatasetID] == &s.events[i] && taken[e.Kind] < sampleRecords {
			taken[e.Kind]++
			ids = append(ids, e.DatasetID)
		}
	}
	slices.SortFunc(ids, lineage.Uint256.Compare)
	for _, id := range slices.Compact(ids) {
		chosen = append(chosen, rawRecord{id: id, submission: submissions[id], last: lasts[id]})
	}
	return chosen
}

// readRecords reads the newest state, which may have moved on from the head at which the sample ends.
func readRecords(ctx context.Context, registry chain.Registry, head uint64, s *sample) ([]rawRecord, error) {
	records := chooseRecords(s)
	query := chain.StateQuery{StatusValues: true}
	for _, r := range records {
		if len(registry.Contract.DatasetCalls(r.id)) == 0 {
			return nil, fmt.Errorf("%w: datasets() cannot take the id %s that a log has: check --abi and --abi-field",
				bindings.ErrWrongABI, r.id)
		}
		query.Datasets = append(query.Datasets, r.id)
	}
	reading, err := registry.LatestFrom(ctx, head, query)
	if err != nil {
		return nil, err
	}
	for i := range records {
		r := &records[i]
		r.Record, r.value = reading.Datasets[r.id], reading.StatusValues[r.id]
		r.Status = ""
		r.exists = r.Record != lineage.Record{}
	}
	if err := s.catchUp(ctx, registry, head, reading.Span, records); err != nil {
		return nil, err
	}
	query = chain.StateQuery{Count: true}
	if submission := s.first(lineage.DatasetSubmitted); submission != nil {
		query.Bounties = append(query.Bounties, submission.BountyID)
	}
	_, err = registry.Latest(ctx, query)
	return records, err
}

// catchUp adds the logs up to the block of the records. A record with such a log could be from before it or after,
// so its events no longer say what its status must be.
func (s *sample) catchUp(ctx context.Context, registry chain.Registry, head uint64, span chain.Span, records []rawRecord) error {
	sampled := len(s.events)
	if _, err := s.read(ctx, registry, head+1, span.Last.Number); err != nil {
		return err
	}
	for i := range records {
		r := &records[i]
		moved := slices.ContainsFunc(s.events[sampled:], func(e lineage.Event) bool {
			return e.Kind != lineage.BountyCreated && e.DatasetID == r.id
		})
		if moved {
			r.last = nil
		}
	}
	return nil
}

// examineLogs reports whether the ABI may be the one that made the logs.
func (d *doctor) examineLogs(s *sample, records []rawRecord) bool {
	hasDatasets := len(records) == 0 || slices.ContainsFunc(records, func(r rawRecord) bool { return r.exists })
	lacksSubmissions := s.first(lineage.DatasetSubmitted) == nil && (hasDatasets || len(s.events) == 0)
	switch {
	case s.undecoded != nil:
		d.abi.fail("logs", "%v", s.undecoded)
		return false
	case s.unknownLogs > 0 && lacksSubmissions:
		d.abi.fail("logs", "none of the contract's logs is this ABI's DatasetSubmitted, and %d are no event of it, such as topic %s: "+
			"check --registry, and give the contract's own ABI with --abi",
			s.unknownLogs, s.unknownTopic.TerminalString())
		return false
	case s.unknownLogs > 0:
		d.abi.warn("logs", "%d log(s) decode, and %d are no event of this ABI, such as topic %s: check that --abi is the contract's own",
			len(s.events), s.unknownLogs, s.unknownTopic.TerminalString())
	case len(s.events) == 0:
		d.abi.skip("logs", "the blocks that were sampled hold no bounty or dataset")
	default:
		d.abi.ok("logs", "%d log(s) decode", len(s.events))
	}
	return true
}

// examineRecords reports whether state decodes, and to what the logs say.
func (d *doctor) examineRecords(s *sample, records []rawRecord, err error) bool {
	if err != nil {
		d.abi.fail("datasets", "%v", err)
		return false
	}
	found, enum := 0, d.contract.StatusEnum()
	for _, r := range records {
		missing := r.last != nil && !r.exists
		differs := r.submission != nil && !r.matches(r.submission)
		if missing || differs {
			d.abi.fail("datasets",
				"datasets(%s) does not return what its logs say: check --abi, and that --abi-field puts each field in its place", r.id)
			return false
		}
		calledPaid := int(r.value) < len(enum) && enum[r.value] == string(lineage.RecordPaid)
		paymentsUnknown := s.unknownLogs > 0 && s.first(lineage.DatasetPaid) == nil
		if r.isOpen(s) && calledPaid && paymentsUnknown {
			d.abi.fail("datasets",
				"dataset %s is paid in state, and no log is this ABI's DatasetPaid: give the contract's own ABI with --abi", r.id)
			return false
		}
		if r.exists {
			found++
		}
	}
	if found == 0 {
		d.abi.skip("datasets", "the contract has none yet: run doctor again after the first payment")
	} else {
		d.abi.ok("datasets", "%d record(s) decode, and none contradicts its submission", found)
	}
	return true
}

func (r *rawRecord) matches(e *lineage.Event) bool {
	sameID := r.ArweaveTxID == e.ArweaveTxID || crypto.Keccak256Hash([]byte(r.ArweaveTxID)) == e.ArweaveTxIDHash
	return sameID && r.BountyID == e.BountyID && r.DataSHA256 == e.DataSHA256 && r.Contributor == e.Account
}

// isOpen reports whether all logs since the submission were read, and none ends the dataset.
func (r *rawRecord) isOpen(s *sample) bool {
	return r.last != nil && r.last.Kind == lineage.DatasetSubmitted && r.last.Block.Number >= s.closingStart
}

// allowed lists the statuses that fit a dataset's events, the likeliest first.
func (r *rawRecord) allowed(s *sample, features bindings.Features) []lineage.RecordStatus {
	switch {
	case r.last != nil && r.last.Kind == lineage.DatasetPaid:
		return []lineage.RecordStatus{lineage.RecordPaid}
	case r.last != nil && r.last.Kind == lineage.DatasetRejected:
		return []lineage.RecordStatus{lineage.RecordRejected}
	case r.isOpen(s) && features.RejectionEvent:
		return []lineage.RecordStatus{lineage.RecordPending}
	case r.isOpen(s):
		return []lineage.RecordStatus{lineage.RecordPending, lineage.RecordRejected}
	}
	return []lineage.RecordStatus{lineage.RecordPending, lineage.RecordPaid, lineage.RecordRejected}
}

func (d *doctor) examineEnum(s *sample, records []rawRecord) {
	clues := bindings.Clues{}
	for _, r := range records {
		if r.exists && !clues.Add(r.value, r.allowed(s, d.contract.Features())...) {
			d.abi.fail("status_enum", "dataset %s has status %d, as has another whose events differ: "+
				"check that --abi-field names the status; if so, sync will show the missing log or the false record", r.id, r.value)
			return
		}
	}
	var shown []string
	for value, allowed := range clues {
		if len(allowed) == 1 {
			shown = append(shown, fmt.Sprintf("%d is %s", value, allowed[0]))
		}
	}
	slices.Sort(shown)
	evidence := "no event shows a dataset's status"
	if len(shown) > 0 {
		evidence = "events show that " + strings.Join(shown, ", ")
	}
	switch enum := d.contract.StatusEnum(); {
	case !clues.Allow(enum):
		d.StatusEnum = new(clues.Suggest())
		d.suggest("status-enum", evidence, *d.StatusEnum)
		d.abi.fail("status_enum",
			"%s does not fit the datasets; %s: use --status-enum %s, and compare the other values with the contract's source",
			strings.Join(enum, ","), evidence, *d.StatusEnum)
	case len(shown) == 0:
		d.abi.skip("status_enum", "%s yet", evidence)
	default:
		d.abi.ok("status_enum", "%s fits: %s", strings.Join(enum, ","), evidence)
	}
}
