package main

import (
	"fmt"

	"github.com/arcv-indexer/arcv-indexer/ledger"
)

func init() {
	register(&command{
		name: "reverify", group: groupOperate, summary: "check a dataset again", arguments: []string{"ID"},
		about: "Fetches its receipts, state and artifact anew. What has passed stands unless it is contradicted. " +
			"With --rpc and --registry it syncs at once; without, a running or later indexer does the work.",
		examples: []string{"reverify 42"},
		options:  indexingOptions,
		run: func(inv *invocation) error {
			id, err := inv.datasetID()
			if err != nil {
				return err
			}
			return inv.request(func(tx *ledger.Tx) (map[string]any, string, error) {
				return map[string]any{"dataset_id": id}, fmt.Sprintf("check dataset %s again", id), tx.Reverify(id)
			})
		},
	})
}
