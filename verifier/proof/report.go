package proof

import (
	"fmt"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
)

// Verdict is how far a file is proved.
type Verdict string

// The verdicts.
const (
	// Failed means that the file contradicts itself or what the checker knows, or tells of a settlement that does not stand.
	Failed Verdict = "failed"
	// Unanchored means that the file agrees with itself, which a forgery can too.
	Unanchored Verdict = "unanchored"
	// UnpinnedABI means that the file's ABI reads the contract differently from the reference, and the checker brought none.
	UnpinnedABI Verdict = "unpinned_abi"
	// Inconclusive means that a node, a gateway or a copy that the checker brought could not settle a claim.
	Inconclusive Verdict = "inconclusive"
	// PaymentProved leaves the submission, and so the digest, as the file's word.
	PaymentProved Verdict = "payment_proved"
	// Proved covers the payment, and the submitted digest, storage id and bounty.
	Proved Verdict = "proved"
)

// Claim is one thing that a file says.
type Claim struct {
	// Name is a field of the file's dataset, or the name of a check.
	Name  string `json:"name"`
	Value string `json:"value"`
	// Note says why the claim is not proved.
	Note string `json:"note,omitempty"`
}

// Report sorts a file's claims. Its text is safe to print. If anything failed, nothing is listed as proved.
type Report struct {
	Verdict  Verdict         `json:"verdict"`
	Artifact ArtifactVerdict `json:"artifact"`
	Proved   []Claim         `json:"proved"`
	Asserted []Claim         `json:"asserted"`
	Failed   []Claim         `json:"failed"`
	// Warnings name the ways in which a forger could have got the same verdict.
	Warnings []string `json:"warnings"`
	// Obstacles say what was tried and could not be checked.
	Obstacles []string `json:"obstacles"`
}

func emptyReport() Report {
	return Report{
		Artifact: ArtifactNotChecked, Proved: []Claim{}, Asserted: []Claim{}, Failed: []Claim{},
		Warnings: []string{}, Obstacles: []string{},
	}
}

// cannotCheck records a claim that the checker brought the means to check, in vain.
func (r *Report) cannotCheck(name string, value any, obstacle string) {
	r.hold(name, value, quoted(obstacle))
	r.Obstacles = append(r.Obstacles, quoted(obstacle))
}

// hold records a claim that nothing contradicts. It is proved unless there is a doubt.
func (r *Report) hold(name string, value any, doubt string) {
	list := &r.Proved
	if doubt != "" {
		list = &r.Asserted
	}
	*list = append(*list, Claim{name, quoted(show(value)), doubt})
}

// doubtAll lists as asserted whatever was proved so far.
func (r *Report) doubtAll(doubt string) {
	for _, claim := range r.Proved {
		claim.Note = doubt
		r.Asserted = append(r.Asserted, claim)
	}
	r.Proved = []Claim{}
}

func (r *Report) fail(name string, value any, format string, args ...any) {
	r.Failed = append(r.Failed, Claim{name, quoted(show(value)), quoted(fmt.Sprintf(format, args...))})
}

// compare records a claim against the value that was derived for it.
func (r *Report) compare(name string, claimed, derived any, doubt string) {
	if show(claimed) != show(derived) {
		r.fail(name, claimed, "the evidence gives %s", show(derived))
		return
	}
	r.hold(name, claimed, doubt)
}

func (r *Report) warn(warning string) { r.Warnings = append(r.Warnings, warning) }

// show writes a value as the file does. Equal values have equal text, and others do not.
func show(value any) string {
	switch v := value.(type) {
	case common.Address:
		return hexutil.Encode(v[:])
	case time.Time:
		return v.UTC().Format(time.RFC3339Nano)
	case nil:
		return "null"
	}
	return fmt.Sprint(value)
}

// orNull is a field's value, or nil.
func orNull[T any](field *T) any {
	if field == nil {
		return nil
	}
	return *field
}
