package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/internal/app"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// The database, and which of its deployments is meant.
var (
	dbOption = &option[string]{optionSpec{
		name: "db", placeholder: "PATH", isPath: true,
		usage:        "the ledger: a SQLite PATH, a postgres:// URL or libpq's keywords",
		shownDefault: "arcv.db",
	}, parseDatabase}
	dbTimeoutOption = &option[time.Duration]{optionSpec{
		name: "db-timeout", placeholder: "TIME",
		usage:        "the TIME after which a silent or locked database is an error",
		shownDefault: "1m",
	}, parseDuration}
	dbConnectionsOption = &option[int]{optionSpec{
		name: "db-connections", placeholder: "N",
		usage:        "at most N connections to PostgreSQL",
		shownDefault: "9",
	}, parseConnections}
	registryOption = &option[common.Address]{optionSpec{
		name: "registry", placeholder: "ADDRESS",
		usage: "the registry contract's ADDRESS",
	}, lineage.FindAddress}
	chainIDOption = &option[uint64]{optionSpec{name: "chain-id", placeholder: "ID", usage: "the ID of the registry's chain"}, parseNumber}
	networkOption = &option[chain.Network]{optionSpec{
		name: "network", placeholder: "NAME",
		usage: "a network's NAME, arc or arc-testnet, for its chain ID and public endpoint",
	}, chain.NetworkByName}

	databaseOptions = []anyOption{dbOption, dbTimeoutOption, dbConnectionsOption}
	ledgerOptions   = options(databaseOptions, []anyOption{registryOption, chainIDOption, networkOption})
)

// The node and the contract.
var (
	rpcOption = &option[string]{optionSpec{
		name: "rpc", placeholder: "URL", repeatable: true,
		usage: "a node's http(s) or ws(s) URL",
	}, urlParser("http", "https", "ws", "wss")}
	rpcRateOption = &option[float64]{optionSpec{
		name: "rpc-rate", placeholder: "N",
		usage:        "at most N calls a second to each endpoint",
		shownDefault: "2 on Arc's public one, else adapts to refusals",
	}, parseRate}
	rpcTimeoutOption = &option[time.Duration]{optionSpec{
		name: "rpc-timeout", placeholder: "TIME",
		usage:        "the TIME that one request may take",
		shownDefault: "15s",
	}, parseDuration}
	abiFieldOption = &option[string]{optionSpec{
		name: "abi-field", placeholder: "OURS=THEIRS", repeatable: true, isPair: true,
		usage: "maps a field, event or function as OURS=THEIRS, by name or position",
	}, parseName}
	statusEnumOption = &option[string]{optionSpec{
		name: "status-enum", placeholder: "NAMES", repeatable: true,
		usage:        "the NAMES of the contract's statuses, in order",
		shownDefault: "none,pending,paid,rejected",
	}, parseName}

	// endpointOptions reach a node, for a command that needs no registry there.
	endpointOptions = []anyOption{rpcOption, rpcRateOption, rpcTimeoutOption}
	nodeOptions     = []anyOption{
		rpcOption, networkOption, registryOption, chainIDOption, rpcRateOption,
		rpcTimeoutOption, abiOption, abiFieldOption, statusEnumOption,
	}
)

// Arweave.
var (
	gatewayOption = &option[string]{optionSpec{
		name: "gateway", placeholder: "URL", repeatable: true,
		usage:        "an Arweave gateway's URL; no other is then contacted",
		shownDefault: "turbo-gateway.com and arweave.net",
	}, urlParser("http", "https")}
	gatewayRateOption = &option[float64]{optionSpec{
		name: "gateway-rate", placeholder: "N",
		usage:        "at most N requests a second to each gateway",
		shownDefault: "adapts to refusals",
	}, parseRate}
	maxSizeOption = &option[int64]{optionSpec{
		name: "max-artifact-size", placeholder: "SIZE",
		usage:        "the SIZE at which a download stops with a finding",
		shownDefault: "1TiB",
	}, parseSizeLimit}
	stallTimeoutOption = &option[time.Duration]{optionSpec{
		name: "stall-timeout", placeholder: "TIME",
		usage:        "the TIME that a download may make no progress",
		shownDefault: "1m",
	}, parseDuration}
	downloadsOption = &option[int]{optionSpec{
		name: "downloads", placeholder: "N",
		usage:        "begin at most N downloads at once",
		shownDefault: "384",
	}, parseCount}
	leaseOption = &option[time.Duration]{optionSpec{
		name: "lease", placeholder: "TIME",
		usage:        "the TIME limit of a download job; on PostgreSQL, a dead process's jobs go to another soon after it",
		shownDefault: "30s",
	}, parseDuration}
	unpaidBudgetOption = &option[int64]{optionSpec{
		name: "unpaid-budget", placeholder: "SIZE",
		usage:        "the SIZE that all unpaid datasets together may download in a day",
		shownDefault: "100GiB",
	}, parseSizeLimit}

	gatewayOptions = []anyOption{gatewayOption, gatewayRateOption, maxSizeOption, stallTimeoutOption}
)

// What is indexed, and what counts as final.
var (
	finalityOption = &option[finality.Policy]{optionSpec{
		name: "finality", placeholder: "POLICY",
		usage:        "the POLICY by which a block is final: finalized, certified, safe or confirmations:N",
		shownDefault: "finalized",
	}, finality.ParsePolicy}
	quorumOption = &option[int]{optionSpec{
		name: "quorum", placeholder: "N",
		usage:        "a block is final once N endpoints have finalized it",
		shownDefault: "more than half of those that vote",
	}, parseCount}
	fromBlockOption = &option[uint64]{optionSpec{
		name: "from-block", placeholder: "N",
		usage:        "start at block N; lowering it later backfills",
		shownDefault: "the registry's deployment",
	}, parseNumber}
	noInclusionOption     = newSwitch("no-inclusion", "do not prove receipts against block hashes, for a chain with an unknown encoding")
	requireArchivedOption = newSwitch("require-archived", "call nothing final until Arweave has confirmed its artifact")
	rescopeOption         = newSwitch("rescope",
		"accept a changed chain, policy, token or ABI: read and decide everything again, and keep history")
	stalledAfterOption = &option[time.Duration]{optionSpec{
		name: "stalled-after", placeholder: "TIME",
		usage:        "the TIME after which a pending check is a finding",
		shownDefault: "the stored one, else 24h",
	}, parseDuration}
	refetchBudgetOption = &option[int64]{optionSpec{
		name: "refetch-budget", placeholder: "SIZE",
		usage:        "the SIZE a day to spend on fetching final artifacts again; 0 is none",
		shownDefault: "1GiB",
	}, parseSize}
	refetchEveryOption = &option[time.Duration]{optionSpec{
		name: "refetch-every", placeholder: "TIME",
		usage:        "the least TIME before a final artifact is fetched again",
		shownDefault: "7d",
	}, parseDuration}

	// indexingOptions are those of every command that may index.
	indexingOptions = options(nodeOptions, payoutOptions, databaseOptions,
		[]anyOption{
			finalityOption, validatorsOption, quorumOption, fromBlockOption,
			noInclusionOption, requireArchivedOption, rescopeOption, stalledAfterOption,
		},
		gatewayOptions, manifestOptions, []anyOption{downloadsOption, unpaidBudgetOption})
)

// parseDatabase keeps a mistyped URL from becoming the name of a file, with its password.
func parseDatabase(text string) (string, error) {
	if !ledger.IsPostgres(text) && urlLike.MatchString(text) {
		return "", errors.New(ledger.LocationForms)
	}
	return parseText(text)
}

func parseConnections(text string) (int, error) {
	count, err := parseCount(text)
	if err == nil && count < ledger.FewestConnections {
		return 0, fmt.Errorf("give at least %d, which run needs for its lock, indexing and its readers", ledger.FewestConnections)
	}
	return count, err
}

// config gathers the settings that the command takes, over the defaults.
func (inv *invocation) config() (app.Config, error) {
	c := app.Defaults()
	c.Logger = inv.logger
	dbOption.into(inv, &c.Store.Location)
	dbTimeoutOption.into(inv, &c.Store.Timeout)
	dbConnectionsOption.into(inv, &c.Store.Connections)
	registryOption.into(inv, &c.Registry)
	rpcRateOption.into(inv, &c.RPC.Rate)
	payableRateOption.into(inv, &c.PayableRate)
	rpcTimeoutOption.into(inv, &c.RPC.Timeout)
	gatewayRateOption.into(inv, &c.Gateways.Rate)
	maxSizeOption.into(inv, &c.Gateways.MaxSize)
	stallTimeoutOption.into(inv, &c.Gateways.Stall)
	downloadsOption.into(inv, &c.Downloads)
	leaseOption.into(inv, &c.Lease)
	unpaidBudgetOption.into(inv, &c.UnpaidBudget)
	finalityOption.into(inv, &c.Finality)
	validatorsOption.into(inv, &c.Validators)
	quorumOption.into(inv, &c.Quorum)
	noInclusionOption.into(inv, &c.NoInclusion)
	requireArchivedOption.into(inv, &c.RequireArchived)
	c.Token, c.MaxFee = tokenOption.given(inv), maxFeeOption.given(inv)
	rescopeOption.into(inv, &c.Rescope)
	stalledAfterOption.into(inv, &c.StallAfter)
	refetchBudgetOption.into(inv, &c.RefetchBudget)
	refetchEveryOption.into(inv, &c.RefetchEvery)
	c.RPC.URLs, c.ChainID, c.FromBlock = rpcOption.all(inv), chainIDOption.given(inv), fromBlockOption.given(inv)
	c.Spec, c.ABIFiles = inv.spec()
	if gateways := gatewayOption.all(inv); len(gateways) > 0 {
		c.Gateways.Gateways = gateways
	}
	if network := networkOption.given(inv); network != nil {
		if c.ChainID != nil && *c.ChainID != network.ChainID {
			return c, usagef("--network %s is chain %d, but --chain-id is %d: drop one", network.Name, network.ChainID, *c.ChainID)
		}
		if c.ChainID = &network.ChainID; len(c.RPC.URLs) == 0 {
			c.RPC.URLs = []string{network.RPC}
		}
	}
	var err error
	c.Manifests, err = inv.manifestFormats()
	return c, err
}

// nodeConfig is config for a command that needs a node and a registry.
func (inv *invocation) nodeConfig() (app.Config, error) {
	c, err := inv.config()
	if err == nil && len(c.RPC.URLs) == 0 {
		err = usagef("--rpc is missing: give a node's URL, or --network arc, or the --config file that has it")
	}
	if err == nil {
		_, err = registryOption.required(inv)
	}
	return c, err
}

func (inv *invocation) selector(config *app.Config) ledger.Selector {
	return ledger.Selector{ChainID: config.ChainID, Registry: registryOption.given(inv)}
}
