package web

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/text"
)

// findingView is a choice of findings, under the name that the parameter "show" gives it.
type findingView struct {
	name, label string
	query       ledger.FindingQuery
}

var findingViews = []findingView{
	{"", "Need attention", ledger.FindingQuery{Unacknowledged: true}},
	{"unresolved", "With acknowledged", ledger.FindingQuery{}},
	{"all", "With resolved", ledger.FindingQuery{Resolved: true}},
}

func parseFindingView(name string) (findingView, error) {
	at := slices.IndexFunc(findingViews, func(view findingView) bool { return view.name == name })
	if at < 0 {
		return findingView{}, fmt.Errorf("%q is not a choice of findings: use unresolved or all, or leave it out", name)
	}
	return findingViews[at], nil
}

type findings struct {
	paged[lineage.Finding]
	Tabs []tab
	// Kind narrows the list, if it is set.
	Kind lineage.FindingKind
	// Acknowledged leads to the unresolved findings that an empty list leaves out, if there are any.
	Acknowledged string
}

func parseFindingKind(name string) (lineage.FindingKind, error) {
	kind := lineage.FindingKind(name)
	if name != "" && !slices.Contains(lineage.FindingKinds[:], kind) {
		return "", fmt.Errorf("%q is not a kind of finding: use one such as logs_missing, or leave it out", name)
	}
	return kind, nil
}

func findingsPage(v *visit) (page, error) {
	chosen := required(v, "show", parseFindingView)
	q := chosen.query
	q.Kind = required(v, "kind", parseFindingKind)
	q.Descending, q.Limit = true, pageSize+1
	if after := optional(v, "after", text.ParseNumber); after != nil {
		q.After = *after
	}
	if v.err != nil {
		return page{}, v.err
	}
	rows, err := v.snapshot.Findings(q)
	if err != nil {
		return page{}, err
	}
	list := &findings{Kind: q.Kind, paged: paginate(v, rows, func(f *lineage.Finding) string { return plain(f.ID) })}
	for _, view := range findingViews {
		list.Tabs = append(list.Tabs, tab{Label: view.label, Link: v.with("show", view.name), Current: view.name == chosen.name})
	}
	if q.Kind == "" {
		list.Tabs[0].Count = new(int64(v.status.OpenFindings))
	}
	if len(rows) == 0 && q.Unacknowledged && q.After == 0 {
		rows, err = v.snapshot.Findings(ledger.FindingQuery{Kind: q.Kind, Limit: 1})
		if len(rows) > 0 {
			list.Acknowledged = v.with("show", "unresolved")
		}
	}
	return page{Title: "Findings", Template: "findings", Data: list}, err
}

func findingPage(v *visit) (page, error) {
	id := required(v, "id", text.ParseNumber)
	if v.err != nil {
		return page{}, v.err
	}
	finding, err := v.snapshot.Finding(id)
	if errors.Is(err, ledger.ErrNotFound) {
		err = &problem{http.StatusNotFound, "No such finding", fmt.Sprintf("This deployment has no finding %d.", id)}
	}
	return page{Title: fmt.Sprint("Finding ", id), Template: "finding", Data: &findingDetail{finding}}, err
}

type findingDetail struct{ lineage.Finding }

// Acknowledgement says how to take an open finding out of alerts, unless its next step already does.
func (f *findingDetail) Acknowledgement() string {
	if f.ResolvedAt != nil || f.AcknowledgedAt != nil {
		return ""
	}
	if strings.Contains(f.NextStep, fmt.Sprintf("acknowledge %d --reason", f.ID)) {
		return ""
	}
	return "To take it out of alerts, the operator runs " + f.AcknowledgeCommand() + ", with the true reason."
}
