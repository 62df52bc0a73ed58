package web

import (
	"maps"
	"net/url"
	"slices"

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
	// Statuses and Payable are those that were asked for.
	Statuses []lineage.Status
	Payable  lineage.Answer
	// Shortfall is set on the list of what is ready to pay, if the registry cannot afford all its bounties.
	Shortfall *lineage.Amount
}

// tab is a link to the same list under another filter.
type tab struct {
	Label, Link string
	Current     bool
	// Count is nil on a list that is not counted. More is set if counting stopped there.
	Count *int64
	More  bool
}

// listDatasets reads the page of a query that the request asks for.
func listDatasets(v *visit, q ledger.DatasetQuery) (list datasetList, err error) {
	if q.Statuses, err = lineage.ParseStatuses(v.query["status"]); err != nil {
		return list, badParameter("status", err)
	}
	q.PaidRejections = slices.Contains(q.Statuses, lineage.StatusDisputed)
	if answer := optional(v, "payable", lineage.ParseAnswer); answer != nil {
		q.Payable = *answer
	}
	q.After, q.Descending, q.Limit = optional(v, "after", lineage.ParseUint256), true, pageSize+1
	if v.err != nil {
		return list, v.err
	}
	rows, err := v.snapshot.Datasets(q)
	if err != nil {
		return list, err
	}
	list = datasetList{
		paged:    paginate(v, rows, func(d *lineage.Dataset) string { return d.DatasetID.String() }),
		Filtered: len(q.Statuses) > 0 || q.Payable != "" || q.After != nil,
		Export:   exportLink(v, q),
		Statuses: q.Statuses,
		Payable:  q.Payable,
	}
	if q.Payable == lineage.Yes {
		if list.Shortfall, err = shortfall(v); err != nil {
			return list, err
		}
	}
	list.Tabs, err = datasetTabs(v, q)
	return list, err
}

// shortfall is how much less the registry holds than all bounties have in escrow, or nil.
func shortfall(v *visit) (*lineage.Amount, error) {
	books, err := v.snapshot.MoneySummary()
	if lacking := books.Totals.Escrow.Minus(books.Totals.Balance()); err == nil && lacking.Sign() > 0 {
		return &lacking, nil
	}
	return nil, err
}

// datasetView is what a tab chooses: a status, an answer, or neither.
type datasetView struct {
	label   string
	status  lineage.Status
	payable lineage.Answer
}

func datasetViews() []datasetView {
	views := []datasetView{{label: "All"}}
	for _, status := range lineage.Statuses {
		views = append(views, datasetView{label: words(status), status: status})
	}
	return append(views, datasetView{label: "Ready to pay", payable: lineage.Yes}, datasetView{label: "Do not pay", payable: lineage.No})
}

func (view datasetView) isShownBy(q *ledger.DatasetQuery) bool {
	if q.Payable != "" || len(q.Statuses) == 0 {
		return view.status == "" && view.payable == q.Payable
	}
	return slices.Contains(q.Statuses, view.status)
}

// datasetTabs counts each view under the query's other filters.
func datasetTabs(v *visit, shown ledger.DatasetQuery) (tabs []tab, err error) {
	for _, view := range datasetViews() {
		q := shown
		q.Statuses, q.Payable = nil, view.payable
		if view.status != "" {
			q.Statuses = []lineage.Status{view.status}
		}
		// The tab holds all that the tile of the same name sums.
		q.PaidRejections = view.status == lineage.StatusDisputed
		count, err := v.snapshot.CountDatasets(q)
		if err != nil {
			return nil, err
		}
		query := maps.Clone(v.query)
		query.Del("after")
		query.Set("status", string(view.status))
		query.Set("payable", string(view.payable))
		tabs = append(tabs, tab{
			Label: view.label, Link: address(v.request.URL.Path, query), Current: view.isShownBy(&shown),
			Count: &count.Datasets, More: count.More,
		})
	}
	return tabs, nil
}

// Has reports whether the list was asked for this status by name.
func (l datasetList) Has(status lineage.Status) bool { return slices.Contains(l.Statuses, status) }

// HasPaidRejection reports whether a rejected dataset is on the page only because its money is disputed.
func (l datasetList) HasPaidRejection() bool {
	isRejected := func(d lineage.Dataset) bool { return d.Status == lineage.StatusRejected }
	return l.Has(lineage.StatusDisputed) && !l.Has(lineage.StatusRejected) && slices.ContainsFunc(l.Rows, isRejected)
}

// exportLink is made from the query that drew the list, so that the two cannot differ.
func exportLink(v *visit, q ledger.DatasetQuery) string {
	query := url.Values{"q": {q.Search}, "payable": {string(q.Payable)}}
	for _, status := range q.Statuses {
		query.Add("status", string(status))
	}
	if q.PaidRejections {
		query.Set("paid_rejections", "true")
	}
	if q.BountyID != nil {
		query.Set("bounty_id", q.BountyID.String())
	}
	if q.Contributor != nil {
		query.Set("contributor", plain(q.Contributor))
	}
	return v.within("/v1/export", query)
}

type datasets struct {
	List         datasetList
	Query        ledger.DatasetQuery
	IndexedBlock *uint64
	Form         form
	Found        *searchResult
}

func datasetsPage(v *visit) (page, error) {
	q := ledger.DatasetQuery{
		Search:      required(v, "q", parseSearch),
		BountyID:    optional(v, "bounty_id", lineage.FindBountyID),
		Contributor: optional(v, "contributor", lineage.FindAddress),
	}
	list, err := listDatasets(v, q)
	if err != nil {
		return page{}, err
	}
	found := newSearchResult(q.Search)
	found.Events, err = v.snapshot.FindEvents(q.Search)
	list.Filtered = list.Filtered || q.Search != "" || q.BountyID != nil || q.Contributor != nil
	return page{Title: "Datasets", Template: "datasets", Data: &datasets{
		List: list, Query: q, IndexedBlock: v.status.IndexedBlock, Form: v.form(), Found: found,
	}}, err
}
