package app

import (
	"context"
	"errors"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/indexer"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

// Answer is the reply to a question that may have none yet.
type Answer string

// The answers. Unknown is never a reason to pay, nor to reject.
const (
	Yes     Answer = "yes"
	No      Answer = "no"
	Unknown Answer = "unknown"
)

// answerFor says whether evidence shows an artifact to be what was committed.
func answerFor(outcome lineage.ArtifactOutcome) Answer {
	switch {
	case outcome == lineage.ArtifactVerified:
		return Yes
	case outcome.Fails():
		return No
	default:
		return Unknown
	}
}

// Inquiry puts questions to a registry and the gateways, and to its ledger if there is one. It writes nothing.
type Inquiry struct {
	config    Config
	registry  chain.Registry
	poller    *indexer.Poller
	artifacts *verifier.Artifacts
	// ledger is nil if the database does not exist, or does not hold this deployment.
	ledger *ledger.Ledger
	// rules say only whether lists of files are plain files, as the flag or the ledger has it.
	rules lineage.Rules
}

// Inquire connects for as long as ask runs.
func Inquire(ctx context.Context, config Config, ask func(*Inquiry) error) error {
	gateways, err := arweave.New(config.Gateways)
	if err != nil {
		return WrongSettings(err)
	}
	defer gateways.Close()
	node, err := connect(ctx, &config)
	if err != nil {
		return err
	}
	defer node.Close()

	identity := node.Identity()
	selector := ledger.Selector{ChainID: &identity.ChainID, Registry: &config.Registry}
	return withAnyLedger(ctx, config.Store, selector, func(l *ledger.Ledger) error {
		var stored bindings.Spec
		rules := lineage.Rules{ListsArePlain: config.ListsArePlain}
		if l != nil {
			known, spec, err := findKnown(ctx, l.Store(), selector)
			if err != nil {
				return err
			}
			if stored = spec; known.Genesis != identity.Genesis {
				config.Logger.Warn("the ledger is of another chain with the same ID, so its datasets are not consulted", "db", l.Store().Name())
				l = nil
			} else if known.Rules.ListsArePlain {
				rules.ListsArePlain = true
			}
		}
		contract, err := config.Contract(stored)
		if err != nil {
			return err
		}
		return ask(&Inquiry{
			config: config, registry: chain.Registry{Client: node.Client, Address: config.Registry, Contract: contract},
			poller:    indexer.NewPoller(node.Client, finality.AtHead(), 0),
			artifacts: verifier.NewArtifacts(gateways), ledger: l, rules: rules,
		})
	})
}

// withAnyLedger opens a ledger for reading. It gives use nil if there is none, but a database that fails is an error.
func withAnyLedger(ctx context.Context, config ledger.Config, selector ledger.Selector, use func(*ledger.Ledger) error) error {
	config.Access = ledger.Read
	s, err := ledger.Open(ctx, config)
	if errors.Is(err, ledger.ErrNoLedger) {
		return use(nil)
	} else if err != nil {
		return err
	}
	defer s.Close()
	l, err := s.Find(ctx, selector)
	if choice, ok := errors.AsType[*ledger.ChoiceError](err); ok && !choice.Ambiguous {
		return use(nil)
	} else if err != nil {
		return err
	}
	return use(l)
}
