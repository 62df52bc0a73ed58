package lineage

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func mappingOf(names string, pairs ...string) (mapping Mapping, err error) {
	for name := range strings.SplitSeq(names, ",") {
		err = errors.Join(err, mapping.AddFormat(name))
	}
	for _, pair := range pairs {
		err = errors.Join(err, mapping.AddKey(pair))
	}
	return mapping, err
}

func TestAMappingIsTheSameInAnyOrder(t *testing.T) {
	one, err := mappingOf("b,a,arcv-manifest,a", "shards=parts", "SHA256=digest", "shards=parts")
	other, otherErr := mappingOf("a,b", "sha256=digest", "shards=parts")
	if err != nil || otherErr != nil || one.ID() != other.ID() {
		t.Errorf("got %+v (%v) and %+v (%v)", one, err, other, otherErr)
	}
	if one.KeysOf(FieldSHA256)[0] != "digest" || one.KeysOf(FieldPath)[0] != "path" {
		t.Errorf("got %+v", one)
	}
}

func TestWhatCannotBeMapped(t *testing.T) {
	for want, given := range map[string][]string{
		"name must be":       {""},
		"printable ASCII":    {"caf\u00e9"},
		"1 to 200":           {strings.Repeat("a", 201)},
		"at most 8 formats":  {"1,2,3,4,5,6,7,8,9"},
		"is not OURS=THEIRS": {"a", "shards"},
		"one of [format":     {"a", "parts=shards"},
		"the key for shards": {"a", "shards="},
		"at most 8 keys":     strings.Fields("a path=1 path=2 path=3 path=4 path=5 path=6 path=7 path=8 path=9"),
		"at most 3 parts":    {"a", "format=a.b.c.d"},
	} {
		if _, err := mappingOf(given[0], given[1:]...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", given, err, want)
		}
	}
}

func TestEvidenceWhenTheMappingChanges(t *testing.T) {
	var (
		none     Mapping
		batch, _ = mappingOf("batch/2", "sha256=digest")
		wider, _ = mappingOf("batch/2,batch/3", "sha256=digest")
		wrong, _ = mappingOf("batch/2", "sha256=source")
	)
	object := func(outcome ArtifactOutcome, value string) ArtifactEvidence {
		evidence := read(outcome, Confirmed)
		evidence.Labels = LabelOf([]byte(value))
		return evidence
	}
	manifest := func(outcome ArtifactOutcome, format string, mapping Mapping) ArtifactEvidence {
		evidence := read(outcome, Confirmed)
		evidence.Shards, evidence.Reading = 2, Reading{Format: format, Mapping: mapping.ID()}
		return evidence
	}
	type tries = []ArtifactEvidence
	var (
		unrelated, plain = object(ArtifactVerified, "Dover"), object(ArtifactVerified, "batch/2")
		list             = object(ArtifactManifestUnsupported, "batch/2")
		passes           = manifest(ArtifactVerified, "batch/2", batch)
		shardGone        = manifest(ArtifactInconclusive, "batch/2", batch)
		passedWrongly    = manifest(ArtifactVerified, "batch/2", wrong)
		failedWrongly    = manifest(ArtifactMismatchProven, "batch/2", wrong)
		ownFails         = manifest(ArtifactMismatchProven, FormatARCV, none)
		pathGone         = manifest(ArtifactInconclusive, FormatArweavePaths, none)
		outage           = ArtifactEvidence{Outcome: ArtifactInconclusive, Detail: "500", Outage: true}
		shardOutage      = shardGone
	)
	shardOutage.Outage = true
	const unavailable, unsupported = ReasonArtifactUnavailable, ReasonManifestUnsupported

	// before is decided under was, and the tries are offered under now. A reason of "" is final.
	for name, c := range map[string]struct {
		before   ArtifactEvidence
		was, now Mapping
		tries    tries
		reason   Reason
		work     Work
	}{
		"an unrelated object":       {before: unrelated, now: batch},
		"a fault in our own format": {before: ownFails, now: batch, reason: Reason(FindingArtifactMismatch)},
		"another name is added":     {before: passes, was: batch, now: wider},

		"a list is read again":      {before: list, now: batch, reason: unsupported, work: Retry},
		"a list is followed":        {before: list, now: batch, tries: tries{passes}},
		"a list lacks a shard":      {before: list, now: batch, tries: tries{shardGone}, reason: unavailable, work: Retry},
		"a plain file stays final":  {before: plain, now: batch, tries: tries{outage, outage}, work: Retry},
		"a plain file is followed":  {before: plain, now: batch, tries: tries{passes}},
		"a plain file lists shards": {before: plain, now: batch, tries: tries{shardOutage}, reason: unavailable, work: Retry},
		"a released path manifest":  {before: released(Confirmed), tries: tries{pathGone}, reason: ReasonArtifactUnavailable, work: Retry},

		"a fault lapses":     {before: failedWrongly, was: wrong, now: batch, reason: unavailable, work: Retry},
		"a fault is undone":  {before: failedWrongly, was: wrong, now: batch, tries: tries{outage, passes}},
		"a pass and a 500":   {before: passedWrongly, was: wrong, now: batch, tries: tries{shardOutage}, work: Retry},
		"other shards":       {before: passedWrongly, was: wrong, now: batch, tries: tries{shardGone}, reason: unavailable, work: Retry},
		"the format is gone": {before: passes, was: batch, tries: tries{list}, reason: unsupported},
		"a late old pass":    {before: list, now: batch, tries: tries{plain, passedWrongly}, reason: unsupported, work: Retry},
		"a late old list":    {before: list, now: batch, tries: tries{passes, list, failedWrongly}},
	} {
		t.Run(name, func(t *testing.T) {
			f := settled()
			f.artifact, f.rules.Mapping = &c.before, c.was
			d := decideTwice(t, f)
			f.rules.Mapping = c.now
			for _, try := range c.tries {
				offer := &Offer{Evidence: Evidence{Artifact: &Stamped[ArtifactEvidence]{d.Artifact.Fingerprint(), try}}}
				facts := f.facts
				facts.Artifacts = []Stamped[ArtifactEvidence]{{d.Artifact.Fingerprint(), *f.artifact}}
				facts.Events = []Observation{*d.Submission}
				if _, accepted := Accept(facts, offer, f.rules, f.horizon); accepted.Artifact != nil {
					f.artifact = &accepted.Artifact.Evidence
				}
				decideTwice(t, f)
			}
			d = decideTwice(t, f)
			if d.Reason != c.reason || d.ArtifactWork != c.work || slices.Contains(kindsOf(d.Causes), FindingArtifactLost) {
				t.Errorf("got %s (%s) with %v and work %d", d.Status, d.Reason, kindsOf(d.Causes), d.ArtifactWork)
			}
		})
	}
}
