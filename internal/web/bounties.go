package web

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func bountiesPage(v *visit) (page, error) {
	after := optional(v, "after", lineage.ParseUint256)
	if v.err != nil {
		return page{}, v.err
	}
	rows, err := v.snapshot.BountiesAfter(after, pageSize+1)
	list := paginate(v, rows, func(b *ledger.Bounty) string { return b.ID.String() })
	return page{Title: "Bounties", Template: "bounties", Data: &list}, err
}

// bounty is one bounty, with its datasets.
type bounty struct {
	ledger.Bounty
	List datasetList
	// Shortfall is how much less the registry holds than all bounties have in escrow, or nil.
	Shortfall *lineage.Amount
}

func bountyPage(v *visit) (page, error) {
	id := required(v, "id", lineage.FindBountyID)
	if v.err != nil {
		return page{}, v.err
	}
	found, err := v.snapshot.Bounty(id)
	if errors.Is(err, ledger.ErrNotFound) {
		err = &problem{http.StatusNotFound, "No such bounty", fmt.Sprintf("The ledger has no bounty %s, as far as it is indexed.", id)}
	}
	if err != nil {
		return page{}, err
	}
	b := &bounty{Bounty: found}
	if b.Shortfall, err = shortfall(v); err != nil {
		return page{}, err
	}
	b.List, err = listDatasets(v, ledger.DatasetQuery{BountyID: &id})
	return page{Title: "Bounty " + short(id), Template: "bounty", Data: b}, err
}
