package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/internal/app"
	"github.com/arcv-indexer/arcv-indexer/internal/localfile"
	"github.com/arcv-indexer/arcv-indexer/internal/preflight"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func init() {
	arweaveID := &option[string]{optionSpec{name: "arweave-id", placeholder: "ID", usage: "the artifact's Arweave ID"}, parseText}
	file := &option[string]{optionSpec{
		name: "file", placeholder: "FILE", isPath: true,
		usage: "a local FILE to take the digest from, in place of --sha256",
	}, parseName}
	sender := &option[common.Address]{optionSpec{
		name: "sender", placeholder: "ADDRESS",
		usage: "the bundler's ADDRESS; with it, the contract itself is run",
	}, lineage.FindAddress}
	register(&command{
		name: "preflight", group: groupVerify, summary: "for bundlers: would this submission revert, and is the artifact there?",
		about: "Sends no transaction. Exits 0 if it is safe to submit, 3 if it is not, and 1 if that is not known yet.",
		examples: []string{
			"preflight --bounty 7 --contributor 0x7099… --arweave-id bNbA3TEQ… --file tides.csv --sender 0xf39F… --config arcv.toml",
		},
		options: options([]anyOption{bountyOption, contributorOption, arweaveID, sha256Option, file, sender}, questionOptions),
		run: func(inv *invocation) error {
			s := preflight.Submission{Sender: sender.given(inv)}
			var missing [4]error
			s.Bounty, missing[0] = bountyOption.required(inv)
			s.Contributor, missing[1] = contributorOption.required(inv)
			s.ArweaveTxID, missing[2] = arweaveID.required(inv)
			if (sha256Option.given(inv) == nil) == (file.given(inv) == nil) {
				missing[3] = usagef("give the digest with one of --sha256 HEX and --file FILE")
			}
			if err := errors.Join(missing[:]...); err != nil {
				return err
			}
			return inv.withClients(func(c *app.Clients) (err error) {
				if s.DataSHA256 = sha256Option.value(inv); file.given(inv) != nil {
					if s.DataSHA256, err = localfile.Digest(inv.ctx, file.value(inv)); err != nil {
						return usagef("--file: %w", err)
					}
				}
				checker := preflight.Checker{Registry: c.Registry, Artifacts: c.Artifacts, Ledger: c.Ledger, Rules: c.Rules}
				forecast, err := checker.Check(inv.ctx, s)
				if errors.As(err, new(preflight.ArgumentError)) {
					return app.WrongSettings(err)
				} else if err != nil {
					return err
				}
				return inv.answer(forecast.Answer, forecast, func(w io.Writer) { writeForecast(w, forecast) })
			})
		},
	})
}

func writeForecast(w io.Writer, f *preflight.Forecast) {
	switch {
	case f.Revert != nil:
		fmt.Fprintf(w, "Do not submit: it would revert with %s.\n", cmp.Or(*f.Revert, "no reason"))
	case f.Answer == lineage.No:
		fmt.Fprintln(w, "Do not submit: it could never settle, and its digest and id would stay reserved.")
	case f.Answer == lineage.Unknown:
		fmt.Fprintln(w, "Not known yet: a check could not be made.")
	default:
		fmt.Fprintf(w, "Ready to submit, with digest %s.\n", f.DataSHA256.Hex())
	}
	columns(w, func(w io.Writer) {
		for _, check := range f.Checks {
			fmt.Fprintf(w, "  %s\t%s\t%s\n", check.Name, check.Result, check.Detail)
		}
	})
}
