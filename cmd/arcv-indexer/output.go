package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"text/tabwriter"

	"github.com/arcv-indexer/arcv-indexer/internal/advice"
)

// print writes a result: as one line of JSON under --json, and otherwise through forPeople.
func (inv *invocation) print(result any, forPeople func(w io.Writer)) error {
	if jsonOption.value(inv) {
		return json.NewEncoder(inv.stdout).Encode(result)
	}
	return inv.printText(forPeople)
}

func (inv *invocation) printText(forPeople func(w io.Writer)) error {
	var text strings.Builder
	forPeople(&text)
	_, err := io.WriteString(inv.stdout, text.String())
	return err
}

// say is print for a result that people get as one sentence.
func (inv *invocation) say(result any, format string, args ...any) error {
	return inv.print(result, func(w io.Writer) { fmt.Fprintf(w, format+"\n", args...) })
}

// columns aligns text at its tabs.
func columns(w io.Writer, write func(w io.Writer)) {
	aligned := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	write(aligned)
	// It writes to memory.
	_ = aligned.Flush()
}

func newLogger(stderr io.Writer, asJSON bool) *slog.Logger {
	options := &slog.HandlerOptions{ReplaceAttr: advice.ToLoggedErrors}
	if asJSON {
		return slog.New(slog.NewJSONHandler(stderr, options))
	}
	if isTerminal(stderr) {
		stderr = overBar{stderr}
	}
	return slog.New(slog.NewTextHandler(stderr, options))
}
