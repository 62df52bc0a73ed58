package app

import (
	"context"
	"errors"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

// Clients are what a command needs to ask about a registry without indexing it.
type Clients struct {
	Registry  chain.Registry
	Artifacts *verifier.Artifacts
	// Store is open for reading, or nil if the database does not exist. Ledger is also nil if that does not hold this deployment.
	Store  *ledger.Store
	Ledger *ledger.Ledger
	// Rules say only the currency, and how artifacts are read. Artifacts has their mapping.
	Rules lineage.Rules
}

// OpenGateways checks the gateways' settings. It contacts none.
func (c *Config) OpenGateways() (*arweave.Client, error) {
	gateways, err := arweave.New(c.Gateways)
	return gateways, WrongSettings(err)
}

// WithClients connects for as long as use runs.
func WithClients(ctx context.Context, config Config, use func(*Clients) error) error {
	gateways, err := config.OpenGateways()
	if err != nil {
		return err
	}
	defer gateways.Close()
	node, err := connect(ctx, &config)
	if err != nil {
		return err
	}
	defer node.Close()

	identity := node.Identity()
	selector := ledger.Selector{ChainID: &identity.ChainID, Registry: &config.Registry}
	return WithAnyLedger(ctx, config.Store, selector, func(store *ledger.Store, l *ledger.Ledger) error {
		clients := &Clients{Store: store}
		var stored bindings.Spec
		var sameChain *ledger.Deployment
		if l != nil {
			known, spec, err := findKnown(ctx, store, selector)
			if err != nil {
				return err
			}
			stored = spec
			if identity.MayHaveGenesis(known.Genesis) {
				clients.Ledger, sameChain = l, known
			} else {
				config.Logger.Warn("the ledger is of another chain with the same ID, so its datasets are not consulted",
					"db", store.Name())
			}
		}
		contract, err := config.Contract(stored)
		if err != nil {
			return err
		}
		clients.Registry = chain.Registry{Client: node.Client, Address: config.Registry, Contract: contract}
		if clients.Registry.Token, err = config.PaysIn(ctx, node.Client, sameChain); err != nil {
			return err
		}
		clients.Rules = config.ReadingRules(sameChain)
		clients.Rules.Currency = clients.Registry.Currency()
		clients.Artifacts = verifier.NewArtifacts(gateways).WithMapping(clients.Rules.Mapping)
		return use(clients)
	})
}

// WithAnyLedger opens a store and a ledger for reading. It gives use nil for each that is not there, but a database that fails is an error.
func WithAnyLedger(
	ctx context.Context, config ledger.Config, selector ledger.Selector, use func(*ledger.Store, *ledger.Ledger) error,
) error {
	config.Access = ledger.Read
	s, err := ledger.Open(ctx, config)
	if errors.Is(err, ledger.ErrNoLedger) {
		return use(nil, nil)
	} else if err != nil {
		return err
	}
	defer s.Close()
	l, err := s.Find(ctx, selector)
	if choice, ok := errors.AsType[*ledger.ChoiceError](err); ok && !choice.Ambiguous {
		return use(s, nil)
	} else if err != nil {
		return err
	}
	return use(s, l)
}
