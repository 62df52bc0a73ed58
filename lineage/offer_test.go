package lineage

import (
	"slices"
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

func TestAccept(t *testing.T) {
	f := settled()
	events := []Observation{{Event: *f.submission}, {Event: *f.payment}}
	artifact := Artifact{ArweaveTxID: f.submission.ArweaveTxID, DataSHA256: f.submission.DataSHA256}
	inputs, _ := (&Facts{Events: events}).ChainFingerprint(f.horizon)
	offer := &Offer{Evidence: Evidence{
		Chain:    &Stamped[ChainEvidence]{Fingerprint: inputs, Evidence: *f.chain},
		Artifact: &Stamped[ArtifactEvidence]{Fingerprint: artifact.Fingerprint(), Evidence: *f.artifact},
		Audit:    &Stamped[AuditEvidence]{Fingerprint: f.submission.Fingerprint(), Evidence: AuditEvidence{Status: RecordPaid}},
	}}

	for name, test := range map[string]struct {
		change      func(*Facts, *finality.Horizon)
		kept, tried string
	}{
		"the inputs stand": {func(*Facts, *finality.Horizon) {}, "chain artifact audit", "chain artifact"},
		"nothing is new": {
			func(facts *Facts, horizon *finality.Horizon) { *facts, _ = Accept(*facts, offer, Rules{}, *horizon) }, "", "chain artifact",
		},
		"the payment moved": {
			func(facts *Facts, _ *finality.Horizon) { facts.Events[1].Position = at(13) }, "artifact audit", "artifact",
		},
		"its block is not final any more": {
			func(_ *Facts, horizon *finality.Horizon) { horizon.Final = nil }, "artifact audit", "artifact",
		},
		"the submission moved": {
			func(facts *Facts, _ *finality.Horizon) { facts.Events[0].Position = at(11) }, "artifact", "artifact",
		},
		"it names another artifact": {func(facts *Facts, _ *finality.Horizon) { facts.Events[0].ArweaveTxID = "other" }, "", ""},
		"the submission is gone":    {func(facts *Facts, _ *finality.Horizon) { facts.Events = facts.Events[1:] }, "", ""},
	} {
		before, horizon := Facts{Events: slices.Clone(events)}, f.horizon
		test.change(&before, &horizon)
		after, accepted := Accept(before, offer, Rules{}, horizon)

		kept := sortsOf(accepted.Chain != nil, accepted.Artifact != nil, accepted.Audit != nil)
		added := sortsOf(
			len(after.Chain) > len(before.Chain), len(after.Artifacts) > len(before.Artifacts), len(after.Audits) > len(before.Audits),
		)
		tried := sortsOf(accepted.ChainTried, accepted.ArtifactTried, false)
		if kept != test.kept || added != test.kept || tried != test.tried {
			t.Errorf("%s: kept %q, added %q and tried %q", name, kept, added, tried)
		}
	}
}

func sortsOf(chain, artifact, audit bool) string {
	var sorts []string
	for i, has := range []bool{chain, artifact, audit} {
		if has {
			sorts = append(sorts, []string{"chain", "artifact", "audit"}[i])
		}
	}
	return strings.Join(sorts, " ")
}
