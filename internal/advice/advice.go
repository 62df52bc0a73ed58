// Package advice tells a user of the command what to do about an error.
//
// The library packages say what went wrong, and name no flag or command, since other programs use them too.
// The next step is added here, wherever an error is shown: at exit, in the log and by doctor.
package advice

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/ledger"
)

// rule gives the next step for the errors that it knows, and "" for any other.
type rule func(err error) string

// when advises one step for every error that wraps target.
func when(target error, step string) rule {
	return func(err error) string {
		if errors.Is(err, target) {
			return step
		}
		return ""
	}
}

// whenType makes the step from the fields of an error of type E.
func whenType[E error](step func(E) string) rule {
	return func(err error) string {
		if typed, ok := errors.AsType[E](err); ok {
			return step(typed)
		}
		return ""
	}
}

// rules are tried in order, and the first that knows an error decides.
var rules = slices.Concat(indexerRules, verifierRules, ledgerRules, chainRules, bindingsRules)

// flagsAtFault has the errors that already say what a setting must be, and lack only its flag.
var flagsAtFault = map[error]string{
	ledger.ErrMalformedLocation: "--db",
	bindings.ErrBadMapping:      "--abi-field",
	bindings.ErrBadEnum:         "--status-enum",
}

// Add appends the next step to an error, or puts the flag at fault before it, unless the error already has that.
func Add(err error) error {
	if err == nil {
		return nil
	}
	for _, rule := range rules {
		step := rule(err)
		if step == "" {
			continue
		}
		if strings.Contains(err.Error(), step) {
			return err
		}
		return fmt.Errorf("%w: %s", err, step)
	}
	for target, flag := range flagsAtFault {
		if errors.Is(err, target) && !strings.Contains(err.Error(), flag+": ") {
			return fmt.Errorf("%s: %w", flag, err)
		}
	}
	return err
}

// ToLoggedErrors is a slog.HandlerOptions.ReplaceAttr that adds the next step to every error that is logged.
func ToLoggedErrors(_ []string, attr slog.Attr) slog.Attr {
	if err, ok := attr.Value.Any().(error); ok {
		return slog.Any(attr.Key, Add(err))
	}
	return attr
}
