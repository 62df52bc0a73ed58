package web

import (
	"net/url"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// datasetList is a page of datasets, newest first, under a choice of status.
type datasetList struct {
	paged[lineage.Dataset]
	Tabs []tab
	// Filtered is set if more than the page's own subject narrows the list.
	Filtered bool
	// Export downloads the same datasets, from all pages.
	Export string
}

// tab is a link to the same list under another filter.
type tab struct {
	Label, Link string
	Current     bool
	// Count is nil where the totals do not hold it.
	Count *int64
}

// listDatasets reads the page of a query that the request asks for. counts may be nil.
func listDatasets(v *visit, q ledger.DatasetQuery, counts *lineage.Counts) (datasetList, error) {
	if status := optional(v, "status", lineage.ParseStatus); status != nil {
		q.Status = *status
	}
	q.After, q.Descending, q.Limit = optional(v, "after", lineage.ParseUint256), true, pageSize+1
	if v.err != nil {
		return datasetList{}, v.err
	}
	rows, err := v.snapshot.Datasets(q)
	list := datasetList{
		paged:    paginate(v, rows, func(d *lineage.Dataset) string { return d.DatasetID.String() }),
		Tabs:     []tab{{Label: "All", Link: v.with("status", ""), Current: q.Status == ""}},
		Filtered: q.Status != "" || q.After != nil,
		Export:   exportLink(v, q),
	}
	if counts != nil {
		list.Tabs[0].Count = new(counts.Datasets())
	}
	for _, status := range lineage.Statuses {
		t := tab{Label: words(status), Link: v.with("status", string(status)), Current: q.Status == status}
		if counts != nil {
			t.Count = counts.Of(status)
		}
		list.Tabs = append(list.Tabs, t)
	}
	return list, err
}

// exportLink is made from the query that drew the list, so that the two cannot differ.
func exportLink(v *visit, q ledger.DatasetQuery) string {
	query := url.Values{"q": {q.Search}, "status": {string(q.Status)}}
	if q.BountyID != nil {
		query.Set("bounty_id", q.BountyID.String())
	}
	if q.Contributor != nil {
		query.Set("contributor", plain(q.Contributor))
	}
	return v.within("/v1/export", query)
}

type datasets struct {
	List  datasetList
	Query ledger.DatasetQuery
	// Status keeps the present filter in the form.
	Status       string
	IndexedBlock *uint64
}

func datasetsPage(v *visit) (page, error) {
	q := ledger.DatasetQuery{
		Search:      v.param("q"),
		BountyID:    optional(v, "bounty_id", lineage.ParseUint256),
		Contributor: optional(v, "contributor", lineage.ParseAddress),
	}
	var counts *lineage.Counts
	if q == (ledger.DatasetQuery{}) {
		counts = &v.status.Counts
	}
	list, err := listDatasets(v, q, counts)
	list.Filtered = list.Filtered || counts == nil
	return page{Title: "Datasets", Template: "datasets", Data: &datasets{
		List: list, Query: q, Status: v.param("status"), IndexedBlock: v.status.IndexedBlock,
	}}, err
}
