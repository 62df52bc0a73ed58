package ledger

import (
	"database/sql"
	"time"

	"github.com/ethereum/go-ethereum/common"
)

// Status is how far a deployment has come, as `status` and /v1/status show it.
type Status struct {
	ChainID  uint64         `json:"chain_id"`
	Registry common.Address `json:"registry"`
	Finality string         `json:"finality"`
	Halted   bool           `json:"halted"`

	FromBlock       uint64  `json:"from_block"`
	HeadBlock       *uint64 `json:"head_block"`
	IndexedBlock    *uint64 `json:"indexed_block"`
	FinalBlock      *uint64 `json:"final_block"`
	CompleteThrough *uint64 `json:"complete_through"`
	// SecondsLeft estimates the time until indexing reaches the head.
	SecondsLeft int64  `json:"seconds_left"`
	Reorgs      uint64 `json:"reorgs"`

	Datasets   int64  `json:"datasets"`
	Counts     Counts `json:"counts"`
	Payments   int64  `json:"payments"`
	PaidAmount Amount `json:"paid_amount"`
	Money
	// OpenFindings counts those that are neither resolved nor acknowledged.
	OpenFindings int `json:"open_findings"`

	// HeadTime and CompleteTime are those blocks' own times.
	HeadTime     *time.Time `json:"head_time"`
	CompleteTime *time.Time `json:"complete_time"`
	// PolledAt is when a node last answered, ProgressedAt when the cursor last moved, and AuditedAt when the audit last held.
	PolledAt     *time.Time `json:"polled_at"`
	ProgressedAt *time.Time `json:"progressed_at"`
	AuditedAt    *time.Time `json:"audited_at"`
	FeedPosition uint64     `json:"feed_position,string"`
	// SwitchedOff says what this deployment's ABI lacks.
	SwitchedOff []string `json:"switched_off"`
}

// Status reads the deployment's progress and totals, at a cost that does not grow with its history.
func (s *Snapshot) Status() (Status, error) {
	totals, err := s.Overall()
	if err != nil {
		return Status{}, err
	}
	findings, err := s.OpenFindings()
	if err != nil {
		return Status{}, err
	}
	status := Status{
		ChainID: s.ChainID, Registry: s.Registry, Finality: s.Policy.Finality, Halted: s.Halted(),
		FromBlock: s.FromBlock, HeadBlock: optionalHeight(s.HeadBlock), CompleteThrough: s.Complete(), SecondsLeft: s.SecondsLeft, Reorgs: s.Reorgs,
		Datasets: totals.Datasets(), Counts: totals.Counts, Payments: totals.Payments, PaidAmount: totals.Paid(), Money: totals.Money,
		HeadTime: optionalBlockTime(s.HeadTime), CompleteTime: s.CompleteUntil(), FeedPosition: s.FeedPosition,
		PolledAt: optionalMoment(s.PolledAt), ProgressedAt: optionalMoment(s.ProgressedAt), AuditedAt: optionalMoment(s.AuditedAt),
		SwitchedOff: append([]string{}, s.SwitchedOff...),
	}
	if s.Cursor != nil {
		status.IndexedBlock = &s.Cursor.Number
	}
	if s.Horizon.Final != nil {
		status.FinalBlock = &s.Horizon.Final.Number
	}
	for _, count := range findings {
		status.OpenFindings += count
	}
	return status, nil
}

// OldestUnverified is the block time of the earliest payment that is still verifying, or nil.
func (s *Snapshot) OldestUnverified() (*time.Time, error) {
	var seconds sql.NullInt64
	err := s.get(&seconds, `SELECT min(payment_time) FROM ledger_datasets WHERE deployment_id = $1 AND status = 'verifying'`, s.id)
	return optionalBlockTime(seconds), err
}
