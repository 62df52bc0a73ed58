package bindings

import (
	"slices"
	"strings"
)

// vocabulary has parts of names, in lower case, that suggest a meaning or rule it out.
type vocabulary struct{ suggests, rulesOut []string }

var (
	bountyWords    = []string{"bount", "campaign", "task", "job", "request", "quest", "pool", "offer"}
	datasetWords   = []string{"dataset", "submission", "entry", "entries", "record", "item", "contribution"}
	rejectionWords = []string{"reject", "declin", "denied", "refus"}
	// sumWords name money that is not the reward of one dataset.
	sumWords = []string{"total", "fee", "balance", "remaining", "paid", "fund", "budget", "escrow", "deposit"}
)

var roleVocabulary = map[*role]vocabulary{
	submittedRole: {suggests: []string{"submit", "submission", "regist", "added", "creat", "propos"}},
	datasetsRole:  {suggests: datasetWords},
	paidRole: {
		suggests: []string{"paid", "pay", "reward", "disburs", "settl"},
		rulesOut: slices.Concat(rejectionWords, []string{"expir", "refund", "fee"}),
	},
	rejectedRole: {suggests: rejectionWords, rulesOut: bountyWords},
	createdRole:  {suggests: []string{"creat", "open", "post", "launch", "added", "new"}},
	bountiesRole: {suggests: slices.Concat(bountyWords, []string{"reward"}), rulesOut: sumWords},
}

var fieldVocabulary = map[field]vocabulary{
	datasetID:   {suggests: datasetWords},
	bountyID:    {suggests: bountyWords},
	dataSHA256:  {suggests: []string{"sha", "hash", "digest", "checksum"}},
	arweaveTxID: {suggests: []string{"arweave", "tx", "storage", "uri", "location"}},
	contributor: {suggests: []string{"contributor", "author", "recipient", "payee", "beneficiary", "provider"}},
	amount:      {suggests: []string{"amount", "value", "reward", "payout", "paid", "net"}, rulesOut: []string{"fee", "time"}},
	status:      {suggests: []string{"status", "state", "stage", "phase"}},
	sponsor:     {suggests: []string{"sponsor", "funder", "creator", "owner", "requester"}},
	reward:      {suggests: []string{"reward", "price", "payout", "per"}, rulesOut: slices.Concat(sumWords, []string{"period"})},
	targetCount: {suggests: []string{"target", "quota", "capacity", "max", "limit", "slots", "wanted"}},
}

func hasAny(name string, parts []string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) })
}

func suggestsRole(r *role, name string) bool { return hasAny(name, roleVocabulary[r].suggests) }

// mayPlay leaves an optional role only to an entry whose name suggests it.
func mayPlay(r *role, name string) bool {
	return !hasAny(name, roleVocabulary[r].rulesOut) && (r.required || suggestsRole(r, name))
}

func mayCarry(f field, name string) bool { return !hasAny(name, fieldVocabulary[f].rulesOut) }

func suggestsField(f field, p *parameter) bool {
	// An ABI gives an enum as a uint8.
	isEnum := f == status && p.typ.Size == 8
	isOwnID := (f == datasetID || f == bountyID) && sameName(p.name, "id")
	return isEnum || isOwnID || hasAny(p.name, fieldVocabulary[f].suggests)
}
