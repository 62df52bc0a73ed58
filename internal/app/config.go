// Package app wires the parts into the things that a process does: Sync, Run, Serve, Work and Migrate.
// It also opens the clients that the other commands are given.
package app

import (
	"cmp"
	"errors"
	"log/slog"
	"time"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/indexer"
	"github.com/arcv-indexer/arcv-indexer/internal/doctor"
	"github.com/arcv-indexer/arcv-indexer/internal/jobs"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/validators"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

// ErrSettings marks an error that the user mends by changing a setting.
var ErrSettings = errors.New("wrong settings")

// Config is every setting of a process. Start from Defaults.
type Config struct {
	Store    ledger.Config
	RPC      chain.Config
	Gateways arweave.Config

	Registry common.Address
	// ChainID is the chain that the endpoints must be on, or nil for any.
	ChainID *uint64
	// Spec's empty parts are taken from the stored deployment, unless it has an ABI.
	Spec bindings.Spec
	// ABIFiles has the path of each of its ABIs, for the doctor's suggestions.
	ABIFiles []string
	// FromBlock is nil to find the deployment block.
	FromBlock *uint64

	Finality finality.Policy
	// Validators is nil to keep the ledger's set, or else to take the chain's genesis set.
	Validators *validators.Set
	// Quorum is how many endpoints must have finalized a block, or 0 for more than half of those that vote.
	Quorum          int
	NoInclusion     bool
	RequireArchived bool
	Rescope         bool
	// Manifests is nil, and StallAfter 0, to keep the ledger's setting. Unlike those above they are no part of its scope,
	// so a process that left them out would otherwise decide every dataset again.
	Manifests *ManifestFormats
	// Token and MaxFee are nil to keep the ledger's setting too. The zero address is the chain's own coin.
	Token  *common.Address
	MaxFee *lineage.Fee
	// StallAfter is how long a check may be pending before it is a finding.
	StallAfter time.Duration

	Downloads     int
	Lease         time.Duration
	UnpaidBudget  int64
	RefetchBudget int64
	RefetchEvery  time.Duration

	// PayableRate is the RPC calls a second that the API may spend on payable, or 0 for a part of the endpoint's rate.
	PayableRate float64

	Logger *slog.Logger
	// AdjustRules lets a test change the rules, as the simulation does to switch off a check. It is nil in the binary.
	AdjustRules func(*lineage.Rules)
}

// ManifestFormats is the one setting that says how artifacts are read. Its fields are as in lineage.Rules.
type ManifestFormats struct {
	ListsArePlain bool
	Mapping       lineage.Mapping
}

// Defaults is the configuration with no flag given.
func Defaults() Config {
	return Config{
		Store:     ledger.Config{Location: "arcv.db", Timeout: ledger.DefaultTimeout, Connections: ledger.DefaultConnections},
		Gateways:  arweave.Config{Gateways: arweave.DefaultGateways, MaxSize: arweave.DefaultMaxSize, Stall: arweave.DefaultStall},
		Downloads: jobs.DefaultDownloads, Lease: jobs.DefaultLease, UnpaidBudget: jobs.DefaultUnpaidBudget,
		RefetchBudget: jobs.DefaultRefetchBudget, RefetchEvery: jobs.DefaultRefetchEvery,
		Logger: slog.New(slog.DiscardHandler),
	}
}

// Contract fits the ABI that the flags give, or where they give none the stored one.
func (c *Config) Contract(stored bindings.Spec) (*bindings.Contract, error) {
	spec := c.Spec
	if spec.ABI == nil {
		spec.ABI, spec.Upgrades = stored.ABI, stored.Upgrades
		if len(spec.Fields) == 0 {
			spec.Fields = stored.Fields
		}
		if len(spec.StatusEnum) == 0 {
			spec.StatusEnum = stored.StatusEnum
		}
	}
	contract, err := bindings.Fit(spec)
	return contract, WrongSettings(err)
}

// indexedContract is Contract for a process that decides settlements, and so must know the reward, and which version a log is of.
func (c *Config) indexedContract(stored bindings.Spec) (*bindings.Contract, error) {
	contract, err := c.Contract(stored)
	if err != nil {
		return nil, err
	}
	return contract, WrongSettings(cmp.Or(contract.CheckVersions(), contract.CheckReward()))
}

// Options say how these settings follow a registry. known is what a ledger already holds of it, or nil.
func (c *Config) Options(known *ledger.Deployment) indexer.Options {
	var stored lineage.Rules
	if known != nil {
		stored = known.Rules
	}
	manifests := cmp.Or(c.Manifests, &ManifestFormats{stored.ListsArePlain, stored.Mapping})
	return indexer.Options{
		Finality:        c.Finality,
		Validators:      c.Validators,
		Quorum:          c.Quorum,
		NoInclusion:     c.NoInclusion,
		RequireArchived: c.RequireArchived,
		ListsArePlain:   manifests.ListsArePlain,
		Mapping:         manifests.Mapping,
		MaxFee:          *cmp.Or(c.MaxFee, &stored.MaxFee),
		StallAfter:      cmp.Or(c.StallAfter, stored.StallAfter, indexer.DefaultStallAfter),
		Rescope:         c.Rescope,
	}
}

// ReadingRules say how a command that only asks reads artifacts: by the settings, and where they are silent by the ledger's.
func (c *Config) ReadingRules(known *ledger.Deployment) lineage.Rules {
	options := c.Options(known)
	return lineage.Rules{ListsArePlain: options.ListsArePlain, Mapping: options.Mapping}
}

// Doctor is these settings as the doctor takes them.
func (c *Config) Doctor() doctor.Config {
	return doctor.Config{
		Store: c.Store, RPC: c.RPC, Gateways: c.Gateways,
		Registry: c.Registry, ChainID: c.ChainID, FromBlock: c.FromBlock, Spec: c.Spec, ABIFiles: c.ABIFiles,
		Settings: c, Logger: c.Logger,
	}
}

// settingsError is ErrSettings with its own words.
type settingsError struct{ error }

func (e settingsError) Unwrap() []error { return []error{e.error, ErrSettings} }

// WrongSettings marks err as ErrSettings, and leaves its text as it is.
func WrongSettings(err error) error {
	if err == nil {
		return nil
	}
	return settingsError{err}
}
