package operator

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/text"
)

// The params of each action.
type (
	// Reverify checks a dataset again.
	Reverify struct {
		DatasetID *lineage.Uint256 `json:"dataset_id"`
	}
	// Rescan reads blocks again: by default, all that are indexed.
	Rescan struct {
		FromBlock *uint64 `json:"from_block,omitempty"`
		ToBlock   *uint64 `json:"to_block,omitempty"`
	}
	// Acknowledge records the operator's decision on a finding.
	Acknowledge struct {
		FindingID uint64 `json:"finding_id,string"`
		Reason    string `json:"reason"`
		// Waive also skips the check that the finding holds back.
		Waive bool `json:"waive,omitempty"`
	}
	// Rewind accepts another chain after a finality violation.
	Rewind struct {
		ToBlock *uint64 `json:"to_block"`
	}
)

// action writes nothing before it refuses, since a refusal commits with its receipt.
type action interface {
	// complete reports whether every required param was given.
	complete() bool
	// do repeats no param in its result or its refusal, since they end up in a receipt.
	do(tx *ledger.Tx, operator string) (result any, err error)
}

var errInvalid = errors.New("invalid call")

// reworded replaces the text of an error of one kind, since the ledger's own quotes what it was asked.
func reworded(err, kind error, detail string) error {
	if errors.Is(err, kind) {
		return fmt.Errorf("%w: %s", kind, detail)
	}
	return err
}

// actionKind makes an action's empty params, and has an example of them.
type actionKind struct {
	empty   func() action
	example string
}

var actionKinds = map[string]actionKind{
	"reverify":    {func() action { return &Reverify{} }, `{"dataset_id":"42"}`},
	"rescan":      {func() action { return &Rescan{} }, `{"from_block":1200000,"to_block":1250000}`},
	"acknowledge": {func() action { return &Acknowledge{} }, `{"finding_id":"3","reason":"the sponsor has been told"}`},
	"rewind":      {func() action { return &Rewind{} }, `{"to_block":1199990}`},
}

// Actions names them all.
func Actions() []string { return slices.Sorted(maps.Keys(actionKinds)) }

// parseAction's errors quote nothing of the params, since they end up in a receipt.
func parseAction(name, params string) (action, error) {
	kind, known := actionKinds[name]
	if !known {
		return nil, fmt.Errorf("%w: the actions are reverify, rescan, acknowledge and rewind", errInvalid)
	}
	parsed := kind.empty()
	if text.UnmarshalStrictJSON([]byte(params), parsed) != nil || !parsed.complete() {
		return nil, fmt.Errorf("%w: the params of %s are JSON text such as %s", errInvalid, name, kind.example)
	}
	return parsed, nil
}

func (a *Reverify) complete() bool { return a.DatasetID != nil }

func (a *Reverify) do(tx *ledger.Tx, _ string) (any, error) {
	err := reworded(tx.Reverify(*a.DatasetID), ledger.ErrNotFound, "the canonical chain has no such dataset, as far as it is indexed")
	return map[string]bool{"queued": true}, err
}

func (a *Rescan) complete() bool { return true }

func (a *Rescan) do(tx *ledger.Tx, _ string) (any, error) {
	first, last := tx.FromBlock, uint64(math.MaxUint64)
	if a.FromBlock != nil {
		first = *a.FromBlock
	}
	if a.ToBlock != nil {
		last = *a.ToBlock
	}
	last, err := tx.RequestRescan(first, last)
	err = reworded(err, ledger.ErrRefused, "the range starts after its own end, or after the indexed_block of /v1/status")
	return map[string]uint64{"queued_blocks": last - first + 1}, err
}

func (a *Acknowledge) complete() bool { return a.FindingID != 0 && strings.TrimSpace(a.Reason) != "" }

func (a *Acknowledge) do(tx *ledger.Tx, operator string) (any, error) {
	decide, refusal := tx.Acknowledge, "the finding is already acknowledged or resolved"
	if a.Waive {
		decide, refusal = tx.Waive, "the finding is already waived or resolved, or of a kind that cannot be waived"
	}
	finding, err := decide(a.FindingID, operator, a.Reason)
	err = reworded(err, ledger.ErrNotFound, "there is no such finding; /v1/findings lists them")
	err = reworded(err, ledger.ErrRefused, refusal+"; /v1/findings?state=all shows which")
	return map[string]string{"kind": string(finding.Kind)}, err
}

func (a *Rewind) complete() bool { return a.ToBlock != nil }

func (a *Rewind) do(tx *ledger.Tx, _ string) (any, error) {
	return map[string]bool{"rewound": true}, tx.Rewind(*a.ToBlock)
}
