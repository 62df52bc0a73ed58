package lineage

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

// ErrScopeChanged means that a cursor was made on another chain or under other settings.
var ErrScopeChanged = errors.New("the ledger was indexed under another scope")

// Policy is every setting that changes a verdict.
type Policy struct {
	Finality        string `json:"finality"`
	NoInclusion     bool   `json:"no_inclusion"`
	RequireArchived bool   `json:"require_archived"`
	StatusEnum      string `json:"status_enum"`
	// Token is zero if the registry pays in the chain's own coin.
	Token common.Address `json:"token,omitzero"`
}

// Scope is what a cursor is valid for.
type Scope struct {
	ChainID   uint64         `json:"chain_id"`
	Genesis   common.Hash    `json:"genesis"`
	Registry  common.Address `json:"registry"`
	Policy    Policy         `json:"policy"`
	Selectors common.Hash    `json:"selectors"`
}

// Continuing is the scope for a ledger that has the stored one. Where either was made on nodes that had pruned
// block 0, and so has a zero genesis, the chain is told by its ID alone.
func (s Scope) Continuing(stored Scope) Scope {
	if s.Genesis == (common.Hash{}) || stored.Genesis == (common.Hash{}) {
		s.Genesis = stored.Genesis
	}
	return s
}

// Digest covers the chain, the registry, the policy and the event selectors.
func (s Scope) Digest() common.Hash {
	// Strings and booleans always marshal.
	encodedPolicy, _ := json.Marshal(s.Policy)
	policy := sha256.Sum256(encodedPolicy)
	b := binary.BigEndian.AppendUint64(nil, s.ChainID)
	for _, part := range [][]byte{s.Genesis[:], s.Registry[:], policy[:], s.Selectors[:]} {
		b = append(b, part...)
	}
	return sha256.Sum256(b)
}

// ScopeRequest is a process's wish to follow a ledger under a scope, with what the answer depends on.
type ScopeRequest struct {
	Stored, Wanted Scope
	// KeepsFacts is set if the wanted ABIs only add to what the stored ones read.
	KeepsFacts  bool
	HasDatasets bool
	// HasFinal is set if any settlement is final.
	HasFinal bool
	Horizon  finality.Horizon
	// Rescope is set if the operator accepts that everything is read and decided again.
	Rescope bool
}

// ScopeAction is what a ledger must do to be followed under a scope.
type ScopeAction uint8

// The actions.
const (
	KeepScope ScopeAction = iota
	// DecodeAgain reads the stored logs under the wanted ABIs, for the events that the stored ones passed over.
	DecodeAgain
	// StartOver moves the cursor back to the first block.
	StartOver
)

// ScopePlan answers a ScopeRequest.
type ScopePlan struct {
	Action ScopeAction
	// OrphanFrom is the lowest block whose logs stop counting when the ledger starts over.
	OrphanFrom uint64
}

// PlanScope decides how a ledger takes on a scope, or returns a *ScopeError.
func PlanScope(r ScopeRequest) (ScopePlan, error) {
	switch {
	case r.Wanted == r.Stored:
		return ScopePlan{Action: KeepScope}, nil
	case r.onlyAdds():
		return ScopePlan{Action: DecodeAgain}, nil
	case r.Rescope || r.correctsUnusedABI() || r.correctsUnusedCurrency():
		return ScopePlan{Action: StartOver, OrphanFrom: r.firstDoubtfulBlock()}, nil
	}
	return ScopePlan{}, &ScopeError{Stored: r.Stored, Wanted: r.Wanted}
}

// onlyAdds is true when the ABIs or the enum have grown, as after an upgrade, and nothing else has changed.
func (r *ScopeRequest) onlyAdds() bool {
	grown := r.Stored
	if r.KeepsFacts {
		grown.Selectors = r.Wanted.Selectors
	}
	if extendsEnum(r.Wanted.Policy.StatusEnum, r.Stored.Policy.StatusEnum) {
		grown.Policy.StatusEnum = r.Wanted.Policy.StatusEnum
	}
	return grown == r.Wanted
}

// extendsEnum reports whether an enum keeps every meaning of an earlier one. No dataset was ever read as none.
func extendsEnum(enum, earlier string) bool {
	now, before := strings.Split(enum, ","), strings.Split(earlier, ",")
	keeps := func(is, was string) bool { return is == was || was == string(RecordNone) }
	return len(now) >= len(before) && slices.EqualFunc(now[:len(before)], before, keeps)
}

// correctsUnusedABI is true when a wrong ABI found no dataset, and so has left nothing to protect.
func (r *ScopeRequest) correctsUnusedABI() bool {
	return !r.HasDatasets && r.Stored.Genesis == r.Wanted.Genesis && r.Stored.Selectors != r.Wanted.Selectors
}

// correctsUnusedCurrency is true when only the token differs, and nothing is final in the currency before it.
func (r *ScopeRequest) correctsUnusedCurrency() bool {
	withStoredToken := r.Wanted
	withStoredToken.Policy.Token = r.Stored.Policy.Token
	return withStoredToken == r.Stored && !r.HasFinal && r.Horizon.Violation == nil
}

// firstDoubtfulBlock lets final logs stand unless the chain or their decoding changed,
// so that a node which has pruned them cannot make them vanish.
func (r *ScopeRequest) firstDoubtfulBlock() uint64 {
	if r.Stored.Genesis != r.Wanted.Genesis || r.Stored.Selectors != r.Wanted.Selectors {
		return 0
	}
	if r.Horizon.Violation != nil {
		return r.Horizon.Violation.FirstSuspect
	}
	return r.Horizon.FirstOpen()
}

// ScopeError says how a wanted scope differs from the stored one. It is an ErrScopeChanged.
type ScopeError struct {
	Stored, Wanted Scope
}

// ScopeSetting names a part of a scope that an operator sets.
type ScopeSetting string

// The settings. Those of the policy have their names in its JSON.
const (
	SettingFinality        ScopeSetting = "finality"
	SettingNoInclusion     ScopeSetting = "no_inclusion"
	SettingRequireArchived ScopeSetting = "require_archived"
	SettingStatusEnum      ScopeSetting = "status_enum"
	SettingToken           ScopeSetting = "token"
	SettingABI             ScopeSetting = "abi"
)

// SettingChange is one setting that differs.
type SettingChange struct {
	Setting ScopeSetting
	Detail  string
}

// OtherChain reports whether the chain itself is another, under the same id.
func (e *ScopeError) OtherChain() bool { return e.Stored.Genesis != e.Wanted.Genesis }

// Changes lists the settings that differ.
func (e *ScopeError) Changes() (changes []SettingChange) {
	compare := func(setting ScopeSetting, subject, was, now string) {
		if was != now {
			changes = append(changes, SettingChange{setting, fmt.Sprintf("%s was %s and is now %s", subject, was, now)})
		}
	}
	was, now := e.Stored.Policy, e.Wanted.Policy
	compare(SettingFinality, "finality", was.Finality, now.Finality)
	compare(SettingNoInclusion, "the inclusion check", onOrOff(!was.NoInclusion), onOrOff(!now.NoInclusion))
	compare(SettingRequireArchived, "waiting for Arweave's confirmation", onOrOff(was.RequireArchived), onOrOff(now.RequireArchived))
	compare(SettingStatusEnum, "the status enum", was.StatusEnum, now.StatusEnum)
	compare(SettingToken, "the currency", CurrencyName(was.Token), CurrencyName(now.Token))
	if e.Stored.Selectors != e.Wanted.Selectors {
		changes = append(changes, SettingChange{SettingABI, "the ABI gives other events or fields"})
	}
	return changes
}

func onOrOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

func (e *ScopeError) Error() string {
	if e.OtherChain() {
		return fmt.Sprintf("%s: chain %d had genesis %s and now has %s, as after a restart of anvil",
			ErrScopeChanged, e.Wanted.ChainID, e.Stored.Genesis.TerminalString(), e.Wanted.Genesis.TerminalString())
	}
	var details []string
	for _, change := range e.Changes() {
		details = append(details, change.Detail)
	}
	return fmt.Sprintf("%s: %s", ErrScopeChanged, strings.Join(details, "; "))
}

func (e *ScopeError) Unwrap() error { return ErrScopeChanged }
