package lineage

import (
	"fmt"
	"slices"
	"strings"
)

// Answer is the reply to a question that may have none yet.
type Answer string

// The answers. Unknown is never a reason to pay, nor to reject.
const (
	Yes     Answer = "yes"
	No      Answer = "no"
	Unknown Answer = "unknown"
)

// Answers lists them all.
var Answers = [...]Answer{Yes, No, Unknown}

// ParseAnswer reads an answer in any letter case.
func ParseAnswer(text string) (Answer, error) {
	answer := Answer(strings.ToLower(strings.TrimSpace(text)))
	if !slices.Contains(Answers[:], answer) {
		return "", fmt.Errorf("%.40q is not an answer: use yes, no or unknown", text)
	}
	return answer, nil
}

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
