package bindings

import (
	"errors"
	"fmt"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Errors that Fit wraps, one for each part of a Spec.
var (
	ErrBadABI     = errors.New("the ABI cannot be used")
	ErrBadMapping = errors.New("bad field mapping")
	ErrBadEnum    = errors.New("bad status enum")
)

// Errors that decoding wraps. Neither goes away on a retry.
var (
	ErrWrongABI  = errors.New("the ABI does not match the contract")
	ErrWrongEnum = errors.New("the status enum does not match the contract")
)

// ErrAmbiguous means that two versions of an ABI read the same bytes differently.
var ErrAmbiguous = errors.New("two ABIs read the same bytes differently")

// AmbiguityError is an ErrAmbiguous. The newer version's FromBlock settles it.
type AmbiguityError struct {
	// Older and Newer number the versions from 1.
	Older, Newer int
	signature    string
}

func (e *AmbiguityError) Error() string {
	return fmt.Sprintf("%v: ABI %d and ABI %d have the fields of %s in different places", ErrAmbiguous, e.Older, e.Newer, e.signature)
}

func (e *AmbiguityError) Unwrap() error { return ErrAmbiguous }

func ambiguity(older, newer *binding) error {
	return &AmbiguityError{Older: older.version.number, Newer: newer.version.number, signature: newer.signature}
}

// VersionError says which of several ABIs an error of Fit is about.
type VersionError struct {
	// Number counts from 1.
	Number, Of int
	Err        error
}

func (e *VersionError) Error() string { return fmt.Sprintf("ABI %d of %d: %v", e.Number, e.Of, e.Err) }

func (e *VersionError) Unwrap() error { return e.Err }

func inVersion(number, of int, err error) error {
	if of == 1 {
		return err
	}
	return &VersionError{Number: number, Of: of, Err: err}
}

// EntryProblem is why no event or function can play a role.
type EntryProblem int

// The problems of an EntryError.
const (
	// EntryMissing means that no entry has the name.
	EntryMissing EntryProblem = iota + 1
	// EntryOverloaded means that several have, and a selector must choose.
	EntryOverloaded
	// EntryUnsuitable means that the function of that name takes or returns something else.
	EntryUnsuitable
)

// EntryError says that the ABI has no event or function for a role. A field mapping can name one.
type EntryError struct {
	// Role is the entry's name in the reference ABI.
	Role    string
	Problem EntryProblem
	message string
}

func (e *EntryError) Error() string { return e.message }

func entryError(r *role, problem EntryProblem, format string, args ...any) error {
	return &EntryError{Role: r.name, Problem: problem, message: fmt.Sprintf(format, args...)}
}

// FieldError says that an event or function has no parameter for a field. A field mapping can name one.
type FieldError struct {
	// Role and Field are names in the reference ABI.
	Role, Field string
	message     string
}

func (e *FieldError) Error() string { return e.message }

// RewardError says that an ABI tells of bounties, and that no field is known to be their reward.
type RewardError struct {
	// Candidates has, for each number that could be the reward, the field mappings that name it.
	Candidates [][]string
}

func (e *RewardError) Error() string {
	return "the ABI has bounties, but no field fits their reward, so no payment's amount could be checked"
}

// DecodeError says that a log or a return value is not what the ABI declares. It wraps ErrWrongABI.
type DecodeError struct {
	// BuiltIn is true if the Spec has no ABI of its own.
	BuiltIn bool
	subject string
	cause   error
}

func (e *DecodeError) Error() string {
	return fmt.Sprintf("%v: %s: %v", ErrWrongABI, e.subject, e.cause)
}

func (e *DecodeError) Unwrap() []error { return []error{ErrWrongABI, e.cause} }

func (c *Contract) wrongABI(subject string, cause error) error {
	return &DecodeError{BuiltIn: len(c.spec.ABI) == 0, subject: subject, cause: cause}
}

// StatusError says that a registered dataset has a status that the enum rules out. It wraps ErrWrongEnum.
type StatusError struct {
	status  lineage.Uint256
	enum    []string
	verdict string
}

func (e *StatusError) Error() string {
	enum := strings.Join(e.enum, ",")
	return fmt.Sprintf("%v: a registered dataset has status %s, which the enum %s %s", ErrWrongEnum, e.status, enum, e.verdict)
}

func (e *StatusError) Unwrap() error { return ErrWrongEnum }

func (c *Contract) wrongEnum(status lineage.Uint256, verdict string) error {
	return &StatusError{status: status, enum: c.StatusEnum(), verdict: verdict}
}
