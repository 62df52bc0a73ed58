package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/indexer"
	"github.com/arcv-indexer/arcv-indexer/internal/advice"
	"github.com/arcv-indexer/arcv-indexer/internal/jobs"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

// Engine is one deployment, connected to its chain, its gateways and its ledger.
// Sync and Run drive its parts; a test may also step them one by one.
type Engine struct {
	Ledger      *ledger.Ledger
	Indexer     *indexer.Indexer
	ChainChecks *jobs.ChainChecks
	Downloads   jobs.Downloads
	Upkeep      jobs.Upkeep

	config   Config
	store    *ledger.Store
	node     *connection
	gateways *arweave.Client
	// progress is the indexer's last, and reachedHead is closed when it has first caught up.
	progress    atomic.Pointer[indexer.Progress]
	reachedHead chan struct{}
}

// Open connects, migrates the database and binds the deployment. It refuses a ledger from another scope.
func Open(ctx context.Context, config Config) (_ *Engine, err error) {
	e := &Engine{config: config, reachedHead: make(chan struct{})}
	defer func() {
		if err != nil {
			e.Close()
		}
	}()
	if e.gateways, err = config.OpenGateways(); err != nil {
		return nil, err
	}
	if err := config.checkLocally(ctx); err != nil {
		return nil, err
	}
	// The node comes before the migration, so that a mistyped address leaves no empty database behind.
	if e.node, err = connect(ctx, &config); err != nil {
		return nil, e.explainMissingContract(ctx, err)
	}
	config.Store.Access = ledger.Migrate
	if e.store, err = ledger.Open(ctx, config.Store); err != nil {
		return nil, err
	}
	return e, e.bind(ctx)
}

// Close ends every connection.
func (e *Engine) Close() {
	if e.gateways != nil {
		e.gateways.Close()
	}
	if e.node != nil {
		e.node.Close()
	}
	if e.store != nil {
		// Everything that counts has been committed.
		_ = e.store.Close()
	}
}

// explainMissingContract adds the likely cause if the ledger has indexed this very registry before.
func (e *Engine) explainMissingContract(ctx context.Context, err error) error {
	if !errors.Is(err, ErrSettings) {
		return err
	}
	s, openErr := ledger.Open(ctx, e.config.Store)
	if openErr != nil {
		return err
	}
	defer s.Close()
	if _, findErr := s.Find(ctx, ledger.Selector{Registry: &e.config.Registry}); findErr != nil {
		return err
	}
	return fmt.Errorf("%w; the ledger has indexed it before, so this may be another chain, such as a restarted anvil", err)
}

// findKnown finds what a store holds of a deployment: its row and its ABI. The row is nil if there is none.
func findKnown(ctx context.Context, s *ledger.Store, selector ledger.Selector) (known *ledger.Deployment, spec bindings.Spec, err error) {
	l, err := s.Find(ctx, selector)
	if choice, ok := errors.AsType[*ledger.ChoiceError](err); ok && !choice.Ambiguous {
		return nil, spec, nil
	} else if err != nil {
		return nil, spec, err
	}
	err = l.View(ctx, func(s *ledger.Snapshot) (err error) {
		known = &s.Deployment
		spec, err = s.Spec()
		return err
	})
	return known, spec, err
}

func (e *Engine) bind(ctx context.Context) error {
	config, identity := &e.config, e.node.Identity()
	known, storedSpec, err := findKnown(ctx, e.store, ledger.Selector{ChainID: &identity.ChainID, Registry: &config.Registry})
	if err != nil {
		return err
	}
	if known == nil && !e.node.poller.Several() {
		// One false answer must not begin a deployment on a chain that is not there. Several endpoints check each other.
		if err := e.node.CheckIdentity(ctx); err != nil {
			return err
		}
	}
	contract, err := config.indexedContract(storedSpec)
	if err != nil {
		return err
	}
	registry := chain.Registry{Client: e.node.Client, Address: config.Registry, Contract: contract}
	if registry.Token, err = config.PaysIn(ctx, e.node.Client, known); err != nil {
		return err
	}
	fromBlock, err := e.fromBlock(ctx, registry, known)
	if err != nil {
		return err
	}
	options := config.Options(known)
	if err := options.CheckValidators(identity.ChainID, known); err != nil {
		return WrongSettings(err)
	}
	options.FromBlock = fromBlock
	binding := options.Binding(registry)
	if config.AdjustRules != nil {
		config.AdjustRules(&binding.Rules)
	}
	e.Ledger, err = e.store.Bind(ctx, binding)
	if err != nil {
		return err
	}

	if known != nil {
		logChangedRules(config.Logger, known.Rules, binding.Rules)
	}

	evidence := verifier.NewChain(registry, binding.Rules)
	evidence.Advise = advice.Add
	e.progress.Store(&indexer.Progress{})
	reachHead := sync.OnceFunc(func() { close(e.reachedHead) })
	e.Indexer = indexer.New(indexer.Config{
		Registry: registry, Ledger: e.Ledger, Poller: e.node.poller, Blocks: evidence, Logger: config.Logger,
		OnProgress: func(progress indexer.Progress) {
			if e.progress.Store(&progress); progress.CaughtUp {
				reachHead()
			}
		},
	})
	e.ChainChecks = jobs.NewChainChecks(e.Indexer, evidence)
	e.Downloads = config.downloads(e.gateways)
	e.Upkeep = jobs.Upkeep{
		Ledger: e.Ledger, RefetchBudget: config.RefetchBudget, RefetchEvery: config.RefetchEvery, StallAfter: options.StallAfter,
	}
	return nil
}

// logChangedRules tells of the settings that change statuses and findings with no --rescope, for every process on the ledger.
func logChangedRules(logger *slog.Logger, was, is lineage.Rules) {
	if was.ListsArePlain != is.ListsArePlain {
		logger.Warn("--manifest-format has changed the ledger's setting, so datasets that list files were decided again",
			"lists_are_plain", is.ListsArePlain)
	}
	if was.Mapping.ID() != is.Mapping.ID() {
		logger.Warn("--manifest-format or --manifest-field has changed the ledger's formats, so some artifacts are read again",
			"was", was.Mapping.Formats, "now", is.Mapping.Formats)
	}
	if was.Currency.Address != is.Currency.Address {
		logger.Warn("--token has changed the ledger's currency, so every payment and movement is read again",
			"currency", lineage.CurrencyName(is.Currency.Address))
	}
	if was.MaxFee != is.MaxFee {
		logger.Warn("--max-fee has changed the ledger's setting, so payments and the books are decided again",
			"was", was.MaxFee.String(), "now", is.MaxFee.String())
	}
	if was.StallAfter != is.StallAfter {
		logger.Warn("--stalled-after has changed the ledger's setting", "was", was.StallAfter.String(), "now", is.StallAfter.String())
	}
}

func (c *Config) downloads(gateways *arweave.Client) jobs.Downloads {
	return jobs.Downloads{
		Artifacts: verifier.NewArtifacts(gateways), Places: c.Downloads, Lease: c.Lease, UnpaidBudget: c.UnpaidBudget, Logger: c.Logger,
	}
}

func (e *Engine) fromBlock(ctx context.Context, registry chain.Registry, known *ledger.Deployment) (uint64, error) {
	head, given := e.node.Head.Number, e.config.FromBlock
	resuming := known != nil && e.node.Identity().MayHaveGenesis(known.Genesis)
	switch {
	case given != nil && *given > head && !resuming:
		return 0, WrongSettings(fmt.Errorf("--from-block %d is beyond the head, block %d: "+
			"give the block in which the registry was deployed, or leave it out", *given, head))
	case given != nil:
		return *given, nil
	case resuming:
		return known.FromBlock, nil
	}
	block, found, err := indexer.DeploymentBlock(ctx, registry, head)
	if err == nil && !found {
		e.config.Logger.Warn("no endpoint keeps the old state needed to find the registry's deployment, so all blocks are read; "+
			"--from-block would skip those before it",
			"blocks", head, "calls", head/e.node.LogSpan()+1)
	}
	return block, err
}
