package api

import (
	"errors"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"
	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func TestAReportThatIsWrittenByLineIsTheSameJSON(t *testing.T) {
	report := ledger.Report{Currency: lineage.Currency{Symbol: "<]}\n"}, Contributors: []ledger.ContributorSum{}}
	for i := range byte(3) {
		var got, want strings.Builder
		err := errors.Join(jsonFormat.Marshal(&got, report), huma.DefaultJSONFormat.Marshal(&want, report))
		if err != nil || got.String() != want.String() {
			t.Errorf("got %s, want %s: %v", &got, &want, err)
		}
		sum := ledger.Sum{Payments: 1, PaidAmount: lineage.NewUint256(5).Amount()}
		report.Contributors = append(report.Contributors, ledger.ContributorSum{Contributor: common.Address{i}, Sum: sum})
	}
}
