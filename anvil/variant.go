package anvil

import (
	"encoding/json"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/bindings"
)

// Variant is a registry contract that a node can deploy, with what the indexer must be told about it.
type Variant struct {
	// Name is the contract's, in contracts/.
	Name string
	// Fields and StatusEnum are the values of --abi-field and --status-enum.
	Fields, StatusEnum []string
	// FirstID is the id of the first bounty and of the first dataset.
	FirstID uint64

	// foreign is false for a contract that the reference ABI describes.
	foreign bool
	// proxied is set for one that is deployed behind OpenZeppelin's ERC-1967 proxy.
	proxied bool
	// payout is set by Paying.
	payout *Payout
}

var (
	// Reference is contracts/Registry.sol.
	Reference = Variant{Name: "Registry", FirstID: 1}
	// Faulty is the reference, and can also misbehave: see Registry.Mispay and its neighbours.
	Faulty = Variant{Name: "FaultyRegistry", FirstID: 1}
	// Talkative is the reference with more events, which only its own ABI names.
	Talkative = Variant{Name: "TalkativeRegistry", FirstID: 1, foreign: true}

	// Reordered differs in spelling, order, widths and indexing, and needs --abi alone. It has an
	// indexed storage id, extra fields, an extra event and getters that return structs.
	Reordered = Variant{Name: "ReorderedRegistry", FirstID: 1, foreign: true}
	// Renamed has other names, unnamed outputs, a struct in an event and another order of statuses.
	// It has no getters for reservations, and its bounties show only sponsor and reward.
	Renamed = Variant{
		Name: "RenamedRegistry", FirstID: 1, foreign: true,
		Fields: []string{
			"BountyCreated=CampaignOpened", "DatasetSubmitted=Registered", "DatasetPaid=Rewarded", "DatasetRejected=Declined",
			"datasets=lookUp", "datasetCount=total", "bounties=campaigns", "submitDataset=register",
			"datasetId=entry", "bountyId=campaign", "dataSha256=payloadHash", "arweaveTxId=location",
			"contributor=author", "amount=value", "sponsor=funder", "reward=price", "targetCount=quota",
			"datasets.contributor=0", "datasets.arweaveTxId=1", "datasets.dataSha256=2", "datasets.bountyId=3", "datasets.status=4",
		},
		StatusEnum: []string{"none", "pending", "rejected", "paid"},
	}
	// Minimal has ids from 0, an enum without None, no bounty or rejection event, and no getter but datasets.
	Minimal = Variant{Name: "MinimalRegistry", foreign: true, StatusEnum: []string{"pending", "paid", "rejected"}}
	// Pausable is Minimal with OpenZeppelin's Pausable. It pays nothing between Transact(nil, "pause") and "unpause".
	Pausable = Variant{Name: "PausableRegistry", foreign: true, StatusEnum: Minimal.StatusEnum}

	// Variants are the registries whose ABI is not the reference's.
	Variants = []Variant{Reordered, Renamed, Minimal}
)

// ABI is the contract's whole ABI, as a file for --abi would hold it.
func (v Variant) ABI() json.RawMessage { return mustLoad(v.Name).abiJSON }

// Spec is what bindings.Fit needs to read the contract.
func (v Variant) Spec() bindings.Spec {
	if !v.foreign {
		return bindings.Spec{}
	}
	return bindings.Spec{ABI: v.ABI(), Fields: v.Fields, StatusEnum: v.StatusEnum}
}

// Flags are the indexer's flags for the contract, given the path of a file that holds its ABI.
func (v Variant) Flags(abiFile string) []string {
	flags := []string{"--abi", abiFile}
	for _, field := range v.Fields {
		flags = append(flags, "--abi-field", field)
	}
	if v.StatusEnum != nil {
		flags = append(flags, "--status-enum", strings.Join(v.StatusEnum, ","))
	}
	return flags
}
