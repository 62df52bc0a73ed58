package plan

import (
	"math/big"
	"slices"
	"time"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Tally holds totals, or changes to them, by dimension and key.
type Tally map[lineage.Dimension]map[string]*lineage.Totals

// Add counts a row in each of its groups.
func (t Tally) Add(row *Row) { t.count(row, +1) }

// Remove takes a row out of each of its groups.
func (t Tally) Remove(row *Row) { t.count(row, -1) }

// count gives a payment's money to its own day, and to the address that received it.
// The dataset is counted once in each group that has it or any of its money.
func (t Tally) count(row *Row, sign int64) {
	wholeGroups := []*lineage.Totals{t.group(lineage.Overall, "")}
	if row.Bounty.Valid {
		wholeGroups = append(wholeGroups, t.group(lineage.ByBounty, row.Bounty.String()))
	}
	groups := slices.Clone(wholeGroups)
	if row.Contributor != "" {
		groups = append(groups, t.group(lineage.ByContributor, row.Contributor))
	}

	for _, payment := range row.Payments() {
		amount := new(big.Int).Mul(payment.Amount.Big(), big.NewInt(sign))
		recipient := t.group(lineage.ByContributor, payment.Recipient)
		day := t.group(lineage.ByDay, time.Unix(payment.Time, 0).UTC().Format(time.DateOnly))
		for _, group := range append(slices.Clip(wholeGroups), recipient, day) {
			group.Payments += sign
			if payment.Ordinal > 0 {
				group.ExtraPayments += sign
			}
			group.Money.Of(row.Status).Add(amount)
			if !slices.Contains(groups, group) {
				groups = append(groups, group)
			}
		}
	}

	for _, group := range groups {
		*group.Counts.Of(row.Status) += sign
		if row.Bounty.Valid {
			group.Submissions += sign
		}
		switch row.Payable {
		case lineage.Yes:
			group.Payable += sign
		case lineage.No:
			group.Unpayable += sign
		}
	}
}

func (t Tally) group(dimension lineage.Dimension, key string) *lineage.Totals {
	if t[dimension] == nil {
		t[dimension] = map[string]*lineage.Totals{}
	}
	if t[dimension][key] == nil {
		t[dimension][key] = &lineage.Totals{Key: key}
	}
	return t[dimension][key]
}
