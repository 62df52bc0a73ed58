package lineage

import (
	"fmt"
	"slices"
	"time"
)

// Result is how a check stands. No zero value means success.
type Result uint8

// The results.
const (
	Pending Result = iota // not checked yet, or could not be
	Pass
	Fail
	Skipped // does not apply here
)

// Results lists them all.
var Results = [...]Result{Pending, Pass, Fail, Skipped}

var resultNames = []string{"pending", "pass", "fail", "skipped"}

func (r Result) String() string { return resultNames[r] }

// MarshalText writes the result's name.
func (r Result) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads a result's name.
func (r *Result) UnmarshalText(text []byte) error {
	i := slices.Index(resultNames, string(text))
	if i < 0 {
		return fmt.Errorf("%q is not a check result", text)
	}
	*r = Result(i)
	return nil
}

// CheckName names one of the checks between a payment and its settlement.
type CheckName string

// The checks.
const (
	CheckLineage   CheckName = "lineage"
	CheckFinality  CheckName = "finality"
	CheckReceipt   CheckName = "receipt"
	CheckInclusion CheckName = "inclusion"
	CheckState     CheckName = "state"
	CheckTransfer  CheckName = "transfer"
	CheckAmount    CheckName = "amount"
	CheckArtifact  CheckName = "artifact"
)

// CheckNames lists the checks in the order in which they are shown, and in which they give a reason.
var CheckNames = [...]CheckName{
	CheckLineage, CheckFinality, CheckReceipt, CheckInclusion, CheckState, CheckTransfer, CheckAmount, CheckArtifact,
}

// Check is one check's standing.
type Check struct {
	Result Result    `json:"result"`
	Detail string    `json:"detail"`
	Time   time.Time `json:"time"`
	// Waiver is set if the check is skipped on a person's word.
	Waiver *Waiver `json:"waiver,omitempty"`

	// reason is what the dataset reports if this check is the one that holds it back.
	reason Reason
}

// Checks holds every check of a dataset.
type Checks struct {
	Lineage   Check `json:"lineage"`
	Finality  Check `json:"finality"`
	Receipt   Check `json:"receipt"`
	Inclusion Check `json:"inclusion"`
	State     Check `json:"state"`
	Transfer  Check `json:"transfer"`
	Amount    Check `json:"amount"`
	Artifact  Check `json:"artifact"`
}

// InOrder lists the checks as CheckNames does.
func (c *Checks) InOrder() [len(CheckNames)]*Check {
	return [...]*Check{&c.Lineage, &c.Finality, &c.Receipt, &c.Inclusion, &c.State, &c.Transfer, &c.Amount, &c.Artifact}
}

// With names the checks that have this result.
func (c *Checks) With(result Result) []CheckName {
	var names []CheckName
	for i, check := range c.InOrder() {
		if check.Result == result {
			names = append(names, CheckNames[i])
		}
	}
	return names
}

func (c *Checks) first(result Result) *Check {
	for _, check := range c.InOrder() {
		if check.Result == result {
			return check
		}
	}
	return nil
}

// Equal lets go-cmp compare checks by what they show.
func (c Check) Equal(other Check) bool {
	return c.Result == other.Result && c.Detail == other.Detail && c.Time.Equal(other.Time)
}

func passed(detail string, at time.Time) Check { return Check{Result: Pass, Detail: detail, Time: at} }
func skipped(detail string, at time.Time) Check {
	return Check{Result: Skipped, Detail: detail, Time: at}
}

func waiting(reason Reason, detail string, at time.Time) Check {
	return Check{Result: Pending, Detail: detail, Time: at, reason: reason}
}

func failed(kind FindingKind, detail string, at time.Time) Check {
	return Check{Result: Fail, Detail: detail, Time: at, reason: Reason(kind)}
}
