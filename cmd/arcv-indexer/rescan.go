package main

import (
	"fmt"
	"math"

	"github.com/arcv-indexer/arcv-indexer/ledger"
)

func init() {
	from := &option[uint64]{optionSpec{
		name: "from", placeholder: "N",
		usage:        "the first block, N",
		shownDefault: "the first indexed",
	}, parseNumber}
	to := &option[uint64]{optionSpec{
		name: "to", placeholder: "N",
		usage:        "the last block, N",
		shownDefault: "the last indexed",
	}, parseNumber}
	register(&command{
		name: "rescan", group: groupOperate, summary: "read a range of blocks again",
		about: "Adds logs that were missed. A stored log that the node does not return stops counting only if its block's receipts " +
			"prove it false. With --rpc and --registry it syncs at once; " +
			"without, a running or later indexer does the work.",
		examples: []string{"rescan --from 1200000 --to 1250000"},
		options:  options([]anyOption{from, to}, indexingOptions),
		run: func(inv *invocation) error {
			return inv.request(func(tx *ledger.Tx) (map[string]any, string, error) {
				first, last := tx.FromBlock, uint64(math.MaxInt64)
				from.into(inv, &first)
				to.into(inv, &last)
				last, err := tx.RequestRescan(first, last)
				return map[string]any{"from_block": first, "to_block": last}, fmt.Sprintf("read blocks %d to %d again", first, last), err
			})
		},
	})
}
