package ledger

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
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

// Check derives every status, finding, total and movement again from the stored facts, and compares.
func (s *Snapshot) Check() (CheckResult, error) {
	c := &checker{Snapshot: s, CheckResult: CheckResult{Differences: []string{}}, derived: plan.Tally{}}
	if err := s.eachPageOfIDs(c.checkDatasets); err != nil {
		return c.CheckResult, err
	}
	err := errors.Join(c.checkListing(), c.checkFeed(), c.checkTotals(), c.checkBooks(), c.checkCertificates(), c.checkDuplicates())
	return c.CheckResult, err
}

// checker is a check under way.
type checker struct {
	*Snapshot
	CheckResult
	derived plan.Tally
}

func (c *checker) checkDatasets(ids []lineage.Uint256) error {
	// No stored flag is believed, so every dataset is searched for twins and for findings.
	everyOne := make(map[lineage.Uint256]bool, len(ids))
	for _, id := range ids {
		everyOne[id] = true
	}
	datasets, err := c.db.Load(ids, tables.Shortcuts{MayHaveTwin: everyOne})
	if err != nil {
		return err
	}
	findings, err := c.db.OpenFindingsOf(ids)
	if err != nil {
		return err
	}

	var causes []lineage.Cause
	var submissionBlocks []uint64
	for _, dataset := range datasets {
		c.CheckResult.Datasets++
		if len(dataset.Events) == 0 {
			c.differ("dataset %s is listed, and has no canonical event", dataset.DatasetID)
			continue
		}
		decision := c.decide(dataset)
		want := plan.Derive(&dataset.Facts, decision)
		c.derived.Add(want)
		c.compareRows(dataset.Row, want, decision)
		causes = append(causes, decision.Causes...)
		if decision.WantsSubmissionProof(c.Rules) {
			submissionBlocks = append(submissionBlocks, decision.Submission.Block.Number)
		}
	}
	c.compareFindings(plan.Findings(*c.basis(), plan.SourceDataset, findings, causes))
	return c.checkWantedProofs(submissionBlocks)
}

func (c *checker) compareRows(stored, want *plan.Row, decision *lineage.Decision) {
	sameArchived := stored.Archived == want.Archived && stored.ArchivedKnown == want.ArchivedKnown
	chainForgotten := decision.ChainWork != lineage.NoWork && stored.Schedules.Chain.Work == lineage.NoWork
	artifactForgotten := decision.ArtifactWork != lineage.NoWork && stored.Schedules.Artifact.Work == lineage.NoWork
	switch {
	case stored.Status != want.Status || stored.Reason != want.Reason:
		c.differ("dataset %s is stored as %s (%s), and its facts give %s (%s)",
			want.ID, stored.Status, stored.Reason, want.Status, want.Reason)
	case stored.Entry != want.Entry || stored.EventsTag != want.EventsTag || stored.ArtifactTag != want.ArtifactTag:
		c.differ("dataset %s is stored with other fields than its events have", want.ID)
	case !slices.Equal(stored.Payments(), want.Payments()):
		c.differ("dataset %s is stored with other payments than its events have", want.ID)
	case stored.Checks != want.Checks || stored.Waivers != want.Waivers || !sameArchived:
		c.differ("dataset %s is stored with other check results than its evidence gives", want.ID)
	case stored.Payable != want.Payable:
		c.differ("dataset %s is stored as payable %q, and its facts give %q", want.ID, stored.Payable, want.Payable)
	case stored.Content != want.Content:
		c.differ("dataset %s is stored with another kind or size of artifact than its evidence gives", want.ID)
	case chainForgotten || artifactForgotten:
		c.differ("dataset %s has an open check that is not scheduled", want.ID)
	}
}

// compareFindings reports what an update would open or resolve. Stalls depend on the clock, and not on facts alone.
func (c *checker) compareFindings(missed *plan.Plan) {
	for _, finding := range missed.OpenedFindings {
		if finding.Kind != lineage.FindingCheckStalled {
			c.differ("dataset %s should have an open %s finding", finding.DatasetID, finding.Kind)
		}
	}
	for _, finding := range missed.ChangedFindings {
		if finding.ResolvedAt != nil && finding.Kind != lineage.FindingCheckStalled {
			c.differ("an open finding has no cause: %s", finding.Cause)
		}
	}
}

func (c *checker) checkListing() error {
	unlisted, err := c.db.IDs(`
		SELECT DISTINCT e.dataset_id FROM ledger_events e
		WHERE e.deployment_id = $1 AND e.standing = 'canonical' AND e.kind IN ('submitted', 'paid', 'rejected')
		  AND NOT EXISTS (SELECT 1 FROM ledger_datasets d WHERE d.deployment_id = $1 AND d.dataset_id = e.dataset_id)
		ORDER BY e.dataset_id LIMIT $2`, c.id, maxDifferences)
	for _, id := range unlisted {
		c.differ("dataset %s has canonical events, and is not listed", id)
	}
	return err
}

func (c *checker) checkFeed() error {
	var lastChange uint64
	err := c.db.Get(&lastChange, `SELECT coalesce(max(position), 0) FROM ledger_changes WHERE deployment_id = $1`, c.id)
	if err == nil && lastChange != c.FeedPosition {
		c.differ("the change feed ends at %d, and its counter is %d", lastChange, c.FeedPosition)
	}
	return err
}

func (c *checker) checkTotals() error {
	for _, dimension := range lineage.Dimensions {
		stored, err := c.db.AllTotals(dimension)
		if err != nil {
			return err
		}
		unmatched := c.derived[dimension]
		for _, totals := range stored {
			want := cmp.Or(unmatched[totals.Key], &lineage.Totals{})
			delete(unmatched, totals.Key)
			got, sum := tables.JSON(totals), tables.JSON(want)
			if got != sum || totals.Submissions != want.Submissions || totals.ExtraPayments != want.ExtraPayments {
				c.differ("the totals of %s %s are stored as %s, and add up to %s", dimension, totals.Key, got, sum)
			} else if totals.Payable != want.Payable || totals.Unpayable != want.Unpayable {
				c.differ("the totals of %s %s miscount the datasets that may be paid", dimension, totals.Key)
			}
		}
		for _, key := range slices.Sorted(maps.Keys(unmatched)) {
			c.differ("the totals of %s %s are missing", dimension, key)
		}
	}
	return nil
}
