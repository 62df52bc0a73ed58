package web

import (
	"slices"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func contributorsPage(v *visit) (page, error) {
	from := ""
	if after := optional(v, "after", lineage.ParseAddress); after != nil {
		from = plain(after)
	}
	if v.err != nil {
		return page{}, v.err
	}
	rows, err := v.snapshot.Totals(lineage.ByContributor, from, pageSize+1)
	list := paginate(v, rows, func(t *lineage.Totals) string { return t.Key })
	return page{Title: "Contributors", Template: "contributors", Data: &list}, err
}

// contributor is one address, with its datasets.
type contributor struct {
	*lineage.Totals
	List datasetList
}

// Diverted reports whether a payment in the list went to another address, and so is not in the totals.
func (c *contributor) Diverted() bool {
	return slices.ContainsFunc(c.List.Rows, func(d lineage.Dataset) bool {
		toAnother := func(extra lineage.ExtraPayment) bool { return plain(extra.Recipient) != c.Key }
		return d.Recipient != nil && plain(d.Recipient) != c.Key || slices.ContainsFunc(d.ExtraPayments, toAnother)
	})
}

// contributorPage exists for any address, so that a contributor can open it and watch a first submission arrive.
func contributorPage(v *visit) (page, error) {
	address := required(v, "address", lineage.FindAddress)
	totals, err := v.snapshot.TotalsOf(lineage.ByContributor, plain(address))
	if err != nil {
		return page{}, err
	}
	if totals == nil {
		totals = &lineage.Totals{Key: plain(address)}
	}
	list, err := listDatasets(v, ledger.DatasetQuery{Contributor: &address})
	return page{Title: "Contributor " + short(address), Template: "contributor", Data: &contributor{totals, list}}, err
}
