package simulation

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/postgres"
	"github.com/arcv-indexer/arcv-indexer/anvil/simulation/model"
	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/internal/app"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

// setup is what stays the same throughout a story.
type setup struct {
	seed     uint64
	postgres bool
	// off is a check to switch off, or empty.
	off lineage.CheckName

	node genchain.Config
	// policy is a tag, or else confirmations count. With instant, the tag follows the head, as on Arc.
	policy        string
	confirmations uint64
	instant       bool
	fromDeploy    bool
	// misbehaviour is the percentage of the contract's calls that break its rules.
	misbehaviour int
	// treasury is the percentage of its calls that move money for no dataset.
	treasury int
	// lacksGetters are left out of the ABI.
	lacksGetters []string
}

// simulation is one story. Only one goroutine acts on it at a time: the engine's requests come one by one.
type simulation struct {
	setup
	truth
	t      *testing.T
	ctx    context.Context
	random *rand.Rand
	clock  atomic.Int64

	deployed  uint64
	artifacts []model.Artifact
	hosts     gateway.Transport
	endpoints []*endpoint
	gateways  []*gateway.Gateway

	config app.Config
	engine *app.Engine
	folder string
	// ledger is as the last step left it.
	ledger shown

	connecting, stepping bool
	interruption         *interruption
	requests             int

	// violated is set once a final block was replaced, and unaware while the indexer cannot be expected to know.
	violated, unaware                      bool
	doubted                                map[uint64]bool
	forgedLogs, garbledLogs, prunedHistory bool
	staleBlocks                            bool
	falseAnswers                           int
	// falselyTraced has the transactions of which a false trace was served. balanceWithheld is set once
	// a node may have refused or falsified the balance that would expose one.
	falselyTraced   map[common.Hash]bool
	balanceWithheld bool

	story   []string
	failure *failure
}

// breach is a way in which a story can fail.
type breach string

const (
	wronglyFinal breach = "wrongly final"
	silentGap    breach = "missing in silence"
	hiddenLoss   breach = "money lost in silence"
	falseAlarm   breach = "false alarm"
	inconsistent breach = "the ledger does not follow from its facts"
	gaveUp       breach = "the engine gave up"
	neverHealed  breach = "not healed"
	brokenStory  breach = "the story could not go on"
)

type failure struct {
	breach breach
	detail string
}

// play tells a story in a world of its own, up to its first failure. It runs on synctest's clock,
// so the engine's pauses, rates and cooldowns take no time and are the same on every run.
func play(t *testing.T, setup setup, story func(*simulation)) *simulation {
	s := &simulation{setup: setup, t: t, random: rand.New(rand.NewPCG(setup.seed, 1)), doubted: map[uint64]bool{}}
	s.falselyTraced = map[common.Hash]bool{}
	// The first database may start a PostgreSQL server, which must outlive the story's clock.
	location := s.newDatabase()
	synctest.Test(t, func(t *testing.T) {
		s.ctx = t.Context()
		var playing sync.WaitGroup
		playing.Go(func() {
			defer s.close()
			s.build(location)
			story(s)
		})
		playing.Wait()
	})
	return s
}

// failf ends the story: at once, or in the middle of a step when that returns.
func (s *simulation) failf(b breach, format string, args ...any) {
	if s.failure == nil {
		s.failure = &failure{b, fmt.Sprintf(format, args...)}
	}
	if !s.stepping {
		runtime.Goexit()
	}
}

func (s *simulation) must(err error) {
	if err != nil {
		s.failf(brokenStory, "%v", err)
	}
}

func (s *simulation) tell(format string, args ...any) {
	s.story = append(s.story, fmt.Sprintf(format, args...))
}

func (s *simulation) report() {
	s.t.Helper()
	if s.failure != nil {
		s.t.Errorf("%s\n\nseed %d: %s: %s", strings.Join(s.story, "\n"), s.seed, s.failure.breach, s.failure.detail)
	}
}

func (s *simulation) build(location string) {
	s.tell("%+v", s.setup)
	s.chain, s.deployed = genchain.New(s.node), s.node.DeployBlock
	s.blocks, s.served = map[common.Hash]*model.Block{}, map[*model.Block]*genchain.Block{}
	for height := range s.deployed + 1 {
		s.record(s.chain.Block(height), nil)
	}
	s.final = s.head.At(0)
	s.headMoved()

	uploads := gateway.New()
	s.gateways = []*gateway.Gateway{uploads, uploads.Mirror()}
	s.hosts = gateway.Transport{"gateway-a.test": s.gateways[0], "gateway-b.test": s.gateways[1]}
	s.endpoints = []*endpoint{s.newEndpoint("node-a.test"), s.newEndpoint("node-b.test")}
	s.clock.Store(s.head.Time.UnixNano())
	s.configure(location)
	s.engine = s.open(location)
}

func (s *simulation) configure(location string) {
	c := app.Defaults()
	c.Registry, c.Downloads, c.RefetchEvery = s.chain.Registry(), 1, time.Hour
	// Requests go one by one, so that their order follows from the seed. Little patience keeps the steps short.
	if s.takesFees() {
		c.MaxFee = new(maxFee)
	}
	c.RPC = chain.Config{
		URLs:      []string{"http://node-a.test", "http://node-b.test"},
		Transport: s.hosts, Concurrency: 1, Patience: time.Nanosecond,
	}
	c.Gateways = arweave.Config{
		Gateways:  []string{"http://gateway-a.test", "http://gateway-b.test"},
		Transport: s.hosts, ParallelShards: 1,
	}
	c.Spec.ABI = s.abi()
	c.Store.Now = func() time.Time { return time.Unix(0, s.clock.Load()) }
	c.Store.Location = location
	if s.fromDeploy {
		c.FromBlock = &s.deployed
	}
	if s.off != "" {
		c.AdjustRules = func(rules *lineage.Rules) { rules.Off = append(rules.Off, s.off) }
	}
	policy := s.policy
	if s.confirmations > 0 {
		policy = fmt.Sprint("confirmations:", s.confirmations)
	}
	var err error
	c.Finality, err = finality.ParsePolicy(policy)
	s.must(err)
	s.config = c
}

func (s *simulation) close() {
	if s.engine != nil {
		s.engine.Close()
	}
	for _, e := range s.endpoints {
		e.proxy.Close()
	}
	if err := os.RemoveAll(s.folder); err != nil {
		s.t.Error(err)
	}
}

// newFolder is in memory where that is possible, since every commit waits for the disk.
func newFolder() (string, error) {
	if folder, err := os.MkdirTemp("/dev/shm", "arcv-simulation"); err == nil {
		return folder, nil
	}
	return os.MkdirTemp("", "arcv-simulation")
}

// template is an empty, migrated SQLite file.
var template = sync.OnceValues(func() ([]byte, error) {
	folder, err := newFolder()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "template.db")
	s, err := ledger.Open(context.Background(), ledger.Config{Location: path, Access: ledger.Migrate})
	if err != nil {
		return nil, err
	}
	if err := s.Close(); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
})

func (s *simulation) newDatabase() string {
	if s.postgres {
		return postgres.NewDatabase(s.t)
	}
	path, err := s.newSQLiteFile()
	if err != nil {
		s.t.Fatal(err)
	}
	return path
}

func (s *simulation) newSQLiteFile() (string, error) {
	content, err := template()
	if err != nil {
		return "", err
	}
	if s.folder == "" {
		if s.folder, err = newFolder(); err != nil {
			return "", err
		}
	}
	path := filepath.Join(s.folder, fmt.Sprintf("%d.db", len(s.story)))
	return path, os.WriteFile(path, content, 0o600)
}

func (s *simulation) chance(percent int) bool { return s.random.IntN(100) < percent }

func (s *simulation) between(low, high uint64) uint64 { return low + s.random.Uint64N(high-low+1) }

func pick[T any](s *simulation, choices ...T) T { return choices[s.random.IntN(len(choices))] }
