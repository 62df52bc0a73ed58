package doctor

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// endsDataset matches the names of events after which a dataset is most likely never paid.
var endsDataset = regexp.MustCompile(`(?i)expir|cancel|withdr|void|revok|abandon|timeout|timedout|lapse|reject|declin|close`)

// allowed lists the statuses that fit a dataset's events, the likeliest first.
func (r *rawRecord) allowed(s *sample, contract *bindings.Contract) []lineage.RecordStatus {
	const pending, paid, rejected = lineage.RecordPending, lineage.RecordPaid, lineage.RecordRejected
	isBeyondEnum := int(r.value) >= len(contract.StatusEnum())
	switch {
	case r.lastKind() == lineage.DatasetPaid:
		return []lineage.RecordStatus{paid}
	case r.lastKind() == lineage.DatasetRejected:
		return []lineage.RecordStatus{rejected}
	case !r.isOpen(s):
		return []lineage.RecordStatus{pending, paid, rejected}
	case endsDataset.MatchString(r.otherEvent), r.otherEvent == "" && isBeyondEnum:
		return []lineage.RecordStatus{rejected, pending}
	case r.otherEvent != "", !contract.LogsEveryRejection():
		return []lineage.RecordStatus{pending, rejected}
	}
	return []lineage.RecordStatus{pending}
}

// setAsideFaulty leaves out the records whose status contradicts their events, where the enum is right about others that
// ended in the same way. Those tell against the contract, and not against the enum.
func (d *doctor) setAsideFaulty(s *sample, records []rawRecord) (sound, faulty []rawRecord) {
	enum := d.contract.StatusEnum()
	meaning := func(r rawRecord) lineage.RecordStatus {
		if int(r.value) >= len(enum) {
			return lineage.RecordNone
		}
		return lineage.RecordStatus(enum[r.value])
	}
	fits := func(r rawRecord) bool { return slices.Contains(r.allowed(s, d.contract), meaning(r)) }
	for _, r := range records {
		isFittingPeer := func(other rawRecord) bool { return other.exists && other.lastKind() == r.lastKind() && fits(other) }
		switch {
		case !r.exists:
		case !fits(r) && meaning(r) != lineage.RecordNone && slices.ContainsFunc(records, isFittingPeer):
			faulty = append(faulty, r)
		default:
			sound = append(sound, r)
		}
	}
	return sound, faulty
}

func (d *doctor) examineEnum(s *sample, records []rawRecord) {
	sound, faulty := d.setAsideFaulty(s, records)
	clues := bindings.Clues{}
	for _, r := range sound {
		if !clues.Add(r.value, r.allowed(s, d.contract)...) {
			d.abi.fail("status_enum", "dataset %s has status %d, as has another whose events differ: "+
				"check that --abi-field names the status; if so, sync will show the missing log or the false record", r.id, r.value)
			return
		}
	}
	shown := shownBy(clues, sound)
	evidence := "no event shows a dataset's status"
	if len(shown) > 0 {
		evidence = "events show that " + strings.Join(shown, ", ")
	}
	switch enum := d.contract.StatusEnum(); {
	case !clues.Allow(enum):
		d.StatusEnum = new(clues.Suggest(enum))
		d.suggest("status-enum", evidence, *d.StatusEnum)
		d.abi.fail("status_enum",
			"%s does not fit the datasets; %s: use --status-enum %s, and compare the other values with the contract's source",
			strings.Join(enum, ","), evidence, *d.StatusEnum)
	case len(faulty) > 0:
		d.abi.warn("status_enum", "%s fits: %s; but %d dataset(s), such as %s, have a status that their events do not bear out, "+
			"which sync will report", strings.Join(enum, ","), evidence, len(faulty), faulty[0].id)
	case len(shown) == 0:
		d.abi.skip("status_enum", "%s yet", evidence)
	default:
		d.abi.ok("status_enum", "%s fits: %s", strings.Join(enum, ","), evidence)
	}
}

// shownBy says what is known of each value.
func shownBy(clues bindings.Clues, records []rawRecord) (shown []string) {
	for value, allowed := range clues {
		i := slices.IndexFunc(records, func(r rawRecord) bool { return r.value == value && r.otherEvent != "" })
		if len(allowed) == 1 {
			shown = append(shown, fmt.Sprintf("%d is %s", value, allowed[0]))
		} else if i >= 0 {
			shown = append(shown, fmt.Sprintf("%d follows %s", value, records[i].otherEvent))
		}
	}
	slices.Sort(shown)
	return shown
}
