package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/internal/advice"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Grade is how one of the doctor's tests ended.
type Grade string

// The grades. Indexing works despite a warning, only more slowly or with less to go on.
const (
	GradeOK      Grade = "ok"
	GradeWarn    Grade = "warn"
	GradeFail    Grade = "fail"
	GradeSkipped Grade = "skipped"
)

// Observation is one test of one subject. The detail of a warning or failure says what to change.
type Observation struct {
	// Subject is "rpc", "contract", "abi", "gateway", "artifact" or "database". Target tells several of a kind apart.
	Subject string `json:"subject"`
	Target  string `json:"target"`
	Name    string `json:"name"`
	Result  Grade  `json:"result"`
	Detail  string `json:"detail"`
}

// Diagnosis is all that the doctor found.
type Diagnosis struct {
	OK     bool          `json:"ok"`
	Checks []Observation `json:"checks"`
	// StatusEnum and FromBlock are the values to use, where those given are wrong or missing. Otherwise they are nil.
	StatusEnum *string `json:"suggested_status_enum"`
	FromBlock  *uint64 `json:"suggested_from_block"`
}

// notebook collects the observations of one subject.
type notebook struct {
	subject, target string
	observations    []Observation
}

// note records an observation. An error among the arguments is shown with its next step.
func (n *notebook) note(name string, result Grade, format string, args ...any) {
	for i, arg := range args {
		if err, ok := arg.(error); ok {
			args[i] = advice.Add(err)
		}
	}
	n.observations = append(n.observations, Observation{n.subject, n.target, name, result, fmt.Sprintf(format, args...)})
}

// doctor is an examination under way. Each part is nil until it is known to work.
type doctor struct {
	Diagnosis
	config    *Config
	endpoints []*endpoint
	// node is the first endpoint that is on the right chain, and has the contract if any has.
	node     *endpoint
	ledger   *ledger.Ledger
	known    *ledger.Deployment
	stored   bindings.Spec
	contract *bindings.Contract

	registry, abi, database notebook
}

// Diagnose tries everything that indexing depends on, going on past failures. It writes nothing.
func Diagnose(ctx context.Context, config Config) (Diagnosis, error) {
	d := &doctor{
		config:   &config,
		registry: notebook{subject: "contract", target: hexutil.Encode(config.Registry[:])}, abi: notebook{subject: "abi"}, database: notebook{subject: "database"},
	}
	defer d.dial(ctx)()
	if s := d.openDatabase(ctx); s != nil {
		defer s.Close()
	}
	d.fitABI()
	found := &sample{}
	if d.findContract() && d.contract != nil {
		found = d.examineHistory(ctx)
	}
	d.examineEndpoints(ctx, found)
	d.examineScope(ctx)

	for _, e := range d.endpoints {
		d.Checks = append(d.Checks, e.observations...)
	}
	d.Checks = slices.Concat(d.Checks, d.registry.observations, d.abi.observations, examineGateways(ctx, &config, found), d.database.observations)
	d.OK = !slices.ContainsFunc(d.Checks, func(o Observation) bool { return o.Result == GradeFail })
	return d.Diagnosis, ctx.Err()
}

func (d *doctor) openDatabase(ctx context.Context) *ledger.Store {
	config := d.config.Store
	config.Access = ledger.Read
	s, err := ledger.Open(ctx, config)
	if errors.Is(err, ledger.ErrNoLedger) {
		if _, err := os.Stat(filepath.Dir(config.Location)); err != nil && !ledger.IsPostgres(config.Location) {
			d.database.note("schema", GradeFail, "%v: create that folder, or give another --db", err)
		} else {
			d.database.note("schema", GradeOK, "there is no ledger yet: sync or run will create it, if they may write there")
		}
		return nil
	} else if err != nil {
		d.database.note("schema", GradeFail, "%v", err)
		return nil
	}
	d.database.target = s.Name()
	d.database.note("schema", GradeOK, "it is this release's")
	if err := s.CheckSessions(ctx); err != nil {
		d.database.note("lock", GradeFail, "%v", err)
	}

	selector := ledger.Selector{ChainID: d.config.ChainID, Registry: &d.config.Registry}
	if d.node != nil {
		selector.ChainID = new(d.node.Identity().ChainID)
	}
	if d.known, d.stored, err = findKnown(ctx, s, selector); err != nil {
		d.database.note("scope", GradeFail, "%v", err)
	} else if d.known == nil {
		d.database.note("scope", GradeOK, "this deployment is new to it")
	} else {
		d.ledger = s.Ledger(d.known)
	}
	return s
}

func (d *doctor) examineScope(ctx context.Context) {
	if d.ledger == nil {
		return
	}
	if d.node == nil || d.contract == nil {
		d.database.note("scope", GradeSkipped, "it takes a working endpoint and ABI to compare")
		return
	}
	registry := chain.Registry{Client: d.node.Client, Address: d.config.Registry, Contract: d.contract}
	scope := d.config.binding(registry, 0).Scope
	switch err := d.ledger.View(ctx, func(s *ledger.Snapshot) error { return s.Admits(scope, d.contract) }); {
	case errors.Is(err, lineage.ErrScopeChanged) && d.config.Rescope:
		d.database.note("scope", GradeWarn, "it has changed, so --rescope will read and decide everything again")
	case err != nil:
		d.database.note("scope", GradeFail, "%v", err)
	case d.known.Halted():
		d.database.note("scope", GradeFail, "indexing is halted on a finality violation: see `arcv-indexer findings`")
	default:
		d.database.note("scope", GradeOK, "indexing can resume with these settings")
	}
}

func (d *doctor) fitABI() {
	switch {
	case d.config.Spec.ABI != nil:
		d.abi.target = "from --abi"
	case d.stored.ABI != nil:
		d.abi.target = "from the ledger"
	default:
		d.abi.target = "built in"
	}
	var err error
	if d.contract, err = d.config.Contract(d.stored); err != nil {
		d.abi.note("fit", GradeFail, "%v", err)
		return
	}
	d.abi.note("fit", GradeOK, "it has the events and the getter that indexing needs")
	if err := d.contract.CheckReward(); err != nil {
		d.abi.note("reward", GradeFail, "%v", err)
	}
	for _, off := range d.contract.SwitchedOff() {
		d.abi.note("switched_off", GradeWarn, "%s", off)
	}
}

func (d *doctor) findContract() bool {
	switch {
	case d.node == nil:
		d.registry.note("code", GradeSkipped, "no endpoint works, so neither the contract nor its logs can be read")
	case !d.node.hasContract:
		d.registry.note("code", GradeFail, "there is no contract here on chain %d, as of block %d: check --registry, and that --rpc is the right chain and in sync",
			d.node.Identity().ChainID, d.node.head.Number)
	default:
		d.registry.note("code", GradeOK, "a contract is deployed here")
		return true
	}
	return false
}
