package ledger

import (
	"time"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Status is how far a deployment has come, as `status` and /v1/status show it.
type Status struct {
	ChainID  uint64           `json:"chain_id"`
	Registry common.Address   `json:"registry"`
	Currency lineage.Currency `json:"currency"`
	Finality string           `json:"finality"`
	// MaxFee is the most of a reward that the registry may withhold, as a percentage.
	MaxFee string `json:"max_fee"`
	Halted bool   `json:"halted"`
	// AllSetAside is set while no endpoint gives answers that can be right.
	AllSetAside bool `json:"all_endpoints_set_aside"`

	FromBlock       uint64  `json:"from_block"`
	HeadBlock       *uint64 `json:"head_block"`
	IndexedBlock    *uint64 `json:"indexed_block"`
	FinalBlock      *uint64 `json:"final_block"`
	CompleteThrough *uint64 `json:"complete_through"`
	// LogsMissingThrough is the last block of which a ledger from format 1 still has only the settlement events.
	LogsMissingThrough *uint64 `json:"logs_missing_through"`
	// SecondsLeft estimates the time until indexing reaches the head.
	SecondsLeft int64  `json:"seconds_left"`
	Reorgs      uint64 `json:"reorgs"`

	Datasets   int64          `json:"datasets"`
	Counts     lineage.Counts `json:"counts"`
	Payments   int64          `json:"payments"`
	PaidAmount lineage.Amount `json:"paid_amount"`
	lineage.Money
	// Balance is the registry's at BalanceBlock, where the books were last compared with it. Both are nil until then.
	Balance      *lineage.Amount `json:"balance"`
	BalanceBlock *uint64         `json:"balance_block"`
	// Unexplained and Unplaced are those of the statement for all time.
	Unexplained lineage.Amount `json:"unexplained"`
	Unplaced    lineage.Amount `json:"unplaced"`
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

// Progress is the part of the status that readiness is judged by.
func (s *Status) Progress() lineage.Progress {
	return lineage.Progress{
		Halted:       s.Halted,
		AllSetAside:  s.AllSetAside,
		FromBlock:    s.FromBlock,
		HeadBlock:    s.HeadBlock,
		IndexedBlock: s.IndexedBlock,
		PolledAt:     s.PolledAt,
		ProgressedAt: s.ProgressedAt,
	}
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
	books, err := s.MoneySummary()
	if err != nil {
		return Status{}, err
	}
	aside, err := s.SetAside()
	if err != nil {
		return Status{}, err
	}
	status := Status{
		ChainID:     s.ChainID,
		Registry:    s.Registry,
		Currency:    s.Currency(),
		Finality:    s.Policy.Finality,
		MaxFee:      s.Rules.MaxFee.String(),
		Halted:      s.Halted(),
		AllSetAside: aside.All,

		FromBlock:       s.FromBlock,
		HeadBlock:       s.HeadBlock,
		CompleteThrough: s.completeThrough,
		SecondsLeft:     s.secondsLeft,
		Reorgs:          s.reorgs,

		Datasets:   totals.Datasets(),
		Counts:     totals.Counts,
		Payments:   totals.Payments,
		PaidAmount: totals.Paid(),
		Money:      totals.Money,

		Unexplained: books.Totals.Unexplained,
		Unplaced:    books.Totals.Unplaced,

		HeadTime:     blockTime(s.headTime),
		CompleteTime: s.CompleteUntil(),
		PolledAt:     s.polledAt,
		ProgressedAt: s.progressedAt,
		AuditedAt:    s.auditedAt,
		FeedPosition: s.FeedPosition,
		SwitchedOff:  append([]string{}, s.SwitchedOff...),
	}
	if s.Cursor != nil {
		status.IndexedBlock = &s.Cursor.Number
	}
	if s.Horizon.Final != nil {
		status.FinalBlock = &s.Horizon.Final.Number
	}
	if books.Audited != nil {
		status.Balance, status.BalanceBlock = new(books.Totals.Balance()), &books.Audited.Number
	}
	backlog, err := s.LogBacklog()
	if err != nil {
		return Status{}, err
	}
	if backlog != nil {
		status.LogsMissingThrough = &backlog.Last
	}
	for _, count := range findings {
		status.OpenFindings += count
	}
	return status, nil
}

// OldestUnverified is the block time of the earliest payment that is still verifying, or nil.
func (s *Snapshot) OldestUnverified() (*time.Time, error) {
	var seconds *int64
	err := s.db.Get(&seconds, `SELECT min(payment_time) FROM ledger_datasets WHERE deployment_id = $1 AND status = 'verifying'`, s.id)
	return blockTime(seconds), err
}
