package bindings_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	paidWithFee  = paid + ", uint256 fee"
	paidFeeFirst = "event DatasetPaid: uint256 indexed datasetId, address indexed contributor, uint256 fee, uint256 amount"
)

// versions is a Spec with an ABI for each list of entries. Each also has the submission's event.
func versions(abis ...[]string) bindings.Spec {
	var all []bindings.Version
	for _, lines := range abis {
		all = append(all, bindings.Version{ABI: declare(append(lines, submitted)...)})
	}
	return bindings.Spec{}.WithVersions(all)
}

// logOf is a log whose topics and data are small integers.
func logOf(signature string, indexed []int, data ...any) *types.Log {
	log := &types.Log{Topics: []common.Hash{crypto.Keccak256Hash([]byte(signature))}, Data: words(data...)}
	for _, value := range indexed {
		log.Topics = append(log.Topics, common.Hash(words(value)))
	}
	return log
}

// wantPayment checks that a log pays 500 for dataset 7 to the address 9.
func wantPayment(t *testing.T, contract *bindings.Contract, log *types.Log) {
	t.Helper()
	e, _, err := contract.Decode(log)
	got := [...]any{e.Kind, e.DatasetID, e.Account, e.Amount}
	if got != [...]any{lineage.DatasetPaid, lineage.NewUint256(7), common.Address{19: 9}, lineage.NewUint256(500)} {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestEveryVersionOfAnEventDecodes(t *testing.T) {
	const before, three = "DatasetPaid(uint256,address,uint256,uint256)", "DatasetPaid(uint256,address,uint256)"
	for name, test := range map[string]struct {
		entry  string
		log    *types.Log
		fields []string
	}{
		"unchanged":       {entry: paidWithFee, log: logOf(before, []int{7, 9}, 500, 1)},
		"a field removed": {entry: paid, log: logOf(three, []int{7, 9}, 500)},
		"a field added": {
			entry: paidWithFee + ", string note",
			log:   logOf("DatasetPaid(uint256,address,uint256,uint256,string)", []int{7, 9}, 500, 1, 96, 0),
		},
		"reordered": {
			entry: "event DatasetPaid: uint256 amount, address indexed contributor, uint256 indexed datasetId",
			log:   logOf(three, []int{9, 7}, 500),
		},
		"narrowed": {
			entry: strings.Replace(paid, "uint256 amount", "uint96 amount", 1),
			log:   logOf("DatasetPaid(uint256,address,uint96)", []int{7, 9}, 500),
		},
		"made indexed": {
			entry: strings.Replace(paidWithFee, "uint256 amount", "uint256 indexed amount", 1),
			log:   logOf(before, []int{7, 9, 500}, 1),
		},
		"no longer indexed": {
			entry: strings.ReplaceAll(paidWithFee, "indexed", ""),
			log:   logOf(before, nil, 7, 9, 500, 1),
		},
		"names dropped": {
			entry: "event DatasetPaid: uint256 indexed, address indexed, uint256", log: logOf(three, []int{7, 9}, 500),
			fields: []string{"DatasetPaid.datasetId=0", "DatasetPaid.contributor=1", "DatasetPaid.amount=2"},
		},
		"a field renamed": {
			entry: strings.Replace(paid, "amount", "net", 1), log: logOf(three, []int{7, 9}, 500),
			fields: []string{"DatasetPaid.amount=net"},
		},
		"the event renamed": {
			entry:  "event Rewarded: uint256 indexed datasetId, address indexed contributor, uint256 net",
			log:    logOf("Rewarded(uint256,address,uint256)", []int{7, 9}, 500),
			fields: []string{"DatasetPaid=Rewarded", "amount=net", "DatasetPaid=DatasetPaid"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			old := must(bindings.Fit(versions([]string{paidWithFee, datasets})))
			spec := versions([]string{paidWithFee, datasets}, []string{test.entry, datasets})
			spec.Fields = test.fields
			both := must(bindings.Fit(spec))
			for _, contract := range []*bindings.Contract{both, must(bindings.Fit(must(both.Excerpt())))} {
				wantPayment(t, contract, logOf(before, []int{7, 9}, 500, 1))
				wantPayment(t, contract, test.log)
			}
			if err := both.CheckVersions(); err != nil || !both.Extends(old) || old.Extends(both) != (name == "unchanged") {
				t.Errorf("the new version must add to the old one: %v", err)
			}
			if isKept := old.Read(test.log).Kind == lineage.OtherEvent; isKept == (name == "unchanged") {
				t.Error("the old ABI alone must keep a changed event as another log")
			}
		})
	}
}

func TestAMergedABIDecodesEachOverload(t *testing.T) {
	merged := must(bindings.Fit(versions([]string{paid, paidWithFee, datasets, datasets + ", uint64 at"})))
	wantPayment(t, merged, logOf("DatasetPaid(uint256,address,uint256)", []int{7, 9}, 500))
	wantPayment(t, merged, logOf("DatasetPaid(uint256,address,uint256,uint256)", []int{7, 9}, 500, 1))
	if record := must(merged.DecodeDataset(words(3, 4, 192, 9, 2, 77, 2, "id"))); record.Status != lineage.RecordPaid {
		t.Errorf("got %+v", record)
	}
}

func TestEveryVersionOfAGetterDecodes(t *testing.T) {
	want := lineage.Record{
		Status: lineage.RecordPaid, BountyID: lineage.NewUint256(3), DataSHA256: common.Hash{0: 'd'},
		ArweaveTxID: "id", Contributor: common.Address{19: 9},
	}
	for name, test := range map[string]struct {
		entry  string
		answer []byte
		calls  int
		fields []string
	}{
		"a field added": {entry: datasets + ", uint64 at", answer: words(3, "d", 192, 9, 2, 77, 2, "id"), calls: 1},
		"widened":       {entry: strings.Replace(datasets, "uint8", "uint256", 1), answer: words(3, "d", 160, 9, 2, 2, "id"), calls: 1},
		"reordered": {
			entry: "function datasets: uint256 -> uint256 bountyId, address contributor, " +
				"string arweaveTxId, bytes32 dataSha256, uint8 status",
			answer: words(3, 9, 160, "d", 2, 2, "id"), calls: 1,
		},
		"another key": {
			entry: strings.Replace(datasets, "uint256 ->", "uint64 ->", 1), answer: words(3, "d", 160, 9, 2, 2, "id"), calls: 2,
		},
		"renamed": {
			entry: strings.Replace(datasets, "datasets", "lookUp", 1), answer: words(3, "d", 160, 9, 2, 2, "id"), calls: 2,
			fields: []string{"datasets=lookUp"},
		},
	} {
		spec := versions([]string{paid, datasets}, []string{paid, test.entry})
		spec.Fields = test.fields
		contract := must(bindings.Fit(spec))
		for _, answer := range [][]byte{words(3, "d", 160, 9, 2, 2, "id"), test.answer} {
			if got, err := contract.DecodeDataset(answer); got != want {
				t.Errorf("%s: got %+v, %v", name, got, err)
			}
		}
		if calls := contract.DatasetCalls(lineage.NewUint256(1)); len(calls) != test.calls || contract.CheckVersions() != nil {
			t.Errorf("%s: got the calls %x, and %v", name, calls, contract.CheckVersions())
		}
	}
}

func TestABlockSettlesWhatTheBytesCannot(t *testing.T) {
	const signature = "DatasetPaid(uint256,address,uint256,uint256)"
	const bounties = "function bounties: uint256 -> "
	spec := versions(
		[]string{paidWithFee, datasets, bounties + "uint256 reward, uint256 targetCount"},
		[]string{paidFeeFirst, datasets, bounties + "uint256 targetCount, uint256 reward"},
	)
	old, changed := logOf(signature, []int{7, 9}, 500, 1), logOf(signature, []int{7, 9}, 1, 500)
	old.BlockNumber, changed.BlockNumber = 99, 100

	ambiguous := must(bindings.Fit(spec))
	wantError(t, ambiguous.CheckVersions(), "ABI 1 and ABI 2", "give ABI 2 as --abi FILE@BLOCK")
	_, _, logErr := ambiguous.Decode(old)
	_, stateErr := ambiguous.DecodeBounty(words(500, 3))
	if !errors.Is(logErr, bindings.ErrAmbiguous) || !errors.Is(stateErr, bindings.ErrAmbiguous) {
		t.Errorf("got %v and %v", logErr, stateErr)
	}

	spec.Upgrades[0].FromBlock = 100
	settled := must(bindings.Fit(spec))
	wantPayment(t, settled, old)
	wantPayment(t, settled, changed)
	then, now := must(settled.At(99).DecodeBounty(words(500, 3))), must(settled.DecodeBounty(words(3, 500)))
	if *then.Reward != lineage.NewUint256(500) || !then.Agrees(now) || settled.CheckVersions() != nil {
		t.Errorf("got %+v and %+v", then, now)
	}
	if fields := string(settled.At(99).Describe(old.Topics, old.Data).Fields); !strings.Contains(fields, `"amount":"500"`) {
		t.Errorf("got %s", fields)
	}
	if settled.Selectors() == ambiguous.Selectors() {
		t.Error("the block must be part of the scope")
	}
}

func TestTheBlockOfAnUpgradeMayHoldOlderLogs(t *testing.T) {
	spec := versions([]string{paid, datasets}, []string{strings.ReplaceAll(paid, "indexed", ""), datasets})
	spec.Upgrades[0].FromBlock = 100
	log := logOf("DatasetPaid(uint256,address,uint256)", []int{7, 9}, 500)
	log.BlockNumber = 100
	wantPayment(t, must(bindings.Fit(spec)), log)
}

func TestFitSaysWhichOfSeveralABIsIsWrong(t *testing.T) {
	whole := []string{paid, datasets}
	mapped := func(fields ...string) bindings.Spec {
		spec := versions(whole, whole)
		spec.Fields = fields
		return spec
	}
	disordered := versions(whole, whole, whole)
	disordered.Upgrades[0].FromBlock, disordered.Upgrades[1].FromBlock = 9, 8
	for want, spec := range map[string]bindings.Spec{
		`ABI 2 of 2: the ABI has no event "DatasetPaid"`: versions(whole, []string{datasets}),
		`none of the ABIs has the event "Paid"`:          mapped("DatasetPaid=Paid"),
		`has a field "amuont"`:                           mapped("amount=amuont"),
		"the oldest must come first":                     disordered,
		"more than 64 versions":                          {Upgrades: make([]bindings.Version, 64)},
	} {
		_, err := bindings.Fit(spec)
		wantError(t, err, want, "--abi")
	}
}

func TestRejectionsNeedALogOnlyIfEachMustHaveOne(t *testing.T) {
	with, without := []string{paid, datasets, "event DatasetRejected: uint256 datasetId"}, []string{paid, datasets}
	expiring := bindings.Spec{StatusEnum: []string{"none,pending,paid,rejected,rejected"}}
	for i, spec := range []bindings.Spec{versions(with, with), versions(with, without), versions(without, with), expiring} {
		if got := must(bindings.Fit(spec)).LogsEveryRejection(); got != (i == 0) {
			t.Errorf("case %d: got %t", i, got)
		}
	}
}
