package lineage

import (
	"testing"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

func TestJudgePayable(t *testing.T) {
	record := Record{Status: RecordPending, DataSHA256: common.Hash{1}, ArweaveTxID: "a"}
	archived := func(outcome ArtifactOutcome) *ArtifactEvidence {
		return &ArtifactEvidence{Outcome: outcome, Archived: new(true), RulesVersion: RulesVersion}
	}
	type change func(*PayableFacts, *Rules)
	status := func(s RecordStatus) change { return func(f *PayableFacts, _ *Rules) { f.Record.Status = s } }
	fetched := func(o ArtifactOutcome) change { return func(f *PayableFacts, _ *Rules) { f.Fetched = archived(o) } }
	held := func(o ArtifactOutcome) change {
		return func(f *PayableFacts, _ *Rules) { f.Fetched, f.Decision.ArtifactEvidence = nil, archived(o) }
	}
	similar := func(r Record) change {
		return func(f *PayableFacts, _ *Rules) { f.Similar = []SimilarDataset{{Record: r}} }
	}
	elsewhere := func(l Listing) change { return func(f *PayableFacts, _ *Rules) { f.Elsewhere = []Listing{l} } }
	later := func(e HistoryEntry) change {
		return func(f *PayableFacts, _ *Rules) { f.History = append(f.History, e) }
	}
	funds := func(balance uint64, reward *Uint256) change {
		return func(f *PayableFacts, _ *Rules) { f.Balance, f.Reward = new(NewUint256(balance).Amount()), reward }
	}
	ahead := func(blocks uint64) change {
		return func(f *PayableFacts, _ *Rules) { f.LedgerFinal = &finality.BlockRef{Number: f.Block + blocks} }
	}
	reward := new(NewUint256(25))
	var (
		noBalance     change = func(f *PayableFacts, _ *Rules) { f.Balance = nil }
		unconfirmed   change = func(f *PayableFacts, _ *Rules) { f.Fetched.Archived = nil }
		isList        change = func(f *PayableFacts, _ *Rules) { f.Fetched.List = ListChecksums }
		listsArePlain change = func(_ *PayableFacts, r *Rules) { r.ListsArePlain = true }
		reorged       change = func(f *PayableFacts, _ *Rules) { f.Decision.Artifact.ArweaveTxID = "b" }
		missed        change = func(f *PayableFacts, _ *Rules) { f.Decision.ArtifactEvidence.Misses = 1 }
		outdated      change = func(f *PayableFacts, _ *Rules) { f.Decision.ArtifactEvidence.RulesVersion = 0 }
		badLineage    change = func(f *PayableFacts, _ *Rules) { f.Decision.Checks.Lineage.Result = Fail }
		badState      change = func(f *PayableFacts, _ *Rules) { f.Decision.Checks.State.Result = Fail }
		noLedger      change = func(f *PayableFacts, _ *Rules) { f.Decision, f.History = Decision{}, nil }
		paused        change = func(f *PayableFacts, _ *Rules) { f.Revert = new("EnforcedPause") }
		waive         change = func(f *PayableFacts, _ *Rules) {
			f.Decision.Causes = []Cause{{Kind: FindingManifestUnsupported, Waiver: &Waiver{By: "operations"}}}
		}
	)
	unsupported, heldVerified := fetched(ArtifactManifestUnsupported), held(ArtifactVerified)
	for name, c := range map[string]struct {
		changes []change
		answer  Answer
		reason  PayableReason
		awaits  bool
	}{
		"sound":     {nil, Yes, "", false},
		"no ledger": {[]change{noLedger}, Yes, "", false},
		"unused id": {[]change{status(RecordNone)}, Unknown, "unknown_dataset", false},
		"paid":      {[]change{status(RecordPaid)}, No, "paid", false},
		"rejected":  {[]change{status(RecordRejected)}, No, "rejected", false},

		"same digest":          {[]change{similar(Record{DataSHA256: record.DataSHA256})}, No, "lineage_conflict", false},
		"same id":              {[]change{similar(Record{ArweaveTxID: "a"})}, No, "lineage_conflict", false},
		"duplicate is gone":    {[]change{similar(Record{})}, Yes, "", false},
		"lineage fails":        {[]change{badLineage}, No, "lineage_conflict", false},
		"state fails":          {[]change{badState}, No, "state_mismatch", false},
		"ledger has a payment": {[]change{later(HistoryEntry{Event: DatasetPaid})}, Unknown, "ledger_disagrees", false},
		"orphaned payment":     {[]change{later(HistoryEntry{Event: DatasetPaid, Orphaned: true})}, Yes, "", false},

		"node lags":     {[]change{ahead(maxNodeLag)}, Yes, "", false},
		"node is stuck": {[]change{ahead(maxNodeLag + 1)}, Unknown, "ledger_disagrees", false},

		"paid elsewhere":    {[]change{elsewhere(Listing{ArweaveTxID: "a", Payment: &ListedPayment{}})}, No, "duplicate_elsewhere", false},
		"pending elsewhere": {[]change{elsewhere(Listing{ArweaveTxID: "a"})}, Yes, "", false},

		"paused":                 {[]change{paused}, Unknown, "would_revert", false},
		"paused, and a mismatch": {[]change{paused, fetched(ArtifactMismatchProven)}, No, "artifact_mismatch", false},

		"just enough":           {[]change{funds(25, reward)}, Yes, "", false},
		"one unit short":        {[]change{funds(24, reward)}, Unknown, "insufficient_balance", false},
		"reward of nothing":     {[]change{funds(0, &Uint256{})}, Yes, "", false},
		"unknown reward":        {[]change{funds(1, nil)}, Yes, "", false},
		"unknown reward, empty": {[]change{funds(0, nil)}, Unknown, "insufficient_balance", false},
		"unread balance":        {[]change{noBalance}, Unknown, "balance_unknown", false},
		"short, and waived":     {[]change{funds(0, reward), unsupported, waive}, Unknown, "insufficient_balance", false},
		"short, and a mismatch": {[]change{funds(0, reward), fetched(ArtifactMismatchProven)}, No, "artifact_mismatch", false},

		"proven mismatch":   {[]change{fetched(ArtifactMismatchProven)}, No, "artifact_mismatch", false},
		"unproven mismatch": {[]change{fetched(ArtifactMismatchUnproven)}, Unknown, "artifact_mismatch_unproven", true},
		"not archived":      {[]change{unconfirmed}, Unknown, "not_archived", true},

		"list":                    {[]change{unsupported, isList}, Unknown, "manifest_unsupported", true},
		"plain list":              {[]change{unsupported, isList, listsArePlain}, Yes, "", false},
		"waived":                  {[]change{unsupported, waive}, Yes, "", false},
		"waived, not archived":    {[]change{unsupported, waive, unconfirmed}, Unknown, "not_archived", true},
		"waived another artifact": {[]change{unsupported, waive, reorged}, Unknown, "manifest_unsupported", true},
		"waived, then failed":     {[]change{fetched(ArtifactMismatchProven), waive}, No, "artifact_mismatch", false},

		"held pass":             {[]change{heldVerified}, Yes, "", false},
		"held failure":          {[]change{held(ArtifactManifestInvalid)}, No, "manifest_invalid", false},
		"held, inconclusive":    {[]change{held(ArtifactTooLarge)}, Unknown, "artifact_too_large", true},
		"held another artifact": {[]change{heldVerified, reorged}, Unknown, "artifact_pending", true},
		"held, since missed":    {[]change{heldVerified, missed}, Unknown, "artifact_unavailable", true},
		"held, outdated":        {[]change{heldVerified, outdated}, Unknown, "artifact_pending", true},
	} {
		facts := PayableFacts{
			Record: record, Fetched: archived(ArtifactVerified), Balance: new(NewUint256(100).Amount()), Reward: reward,
			Decision: Decision{Artifact: new(record.Artifact())}, History: []HistoryEntry{{Event: DatasetSubmitted}},
		}
		var rules Rules
		for _, apply := range c.changes {
			apply(&facts, &rules)
		}
		if got := JudgePayable(&facts, rules); got.Answer != c.answer || got.Reason != c.reason || got.AwaitsArtifact != c.awaits {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
