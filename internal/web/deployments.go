package web

import (
	"maps"
	"net/http"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/internal/store"
)

type deployments struct {
	Choices []deploymentChoice
	// Unknown is set if the request named a deployment that is not here.
	Unknown bool
}

type deploymentChoice struct {
	Site   site
	Link   string
	Status store.Status
	Health health
}

// deploymentsPage offers every deployment. Each choice leads on to the page that was asked for,
// so an address that was shared while there was only one still works.
func (d *dashboard) deploymentsPage(v *visit, all []store.Deployment, fitting int) (page, error) {
	path := v.request.URL.Path
	if strings.HasPrefix(path, "/deployments") {
		path = "/"
	}
	data := &deployments{Unknown: fitting == 0 && len(all) > 0}
	for i := range all {
		status, err := store.Get(v.request.Context(), d.Store.Ledger(&all[i]), (*store.Snapshot).Status)
		if err != nil {
			return page{}, err
		}
		s := d.siteOf(&all[i], true)
		data.Choices = append(data.Choices, deploymentChoice{s, s.within(path, maps.Clone(v.query)), status, healthOf(&status, v.now, d.ReadyWithin)})
	}
	p := page{Title: "Deployments", Template: "deployments", Data: data}
	if data.Unknown {
		p.code = http.StatusNotFound
	}
	return p, nil
}
