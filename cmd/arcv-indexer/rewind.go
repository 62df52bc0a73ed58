package main

import "github.com/arcv-indexer/arcv-indexer/internal/store"

func init() {
	to := &option[uint64]{optionSpec{name: "to", placeholder: "N", usage: "the last block, N, that the old and the new chain share"}, parseNumber}
	register(&command{
		name: "rewind", group: groupOperate, summary: "accept another chain after a finality violation",
		about:    "Events above the block are marked orphaned, and stay in the history. The finality_violation finding names the block.",
		examples: []string{"rewind --to 1199990"},
		options:  options([]anyOption{to}, ledgerOptions),
		run: func(inv *invocation) error {
			block, err := to.required(inv)
			if err == nil {
				err = inv.update(func(tx *store.Tx) error { return tx.Rewind(block) })
			}
			if err != nil {
				return err
			}
			return inv.say(map[string]any{"to_block": block}, "Rewound to block %d. A running indexer now reads the new chain; otherwise the next run or sync will.", block)
		},
	})
}
