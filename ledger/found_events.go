package ledger

import (
	"cmp"
	"context"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// MaxFoundEvents bounds the events that one search explains in one deployment. A transaction may have thousands.
const MaxFoundEvents = 50

// FindEvents is Snapshot.FindEvents for each of some deployments, in their order.
func (s *Store) FindEvents(ctx context.Context, deployments []Deployment, pasted string) (events []lineage.FoundEvent, err error) {
	for i := range deployments {
		found, err := Get(ctx, s.Ledger(&deployments[i]), func(s *Snapshot) ([]lineage.FoundEvent, error) { return s.FindEvents(pasted) })
		if err != nil {
			return nil, err
		}
		events = append(events, found...)
	}
	return events, nil
}

// FindEvents explains what a search names and a list of datasets would not show: events that do not count,
// and those of a transaction that submitted, paid and rejected nothing.
func (s *Snapshot) FindEvents(pasted string) (events []lineage.FoundEvent, err error) {
	logs, err := s.logsNamedBy(pasted)
	if err != nil {
		return nil, err
	}
	ofAbsent, err := s.logsOfAbsentDataset(pasted)
	if err != nil {
		return nil, err
	}
	for _, log := range unlisted(append(logs, ofAbsent...)) {
		after, err := s.aftermath(log.HeldLog)
		if err != nil {
			return nil, err
		}
		event := lineage.FoundEvent{ChainID: s.ChainID, Registry: s.Registry, Name: log.Name, DatasetID: log.Dataset, BountyID: log.Bounty}
		event.Explain(log.HeldLog, &after, s.Currency())
		events = append(events, event)
	}
	return events, nil
}

// unlisted picks the logs to explain, with those of datasets first. Beside a dataset's own event, what else counts needs none.
func unlisted(logs []tables.NamedLog) []tables.NamedLog {
	hasDataset := slices.ContainsFunc(logs, listsDataset)
	logs = slices.DeleteFunc(slices.Clone(logs), func(log tables.NamedLog) bool { return hasDataset && log.Standing == lineage.Canonical })
	rank := func(log tables.NamedLog) int {
		if log.Kind.OfDataset() {
			return 0
		}
		return 1
	}
	slices.SortFunc(logs, func(a, b tables.NamedLog) int {
		return cmp.Or(rank(a)-rank(b), a.Compare(b.Position), cmp.Compare(a.Variant, b.Variant))
	})
	return logs[:min(len(logs), MaxFoundEvents)]
}

// logsOfAbsentDataset reads what was seen under an id that has no canonical event. A listed dataset has its own history.
func (s *Snapshot) logsOfAbsentDataset(pasted string) ([]tables.NamedLog, error) {
	id := s.searchedID(pasted)
	if id == nil {
		return nil, nil
	}
	logs, err := s.db.LogsOfDataset(*id)
	if slices.ContainsFunc(logs, listsDataset) {
		return nil, err
	}
	return logs, err
}

func (s *Snapshot) aftermath(log *lineage.HeldLog) (after lineage.Aftermath, err error) {
	if log.Standing == lineage.Canonical {
		return after, nil
	}
	ofTransaction, err := s.db.LogsOfTransaction(log.TxHash)
	if err != nil {
		return after, err
	}
	for _, other := range ofTransaction {
		if other.Standing == lineage.Canonical {
			after.OfTransaction = append(after.OfTransaction, other.HeldLog)
		}
	}
	after.Current, after.IDTaken, err = s.datasetNow(log)
	return after, err
}

// datasetNow reads the canonical events of the dataset that an uncounted log was about, which may have another id by now.
func (s *Snapshot) datasetNow(log *lineage.HeldLog) (current []*lineage.HeldLog, idTaken bool, err error) {
	if !log.Kind.OfDataset() {
		return nil, false, nil
	}
	history, err := s.db.EventsOfDataset(log.DatasetID)
	if err != nil {
		return nil, false, err
	}
	submission := lineage.SubmissionBehind(log, history)
	current = canonicalAmong(history)
	isSame := func(other *lineage.HeldLog) bool {
		return other.Standing == lineage.Canonical && other.Kind == lineage.DatasetSubmitted && lineage.SameSubmission(submission, other)
	}
	if submission == nil || slices.ContainsFunc(current, isSame) {
		return current, false, nil
	}

	idTaken = len(current) > 0
	withDigest, err := s.db.SubmissionsWithDigest(submission.DataSHA256)
	at := slices.IndexFunc(withDigest, func(other tables.NamedLog) bool { return isSame(other.HeldLog) })
	if err != nil || at < 0 {
		return nil, idTaken, err
	}
	history, err = s.db.EventsOfDataset(withDigest[at].DatasetID)
	return canonicalAmong(history), idTaken, err
}

func canonicalAmong(logs []*lineage.HeldLog) []*lineage.HeldLog {
	return slices.DeleteFunc(slices.Clone(logs), func(log *lineage.HeldLog) bool { return log.Standing != lineage.Canonical })
}
