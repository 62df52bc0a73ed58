package indexer

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/validators"
	"github.com/arcv-indexer/arcv-indexer/verifier"
)

// DefaultStallAfter outlasts the hours that an upload can take to appear on a gateway.
const DefaultStallAfter = 24 * time.Hour

// Options say how to follow a registry. The zero value reads from block 0, goes by the "finalized" tag, and makes every check.
type Options struct {
	// FromBlock is the first block to read. DeploymentBlock finds the right one.
	FromBlock uint64
	Finality  finality.Policy
	// Quorum is how many endpoints must have finalized a block, or 0 for more than half of those that vote.
	Quorum int
	// Validators is the set that certificates are judged by. Nil keeps the ledger's, or else takes Arc's genesis set.
	Validators *validators.Set
	// NoInclusion takes a node's receipts without proof.
	NoInclusion bool
	// RequireArchived, ListsArePlain and Mapping are as in lineage.Rules.
	RequireArchived, ListsArePlain bool
	Mapping                        lineage.Mapping
	// MaxFee is the most of a reward that the registry may withhold.
	MaxFee lineage.Fee
	// StallAfter is how long a check may be pending before it is a finding. Zero is DefaultStallAfter.
	StallAfter time.Duration
	// Rescope accepts a ledger that was made with other options, or another ABI.
	Rescope bool
	// Logger may be nil.
	Logger *slog.Logger
}

// Open finds or creates the registry's ledger in a store, and returns an indexer that resumes from its cursor.
// The caller closes the store and the registry's client.
func Open(ctx context.Context, store *ledger.Store, registry chain.Registry, options Options) (*Indexer, error) {
	if err := options.CheckValidators(registry.Client.Identity().ChainID, nil); err != nil {
		return nil, err
	}
	binding := options.Binding(registry)
	bound, err := store.Bind(ctx, binding)
	if err != nil {
		return nil, err
	}
	return New(Config{
		Registry: registry,
		Ledger:   bound,
		Poller:   NewPoller(registry.Client, options.Finality, options.Quorum),
		Blocks:   verifier.NewChain(registry, binding.Rules),
		Logger:   cmp.Or(options.Logger, slog.New(slog.DiscardHandler)),
	}), nil
}

// CheckValidators refuses options under which no certificate could ever count. known is what a ledger holds of the deployment, or nil.
func (o Options) CheckValidators(chainID uint64, known *ledger.Deployment) error {
	hasSet := o.Validators != nil || validators.Genesis(chainID) != nil || (known != nil && known.Rules.Certified)
	switch {
	case o.Validators != nil && o.Validators.ChainID != chainID:
		return fmt.Errorf("%w: it is for chain %d, and the endpoints are on chain %d", ErrOtherValidators, o.Validators.ChainID, chainID)
	case o.Finality.Certified() && !hasSet:
		return fmt.Errorf("%w for chain %d, so nothing could be certified", ErrNoValidators, chainID)
	case o.Finality.Certified() && o.NoInclusion:
		return ErrCertifiedWithoutInclusion
	}
	return nil
}

// Binding is what a ledger that follows the registry with these options is valid for, and decided by.
func (o Options) Binding(registry chain.Registry) ledger.Binding {
	identity, contract := registry.Client.Identity(), registry.Contract
	scope := lineage.Scope{
		ChainID:   identity.ChainID,
		Genesis:   identity.Genesis,
		Registry:  registry.Address,
		Selectors: contract.Selectors(),
		Policy: lineage.Policy{
			Finality:        o.Finality.String(),
			NoInclusion:     o.NoInclusion,
			RequireArchived: o.RequireArchived,
			StatusEnum:      strings.Join(contract.StatusEnum(), ","),
			Token:           registry.Token.Address,
		},
	}

	rules := lineage.Rules{
		Certified:       o.Finality.Certified(),
		RequireArchived: o.RequireArchived,
		ListsArePlain:   o.ListsArePlain,
		Mapping:         o.Mapping,
		Currency:        registry.Currency(),
		MaxFee:          o.MaxFee,
		StallAfter:      cmp.Or(o.StallAfter, DefaultStallAfter),
	}
	if o.NoInclusion {
		rules = rules.Without(lineage.CheckInclusion)
	}
	if !registry.Asset().Logged() {
		rules = rules.Without(lineage.CheckTransfer)
	}
	return ledger.Binding{
		Scope: scope, Rules: rules, Spec: contract.Spec(), Validators: o.Validators, FromBlock: o.FromBlock, Rescope: o.Rescope,
	}
}
