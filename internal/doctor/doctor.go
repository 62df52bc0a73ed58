// Package doctor tries everything that indexing depends on, and says what to change. It writes nothing.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/indexer"
	"github.com/arcv-indexer/arcv-indexer/internal/advice"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

// Config is what indexing would be started with. The doctor opens each part itself, since that is what it tests.
type Config struct {
	Store    ledger.Config
	RPC      chain.Config
	Gateways arweave.Config

	Registry common.Address
	// ChainID and FromBlock are nil unless they were given. Spec is as it was given, without the ledger's.
	ChainID, FromBlock *uint64
	Spec               bindings.Spec
	// ABIFiles has the path of each ABI that was given, for suggestions to repeat.
	ABIFiles []string
	// OnlyContract leaves out the tests of endpoints and gateways, which are slow and suggest no setting.
	OnlyContract bool

	Settings Settings
	Logger   *slog.Logger
}

// Settings makes of the remaining settings what indexing would make of them.
type Settings interface {
	// Contract fits the ABI that was given, or else the stored one.
	Contract(stored bindings.Spec) (*bindings.Contract, error)
	// Options say how the registry is followed. known is what the ledger holds of it, or nil.
	Options(known *ledger.Deployment) indexer.Options
	// PaysIn is the token that the registry is taken to pay in, or zero.
	PaysIn(ctx context.Context, node *chain.Client, known *ledger.Deployment) (lineage.Currency, error)
	// CheckQuorum refuses a quorum that the endpoints could never meet.
	CheckQuorum() error
}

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
	// Suggestions hold these two and every other setting for which a better value was found.
	Suggestions []Suggestion `json:"suggestions"`
	// Upgrades are those among the logs that were sampled.
	Upgrades lineage.Upgrades `json:"upgrades"`
}

// section collects the observations of one subject.
type section struct {
	subject, target string
	observations    []Observation
}

// note records an observation. An error among the arguments is shown with its next step.
func (s *section) note(name string, result Grade, format string, args ...any) {
	for i, arg := range args {
		if err, ok := arg.(error); ok {
			args[i] = advice.Add(err)
		}
	}
	s.observations = append(s.observations, Observation{s.subject, s.target, name, result, fmt.Sprintf(format, args...)})
}

func (s *section) ok(name, format string, args ...any)   { s.note(name, GradeOK, format, args...) }
func (s *section) warn(name, format string, args ...any) { s.note(name, GradeWarn, format, args...) }
func (s *section) fail(name, format string, args ...any) { s.note(name, GradeFail, format, args...) }
func (s *section) skip(name, format string, args ...any) { s.note(name, GradeSkipped, format, args...) }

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
	options  indexer.Options
	token    lineage.Currency

	// soundPayment is the newest that was not found to lack its money, or nil.
	soundPayment *lineage.Event

	registry, abi, database section
}

// Diagnose tries everything that indexing depends on, going on past failures. It writes nothing.
func Diagnose(ctx context.Context, config Config) (Diagnosis, error) {
	d := &doctor{
		Diagnosis: Diagnosis{Suggestions: []Suggestion{}, Upgrades: lineage.Upgrades{}},
		config:    &config,
		registry:  section{subject: "contract", target: hexutil.Encode(config.Registry[:])},
		abi:       section{subject: "abi"},
		database:  section{subject: "database"},
	}
	defer d.dial(ctx)()
	if s := d.openDatabase(ctx); s != nil {
		defer s.Close()
	}
	d.options = config.Settings.Options(d.known)
	d.fitABI()
	found := &sample{}
	deployed := d.findContract()
	if deployed {
		d.guessFields(ctx)
	}
	if deployed && d.contract != nil {
		found = d.examineHistory(ctx)
		if d.findToken(ctx) {
			d.examinePayouts(ctx, found)
		}
	}
	var gateways []Observation
	if !config.OnlyContract {
		d.examineEndpoints(ctx, found)
		gateways = d.examineGateways(ctx, found)
	}
	d.examineScope(ctx)

	for _, e := range d.endpoints {
		d.Checks = append(d.Checks, e.observations...)
	}
	d.Checks = slices.Concat(d.Checks, d.registry.observations, d.abi.observations, gateways, d.database.observations)
	d.OK = !slices.ContainsFunc(d.Checks, func(o Observation) bool { return o.Result == GradeFail })
	return d.Diagnosis, ctx.Err()
}

func (d *doctor) openDatabase(ctx context.Context) *ledger.Store {
	config := d.config.Store
	config.Access = ledger.Read
	s, err := ledger.Open(ctx, config)
	if errors.Is(err, ledger.ErrNoLedger) {
		if _, err := os.Stat(filepath.Dir(config.Location)); err != nil && !ledger.IsPostgres(config.Location) {
			d.database.fail("schema", "%v: create that folder, or give another --db", err)
		} else {
			d.database.ok("schema", "there is no ledger yet: sync or run will create it, if they may write there")
		}
		return nil
	} else if err != nil {
		d.database.fail("schema", "%v", err)
		return nil
	}
	d.database.target = s.Name()
	d.database.ok("schema", "it is this release's")
	if err := s.CheckSessions(ctx); err != nil {
		d.database.fail("lock", "%v", err)
	}

	selector := ledger.Selector{ChainID: d.config.ChainID, Registry: &d.config.Registry}
	if d.node != nil {
		selector.ChainID = new(d.node.Identity().ChainID)
	}
	if err := d.findDeployment(ctx, s, selector); err != nil {
		d.database.fail("scope", "%v", err)
	}
	return s
}

func (d *doctor) findDeployment(ctx context.Context, store *ledger.Store, selector ledger.Selector) error {
	found, err := store.Find(ctx, selector)
	if choice, ok := errors.AsType[*ledger.ChoiceError](err); ok && !choice.Ambiguous {
		d.database.ok("scope", "this deployment is new to it")
		return nil
	} else if err != nil {
		return err
	}
	return found.View(ctx, func(s *ledger.Snapshot) (err error) {
		if d.stored, err = s.Spec(); err == nil {
			d.ledger, d.known = found, &s.Deployment
		}
		return err
	})
}

func (d *doctor) examineScope(ctx context.Context) {
	if d.ledger == nil {
		return
	}
	if d.node == nil || d.contract == nil {
		d.database.skip("scope", "it takes a working endpoint and ABI to compare")
		return
	}
	registry := chain.Registry{Client: d.node.Client, Address: d.config.Registry, Contract: d.contract, Token: d.token}
	scope := d.options.Binding(registry).Scope
	switch err := d.ledger.View(ctx, func(s *ledger.Snapshot) error { return s.Admits(scope, d.contract) }); {
	case errors.Is(err, lineage.ErrScopeChanged) && d.options.Rescope:
		d.database.warn("scope", "it has changed, so --rescope will read and decide everything again")
	case err != nil:
		d.database.fail("scope", "%v", err)
	case d.known.Halted():
		d.database.fail("scope", "indexing is halted on a finality violation: see `arcv-indexer findings`")
	default:
		d.database.ok("scope", "indexing can resume with these settings")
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
	if d.contract, err = d.config.Settings.Contract(d.stored); err != nil {
		d.abi.fail("fit", "%v", err)
		return
	}
	d.abi.ok("fit", "it has the events and the getter that indexing needs")
	if err := d.contract.CheckReward(); err != nil {
		d.abi.fail("reward", "%v", err)
	}
	for _, off := range d.contract.SwitchedOff() {
		d.abi.warn("switched_off", "%s", off)
	}
}

func (d *doctor) findContract() bool {
	switch {
	case d.node == nil:
		d.registry.skip("code", "no endpoint works, so neither the contract nor its logs can be read")
	case !d.node.hasContract:
		d.registry.fail("code",
			"there is no contract here on chain %d, as of block %d: check --registry, and that --rpc is the right chain and in sync",
			d.node.Identity().ChainID, d.node.head.Number)
	default:
		d.registry.ok("code", "a contract is deployed here")
		return true
	}
	return false
}
