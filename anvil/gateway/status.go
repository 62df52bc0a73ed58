package gateway

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"strconv"
)

// Every upload is mined in one block, which has the usual number of confirmations.
const (
	minedHeight        = 1_000_000
	usualConfirmations = 50
)

var minedBlock = encode(deepHash("block"))

// layerOne answers the way a node does, which knows nothing of bundled items. It returns nil
// once it has answered.
func (g *Gateway) layerOne(w http.ResponseWriter, r *http.Request, fault Fault) *object {
	switch o := g.lookUp(w, r.PathValue("id"), fault); {
	case o == nil:
	case o.transaction == nil:
		NotFound.write(w)
	case fault.Unconfirmed:
		Pending.write(w)
	default:
		return o
	}
	return nil
}

func (g *Gateway) serveTransaction(w http.ResponseWriter, r *http.Request) {
	fault, _ := g.admit(r.PathValue("id"), false)
	if o := g.layerOne(w, r, fault); o != nil {
		writeJSON(w, json.RawMessage(o.transaction))
	}
}

func (g *Gateway) serveStatus(w http.ResponseWriter, r *http.Request) {
	fault, _ := g.admit(r.PathValue("id"), false)
	fault.Answer = cmp.Or(fault.Answer, fault.Status)
	if o := g.layerOne(w, r, fault); o != nil {
		writeJSON(w, struct {
			Height        int    `json:"block_height"`
			Block         string `json:"block_indep_hash"`
			Confirmations int    `json:"number_of_confirmations"`
		}{minedHeight, minedBlock, cmp.Or(fault.Confirmations, usualConfirmations)})
	}
}

var transactionQuery = regexp.MustCompile(`transaction\s*\(\s*id\s*:\s*"([\w-]+)"`)

// serveGraphQL knows one query, transaction(id: "…"), and always answers with the same fields.
func (g *Gateway) serveGraphQL(w http.ResponseWriter, r *http.Request) {
	var request struct{ Query string }
	err := json.NewDecoder(r.Body).Decode(&request)
	match := transactionQuery.FindStringSubmatch(request.Query)
	if err != nil || match == nil {
		http.Error(w, "Unsupported query", http.StatusBadRequest)
		return
	}
	fault, _ := g.admit(match[1], false)
	if answer := cmp.Or(fault.Answer, fault.GraphQL); answer.Status != 0 {
		answer.write(w)
		return
	}
	type fields = map[string]any
	var found fields
	if o := g.store.find(match[1]); o != nil && !fault.Hidden {
		found = fields{"id": o.id, "block": nil, "bundledIn": nil, "data": fields{"size": strconv.FormatInt(o.data.size, 10)}}
		if !fault.Unconfirmed {
			found["block"] = fields{"height": minedHeight, "id": minedBlock}
		}
		if !fault.Unconfirmed && o.parent != nil {
			found["bundledIn"] = fields{"id": o.parent.id}
		}
	}
	writeJSON(w, fields{"data": fields{"transaction": found}})
}

func (g *Gateway) serveInfo(w http.ResponseWriter, _ *http.Request) {
	if fault, _ := g.admit(All, false); fault.Answer.Status != 0 {
		fault.Answer.write(w)
		return
	}
	writeJSON(w, map[string]any{"network": "arweave.localnet", "height": minedHeight + usualConfirmations - 1})
}

func writeJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(must(json.Marshal(value))) // The client may have gone.
}
