package main

import "github.com/arcv-indexer/arcv-indexer/ledger"

func init() {
	to := &option[uint64]{optionSpec{
		name: "to", placeholder: "N",
		usage: "the last block, N, that the old and the new chain share",
	}, parseNumber}
	register(&command{
		name: "rewind", group: groupOperate,
		summary: "accept another chain after a finality violation, or take back a cursor that is ahead",
		about: "The finality_violation or cursor_ahead finding names the block. After a violation, events above it are marked orphaned, " +
			"and stay in the history. A cursor that is ahead goes back to that block and no further, and every event stands.",
		examples: []string{"rewind --to 1199990"},
		options:  options([]anyOption{to}, ledgerOptions),
		run: func(inv *invocation) error {
			block, err := to.required(inv)
			if err == nil {
				err = inv.update(func(tx *ledger.Tx) error { return tx.Rewind(block) })
			}
			if err != nil {
				return err
			}
			return inv.say(map[string]any{"to_block": block},
				"Rewound to block %d. A running indexer now reads on from there; otherwise the next run or sync will.", block)
		},
	})
}
