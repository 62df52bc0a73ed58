package bindings

import (
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/accounts/abi"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// field is a value that we read from an event or a getter, or pass to a function.
type field int

const (
	datasetID field = iota
	bountyID
	dataSHA256
	arweaveTxID
	contributor
	amount
	status
	sponsor
	reward
	targetCount
	pendingCount
	paidCount
	fieldCount
)

var fieldNames = []string{
	"datasetId", "bountyId", "dataSha256", "arweaveTxId", "contributor", "amount", "status",
	"sponsor", "reward", "targetCount", "pendingCount", "paidCount",
}

func (f field) String() string { return fieldNames[f] }

// accepts reports whether a parameter of this type can carry the field, and says what can.
func (f field) accepts(t *abi.Type) (ok bool, want string) {
	switch f {
	case dataSHA256:
		return t.T == abi.FixedBytesTy && t.Size == word, "bytes32"
	case arweaveTxID:
		return t.T == abi.StringTy || t.T == abi.BytesTy, "string or bytes"
	case contributor, sponsor:
		return t.T == abi.AddressTy, "address"
	default:
		return t.T == abi.UintTy, "an unsigned integer"
	}
}

// role is an event or function that we look for, under its name in the reference ABI.
type role struct {
	name, entryType string
	// fields are matched to an event's parameters, a getter's outputs or submitDataset's inputs.
	fields   []field
	required bool
	// kind is set for an event.
	kind lineage.EventKind
}

var (
	submittedRole = &role{name: "DatasetSubmitted", entryType: eventEntry, kind: lineage.DatasetSubmitted, required: true,
		fields: []field{datasetID, bountyID, dataSHA256, arweaveTxID, contributor}}
	paidRole = &role{name: "DatasetPaid", entryType: eventEntry, kind: lineage.DatasetPaid, required: true,
		fields: []field{datasetID, contributor, amount}}
	rejectedRole = &role{name: "DatasetRejected", entryType: eventEntry, kind: lineage.DatasetRejected,
		fields: []field{datasetID}}
	createdRole = &role{name: "BountyCreated", entryType: eventEntry, kind: lineage.BountyCreated,
		fields: []field{bountyID, sponsor, reward, targetCount}}
	datasetsRole = &role{name: "datasets", entryType: functionEntry, required: true,
		fields: []field{bountyID, dataSHA256, arweaveTxID, contributor, status}}
	bountiesRole = &role{name: "bounties", entryType: functionEntry,
		fields: []field{sponsor, reward, targetCount, pendingCount, paidCount}}
	submitRole = &role{name: "submitDataset", entryType: functionEntry,
		fields: []field{bountyID, dataSHA256, arweaveTxID, contributor}}
	payRole        = &role{name: "validateAndDisburse", entryType: functionEntry}
	countRole      = &role{name: "datasetCount", entryType: functionEntry}
	usedHashesRole = &role{name: "usedHashes", entryType: functionEntry}
	usedIDsRole    = &role{name: "usedArweaveTxIds", entryType: functionEntry}

	roles = []*role{
		submittedRole, paidRole, rejectedRole, createdRole,
		datasetsRole, bountiesRole, submitRole, payRole, countRole, usedHashesRole, usedIDsRole,
	}
)

// codecOf has the role's fields: it is the entry's outputs for a getter, and otherwise its inputs.
func (r *role) codecOf(e entry) *codec {
	if r.entryType == functionEntry && r != submitRole {
		return e.out
	}
	return e.in
}

// sameName ignores case and underscores.
func sameName(a, b string) bool {
	return strings.EqualFold(strings.ReplaceAll(a, "_", ""), strings.ReplaceAll(b, "_", ""))
}

func roleNamed(name string) *role {
	for _, r := range roles {
		if sameName(r.name, name) {
			return r
		}
	}
	return nil
}

func fieldNamed(name string) (field, bool) {
	i := slices.IndexFunc(fieldNames, func(ours string) bool { return sameName(ours, name) })
	return field(i), i >= 0
}
