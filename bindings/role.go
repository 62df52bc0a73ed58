package bindings

import (
	"slices"
	"strings"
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

// accepts reports whether a parameter of this shape can carry the field, and says what can.
func (f field) accepts(s *shape) (ok bool, want string) {
	switch f {
	case dataSHA256:
		return s.canonical == "bytes32", "bytes32"
	case arweaveTxID:
		return s.form == textForm, "string or bytes"
	case contributor, sponsor:
		return s.form == addressForm, "address"
	default:
		return s.form == unsignedForm, "an unsigned integer"
	}
}

// role is an event or function that we look for, under its name in the reference ABI.
type role struct {
	name, entryType string
	// fields are matched to an event's parameters, a getter's outputs or submitDataset's inputs.
	fields   []field
	required bool
}

var (
	submittedRole = &role{name: "DatasetSubmitted", entryType: eventEntry, required: true,
		fields: []field{datasetID, bountyID, dataSHA256, arweaveTxID, contributor}}
	paidRole = &role{name: "DatasetPaid", entryType: eventEntry, required: true,
		fields: []field{datasetID, contributor, amount}}
	rejectedRole = &role{name: "DatasetRejected", entryType: eventEntry,
		fields: []field{datasetID}}
	createdRole = &role{name: "BountyCreated", entryType: eventEntry,
		fields: []field{bountyID, sponsor, reward, targetCount}}
	datasetsRole = &role{name: "datasets", entryType: functionEntry, required: true,
		fields: []field{bountyID, dataSHA256, arweaveTxID, contributor, status}}
	bountiesRole = &role{name: "bounties", entryType: functionEntry,
		fields: []field{sponsor, reward, targetCount, pendingCount, paidCount}}
	submitRole = &role{name: "submitDataset", entryType: functionEntry,
		fields: []field{bountyID, dataSHA256, arweaveTxID, contributor}}
	countRole      = &role{name: "datasetCount", entryType: functionEntry}
	usedHashesRole = &role{name: "usedHashes", entryType: functionEntry}
	usedIDsRole    = &role{name: "usedArweaveTxIds", entryType: functionEntry}

	roles = []*role{
		submittedRole, paidRole, rejectedRole, createdRole,
		datasetsRole, bountiesRole, submitRole, countRole, usedHashesRole, usedIDsRole,
	}
)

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
