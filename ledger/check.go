package ledger

import (
	"fmt"
	"maps"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// maxDifferences bounds a report: one fault can spoil every row.
const maxDifferences = 100

// CheckResult is what deriving the ledger again found.
type CheckResult struct {
	Datasets    int      `json:"datasets"`
	Differences []string `json:"differences"`
}

func (c *CheckResult) differ(format string, args ...any) {
	if len(c.Differences) < maxDifferences {
		c.Differences = append(c.Differences, fmt.Sprintf(format, args...))
	}
}

// Check derives every status, finding and total again from stored events and evidence, and compares.
func (s *Snapshot) Check() (CheckResult, error) {
	result, derived := CheckResult{Differences: []string{}}, tally{}
	if err := s.eachPageOfIDs(func(ids []lineage.Uint256) error { return s.checkDatasets(ids, derived, &result) }); err != nil {
		return result, err
	}
	unlisted, err := s.ids(`
		SELECT DISTINCT e.dataset_id FROM ledger_events e
		WHERE e.deployment_id = $1 AND e.standing = 'canonical' AND e.dataset_id IS NOT NULL
		  AND NOT EXISTS (SELECT 1 FROM ledger_datasets d WHERE d.deployment_id = $1 AND d.dataset_id = e.dataset_id)
		ORDER BY e.dataset_id LIMIT $2`, s.id, maxDifferences)
	if err != nil {
		return result, err
	}
	for _, id := range unlisted {
		result.differ("dataset %s has canonical events, and is not listed", id)
	}
	var lastChange uint64
	if err := s.get(&lastChange, `SELECT coalesce(max(position), 0) FROM ledger_changes WHERE deployment_id = $1`, s.id); err != nil {
		return result, err
	}
	if lastChange != s.FeedPosition {
		result.differ("the change feed ends at %d, and its counter is %d", lastChange, s.FeedPosition)
	}
	err = s.checkTotals(derived, &result)
	return result, err
}

func (s *Snapshot) checkDatasets(ids []lineage.Uint256, derived tally, result *CheckResult) error {
	// No stored flag is believed, so every dataset is searched for twins.
	suspicious := make(map[lineage.Uint256]*news, len(ids))
	for _, id := range ids {
		suspicious[id] = &news{mayHaveTwin: true}
	}
	files, err := s.files(ids, suspicious)
	if err != nil {
		return err
	}
	findings, err := s.findingRows(`AND dataset_id = ANY($2::numeric[]) AND source || '' = $3 AND resolved_at IS NULL`, s.keys(ids), sourceDataset)
	if err != nil {
		return err
	}
	// Stalls depend on the clock, not on facts alone.
	unexplained := map[string]bool{}
	for _, finding := range findings {
		if finding.Kind != string(lineage.FindingCheckStalled) {
			unexplained[finding.Cause] = true
		}
	}
	for _, f := range files {
		result.Datasets++
		if len(f.Events) == 0 {
			result.differ("dataset %s is listed, and has no canonical event", f.DatasetID)
			continue
		}
		decision := s.decide(f, s.store.now())
		want := derive(f, &decision)
		derived.count(want, +1)
		compareRows(f.row, want, &decision, result)
		for _, cause := range decision.Causes {
			key := rowFor(cause).Cause
			if !unexplained[key] && cause.Kind != lineage.FindingCheckStalled {
				result.differ("dataset %s should have an open %s finding", f.DatasetID, cause.Kind)
			}
			delete(unexplained, key)
		}
	}
	for _, cause := range slices.Sorted(maps.Keys(unexplained)) {
		result.differ("an open finding has no cause: %s", cause)
	}
	return nil
}

func compareRows(stored, want *datasetRow, decision *lineage.Decision, result *CheckResult) {
	switch {
	case stored.status != want.status || stored.reason != want.reason:
		result.differ("dataset %s is stored as %s (%s), and its facts give %s (%s)", want.id, stored.status, stored.reason, want.status, want.reason)
	case stored.entry != want.entry || stored.eventsTag != want.eventsTag || stored.artifactTag != want.artifactTag:
		result.differ("dataset %s is stored with other fields than its events have", want.id)
	case !slices.Equal(stored.payments(), want.payments()):
		result.differ("dataset %s is stored with other payments than its events have", want.id)
	case stored.checks != want.checks || stored.archived != want.archived || stored.waivers != want.waivers:
		result.differ("dataset %s is stored with other check results than its evidence gives", want.id)
	case decision.ChainDebt != lineage.OwedNothing && !stored.chain.due.Valid, decision.ArtifactDebt != lineage.OwedNothing && !stored.artifact.due.Valid:
		result.differ("dataset %s has an open check that is not scheduled", want.id)
	}
}

func (s *Snapshot) checkTotals(derived tally, result *CheckResult) error {
	for _, dimension := range [...]Dimension{overall, ByBounty, ByContributor, ByDay} {
		var stored []*Totals
		if err := s.all(&stored, selectTotals+` ORDER BY key`, s.id, string(dimension)); err != nil {
			return err
		}
		for _, totals := range stored {
			want := derived[dimension][totals.Key]
			delete(derived[dimension], totals.Key)
			if want == nil {
				want = &Totals{}
			}
			if mustJSON(totals) != mustJSON(want) || totals.Submissions != want.Submissions || totals.ExtraPayments != want.ExtraPayments {
				result.differ("the totals of %s %s are stored as %s, and add up to %s", dimension, totals.Key, mustJSON(totals), mustJSON(want))
			}
		}
		for _, key := range slices.Sorted(maps.Keys(derived[dimension])) {
			result.differ("the totals of %s %s are missing", dimension, key)
		}
	}
	return nil
}
