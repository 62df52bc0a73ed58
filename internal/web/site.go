package web

import (
	"fmt"
	"maps"
	"net/url"
	"strconv"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

// site is one deployment's part of the dashboard, and knows where its links lead. It has no Registry until one is chosen.
type site struct {
	ChainID  uint64
	Registry string
	Currency lineage.Currency
	// Several is set if the database holds other deployments.
	Several bool
	gateway string
}

func (d *dashboard) siteOf(deployment *ledger.Deployment, several bool) site {
	return site{
		ChainID: deployment.ChainID, Registry: deployment.RegistryHex(), Currency: deployment.Currency(),
		Several: several, gateway: d.Gateway,
	}
}

// Network names the chain.
func (s site) Network() string {
	if network, known := chain.NetworkByID(s.ChainID); known {
		return network.Name
	}
	return fmt.Sprint("chain ", s.ChainID)
}

// link is the address of a path within this deployment. Parameters alternate names and values.
func (s site) link(path string, parameters ...any) string {
	query := url.Values{}
	for i := 0; i < len(parameters); i += 2 {
		query.Set(fmt.Sprint(parameters[i]), fmt.Sprint(parameters[i+1]))
	}
	return s.within(path, query)
}

func (s site) within(path string, query url.Values) string {
	s.nameIn(query)
	return address(path, query)
}

// nameIn names the deployment even while it is the only one, since a link may be followed after another has appeared.
func (s site) nameIn(query url.Values) {
	if s.Registry != "" {
		query.Set("chain_id", strconv.FormatUint(s.ChainID, 10))
		query.Set("registry", s.Registry)
	}
}

// explorer is the block explorer's page for a "tx", "block" or "address", or "" on a chain whose explorer we do not know.
func (s site) explorer(kind string, subject any) string {
	network, known := chain.NetworkByID(s.ChainID)
	if !known {
		return ""
	}
	return network.Explorer + "/" + kind + "/" + plain(subject)
}

// artifact is where the gateway serves an id's bytes, or "" if the id could lead anywhere else.
func (s site) artifact(id string) string {
	if arweave.CheckID(id) != nil || s.gateway == "" {
		return ""
	}
	return s.gateway + "/raw/" + id
}

// address leaves out empty parameters, which forms send. A request's path may start with //, which would name another host.
func address(path string, query url.Values) string {
	maps.DeleteFunc(query, func(name string, _ []string) bool { return query.Get(name) == "" })
	return (&url.URL{Path: "/" + strings.TrimLeft(path, "/"), RawQuery: query.Encode()}).String()
}
