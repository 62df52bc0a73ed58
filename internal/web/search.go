package web

import (
	"strings"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/text"
)

// search looks in every deployment. Within one, a dataset id or an address means that deployment's own.
func (d *dashboard) search(v *visit) (page, error) {
	ctx, term := v.request.Context(), v.param("q")
	all, err := d.Store.Deployments(ctx)
	if err != nil {
		return page{}, err
	}
	_, notAnID := text.ParseNumber(strings.TrimPrefix(term, "#"))
	_, notAnAddress := lineage.ParseAddress(term)
	withinOne := v.param("registry") != "" || v.param("chain_id") != ""
	meansOwn := withinOne && (notAnID == nil || notAnAddress == nil)
	if len(all) < 2 || term == "" || meansOwn {
		return d.read(v, searchPage)
	}

	matches, err := d.Store.Search(ctx, all, ledger.DatasetQuery{Search: term, Descending: true, Limit: pageSize})
	switch {
	case err != nil:
		return page{}, err
	case len(matches) == 0 && withinOne:
		return d.read(v, searchPage)
	case len(matches) == 1:
		return page{redirect: linkAnywhere(matches[0].ChainID, matches[0].Registry, matches[0].DatasetID)}, nil
	}
	return page{Title: "Search", Template: "matches", Still: true, Data: &searchResult{term, matches, pageSize}}, nil
}

// searchResult has the newest matches of each deployment, up to Limit.
type searchResult struct {
	Term    string
	Matches []lineage.Dataset
	Limit   int
}

// linkAnywhere is the address of a dataset of any deployment.
func linkAnywhere(chainID uint64, registry common.Address, id lineage.Uint256) string {
	return site{ChainID: chainID, Registry: plain(registry), Several: true}.link("/datasets/" + id.String())
}

// searchPage leads to the one page that a term names, or else to the list of what it matches.
func searchPage(v *visit) (page, error) {
	term := v.param("q")
	if contributor, err := lineage.ParseAddress(term); err == nil {
		return page{redirect: v.link("/contributors/" + plain(contributor))}, nil
	}
	matches, err := v.snapshot.Datasets(ledger.DatasetQuery{Search: term, Limit: 2})
	if len(matches) == 1 && term != "" {
		return page{redirect: v.link("/datasets/" + matches[0].DatasetID.String())}, err
	}
	if id, notAnID := text.ParseNumber(term); notAnID == nil {
		// Its page tells whether a reorg took it away.
		return page{redirect: v.link("/datasets/" + plain(id))}, err
	}
	return page{redirect: v.link("/datasets", "q", term)}, err
}
