package web

import (
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/text"
)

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
