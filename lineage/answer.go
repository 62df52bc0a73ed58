package lineage

// Answer is the reply to a question that may have none yet.
type Answer string

// The answers. Unknown is never a reason to pay, nor to reject.
const (
	Yes     Answer = "yes"
	No      Answer = "no"
	Unknown Answer = "unknown"
)

// Answer says whether the outcome shows an artifact to be what was committed.
func (o ArtifactOutcome) Answer() Answer {
	switch {
	case o == ArtifactVerified:
		return Yes
	case o.Fails():
		return No
	}
	return Unknown
}
