package web

import (
	"maps"
	"net/http"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/ledger"
)

type deployments struct {
	Choices []deploymentChoice
	// Unknown is set if the request named a deployment that is not here.
	Unknown bool
}

type deploymentChoice struct {
	Site   site
	Link   string
	Status ledger.Status
	Health health
}

// deploymentsPage offers every deployment. Each choice leads on to the page that was asked for,
// so an address that was shared while there was only one still works.
func (d *dashboard) deploymentsPage(v *visit, all []ledger.Deployment, fitting int) (page, error) {
	path := v.request.URL.Path
	if strings.HasPrefix(path, "/deployments") {
		path = "/"
	}
	data := &deployments{Unknown: fitting == 0 && len(all) > 0}
	for i := range all {
		choice := deploymentChoice{Site: d.siteOf(&all[i], true)}
		choice.Link = choice.Site.within(path, maps.Clone(v.query))
		err := d.Store.Ledger(&all[i]).View(v.request.Context(), func(s *ledger.Snapshot) (err error) {
			choice.Status, choice.Health, err = d.readHealth(s, v.now)
			return err
		})
		if err != nil {
			return page{}, err
		}
		data.Choices = append(data.Choices, choice)
	}
	p := page{Title: "Deployments", Template: "deployments", Data: data}
	if data.Unknown {
		p.code = http.StatusNotFound
	}
	return p, nil
}
