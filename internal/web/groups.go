package web

import (
	"fmt"
	"net/http"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// groups is a page of the totals of bounties or of contributors.
type groups struct {
	paged[lineage.Totals]
	Dimension lineage.Dimension
}

func bountiesPage(v *visit) (page, error) {
	return groupsPage(v, "Bounties", lineage.ByBounty, optional(v, "after", lineage.ParseUint256))
}

func contributorsPage(v *visit) (page, error) {
	return groupsPage(v, "Contributors", lineage.ByContributor, optional(v, "after", lineage.ParseAddress))
}

func groupsPage[Key any](v *visit, title string, dimension lineage.Dimension, after *Key) (page, error) {
	if v.err != nil {
		return page{}, v.err
	}
	from := ""
	if after != nil {
		from = plain(after)
	}
	rows, err := v.snapshot.Totals(dimension, from, pageSize+1)
	return page{
		Title: title, Template: "groups", Data: &groups{paginate(v, rows, func(t *lineage.Totals) string { return t.Key }), dimension},
	}, err
}

// group is one bounty or contributor, with its datasets.
type group struct {
	*lineage.Totals
	List datasetList
	// Creation is the event that opened a bounty, if it was seen.
	Creation *lineage.Event
}

func bountyPage(v *visit) (page, error) {
	id := required(v, "id", lineage.ParseUint256)
	g, err := readGroup(v, lineage.ByBounty, id, ledger.DatasetQuery{BountyID: &id})
	if err != nil {
		return page{}, err
	}
	creations, err := v.snapshot.Bounties([]lineage.Uint256{id})
	if g.Creation = creations[id]; err == nil && g.Creation == nil && g.Datasets() == 0 {
		err = &problem{http.StatusNotFound, "No such bounty", fmt.Sprintf("The ledger has no bounty %s, as far as it is indexed.", id)}
	}
	return page{Title: "Bounty " + short(id), Template: "bounty", Data: g}, err
}

// contributorPage exists for any address, so that a contributor can open it and watch a first submission arrive.
func contributorPage(v *visit) (page, error) {
	contributor := required(v, "address", lineage.ParseAddress)
	g, err := readGroup(v, lineage.ByContributor, contributor, ledger.DatasetQuery{Contributor: &contributor})
	return page{Title: "Contributor " + short(contributor), Template: "contributor", Data: g}, err
}

func readGroup(v *visit, dimension lineage.Dimension, key any, q ledger.DatasetQuery) (*group, error) {
	totals, err := v.snapshot.TotalsOf(dimension, plain(key))
	if err != nil {
		return nil, err
	}
	if totals == nil {
		totals = &lineage.Totals{Key: plain(key)}
	}
	list, err := listDatasets(v, q, &totals.Counts)
	return &group{Totals: totals, List: list}, err
}
