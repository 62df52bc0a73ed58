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
		name                    string
		spec                    bindings.Spec
		selectors, rewardGetter string
	}{
		{
			"reference", bindings.Spec{},
			"0x37dbf9e778d1d0b34932ef03a14041df5ffbef262654ad0f25c59a6793bcaa43",
			"bounties(uint256)1",
		},
		{
			"reordered", anvil.Reordered.Spec(),
			"0x806c6b5c4ec55a340e061ae24292da3839031587908d1053aaf5a6b880bc8aca",
			"bounties(uint32)1",
		},
		{
			"renamed", anvil.Renamed.Spec(),
			"0x683676d7e0cee03c1b15cb254d0704bd702dde78afa0a8fc5570f1a21bae4574",
			"campaigns(uint256)1",
		},
		{
			"minimal", anvil.Minimal.Spec(),
			"0xa6a210c21abfbe0793892c22a34a2cb2a0add6004895713c6f3c6a8f3ff3f88c",
			"",
		},
		{
			"nested", nestedSpec,
			"0x7d8e1fb7643512475b986a7beefe8bbc701965008619250c583ea03d4eca2daf",
			"",
		},
		{
			"indexed id", bindings.Spec{ABI: declare(indexedID, paid, datasets)},
			"0x31218ce6972a353f1a89575a8a3c8725546881964990e854db116a6f2bcd9812",
			"",
		},
		{
			"by position", bindings.Spec{Fields: []string{"DatasetSubmitted.datasetId=1", "DatasetSubmitted.bountyId=0"}},
			"0x2b6a7de6162acaef11d0b3aa7eada94d5ccac795a2e92900a7574ef5381507c5",
			"bounties(uint256)1",
		},
	} {
		contract := must(bindings.Fit(c.spec))
		got := [2]string{contract.Selectors().Hex(), contract.RewardGetter()}
		if want := [2]string{c.selectors, c.rewardGetter}; got != want {
			t.Errorf("%s:\ngot  %q\nwant %q", c.name, got, want)
		}
	}
}
