package lineage

import "testing"

func TestJoiningConfirmations(t *testing.T) {
	for _, c := range []struct{ first, second, ofGateways, ofParts Confirmation }{
		{FileServerOnly, FileServerOnly, FileServerOnly, FileServerOnly},
		{FileServerOnly, ConfirmationUnknown, ConfirmationUnknown, ConfirmationUnknown},
		{FileServerOnly, PartlyAnswered, PartlyAnswered, PartlyAnswered},
		{FileServerOnly, Unlisted, Unlisted, Unlisted},
		{FileServerOnly, Confirmed, Confirmed, PartlyAnswered},
		{ConfirmationUnknown, Unlisted, PartlyAnswered, Unlisted},
		{ConfirmationUnknown, Unconfirmed, Unconfirmed, Unconfirmed},
		{ConfirmationUnknown, Confirmed, Confirmed, PartlyAnswered},
		{PartlyAnswered, Unlisted, PartlyAnswered, Unlisted},
		{Unlisted, Unlisted, Unlisted, Unlisted},
		{Unlisted, Unconfirmed, Unconfirmed, Unconfirmed},
		{Unlisted, Confirmed, Confirmed, Unlisted},
		{Unconfirmed, Confirmed, Confirmed, Unconfirmed},
		{Confirmed, Confirmed, Confirmed, Confirmed},
	} {
		for _, pair := range [][2]Confirmation{{c.first, c.second}, {c.second, c.first}} {
			if or, and := pair[0].Or(pair[1]), pair[0].And(pair[1]); or != c.ofGateways || and != c.ofParts {
				t.Errorf("%v: got %d and %d, want %d and %d", pair, or, and, c.ofGateways, c.ofParts)
			}
		}
	}
}

func TestASettlementThatIsFinalThroughAnErrorIsAskedAboutUntilAGatewayAnswers(t *testing.T) {
	f := settled()
	f.facts.Was, f.now = StatusFinal, noon.Add(2*archivePatience)
	f.artifact.SetConfirmation(ConfirmationUnknown)
	if d := f.decide(); d.Status != StatusFinal || d.ArtifactWork != Retry || len(d.Causes) > 0 {
		t.Errorf("%+v", d)
	}
}
