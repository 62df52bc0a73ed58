package operator

// Code says why a call was refused.
type Code string

// The codes, in the order in which a call is judged.
const (
	CodeUnknownKey          Code = "unknown_key"
	CodeRevokedKey          Code = "revoked_key"
	CodeStaleCall           Code = "stale_call"
	CodeIdempotencyConflict Code = "idempotency_conflict"
	CodeRevokedIdentity     Code = "revoked_identity"
	CodeBudgetExhausted     Code = "budget_exhausted"
	CodeInvalidCall         Code = "invalid_call"
	CodeNotFound            Code = "not_found"
	CodeActionRefused       Code = "action_refused"
)

// Codes lists them all.
var Codes = [...]Code{
	CodeUnknownKey, CodeRevokedKey, CodeStaleCall, CodeIdempotencyConflict, CodeRevokedIdentity,
	CodeBudgetExhausted, CodeInvalidCall, CodeNotFound, CodeActionRefused,
}
