package main

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/arcv-indexer/arcv-indexer/internal/app"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/validators"
)

var validatorsOption = &option[*validators.Set]{optionSpec{
	name: "validators", placeholder: "FILE", isPath: true,
	usage:        "the FILE of a validator set to trust, as `validators` prints it",
	shownDefault: "the stored one, else Arc's genesis set",
}, parseValidatorFile}

func parseValidatorFile(path string) (*validators.Set, error) {
	content, err := readSmallFile(path, validators.MaxFile)
	if err != nil {
		return nil, err
	}
	return validators.ParseFile(content)
}

func init() {
	register(&command{
		name: "validators", group: groupVerify, summary: "print Arc's present validator set, as a file for --validators",
		about: "With --rpc on the command line, the set comes from the endpoints, which must all give the same.\n" +
			"Otherwise it comes from the ledger, if that has followed it to its final block, and else from the configured endpoints.",
		examples: []string{
			"validators --rpc https://node-a.example --rpc https://node-b.example > validators.json",
			"validators --db arcv.db",
		},
		options: options(ledgerOptions, endpointOptions, []anyOption{validatorsOption}),
		run: func(inv *invocation) error {
			set, err := inv.presentValidators()
			if err != nil {
				return err
			}
			encoder := json.NewEncoder(inv.stdout)
			if !jsonOption.value(inv) {
				encoder.SetIndent("", "  ")
			}
			return encoder.Encode(set)
		},
	})
}

func (inv *invocation) presentValidators() (*validators.Set, error) {
	config, err := inv.config()
	if err != nil {
		return nil, err
	}
	if inv.flags.IsSet(rpcOption.name) {
		return config.AgreedValidators(inv.ctx)
	}
	var history validators.History
	var final uint64
	err = app.WithAnyLedger(inv.ctx, config.Store, inv.selector(&config), func(_ *ledger.Store, l *ledger.Ledger) error {
		if l == nil {
			return nil
		}
		return l.View(inv.ctx, func(s *ledger.Snapshot) (err error) {
			final = max(s.Horizon.FirstOpen(), 1) - 1
			history, err = s.Validators()
			return err
		})
	})
	if err != nil {
		return nil, err
	}

	set, err := history.Recent(final)
	switch {
	case err == nil:
		return set, nil
	case len(config.RPC.URLs) > 0:
		return config.AgreedValidators(inv.ctx)
	case !history.Pinned():
		return nil, errors.New("there is no ledger that follows a validator set: give --rpc, or --network arc")
	}
	return nil, fmt.Errorf("the ledger cannot tell the present set, since %w: give --rpc", err)
}
