package ledger

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Settings are what other processes need to know of the indexer's configuration.
type Settings struct {
	Rules lineage.Rules `json:"rules"`
	// SwitchedOff says in words what the ABI lacks.
	SwitchedOff []string `json:"switched_off,omitempty"`
	// Events is the digest of the events by which the stored logs are named. Format 1 has none.
	Events common.Hash `json:"events"`
}

// Deployment is one registry on one chain, and how far the ledger has followed it. A nil field has no value yet.
type Deployment struct {
	lineage.Scope
	Settings
	FromBlock uint64
	// HeadBlock is the last head that a node told of, and Cursor the last block whose logs were read.
	HeadBlock *uint64
	Cursor    *finality.BlockRef
	Horizon   finality.Horizon
	// Epoch changes with each halt, rewind and rescope: what was read of final blocks before then no longer counts.
	Epoch        int64
	FeedPosition uint64

	id              int64
	completeThrough *uint64
	bookedTo        uint64
	// These are blocks' times, in Unix seconds.
	headTime, finalTime, completeTime *int64
	polledAt, progressedAt, auditedAt *time.Time
	lastFinding, reorgs               uint64
	lastScan, secondsLeft             int64
}

// Halted reports whether a finality violation stands.
func (d *Deployment) Halted() bool { return d.Horizon.Violation != nil }

// FinalBlock is the highest block that is indexed and final, or nil. Its time is 0 after a rewind.
func (d *Deployment) FinalBlock() *finality.TimedBlock {
	if d.Horizon.Final == nil {
		return nil
	}
	block := &finality.TimedBlock{BlockRef: *d.Horizon.Final}
	if d.finalTime != nil {
		block.Timestamp = *d.finalTime
	}
	return block
}

// Complete is the last block at which the audit held, or nil.
func (d *Deployment) Complete() *uint64 { return d.completeThrough }

// CompleteUntil is the time of that block, or nil.
func (d *Deployment) CompleteUntil() *time.Time { return blockTime(d.completeTime) }

// Currency is what the registry pays in.
func (d *Deployment) Currency() lineage.Currency { return d.Rules.Currency }

// RegistryHex is the registry's address in lower case.
func (d *Deployment) RegistryHex() string { return hexutil.Encode(d.Registry[:]) }

func (d *Deployment) String() string {
	return fmt.Sprintf("chain %d, registry %s", d.ChainID, d.RegistryHex())
}

func (d *Deployment) terms() plan.Terms { return plan.Terms{Rules: d.Rules, Horizon: d.Horizon} }

func blockTime(seconds *int64) *time.Time {
	if seconds == nil {
		return nil
	}
	return new(time.Unix(*seconds, 0).UTC())
}

// Deployments lists what the database holds, by chain ID and registry.
func (s *Store) Deployments(ctx context.Context) (deployments []Deployment, err error) {
	err = s.db.Read(ctx, func(db *database.Tx) error {
		deployments, err = readDeployments(db, selectAllDeployments)
		return err
	})
	return deployments, err
}

// Spec is the ABI that the deployment is read with.
func (s *Snapshot) Spec() (spec bindings.Spec, err error) {
	var encoded []byte
	if err := s.db.Get(&encoded, `SELECT abi FROM ledger_deployments WHERE id = $1`, s.id); err != nil {
		return spec, err
	}
	err = json.Unmarshal(encoded, &spec)
	return spec, err
}

// Contract fits the deployment's stored ABI.
func (s *Snapshot) Contract() (*bindings.Contract, error) {
	spec, err := s.Spec()
	if err != nil {
		return nil, err
	}
	return bindings.Fit(spec)
}

// logReader is a contract that names logs as the stored ones are named. It need not be the stored ABI in other ways.
func (s *Snapshot) logReader() (*bindings.Contract, error) {
	if contract := s.ledger.contract.Load(); contract != nil && contract.EventsDigest() == s.Settings.Events {
		return contract, nil
	}
	contract, err := s.Contract()
	if err == nil {
		s.ledger.contract.Store(contract)
	}
	return contract, err
}
