package export

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// reportHeader has each sum in base units for programs, and in coins for a spreadsheet.
var reportHeader = []string{
	"line", "bounty_id", "contributor", "payments",
	"paid_amount", "final_amount", "unresolved_amount", "disputed_amount",
	"paid_decimal", "final_decimal", "unresolved_decimal", "disputed_decimal",
	"currency", "chain_id", "registry", "from", "to", "as_of_cursor", "complete", "has_unexplained",
}

// WriteReport writes a report as one CSV table: its total, then its bounties, then its contributors.
// Every row names the report, so that rows from several can be put together.
func WriteReport(w io.Writer, r *ledger.Report) error {
	about := []string{
		r.Currency.Symbol, strconv.FormatUint(r.ChainID, 10), hexutil.Encode(r.Registry[:]),
		r.From.Format(time.RFC3339), r.To.Format(time.RFC3339), r.AsOfCursor,
		strconv.FormatBool(r.Complete), strconv.FormatBool(r.HasUnexplained),
	}
	rows := [][]string{reportHeader}
	add := func(line, bounty, contributor string, sum *ledger.Sum) {
		rows = append(rows, slices.Concat([]string{line, bounty, contributor}, sumCells(sum, r.Currency), about))
	}
	add("total", "", "", &r.Sum)
	for _, bounty := range r.Bounties {
		var id string
		if bounty.BountyID != nil {
			id = bounty.BountyID.String()
		}
		add("bounty", id, "", &bounty.Sum)
	}
	for _, contributor := range r.Contributors {
		add("contributor", "", hexutil.Encode(contributor.Contributor[:]), &contributor.Sum)
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func sumCells(sum *ledger.Sum, currency lineage.Currency) []string {
	var units, coins []string
	for _, amount := range [...]lineage.Amount{sum.PaidAmount, sum.FinalAmount, sum.UnresolvedAmount, sum.DisputedAmount} {
		units = append(units, amount.String())
		coins = append(coins, currency.Decimal(amount.Big()))
	}
	return slices.Concat([]string{strconv.FormatInt(sum.Payments, 10)}, units, coins)
}
