package lineage

import (
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/common"
)

// FoundEvent is a log that a search names, and that is not among the events by which a dataset is listed.
type FoundEvent struct {
	ChainID  uint64         `json:"chain_id"`
	Registry common.Address `json:"registry"`
	Event    EventKind      `json:"event"`
	// Name is null for a log that is no event of the ABI.
	Name *string `json:"name"`
	// DatasetID and BountyID are those that the log names, or null. After a reorg, another dataset may have the id.
	DatasetID *Uint256 `json:"dataset_id"`
	BountyID  *Uint256 `json:"bounty_id"`
	LogRef
	// Orphaned is true of every event that the ledger does not count, and Standing says why.
	Orphaned bool     `json:"orphaned"`
	Standing Standing `json:"standing"`
	// CurrentDatasetID is the dataset that now has the artifact which the event was about, or null.
	CurrentDatasetID *Uint256 `json:"current_dataset_id"`
	// MinedAgainIn is the block in which the same transaction now has such an event, or null.
	MinedAgainIn *uint64 `json:"mined_again_in"`
	Headline     string  `json:"headline"`
	Explanation  string  `json:"explanation"`
}

// Aftermath is what the ledger holds around a log that a search has found.
type Aftermath struct {
	// OfTransaction are the logs that its transaction has on the canonical chain.
	OfTransaction []*HeldLog
	// Current are the canonical events of the dataset that now has its artifact.
	Current []*HeldLog
	// IDTaken is set if its dataset's id is now another submission's.
	IDTaken bool
}

// SubmissionBehind picks, from all that was seen under a dataset's id, the submission that one of those events was about.
// It is nil if none was seen.
func SubmissionBehind(log *HeldLog, history []*HeldLog) (submission *HeldLog) {
	if log.Kind == DatasetSubmitted {
		return log
	}
	for _, other := range history {
		if other.Kind != DatasetSubmitted || other.Block.Number > log.Block.Number {
			continue
		}
		// Of rivals, it is the last that was seen by the time of the log.
		seenInTime := other.Scan <= log.Scan
		if submission == nil || seenInTime && (submission.Scan > log.Scan || other.Scan > submission.Scan) {
			submission = other
		}
	}
	return submission
}

// SameSubmission reports whether two submissions offer one artifact for one contributor, wherever each was mined.
func SameSubmission(a, b *HeldLog) bool {
	sameID := a.ArweaveTxID == b.ArweaveTxID && a.ArweaveTxIDHash == b.ArweaveTxIDHash
	return sameID && a.DataSHA256 == b.DataSHA256 && a.Account == b.Account
}

// Explain fills in what the log itself says, and what has become of it.
func (f *FoundEvent) Explain(log *HeldLog, after *Aftermath, currency Currency) {
	f.Event, f.LogRef, f.Standing, f.Orphaned = log.Kind, log.Ref(), log.Standing, log.Standing != Canonical
	if len(after.Current) > 0 {
		f.CurrentDatasetID = &after.Current[0].DatasetID
	}
	subject := f.subject(log, currency)
	switch log.Standing {
	case Canonical:
		f.Headline = subject + " is on the chain"
		f.Explanation = fmt.Sprintf("It is in block %d, and is no submission, payment or rejection of a dataset.", f.BlockNumber)
		return
	case Orphaned:
		f.Headline = subject + " was undone by a reorg"
		f.Explanation = fmt.Sprintf("Its block, %d, left the chain, so nothing that happened in it counts.", f.BlockNumber)
	case Refuted:
		f.Headline = subject + " never happened"
		f.Explanation = fmt.Sprintf("A node reported it in block %d, whose proved receipts do not hold it.", f.BlockNumber)
	case Conflicting:
		f.Headline = subject + " is in doubt"
		f.Explanation = fmt.Sprintf("Nodes differ on what block %d holds. It does not count unless receipts bear it out.", f.BlockNumber)
		return
	}

	isRepeat := func(other *HeldLog) bool {
		sameDataset := !log.Kind.OfDataset() || slices.ContainsFunc(after.Current, func(e *HeldLog) bool { return e.Event == other.Event })
		return other.Kind == log.Kind && other.Block.Hash != log.Block.Hash && sameDataset
	}
	if at := slices.IndexFunc(after.OfTransaction, isRepeat); at >= 0 {
		f.MinedAgainIn = &after.OfTransaction[at].Block.Number
		f.Explanation += fmt.Sprintf(" The same transaction was mined again in block %d, and counts there.", *f.MinedAgainIn)
	}
	if log.Kind.OfDataset() {
		f.Explanation += " " + after.describeDataset(log)
	}
}

func (f *FoundEvent) subject(log *HeldLog, currency Currency) string {
	switch {
	case log.Kind == DatasetPaid:
		return fmt.Sprintf("A payment of %s for dataset %s", currency.Format(log.Amount.Big()), log.DatasetID)
	case log.Kind == DatasetSubmitted:
		return fmt.Sprintf("A submission of dataset %s", log.DatasetID)
	case log.Kind == DatasetRejected:
		return fmt.Sprintf("A rejection of dataset %s", log.DatasetID)
	case log.Kind == BountyCreated:
		return fmt.Sprintf("The creation of bounty %s", log.BountyID)
	case f.Name != nil:
		return "The event " + *f.Name
	}
	return "A log of the registry"
}

// describeDataset says where the log's dataset stands now, and who must act.
func (a *Aftermath) describeDataset(log *HeldLog) string {
	const submitAgain = "Unless its submission is mined again, the contributor must submit it again."
	switch {
	case len(a.Current) == 0 && a.IDTaken:
		return fmt.Sprintf("The id %s now belongs to another submission. %s", log.DatasetID, submitAgain)
	case len(a.Current) == 0:
		return "The dataset is not on the chain now. " + submitAgain
	}
	dataset := "Dataset " + log.DatasetID.String()
	if id := a.Current[0].DatasetID; id != log.DatasetID {
		dataset = fmt.Sprintf("The artifact is now dataset %s, which", id)
	}
	if at := slices.IndexFunc(a.Current, func(e *HeldLog) bool { return e.Kind == DatasetPaid }); at >= 0 {
		return fmt.Sprintf("%s has a payment in block %d, by transaction %s.", dataset, a.Current[at].Block.Number, a.Current[at].TxHash)
	}
	if at := slices.IndexFunc(a.Current, func(e *HeldLog) bool { return e.Kind == DatasetRejected }); at >= 0 {
		return fmt.Sprintf("%s was rejected in block %d.", dataset, a.Current[at].Block.Number)
	}
	return dataset + " has no payment on record, and waits for a validator."
}
