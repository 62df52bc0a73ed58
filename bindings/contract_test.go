package bindings_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func TestFitNamesTheCauseAndTheFlag(t *testing.T) {
	edit := func(old, replacement string) json.RawMessage {
		return declare(strings.Split(strings.Replace(submitted+"\n"+paid+"\n"+datasets, old, replacement, 1), "\n")...)
	}
	fields := func(flags ...string) bindings.Spec { return bindings.Spec{Fields: flags} }
	for want, spec := range map[string]bindings.Spec{
		`no event "DatasetPaid" (it has: DatasetSubmitted)`: {ABI: declare(submitted, datasets)},
		"its job with --abi-field DatasetPaid=NAME":         {ABI: declare(submitted, datasets)},
		`no function "datasets"`:                            {ABI: declare(submitted, paid)},
		"1: uint256 bountyId, 2: bytes32 digest,":           {ABI: edit("dataSha256", "digest")},
		"--abi-field DatasetSubmitted.dataSha256=…":         {ABI: edit("dataSha256", "digest")},
		"name another with --abi-field datasets=NAME":       {ABI: edit("uint256 ->", "->")},
		"choose with --abi-field DatasetPaid=SELECTOR":      {ABI: declare(submitted, paid, "event DatasetPaid: bool", datasets)},
		"more than 1000 parameters":                         {ABI: edit("amount", "amount"+strings.Repeat(", bool", 1000))},
		"is larger than 16 MiB":                             {ABI: edit("amount", "amount, string[500000][500000] notes")},
		"declares no event or function: check --abi":        {ABI: json.RawMessage("[]")},
		"--abi-field datasets.status=…":                     {ABI: edit("uint8 status", "uint8")},
		"has int256 for amount, which must be an unsigned":  {ABI: edit("uint256 amount", "int256 amount")},
		"has 2 fields that could be amount":                 {ABI: edit("uint256 amount", "uint256 amount, uint256 _amount")},
		"is anonymous":                                      {ABI: edit("DatasetPaid", "DatasetPaid anonymous")},
		"more than three indexed":                           {ABI: edit("bytes32", "bytes32 indexed")},
		"must take one unsigned integer":                    {ABI: edit("uint256 ->", "address ->")},
		`"uint7" is not an ABI type`:                        {ABI: edit("uint8", "uint7")},
		"larger than 16 MiB":                                {ABI: edit("amount", "amount, bool[4000000000][4000000000] flags")},
		"nest more than 16 deep":                            {ABI: edit("amount", "amount, bool"+strings.Repeat("[]", 1000))},
		"more than one event":                               {ABI: declare(submitted, paid+", uint256 fee", paidFeeFirst, datasets)},
		"event DatasetRejected has no field for datasetId": {
			ABI:    declare(submitted, paid, datasets, "event DatasetRejected: uint256 id"),
			Fields: []string{"DatasetRejected.datasetId=key"},
		},

		"write OURS=THEIRS":                       fields("dataSha256"),
		"the left side takes the reference's":     fields("payloadHash=dataSha256"),
		"the fields of DatasetPaid are":           fields("DatasetPaid.status=1"),
		"a position needs its event or function":  fields("status=4"),
		"contradicts":                             fields("amount=a", "AMOUNT=b"),
		`has a field "payloadHsah"`:               fields("dataSha256=payloadHsah"),
		`no function "total"`:                     fields("datasetCount=total"),
		"datasets has no field for status":        fields("datasets.status=5"),
		"bounties has no field for reward":        fields("bounties.reward=price"),
		"one field for both datasetId and amount": fields("DatasetPaid.amount=0"),
		"both DatasetPaid and DatasetRejected":    fields("DatasetRejected=DatasetPaid"),

		`"settled" is not a status`:   {StatusEnum: []string{"pending", "settled"}},
		"needs both pending and paid": {StatusEnum: []string{"none,paid"}},
	} {
		_, err := bindings.Fit(spec)
		wantError(t, err, "--", want)
		if strings.Contains(fmt.Sprint(err), "--") {
			t.Errorf("the library's own error names a flag: %v", err)
		}
	}
}

func TestOverloadsAreChosenBySelectorOrByWhatFits(t *testing.T) {
	want := crypto.Keccak256Hash([]byte("DatasetPaid(uint256,address,uint256,bool)"))
	contract := must(bindings.Fit(bindings.Spec{
		ABI:    declare(submitted, submitted, paid, paid+", bool late", "function datasets: address -> uint256[] ids", datasets),
		Fields: []string{fmt.Sprintf("DatasetPaid=%#x", want[:4])},
	}))
	if got := contract.Topics(lineage.DatasetPaid); len(got) != 1 || got[0] != want {
		t.Errorf("chose %s, want %s", got, want)
	}
}

func TestAnOptionalPartThatDoesNotFitIsSwitchedOffAndNamed(t *testing.T) {
	if missing := reference.Features().Missing(); missing != nil {
		t.Errorf("the reference misses %q", missing)
	}
	contract := must(bindings.Fit(bindings.Spec{ABI: declare(submitted, paid, datasets,
		"event BountyCreated: uint256 bountyId, address sponsor",
		"event DatasetRejected: uint256 id",
		"function datasetCount: -> uint32",
		"function usedHashes: bytes32 -> uint256",
		"function unrelated: fixed128x18 ratio",
	)}))
	if got := contract.Features(); got != (bindings.Features{DatasetCount: true}) {
		t.Errorf("got %+v", got)
	}
	if missing := contract.Features().Missing(); len(missing) != 6 || !strings.Contains(missing[1], "DatasetRejected(datasetId)") {
		t.Errorf("got %q", missing)
	}
	rejected := crypto.Keccak256Hash([]byte("DatasetRejected(uint256)"))
	if contract.Topics(lineage.DatasetRejected) != nil || contract.Describe([]common.Hash{rejected}, words(1)).Name == "" {
		t.Error("the event that does not fit must be declared, and not ours")
	}
	if contract.Describe([]common.Hash{crypto.Keccak256Hash([]byte("datasetCount()"))}, nil).Name != "" {
		t.Error("a function is declared as an event")
	}
	_, err := contract.DecodeBounty(make([]byte, 160))
	wantError(t, err, "--abi-field bounties=")
}

func TestSelectorsChangeOnlyWithDecoding(t *testing.T) {
	selectors := func(fields []string, lines ...string) string {
		return must(bindings.Fit(bindings.Spec{ABI: declare(lines...), Fields: fields})).Selectors().Hex()
	}
	base := selectors(nil, submitted, paid, datasets)
	for i, same := range []string{
		selectors(nil, datasets, "event Other: bool", paid, submitted, "function datasetCount: -> uint256"),
		selectors(nil, submitted, strings.Replace(paid, "amount", "_AMOUNT", 1), datasets),
		selectors([]string{" amount = wei "}, submitted, strings.Replace(paid, "amount", "wei", 1), datasets),
	} {
		if same != base {
			t.Errorf("harmless change %d changed the digest", i)
		}
	}
	different := []string{
		base,
		selectors(nil, submitted, strings.Replace(paid, "address indexed", "address", 1), datasets),
		selectors(nil, submitted, strings.Replace(paid, "uint256 amount", "uint128 amount", 1), datasets),
		selectors([]string{"DatasetSubmitted.datasetId=1", "DatasetSubmitted.bountyId=0"}, submitted, paid, datasets),
		selectors([]string{"datasets.status=0", "datasets.bountyId=4"}, submitted, paid, datasets),
		selectors(nil, submitted, paid, datasets+", uint64 at"),
		selectors(nil, submitted, paid, datasets, "event DatasetRejected: uint256 datasetId"),
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(different))); len(distinct) != len(different) {
		t.Errorf("some of these digests are equal: %q", different)
	}
	faulty := must(bindings.Fit(bindings.Spec{ABI: anvil.Faulty.ABI(), StatusEnum: []string{"Pending, PAID"}}))
	if faulty.Selectors() != reference.Selectors() || !slices.Equal(faulty.StatusEnum(), []string{"pending", "paid"}) {
		t.Errorf("extra functions and the enum %q changed the digest", faulty.StatusEnum())
	}
}
