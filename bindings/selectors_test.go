package bindings_test

import (
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/bindings"
)

// nestedEntries keep our fields in fixed and dynamic structs, among arrays, aliased types and indexed structs.
const nestedEntries = `
	{"type": "event", "name": "DatasetPaid", "inputs": [
		{"name": "key", "type": "tuple", "indexed": true, "components": [{"name": "a", "type": "uint"}]},
		{"name": "weights", "type": "int16[2][3]"},
		{"name": "payment", "type": "tuple", "components": [
			{"name": "amount", "type": "uint96"}, {"name": "", "type": "function"}, {"name": "contributor", "type": "address"}]},
		{"name": "datasetId", "type": "uint", "indexed": true},
		{"name": "notes", "type": "string[2]"}]},
	{"type": "function", "name": "datasets", "inputs": [{"type": "uint40"}], "outputs": [
		{"name": "history", "type": "tuple[2]", "components": [{"name": "at", "type": "uint64"}, {"name": "by", "type": "address"}]},
		{"name": "record", "type": "tuple", "components": [
			{"name": "bountyId", "type": "uint256"},
			{"name": "tags", "type": "tuple[]", "components": [{"name": "tag", "type": "bytes4"}]},
			{"name": "file", "type": "tuple", "components": [
				{"name": "arweaveTxId", "type": "bytes"},
				{"name": "proof", "type": "tuple", "components": [
					{"name": "ok", "type": "bool"}, {"name": "dataSha256", "type": "bytes32"}]}]},
			{"name": "contributor", "type": "address"}]},
		{"name": "status", "type": "uint256"}]}`

var nestedSpec = bindings.Spec{ABI: prepend(nestedEntries, declare(submitted))}

// Released ledgers hold these digests in their scope. With another value, each would refuse to go on.
func TestSelectorsAreThoseOfReleasedLedgers(t *testing.T) {
	indexedID := strings.NewReplacer("string", "string indexed", "address indexed", "address").Replace(submitted)
	for _, c := range []struct {
		name                                     string
		spec                                     bindings.Spec
		selectors, withoutBounties, rewardGetter string
	}{
		{
			"reference", bindings.Spec{},
			"0x37dbf9e778d1d0b34932ef03a14041df5ffbef262654ad0f25c59a6793bcaa43",
			"0x8dd7d446fe7fe264907b949e01f21c8cfc26ba11a56e2d820a8d767429c43e34",
			"bounties(uint256)1",
		},
		{
			"reordered", anvil.Reordered.Spec(),
			"0x806c6b5c4ec55a340e061ae24292da3839031587908d1053aaf5a6b880bc8aca",
			"0x1f890e08a52e49572a6fd3921eb9a7cea4fe8314ca65f2ce5c2daf23680d7e8a",
			"bounties(uint32)1",
		},
		{
			"renamed", anvil.Renamed.Spec(),
			"0x683676d7e0cee03c1b15cb254d0704bd702dde78afa0a8fc5570f1a21bae4574",
			"0x059f16ca1edd3a478a1e9897e0b393d6f8fd565378269ed20265d03b4d84e2cd",
			"campaigns(uint256)1",
		},
		{
			"minimal", anvil.Minimal.Spec(),
			"0xa6a210c21abfbe0793892c22a34a2cb2a0add6004895713c6f3c6a8f3ff3f88c",
			"0xa6a210c21abfbe0793892c22a34a2cb2a0add6004895713c6f3c6a8f3ff3f88c",
			"",
		},
		{
			"nested", nestedSpec,
			"0x7d8e1fb7643512475b986a7beefe8bbc701965008619250c583ea03d4eca2daf",
			"0x7d8e1fb7643512475b986a7beefe8bbc701965008619250c583ea03d4eca2daf",
			"",
		},
		{
			"indexed id", bindings.Spec{ABI: declare(indexedID, paid, datasets)},
			"0x31218ce6972a353f1a89575a8a3c8725546881964990e854db116a6f2bcd9812",
			"0x31218ce6972a353f1a89575a8a3c8725546881964990e854db116a6f2bcd9812",
			"",
		},
		{
			"by position", bindings.Spec{Fields: []string{"DatasetSubmitted.datasetId=1", "DatasetSubmitted.bountyId=0"}},
			"0x2b6a7de6162acaef11d0b3aa7eada94d5ccac795a2e92900a7574ef5381507c5",
			"0x0397c43d423b69e04d6e21bebaf10d88b7372a1d94f232f684c67788149d49cc",
			"bounties(uint256)1",
		},
	} {
		contract := must(bindings.Fit(c.spec))
		got := [3]string{contract.Selectors().Hex(), contract.SelectorsWithoutBounties().Hex(), contract.RewardGetter()}
		if want := [3]string{c.selectors, c.withoutBounties, c.rewardGetter}; got != want {
			t.Errorf("%s:\ngot  %q\nwant %q", c.name, got, want)
		}
	}
}
