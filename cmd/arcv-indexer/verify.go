package main

import (
	"fmt"
	"io"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/internal/app"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var sha256Option = &option[common.Hash]{optionSpec{name: "sha256", placeholder: "HEX", usage: "the artifact's SHA-256, as HEX"}, lineage.ParseHash}

func init() {
	dataset := &option[lineage.Uint256]{optionSpec{name: "dataset", placeholder: "ID", usage: "the ID of the dataset whose digest the file must have"}, lineage.ParseUint256}
	shards := &option[string]{optionSpec{name: "shards", placeholder: "DIR", usage: "the DIR with a manifest's shards", shownDefault: "the manifest's own", isPath: true}, parseName}
	register(&command{
		name: "verify", group: groupVerify, summary: "check a local file against a digest or a dataset", arguments: []string{"FILE"},
		about: "A dataset's digest comes from the ledger or, if that lacks it, from the contract. A manifest's shards are checked too.\n" +
			"Exits 0 if all matches, 3 if something differs, and 1 if a file is missing or it lists files in another format.",
		examples: []string{"verify tides.csv --dataset 42", "verify manifest.json --sha256 0x9f86d081… --shards downloads"},
		options:  options([]anyOption{sha256Option, dataset, shards, manifestFormatOption}, ledgerOptions, nodeOptions),
		run: func(inv *invocation) error {
			digest, id := sha256Option.value(inv), dataset.given(inv)
			if (sha256Option.given(inv) == nil) == (id == nil) {
				return usagef("say what the file must match with one of --sha256 HEX and --dataset ID")
			}
			config, err := inv.config()
			if err == nil && id != nil {
				digest, err = app.CommittedDigest(inv.ctx, config, inv.selector(&config), *id)
			}
			if err != nil {
				return err
			}
			check, err := app.CheckFile(inv.ctx, inv.arguments[0], digest, shards.value(inv), config.ListsArePlain)
			if err != nil {
				return err
			}
			verdict := map[app.Answer]string{app.Yes: "Matches", app.No: "Does not match", app.Unknown: "Could not be checked against"}[check.Answer]
			return inv.answer(check.Answer, check, func(w io.Writer) { fmt.Fprintf(w, "%s %s: %s.\n", verdict, digest.Hex(), check.Detail) })
		},
	})
}
