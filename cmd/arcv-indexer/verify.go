package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/internal/app"
	"github.com/arcv-indexer/arcv-indexer/internal/contractstate"
	"github.com/arcv-indexer/arcv-indexer/internal/localfile"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var sha256Option = &option[common.Hash]{optionSpec{
	name: "sha256", placeholder: "HEX",
	usage: "the artifact's SHA-256, as HEX",
}, lineage.FindHash}

var matchWords = map[lineage.Answer]string{
	lineage.Yes:     "Matches",
	lineage.No:      "Does not match",
	lineage.Unknown: "Could not be checked against",
}

func init() {
	dataset := &option[lineage.Uint256]{optionSpec{
		name: "dataset", placeholder: "ID",
		usage: "the ID of the dataset whose digest the file must have",
	}, lineage.FindDatasetID}
	shards := &option[string]{optionSpec{
		name: "shards", placeholder: "DIR", isPath: true,
		usage:        "the DIR with a manifest's shards",
		shownDefault: "the manifest's own",
	}, parseName}
	register(&command{
		name: "verify", group: groupVerify, summary: "check a local file against a digest or a dataset", arguments: []string{"FILE"},
		about: "A dataset's digest comes from the ledger or, if that lacks it, from the contract. A manifest's shards are checked too.\n" +
			"Exits 0 if all matches, 3 if something differs, and 1 if a file is missing or its format is unknown or has no digests.",
		examples: []string{"verify tides.csv --dataset 42", "verify manifest.json --sha256 0x9f86d081… --shards downloads"},
		options:  options([]anyOption{sha256Option, dataset, shards}, manifestOptions, ledgerOptions, nodeOptions),
		run: func(inv *invocation) error {
			digest, id := sha256Option.value(inv), dataset.given(inv)
			if (sha256Option.given(inv) == nil) == (id == nil) {
				return usagef("say what the file must match with one of --sha256 HEX and --dataset ID")
			}
			config, err := inv.config()
			if err == nil && id != nil {
				digest, err = inv.committedDigest(config, *id)
			}
			if err != nil {
				return err
			}
			rules := inv.readingRules(config, id != nil || dbOption.given(inv) != nil)
			check, err := localfile.Check(inv.ctx, inv.arguments[0], digest, shards.value(inv), rules)
			if err != nil {
				return err
			}
			return inv.answer(check.Answer, check, func(w io.Writer) {
				fmt.Fprintf(w, "%s %s: %s.\n", matchWords[check.Answer], digest.Hex(), check.Detail)
			})
		},
	})
}

// readingRules are those of the flags or, without any, of the ledger if one is meant.
// A ledger that cannot be read only costs its formats, since a file and a digest need none.
func (inv *invocation) readingRules(config app.Config, meansLedger bool) lineage.Rules {
	rules := config.ReadingRules(nil)
	if config.Manifests != nil || !meansLedger {
		return rules
	}
	err := app.WithAnyLedger(inv.ctx, config.Store, inv.selector(&config), func(_ *ledger.Store, l *ledger.Ledger) error {
		if l == nil {
			return nil
		}
		known, err := l.Deployment(inv.ctx)
		rules = config.ReadingRules(&known)
		return err
	})
	if err != nil {
		inv.logger.Warn("the ledger's manifest formats could not be read, so only the built-in ones are known", "error", err)
	}
	return rules
}

// committedDigest finds a dataset's digest in the ledger or, failing that and given a node, in the contract.
func (inv *invocation) committedDigest(config app.Config, id lineage.Uint256) (digest common.Hash, err error) {
	selector, found := inv.selector(&config), false
	err = app.WithAnyLedger(inv.ctx, config.Store, selector, func(_ *ledger.Store, l *ledger.Ledger) error {
		if l == nil {
			return nil
		}
		dataset, err := ledger.Get(inv.ctx, l, func(s *ledger.Snapshot) (lineage.Dataset, error) { return s.Dataset(id) })
		if found = dataset.DataSHA256 != nil; found {
			digest = *dataset.DataSHA256
		}
		return err
	})
	if found || (err != nil && !errors.Is(err, ledger.ErrNotFound)) {
		return digest, err
	}
	if len(config.RPC.URLs) == 0 || selector.Registry == nil {
		return digest, fmt.Errorf("no ledger holds the submission of dataset %s: "+
			"check --db, or give --rpc and --registry to ask the contract", id)
	}
	err = app.WithClients(inv.ctx, config, func(c *app.Clients) error {
		record, head, err := contractstate.NewReader(c.Registry, c.Ledger).Record(inv.ctx, id)
		if digest = record.DataSHA256; err == nil && record.Status == lineage.RecordNone {
			return fmt.Errorf("the contract has no dataset %s as of block %d: check the id and --registry", id, head.Number)
		}
		return err
	})
	return digest, err
}
