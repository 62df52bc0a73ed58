package lineage

import (
	"math/big"
	"slices"
)

// Amount is a sum of money, which may pass 2^256. It is a decimal string in JSON.
type Amount struct{ value big.Int }

// Big is the amount itself, not a copy.
func (a *Amount) Big() *big.Int { return &a.value }

// Add adds a number to the amount. A copy that was made before keeps its value.
func (a *Amount) Add(n *big.Int) { a.value = *new(big.Int).Add(&a.value, n) }

// Amount widens the number.
func (u Uint256) Amount() Amount { return Amount{*u.Big()} }

// Plus is the sum of two amounts.
func (a Amount) Plus(other Amount) Amount { return Amount{*new(big.Int).Add(&a.value, &other.value)} }

// Minus is the difference of two amounts, which may be negative.
func (a Amount) Minus(other Amount) Amount { return Amount{*new(big.Int).Sub(&a.value, &other.value)} }

// Abs is the amount without its sign.
func (a Amount) Abs() Amount { return Amount{*new(big.Int).Abs(&a.value)} }

// Sign is -1, 0 or 1.
func (a Amount) Sign() int { return a.value.Sign() }

// Compare orders amounts as cmp.Compare does.
func (a Amount) Compare(other Amount) int { return a.value.Cmp(&other.value) }

func (a Amount) String() string { return a.value.String() }

// Equal reports whether two amounts are the same number.
func (a Amount) Equal(other Amount) bool { return a.value.Cmp(&other.value) == 0 }

// MarshalText writes decimal digits.
func (a Amount) MarshalText() ([]byte, error) { return a.value.MarshalText() }

// UnmarshalText reads decimal digits.
func (a *Amount) UnmarshalText(text []byte) error {
	*a = Amount{}
	return a.value.UnmarshalText(text)
}

// Counts is the number of datasets with each status.
type Counts struct {
	Pending    int64 `json:"pending"`
	Confirming int64 `json:"confirming"`
	Verifying  int64 `json:"verifying"`
	Final      int64 `json:"final"`
	Disputed   int64 `json:"disputed"`
	Rejected   int64 `json:"rejected"`
}

// Of is the count for a status.
func (c *Counts) Of(status Status) *int64 {
	inOrder := [len(Statuses)]*int64{&c.Pending, &c.Confirming, &c.Verifying, &c.Final, &c.Disputed, &c.Rejected}
	return inOrder[slices.Index(Statuses[:], status)]
}

// Datasets is the sum of the counts.
func (c Counts) Datasets() int64 {
	return c.Pending + c.Confirming + c.Verifying + c.Final + c.Disputed + c.Rejected
}

// Money keeps what is final apart from what is paid and not final.
type Money struct {
	FinalAmount      Amount `json:"final_amount"`
	UnresolvedAmount Amount `json:"unresolved_amount"`
	DisputedAmount   Amount `json:"disputed_amount"`
}

// Of is the sum that a payment with this status belongs to. A rejected dataset that was paid all the same is disputed money.
func (m *Money) Of(status Status) *Amount {
	switch status {
	case StatusFinal:
		return &m.FinalAmount
	case StatusDisputed, StatusRejected:
		return &m.DisputedAmount
	default:
		return &m.UnresolvedAmount
	}
}

// Paid is the sum of all three.
func (m *Money) Paid() (paid Amount) {
	paid.Add(m.FinalAmount.Big())
	paid.Add(m.UnresolvedAmount.Big())
	paid.Add(m.DisputedAmount.Big())
	return paid
}

// Dimension is a way to group totals.
type Dimension string

// The dimensions. Overall has one group, whose key is empty. A day is a payment's, in UTC.
const (
	Overall       Dimension = "all"
	ByBounty      Dimension = "bounty"
	ByContributor Dimension = "contributor"
	ByDay         Dimension = "day"
)

// Dimensions lists them all.
var Dimensions = [...]Dimension{Overall, ByBounty, ByContributor, ByDay}

// Totals sums a group of datasets.
type Totals struct {
	// Key is the bounty id, the contributor or the day.
	Key         string `json:"-"`
	Submissions int64  `json:"-"`
	Payments    int64  `json:"payments"`
	// ExtraPayments is the part of Payments that came after a dataset's first.
	ExtraPayments int64 `json:"-"`
	// Payable and Unpayable count the pending datasets for which the ledger's answer is yes, and no.
	Payable   int64 `json:"-"`
	Unpayable int64 `json:"-"`
	Counts
	Money
}

// PendingWith counts the pending datasets for which the ledger has this answer.
func (t *Totals) PendingWith(answer Answer) int64 {
	switch answer {
	case Yes:
		return t.Payable
	case No:
		return t.Unpayable
	}
	return t.Pending - t.Payable - t.Unpayable
}

// Add adds other totals to these.
func (t *Totals) Add(other *Totals) {
	t.Submissions += other.Submissions
	t.Payments += other.Payments
	t.ExtraPayments += other.ExtraPayments
	t.Payable += other.Payable
	t.Unpayable += other.Unpayable
	for _, status := range Statuses {
		*t.Counts.Of(status) += *other.Counts.Of(status)
	}
	t.FinalAmount.Add(other.FinalAmount.Big())
	t.UnresolvedAmount.Add(other.UnresolvedAmount.Big())
	t.DisputedAmount.Add(other.DisputedAmount.Big())
}
