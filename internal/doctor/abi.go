package doctor

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/ethereum/go-ethereum/crypto"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// sampleRecords is how many datasets are read for each way in which one can end.
	sampleRecords = 12
	// enoughUnknown is how many unknown logs show a wrong ABI where state has no dataset. A new registry may well have a few.
	enoughUnknown = 5
)

// rawRecord is a dataset in state, with no meaning given to its status, beside its sampled events.
type rawRecord struct {
	id lineage.Uint256
	lineage.Record
	value  uint8
	exists bool
	// submission and last are nil if the sample lacks them.
	submission, last *lineage.Event
	// otherEvent names the newest other event that is about it, or is empty.
	otherEvent string
}

func (r *rawRecord) lastKind() lineage.EventKind {
	if r.last == nil {
		return ""
	}
	return r.last.Kind
}

// chooseRecords picks datasets of each kind from the oldest to the newest, so that a run of faulty ones does not speak for all.
// It adds the ids that a contract may start with, and those just outside the sample. They are in the order of their ids.
func chooseRecords(s *sample) (chosen []rawRecord) {
	submissions, lasts := map[lineage.Uint256]*lineage.Event{}, map[lineage.Uint256]*lineage.Event{}
	for i := range s.events {
		if e := &s.events[i]; e.Kind != lineage.BountyCreated {
			if lasts[e.DatasetID] = e; e.Kind == lineage.DatasetSubmitted {
				submissions[e.DatasetID] = e
			}
		}
	}
	byEnding := map[string][]lineage.Uint256{}
	sampled := slices.SortedFunc(maps.Keys(lasts), lineage.Uint256.Compare)
	for _, id := range sampled {
		ending := string(lasts[id].Kind)
		if lasts[id].Kind == lineage.DatasetSubmitted {
			ending += s.otherEvents[id]
		}
		byEnding[ending] = append(byEnding[ending], id)
	}

	ids := []lineage.Uint256{lineage.NewUint256(0), lineage.NewUint256(1)}
	for _, alike := range byEnding {
		for i := range sampleRecords {
			ids = append(ids, alike[i*(len(alike)-1)/(sampleRecords-1)])
		}
	}
	if len(sampled) > 0 {
		lowest, _ := sampled[0].Uint64()
		highest, _ := sampled[len(sampled)-1].Uint64()
		ids = append(ids, lineage.NewUint256(max(lowest, 1)-1), lineage.NewUint256(highest+1))
	}
	slices.SortFunc(ids, lineage.Uint256.Compare)
	for _, id := range slices.Compact(ids) {
		chosen = append(chosen, rawRecord{id: id, submission: submissions[id], last: lasts[id], otherEvent: s.otherEvents[id]})
	}
	return chosen
}

// readRecords reads the newest state, which may have moved on from the head at which the sample ends.
func readRecords(ctx context.Context, registry chain.Registry, head uint64, s *sample) ([]rawRecord, error) {
	records := chooseRecords(s)
	query := chain.StateQuery{StatusValues: true}
	for _, r := range records {
		if r.last != nil && len(registry.Contract.DatasetCalls(r.id)) == 0 {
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
	lacksSubmissions := s.first(lineage.DatasetSubmitted) == nil && (hasDatasets || (len(s.events) == 0 && s.unknownLogs >= enoughUnknown))
	switch {
	case s.undecoded != nil:
		d.abi.fail("logs", "%v%s", s.undecoded, s.upgradeAdvice())
		return false
	case s.unknownLogs > 0 && lacksSubmissions:
		d.abi.fail("logs", "none of the contract's logs is this ABI's DatasetSubmitted, and %d are no event of it, such as topic %s: "+
			"check --registry, and give the contract's own ABI with --abi",
			s.unknownLogs, s.unknownTopic.TerminalString())
		return false
	case s.unknownLogs > 0:
		d.abi.warn("logs", "%d log(s) decode, and %d are no event of this ABI, such as topic %s: check that --abi is the contract's own%s",
			len(s.events), s.unknownLogs, s.unknownTopic.TerminalString(), s.upgradeAdvice())
	case len(s.events) == 0:
		d.abi.skip("logs", "the blocks that were sampled hold no bounty or dataset")
	default:
		d.abi.ok("logs", "%d log(s) decode", len(s.events))
	}
	return true
}

// examineRecords reports whether state decodes, and to what the logs say. One record that does shows the ABI to be right.
func (d *doctor) examineRecords(s *sample, records []rawRecord, err error) bool {
	if err != nil {
		d.abi.fail("datasets", "%v%s", err, s.upgradeAdvice())
		return false
	}
	var found int
	var agreeing, differing []rawRecord
	for _, r := range records {
		if problem := d.unloggedChange(s, &r); problem != "" {
			d.abi.fail("datasets", "%s: give the contract's own ABI with --abi%s", problem, s.upgradeAdvice())
			return false
		}
		if r.exists {
			found++
		}
		isMissing := r.last != nil && !r.exists
		if isMissing || (r.submission != nil && !r.matches(r.submission)) {
			differing = append(differing, r)
		} else if r.submission != nil {
			agreeing = append(agreeing, r)
		}
	}

	isOfNewestVersion := func(r rawRecord) bool { return r.submission != nil && s.isOfNewestVersion(r.submission.Block.Number) }
	newestVersionDiffers := slices.ContainsFunc(differing, isOfNewestVersion) && !slices.ContainsFunc(agreeing, isOfNewestVersion)
	switch {
	case len(differing) > 0 && (len(agreeing) == 0 || newestVersionDiffers):
		d.abi.fail("datasets", "datasets(%s) does not return what its logs say: "+
			"check --abi, and that --abi-field puts each field in its place%s", differing[0].id, s.upgradeAdvice())
		return false
	case len(differing) > 0:
		d.abi.warn("datasets", "%d record(s) have what their logs say, and %d, such as datasets(%s), do not, which sync will report",
			len(agreeing), len(differing), differing[0].id)
	case found == 0:
		d.abi.skip("datasets", "the contract has none yet: run doctor again after the first payment")
	default:
		d.abi.ok("datasets", "%d record(s) decode, and none contradicts its submission", found)
	}
	return true
}

// unloggedChange says how a record shows that the ABI lacks an event, or is empty. Some log must be there to be that event,
// and none of the version that would have emitted it may have decoded as it.
func (d *doctor) unloggedChange(s *sample, r *rawRecord) string {
	enum := d.contract.StatusEnum()
	calledPaid := int(r.value) < len(enum) && enum[r.value] == string(lineage.RecordPaid)
	mayHaveOtherName := r.otherEvent != "" && len(s.upgrades) > 0
	lacksPayment := r.isOpen(s) && calledPaid && (s.unknownLogs > 0 || mayHaveOtherName)
	if lacksPayment && (!s.newestVersionEmits(lineage.DatasetPaid) || s.onlyLaterVersionsPay(r.last.Block.Number)) {
		return fmt.Sprintf("dataset %s is paid in state, and no log of it is this ABI's DatasetPaid", r.id)
	}
	first := s.first(lineage.DatasetSubmitted)
	isUnannounced := r.exists && r.submission == nil && first != nil && r.id.Compare(first.DatasetID) > 0
	if isUnannounced && s.unknownSinceUpgrade && !s.newestVersionEmits(lineage.DatasetSubmitted) {
		return fmt.Sprintf("dataset %s is in state, and no log of it is this ABI's DatasetSubmitted", r.id)
	}
	return ""
}

func (r *rawRecord) matches(e *lineage.Event) bool {
	sameID := r.ArweaveTxID == e.ArweaveTxID || crypto.Keccak256Hash([]byte(r.ArweaveTxID)) == e.ArweaveTxIDHash
	return sameID && r.BountyID == e.BountyID && r.DataSHA256 == e.DataSHA256 && r.Contributor == e.Account
}

// isOpen reports whether all logs since the submission were read, and none ends the dataset.
func (r *rawRecord) isOpen(s *sample) bool {
	return r.last != nil && r.last.Kind == lineage.DatasetSubmitted && r.last.Block.Number >= s.closingStart
}
