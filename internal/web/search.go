package web

import (
	"errors"
	"net/http"
	"slices"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/text"
)

// sections has the kinds of identifier that have a page of their own in each deployment.
var sections = map[lineage.IdentifierKind]string{
	lineage.AnyNumber: "/datasets/", lineage.DatasetNumber: "/datasets/", lineage.BountyNumber: "/bounties/",
	lineage.FindingNumber: "/findings/", lineage.AddressIdentifier: "/contributors/",
}

// searchResult is what a search has found. Matches has the newest of each deployment, up to Limit.
type searchResult struct {
	// Term is the identifier that was found in the text, or else the text.
	Term      string
	Shortened bool
	Matches   []lineage.Dataset
	Events    []lineage.FoundEvent
	Limit     int
}

func newSearchResult(pasted string) *searchResult {
	named, err := lineage.FindIdentifier(pasted)
	if err != nil {
		return &searchResult{Term: text.Printable(pasted, maxShownText), Shortened: errors.Is(err, lineage.ErrShortened), Limit: pageSize}
	}
	return &searchResult{Term: named.Value, Limit: pageSize}
}

func parseSearch(pasted string) (string, error) { return pasted, lineage.CheckSearch(pasted) }

// search looks in every deployment. Within one, an id or an address means that deployment's own.
func (d *dashboard) search(v *visit) (page, error) {
	ctx, pasted := v.request.Context(), v.param("q")
	all, err := d.Store.Deployments(ctx)
	if err != nil {
		return page{}, err
	}
	withinOne := len(all) < 2 || v.param("registry") != "" || v.param("chain_id") != ""
	named, _ := lineage.FindIdentifier(pasted)
	section, hasPage := sections[named.Kind]
	switch {
	case named.ChainID != nil && named.Registry != nil && hasPage:
		return page{redirect: site{ChainID: *named.ChainID, Registry: plain(named.Registry)}.link(section + named.Value)}, nil
	case hasPage && (withinOne || named.IsUnsearchable()):
		// A dataset's page also tells whether a reorg took it away.
		return d.read(v, redirectTo(section+named.Value))
	case pasted == "":
		return d.read(v, redirectTo("/datasets"))
	}

	p, err := d.searchEverywhere(v, all, withinOne)
	if err != nil || !withinOne || p.redirect != "" {
		return p, err
	}
	return d.read(v, func(*visit) (page, error) { return p, nil })
}

func (d *dashboard) searchEverywhere(v *visit, all []ledger.Deployment, withinOne bool) (p page, err error) {
	ctx, pasted := v.request.Context(), v.param("q")
	if v.mark("q", lineage.CheckSearch(pasted)) {
		return page{Title: "Search", Template: "wrong-search", Still: true, code: http.StatusBadRequest}, nil
	}
	found := newSearchResult(pasted)
	found.Matches, err = d.Store.Search(ctx, all, ledger.DatasetQuery{Search: pasted, Descending: true, Limit: pageSize})
	if err != nil {
		return page{}, err
	}
	found.Events, err = d.Store.FindEvents(ctx, all, pasted)
	switch {
	case err != nil:
		return page{}, err
	case found.isOneDataset():
		return page{redirect: linkAnywhere(found.Matches[0].ChainID, found.Matches[0].Registry, found.Matches[0].DatasetID)}, nil
	case len(all) < 2 || withinOne && len(found.Matches)+len(found.Events) == 0:
		return d.read(v, redirectTo("/datasets", "q", pasted))
	}
	return page{Title: "Search", Template: "matches", Still: true, Data: found}, nil
}

// isOneDataset reports whether a dataset's own page tells it all, as it does of a transaction that a reorg only moved.
func (r *searchResult) isOneDataset() bool {
	return len(r.Matches) == 1 && !slices.ContainsFunc(r.Events, func(e lineage.FoundEvent) bool {
		return e.MinedAgainIn == nil || e.DatasetID == nil || *e.DatasetID != r.Matches[0].DatasetID
	})
}

func redirectTo(path string, parameters ...any) func(*visit) (page, error) {
	return func(v *visit) (page, error) { return page{redirect: v.link(path, parameters...)}, nil }
}

// linkAnywhere is the address of a dataset of any deployment.
func linkAnywhere(chainID uint64, registry common.Address, id lineage.Uint256) string {
	return site{ChainID: chainID, Registry: plain(registry)}.link("/datasets/" + id.String())
}

// linkFromEvent is the address of a page of an event's own deployment.
func linkFromEvent(event lineage.FoundEvent, section string, id lineage.Uint256) string {
	return site{ChainID: event.ChainID, Registry: plain(event.Registry)}.link("/" + section + "/" + id.String())
}
