package operator

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/internal/advice"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/text"
)

const (
	// freshness is how far a call's time may lie from the database's, either way.
	freshness = 5 * time.Minute
	// MinRetention spans all the time in which one signature is fresh, so that no replay outlives its receipt.
	MinRetention = 2 * freshness

	defaultRetention = 7 * 24 * time.Hour
	defaultBudget    = 1000
	// maxAction is what is recorded of an action's name. The longest real one has 11 letters.
	maxAction = 40
)

// Limits bound what operators may do. A zero field has its default.
type Limits struct {
	// Budget is the calls that one operator may make in a UTC day.
	Budget int
	// Retention is how long a receipt is kept.
	Retention time.Duration
}

// Done is the answer to a call that took effect.
type Done struct {
	Action    string          `json:"action"`
	CallID    *common.Hash    `json:"call_id"`
	Operator  string          `json:"operator"`
	DecidedAt time.Time       `json:"decided_at"`
	Result    json.RawMessage `json:"result"`
}

// Refusal is the answer to a call that had no effect.
type Refusal struct {
	Status int    `json:"status"`
	Code   Code   `json:"code"`
	Detail string `json:"detail"`
}

func (r *Refusal) Error() string { return string(r.Code) + ": " + r.Detail }

// answer has one of its fields set. A receipt holds it.
type answer struct {
	Done    *Done    `json:"done,omitempty"`
	Refusal *Refusal `json:"refusal,omitempty"`
}

func refuse(status int, code Code, format string, args ...any) *Refusal {
	return &Refusal{status, code, fmt.Sprintf(format, args...)}
}

// Judge decides one delivery of a call. Its error is a *Refusal, unless the database failed.
func Judge(ctx context.Context, l *ledger.Ledger, call *Call, limits Limits) (*Done, error) {
	// Strangers and old replays are turned away without the lock that indexing needs.
	address, err := ledger.Get(ctx, l, call.screen)
	if err != nil {
		return nil, err
	}
	var decided answer
	if err := l.Update(ctx, func(tx *ledger.Tx) (err error) {
		decided, err = call.decide(tx, address, limits)
		return err
	}); err != nil {
		return nil, err
	}
	if decided.Refusal != nil {
		return nil, decided.Refusal
	}
	return decided.Done, nil
}

// screen finds the enrolled key that signed.
func (c *Call) screen(s *ledger.Snapshot) (common.Address, error) {
	address, err := c.signer(Domain{s.ChainID, s.Registry})
	if err != nil {
		return address, refuse(http.StatusUnauthorized, CodeUnknownKey, "%v", advice.Add(err))
	}
	key, err := s.OperatorKey(address)
	if errors.Is(err, ledger.ErrNotFound) {
		return address, refuse(http.StatusUnauthorized, CodeUnknownKey,
			"the signature is not an enrolled key's for %s: sign exactly these fields for that deployment, "+
				"or enrol the key with `arcv-indexer operator add`", &s.Deployment)
	} else if err != nil || key.RevokedAt != nil {
		return address, err
	}
	now, err := s.Clock()
	if err == nil && !c.freshAt(now) {
		return address, stale(now)
	}
	return address, err
}

func (c *Call) freshAt(now time.Time) bool {
	// A later time would wrap around.
	const farFuture = 1 << 40
	return now.Sub(time.Unix(int64(min(c.IssuedAt, farFuture)), 0)).Abs() <= freshness
}

func stale(now time.Time) *Refusal {
	return refuse(http.StatusUnauthorized, CodeStaleCall,
		"issued_at is more than %s from the database's clock, which says %d in Unix seconds: sign again, with the same call id",
		freshness, now.Unix())
}

// decide returns a refusal as an answer and not as an error, so that its audit entry commits.
func (c *Call) decide(tx *ledger.Tx, address common.Address, limits Limits) (decided answer, err error) {
	record := &ledger.Call{
		CallID: c.CallID, Nonce: c.Nonce, Action: text.Printable(c.Action, maxAction), ParamsSHA256: sha256.Sum256([]byte(c.Params)),
	}
	if record.Key, err = tx.LockOperator(address); err != nil {
		return decided, err
	}
	if record.At, err = tx.Clock(); err != nil {
		return decided, err
	}
	audited := func(code Code, detail string) (answer, error) {
		return answer{Refusal: &Refusal{http.StatusForbidden, code, detail}}, tx.RefuseCall(record, string(code))
	}
	if record.Key.RevokedAt != nil {
		return audited(CodeRevokedKey, "the key that signed this call has been revoked: sign a new call with another key")
	}
	// The wait for the locks may have outlasted the call's freshness, and with it its receipt.
	if !c.freshAt(record.At) {
		return answer{Refusal: stale(record.At)}, nil
	}
	receipts, err := tx.CallReceipts(record)
	switch budget := cmp.Or(limits.Budget, defaultBudget); {
	case err != nil:
		return decided, err
	case slices.ContainsFunc(receipts, func(r ledger.CallReceipt) bool { return !r.SameCall }):
		refusal := refuse(http.StatusConflict, CodeIdempotencyConflict,
			"this call id or nonce was used for another action, other params or another deployment: give a new call a new id")
		return answer{Refusal: refusal}, nil
	case slices.ContainsFunc(receipts, func(r ledger.CallReceipt) bool { return r.KeyRevoked }):
		return audited(CodeRevokedIdentity,
			"this call was first made with a key that has since been revoked, and what it did stands: to act again, use a new call id")
	case len(receipts) > 0:
		err = json.Unmarshal(receipts[0].Answer, &decided)
		return decided, err
	case record.Key.CallsToday >= int64(budget):
		refusal := refuse(http.StatusTooManyRequests, CodeBudgetExhausted,
			"%s has made its %d calls for today: try again after 00:00 UTC, or raise --call-budget", record.Key.Operator, budget)
		return answer{Refusal: refusal}, nil
	}
	if decided, err = c.perform(tx, record); err != nil {
		return decided, err
	}
	outcome := "done"
	if decided.Refusal != nil {
		outcome = string(decided.Refusal.Code)
	}
	return decided, tx.AcceptCall(record, outcome, decided, max(cmp.Or(limits.Retention, defaultRetention), MinRetention))
}

// perform also makes an answer of an action that does not fit, so that no replay can take effect once it does.
func (c *Call) perform(tx *ledger.Tx, record *ledger.Call) (answer, error) {
	var result any
	action, err := parseAction(c.Action, c.Params)
	if err == nil {
		result, err = action.do(tx, record.Key.Operator)
	}
	switch {
	case errors.Is(err, errInvalid):
		return answer{Refusal: refuse(http.StatusBadRequest, CodeInvalidCall, "%v", advice.Add(err))}, nil
	case errors.Is(err, ledger.ErrNotFound):
		return answer{Refusal: refuse(http.StatusNotFound, CodeNotFound, "%v", advice.Add(err))}, nil
	case errors.Is(err, ledger.ErrRefused):
		return answer{Refusal: refuse(http.StatusUnprocessableEntity, CodeActionRefused, "%v", advice.Add(err))}, nil
	case err != nil:
		return answer{}, err
	}
	done := &Done{Action: c.Action, Operator: record.Key.Operator, DecidedAt: record.At.Truncate(time.Second)}
	if c.CallID != (common.Hash{}) {
		done.CallID = &c.CallID
	}
	done.Result, err = json.Marshal(result)
	return answer{Done: done}, err
}
