package bindings_test

import (
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"

	"github.com/arcv-indexer/arcv-indexer/bindings"
)

// guess shows a guesser dataset 7 of bounty 3, whose reward is 500, with more logs after its submission.
func guess(spec bindings.Spec, logs ...*types.Log) bindings.Guess {
	sample := []types.Log{*logOf("DatasetSubmitted(uint256,uint256,bytes32,string,address)", []int{7, 3, 9}, "d", 64, 2, "id")}
	for _, log := range logs {
		sample = append(sample, *log)
	}
	state := map[string][]byte{
		string(crypto.Keccak256([]byte("datasets(uint256)"))[:4]) + string(words(7)): words(3, "d", 160, 9, 2, 2, "id"),
		string(crypto.Keccak256([]byte("bounties(uint256)"))[:4]) + string(words(3)): words(40, 500),
	}
	guesser := must(bindings.NewGuesser(spec))
	var answers [][]byte
	for _, call := range guesser.TakeLogs(sample) {
		answers = append(answers, state[string(call)])
	}
	guesser.TakeAnswers(answers)
	return guesser.Guess()
}

func TestFieldsAreGuessedOnlyWhereOneChoiceIsBest(t *testing.T) {
	payment := logOf("DatasetPaid(uint256,address,uint256)", []int{7, 9}, 500)
	const anonymous = "event DatasetSubmitted: uint256 indexed a, uint256 indexed b, bytes32 c, string d, address indexed e"
	for name, c := range map[string]struct {
		abi, given  []string
		logs        []*types.Log
		want        string
		unconfirmed string
	}{
		"nothing to guess": {abi: []string{submitted, paid, datasets}},
		"ids told apart by state": {
			abi: []string{anonymous, paid, datasets},
			want: "DatasetSubmitted.datasetId=a DatasetSubmitted.bountyId=b DatasetSubmitted.dataSha256=c " +
				"DatasetSubmitted.arweaveTxId=d DatasetSubmitted.contributor=e",
		},
		"state overrules names": {
			abi:  []string{strings.NewReplacer("datasetId", "task", "bountyId", "item").Replace(submitted), paid, datasets},
			want: "DatasetSubmitted.datasetId=task DatasetSubmitted.bountyId=item",
		},
		"outputs with no names": {
			abi:  []string{submitted, paid, "function datasets: uint256 -> uint256, bytes32, string, address, uint8"},
			want: "datasets.bountyId=0 datasets.dataSha256=1 datasets.arweaveTxId=2 datasets.contributor=3 datasets.status=4",
		},
		"a getter that returns something else": {
			abi: []string{submitted, paid, "function datasets: uint256 -> address, bytes32, string, uint256, uint8"},
		},
		"the contributor, not the validator": {
			abi:  []string{submitted, datasets, "event Done: uint256 indexed datasetId, address x, address y, uint256 amount"},
			logs: []*types.Log{logOf("Done(uint256,address,address,uint256)", []int{7}, 8, 9, 500)},
			want: "DatasetPaid=Done DatasetPaid.contributor=y",
		},
		"the amount, not the fee": {
			abi:  []string{submitted, datasets, strings.Replace(paid, "uint256 amount", "uint256 feeAmount, uint256 sum", 1)},
			want: "DatasetPaid.amount=sum", unconfirmed: "DatasetPaid",
		},
		"two amounts": {abi: []string{submitted, datasets, strings.Replace(paid, "amount", "netAmount, uint256 grossAmount", 1)}},
		"a rejection is no payment": {
			abi:  []string{submitted, datasets, "event Refused: uint256 indexed datasetId, address indexed contributor, uint256 code"},
			logs: []*types.Log{logOf("Refused(uint256,address,uint256)", []int{7, 9}, 1)},
			want: "DatasetRejected=Refused",
		},
		"a paid dataset was not rejected": {
			abi:  []string{submitted, paid, datasets, "event AppealDenied: uint256 indexed datasetId"},
			logs: []*types.Log{payment, logOf("AppealDenied(uint256)", []int{7})},
		},
		"the reward is what was paid": {
			abi: []string{submitted, paid, datasets, "function bounties: uint256 -> uint256 x, uint256 y"}, logs: []*types.Log{payment},
			want: "bounties.reward=y",
		},
		"the reward, less a fee": {
			abi:  []string{submitted, paid, datasets, "function bounties: uint256 -> uint256 x, uint256 y"},
			logs: []*types.Log{logOf("DatasetPaid(uint256,address,uint256)", []int{7, 9}, 488)},
			want: "bounties.reward=y",
		},
		"a sum is no reward": {
			abi:  []string{submitted, paid, datasets, "function bounties: uint256 -> uint256 x, uint256 totalPaid"},
			logs: []*types.Log{payment},
		},
		"no fixed reward": {
			abi:   []string{submitted, paid, datasets, "function bounties: uint256 -> uint256 x, uint256 price"},
			given: []string{"reward=none"},
		},
		"a deadline is no target": {
			abi: []string{submitted, paid, datasets,
				"event BountyCreated: uint256 bountyId, address sponsor, uint256 reward, uint256 deadline"},
		},
		"a given mapping stands": {
			abi: []string{submitted, datasets, strings.Replace(paid, "amount", "net", 1)}, given: []string{"DatasetPaid.amount=nett"},
		},
	} {
		got := guess(bindings.Spec{ABI: declare(c.abi...), Fields: c.given}, c.logs...)
		if strings.Join(got.Fields, " ") != c.want || strings.Join(got.Unconfirmed, " ") != c.unconfirmed {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestAnABIThatNeedsNoGuessCostsNoCall(t *testing.T) {
	for _, spec := range []bindings.Spec{{}, {ABI: declare(submitted, paid, datasets)}} {
		if must(bindings.NewGuesser(spec)).HasWork() {
			t.Errorf("%s has work", spec.ABI)
		}
	}
}
