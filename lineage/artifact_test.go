package lineage

import (
	"slices"
	"testing"
	"time"
)

// read is what a download gives under today's rules.
func read(outcome ArtifactOutcome, confirmation Confirmation) ArtifactEvidence {
	evidence := ArtifactEvidence{Outcome: outcome, RulesVersion: RulesVersion}
	evidence.SetConfirmation(confirmation)
	return evidence
}

func readList(confirmation Confirmation) ArtifactEvidence {
	evidence := read(ArtifactManifestUnsupported, confirmation)
	evidence.List = ListChecksums
	return evidence
}

// released is a pass as the first release stored it.
func released(confirmation Confirmation) ArtifactEvidence {
	evidence := read(ArtifactVerified, confirmation)
	evidence.RulesVersion = 0
	return evidence
}

func TestArtifactEvidenceOverTime(t *testing.T) {
	type tries = []ArtifactEvidence
	var (
		confirmed  = read(ArtifactVerified, Confirmed)
		notMined   = read(ArtifactVerified, Unconfirmed)
		unknown    = read(ArtifactVerified, ConfirmationUnknown)
		fileServer = read(ArtifactVerified, FileServerOnly)
		unlisted   = read(ArtifactVerified, Unlisted)
		partly     = read(ArtifactVerified, PartlyAnswered)
		shardGone  = ArtifactEvidence{Outcome: ArtifactInconclusive, Detail: "404", Unlisted: true}
		invalid    = read(ArtifactManifestInvalid, ConfirmationUnknown)
		list       = readList(Confirmed)
		outage     = ArtifactEvidence{Outcome: ArtifactInconclusive, Detail: "500", Outage: true}
		errorPage  = ArtifactEvidence{Outcome: ArtifactMismatchUnproven, Detail: "other bytes"}
		notFound   = ArtifactEvidence{Outcome: ArtifactInconclusive, Detail: "404"}
		shardLate  = ArtifactEvidence{Outcome: ArtifactInconclusive, Detail: "404", Archived: new(false)}
		old        = released(Confirmed)
		oldUnknown = released(ConfirmationUnknown)
		oldBroken  = released(Confirmed)
	)
	oldBroken.Detail = "plain file with the committed digest; " +
		"it names arcv-manifest but is not one valid JSON object, so no shard was checked"
	const unsupported, broken, lost = FindingManifestUnsupported, FindingManifestInvalid, FindingArtifactLost
	plain, strict := Rules{ListsArePlain: true}, Rules{RequireArchived: true}

	// A reason of "" is final. Each dataset is decided after every try, as the ledger does.
	for name, c := range map[string]struct {
		was     Status
		rules   Rules
		tries   tries
		reason  Reason
		finding FindingKind
		work    Work
	}{
		"not mined":                 {tries: tries{notMined}, reason: ReasonNotArchived, work: Retry},
		"not mined, then unknown":   {tries: tries{notMined, unknown, fileServer}, reason: ReasonNotArchived, work: Retry},
		"not mined, shard late":     {tries: tries{shardLate, notFound, fileServer}, reason: ReasonNotArchived, work: Retry},
		"not mined, then confirmed": {tries: tries{notMined, confirmed}},
		"an error":                  {tries: tries{unknown}, reason: ReasonNotArchived, work: Retry},
		"an error, then a 404":      {tries: tries{unknown, fileServer}, work: Retry},
		"file server, required":     {rules: strict, tries: tries{fileServer}, reason: ReasonNotArchived, work: Retry},
		"final, then required":      {was: StatusFinal, rules: strict, tries: tries{fileServer}, reason: ReasonNotArchived, work: Retry},
		"final, then an error":      {tries: tries{fileServer, unknown}, work: Retry},
		"final, then not mined":     {tries: tries{fileServer, notMined}, reason: ReasonNotArchived, work: Retry},
		"confirmed, then lagging":   {tries: tries{confirmed, notMined, unknown}},

		"unlisted, then a 404":     {tries: tries{unlisted, unknown, fileServer}, reason: ReasonNotArchived, work: Retry},
		"partly, then a 404":       {tries: tries{partly, unknown, fileServer}, reason: ReasonNotArchived, work: Retry},
		"unlisted, shard late":     {tries: tries{shardGone, notFound, fileServer}, reason: ReasonNotArchived, work: Retry},
		"unlisted, then confirmed": {tries: tries{unlisted, confirmed}},
		"confirmed, then unlisted": {tries: tries{confirmed, unlisted}},
		"final, then partly":       {tries: tries{fileServer, partly}, work: Retry},
		"final, then unlisted":     {tries: tries{fileServer, partly, unlisted, fileServer}, reason: ReasonNotArchived, work: Retry},
		"old final, now unlisted":  {was: StatusFinal, tries: tries{oldUnknown, unlisted}, reason: ReasonNotArchived, work: Retry},
		"old final, shard gone":    {was: StatusFinal, tries: tries{oldUnknown, shardGone}, reason: ReasonNotArchived, work: Retry},
		"old final, index down":    {was: StatusFinal, tries: tries{oldUnknown, partly}, work: Retry},
		"old confirmed, unlisted":  {was: StatusFinal, tries: tries{old, unlisted}},

		"list":                  {tries: tries{list}, reason: ReasonManifestUnsupported, finding: unsupported},
		"list, then a 404":      {tries: tries{list, notFound}, reason: ReasonManifestUnsupported, finding: unsupported, work: Retry},
		"plain list":            {rules: plain, tries: tries{list}},
		"plain list, not mined": {rules: plain, tries: tries{readList(Unconfirmed)}, reason: ReasonNotArchived, work: Retry},
		"version 2 is no list": {
			rules: plain, tries: tries{read(ArtifactManifestUnsupported, Confirmed)},
			reason: ReasonManifestUnsupported, finding: unsupported,
		},

		"old final":                   {was: StatusFinal, tries: tries{old}, work: Retry},
		"old final, read again":       {was: StatusFinal, tries: tries{old, confirmed}},
		"old final, outage":           {was: StatusFinal, tries: tries{oldUnknown, outage, outage, errorPage, errorPage}, work: Retry},
		"old final, status fails":     {was: StatusFinal, tries: tries{oldUnknown, unknown}, work: Retry},
		"old final, gone":             {was: StatusFinal, tries: tries{old, notFound, notFound}, finding: lost, work: Retry},
		"old final, stored not mined": {was: StatusFinal, tries: tries{released(Unconfirmed)}, reason: ReasonNotArchived, work: Retry},
		"old final, now not mined":    {was: StatusFinal, tries: tries{oldUnknown, notMined}, reason: ReasonNotArchived, work: Retry},
		"old final, a list":           {was: StatusFinal, tries: tries{old, list}, reason: ReasonManifestUnsupported, finding: unsupported},
		"old final, a plain list":     {was: StatusFinal, rules: plain, tries: tries{old, list}},
		"old final, stored as broken": {was: StatusFinal, tries: tries{oldBroken}, reason: ReasonArtifactPending, work: Retry},
		"old final, broken":           {was: StatusFinal, tries: tries{old, invalid}, reason: Reason(broken), finding: broken},
		"old, not final":              {tries: tries{old}, reason: ReasonArtifactPending, work: Retry},
		"old, not final, outage":      {tries: tries{old, outage}, reason: ReasonArtifactUnavailable, work: Retry},
		"old, not final, read again":  {tries: tries{old, unknown}},
	} {
		t.Run(name, func(t *testing.T) {
			f := settled()
			f.artifact, f.facts.Was = nil, c.was
			f.rules.ListsArePlain, f.rules.RequireArchived = c.rules.ListsArePlain, c.rules.RequireArchived
			var d Decision
			for _, try := range c.tries {
				if merged, changed := try.After(f.artifact); changed {
					f.artifact = &merged
				}
				d = decideTwice(t, f)
			}
			var findings []FindingKind
			if c.finding != "" {
				findings = append(findings, c.finding)
			}
			if d.Reason != c.reason || !slices.Equal(kindsOf(d.Causes), findings) || d.ArtifactWork != c.work {
				t.Errorf("got %s (%s) with %v and work %d", d.Status, d.Reason, kindsOf(d.Causes), d.ArtifactWork)
			}
		})
	}
}

// decideTwice stores the status, and holds the next decision to the first, as `check` does.
func decideTwice(t *testing.T, f *fixture) Decision {
	t.Helper()
	first := f.decide()
	f.facts.Was = first.Status
	second := f.decide()
	if first.Status != second.Status || first.Reason != second.Reason || first.Checks != second.Checks {
		t.Errorf("first %s %+v, then %s %+v", first.Status, first.Checks.Artifact, second.Status, second.Checks.Artifact)
	}
	return first
}

func TestOldEvidenceServesOnlyWhileADatasetStaysFinal(t *testing.T) {
	f := settled()
	f.artifact, f.facts.Was, f.chain.State = new(released(Confirmed)), StatusFinal, nil
	if d := decideTwice(t, f); d.Checks.Artifact.Result != Pending {
		t.Errorf("%+v", d.Checks.Artifact)
	}
}

func TestAnUpgradeIsNoStallUntilADownloadFails(t *testing.T) {
	f := settled()
	f.artifact, f.payment, f.now = new(released(Confirmed)), nil, noon.Add(48*time.Hour)
	if causes := f.decide().Causes; len(causes) > 0 {
		t.Errorf("at once: %+v", causes)
	}
	*f.artifact, _ = ArtifactEvidence{Outcome: ArtifactInconclusive, Detail: "500", Outage: true}.After(f.artifact)
	if kinds := kindsOf(f.decide().Causes); !slices.Equal(kinds, []FindingKind{FindingCheckStalled}) {
		t.Errorf("after a failure: %v", kinds)
	}
}

func TestWhatIsDownloadedAgain(t *testing.T) {
	manifest := read(ArtifactVerified, Unconfirmed)
	manifest.Shards = 2
	for name, c := range map[string]struct {
		prior    ArtifactEvidence
		download bool
	}{
		"plain file":   {read(ArtifactVerified, Unconfirmed), false},
		"list":         {readList(Unconfirmed), false},
		"version 2":    {read(ArtifactManifestUnsupported, ConfirmationUnknown), false},
		"manifest":     {manifest, true},
		"old evidence": {released(Unconfirmed), true},
		"not served":   {ArtifactEvidence{Outcome: ArtifactInconclusive}, true},
	} {
		if (ArtifactTask{Prior: &c.prior}).OnlyAwaitsArchive() == c.download {
			t.Errorf("%s: want a download: %t", name, c.download)
		}
	}
}
