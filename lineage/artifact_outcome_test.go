package lineage

import "testing"

func TestWhatEachArtifactOutcomeMeans(t *testing.T) {
	for _, c := range []struct {
		outcome ArtifactOutcome
		fails   bool
		finding FindingKind
		reason  Reason
	}{
		{ArtifactVerified, false, "", ""},
		{ArtifactInconclusive, false, "", "artifact_unavailable"},
		{ArtifactMismatchUnproven, false, "artifact_mismatch", "artifact_mismatch_unproven"},
		{ArtifactManifestUnsupported, false, "manifest_unsupported", "manifest_unsupported"},
		{ArtifactTooLarge, false, "artifact_too_large", "artifact_too_large"},
		{ArtifactMismatchProven, true, "artifact_mismatch", "artifact_mismatch"},
		{ArtifactNoncanonicalID, true, "noncanonical_id", "noncanonical_id"},
		{ArtifactManifestInvalid, true, "manifest_invalid", "manifest_invalid"},
	} {
		if o := c.outcome; o.Fails() != c.fails || o.Finding() != c.finding || o.Reason() != c.reason {
			t.Errorf("got %t, %q and %q, want %+v", o.Fails(), o.Finding(), o.Reason(), c)
		}
	}
}
