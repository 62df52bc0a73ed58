package bindings

import (
	"slices"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Features says which optional parts of the reference an ABI has, in a form that we can use.
// What preflight calls must be in the newest version, and the rest in any.
type Features struct {
	BountyEvent      bool `json:"bounty_event"`
	RejectionEvent   bool `json:"rejection_event"`
	DatasetCount     bool `json:"dataset_count"`
	Bounties         bool `json:"bounties"`
	UsedHashes       bool `json:"used_hashes"`
	UsedArweaveTxIDs bool `json:"used_arweave_tx_ids"`
	Submit           bool `json:"submit"`
}

// Features reports what the ABI offers beyond the required events and getter.
func (c *Contract) Features() Features {
	return Features{
		BountyEvent:      c.bound[createdRole] != nil,
		RejectionEvent:   c.bound[rejectedRole] != nil,
		DatasetCount:     c.bound[countRole] != nil,
		Bounties:         c.bound[bountiesRole] != nil,
		UsedHashes:       c.newest().playing(usedHashesRole) != nil,
		UsedArweaveTxIDs: c.newest().playing(usedIDsRole) != nil,
		Submit:           c.newest().playing(submitRole) != nil,
	}
}

// LogsEveryRejection reports whether a dataset that state calls rejected must have a DatasetRejected log. It need not if
// a version lacks that event, or if several statuses count as rejected: the others, such as Expired, have events of their own.
func (c *Contract) LogsEveryRejection() bool {
	rejecting := 0
	for _, value := range c.enum {
		if value == lineage.RecordRejected {
			rejecting++
		}
	}
	return rejecting <= 1 && c.inEveryVersion(rejectedRole)
}

// AlwaysCounts reports whether every version has datasetCount().
func (c *Contract) AlwaysCounts() bool { return c.inEveryVersion(countRole) }

func (c *Contract) inEveryVersion(r *role) bool {
	return !slices.ContainsFunc(c.versions, func(v *version) bool { return v.playing(r) == nil })
}

// SwitchedOff says, a line for each, what cannot be done with this ABI.
func (c *Contract) SwitchedOff() []string {
	off := c.Features().Missing()
	if !c.RewardSources().Any() {
		off = append(off, "no field is a bounty's reward: the amount check is skipped")
	}
	return off
}

// Missing says, a line for each absent part, what is switched off.
func (f Features) Missing() []string {
	var missing []string
	for _, part := range []struct {
		present bool
		effect  string
	}{
		{f.BountyEvent, "no event fits BountyCreated(bountyId, sponsor, reward, targetCount): " +
			"the creation of bounties is not indexed"},
		{f.RejectionEvent, "no event fits DatasetRejected(datasetId): rejections are read from final contract state"},
		{f.DatasetCount, "no function fits datasetCount(): completeness is checked by probing the next id"},
		{f.Bounties, "no function fits bounties(id): rewards and counters are not read from contract state"},
		{f.UsedHashes, "no function fits usedHashes(digest): preflight needs --sender to find a reserved digest"},
		{f.UsedArweaveTxIDs, "no function fits usedArweaveTxIds(key): preflight needs --sender to find a reserved storage id"},
		{f.Submit, "no function fits submitDataset(bountyId, dataSha256, arweaveTxId, contributor): " +
			"preflight cannot simulate a submission"},
	} {
		if !part.present {
			missing = append(missing, part.effect)
		}
	}
	return missing
}
