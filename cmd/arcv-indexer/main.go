// Command arcv-indexer follows ARCV's registry, and calls a settlement final only once its payment and its artifact are verified.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/internal/advice"
	"github.com/arcv-indexer/arcv-indexer/internal/app"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// exitStatus ends a command that has already said all it has to say.
type exitStatus int

const (
	exitFailed   exitStatus = 1 // could not do it
	exitUsage    exitStatus = 2 // wrong usage or settings
	exitFindings exitStatus = 3 // done, and something is wrong
	exitHalted   exitStatus = 4 // halted on a finality violation
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	tuneCollector()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	os.Exit(conclude(execute(ctx, os.Args, os.Stdout, os.Stderr), os.Stderr))
}

// conclude prints an error, and chooses the exit status.
func conclude(err error, stderr io.Writer) int {
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted; what was done so far is kept")
	}
	if choice, ok := errors.AsType[*ledger.ChoiceError](err); ok && len(choice.Deployments) > 0 {
		err = usagef("%w: choose with --registry and --chain-id", err)
	}
	fmt.Fprintln(stderr, "arcv-indexer:", strings.TrimSpace(advice.Add(err).Error()))
	for _, setting := range []error{
		app.ErrSettings, ledger.ErrBadLocation, lineage.ErrScopeChanged, ledger.ErrRefused,
		bindings.ErrWrongABI, bindings.ErrWrongEnum, chain.ErrOtherChain, chain.ErrNoTag,
	} {
		if errors.Is(err, setting) {
			return int(exitUsage)
		}
	}
	return int(exitFailed)
}

// usagef is an error that ends with exit status 2.
func usagef(format string, args ...any) error { return app.WrongSettings(fmt.Errorf(format, args...)) }
