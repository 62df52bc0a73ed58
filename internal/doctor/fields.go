package doctor

import (
	"context"
	"slices"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/chain"
)

// guessFields suggests field mappings for what the given ABIs have under other names than ours.
func (d *doctor) guessFields(ctx context.Context) {
	spec := d.config.Spec
	// More mappings would change the scope of a ledger that works without them.
	isIndexed := d.known != nil && d.contract != nil && d.contract.CheckReward() == nil
	if spec.ABI == nil || isIndexed {
		return
	}
	guesser, err := bindings.NewGuesser(spec)
	if err != nil || !guesser.HasWork() {
		// The test of the fit has reported the error.
		return
	}
	if err := d.sampleFor(ctx, guesser); err != nil {
		d.abi.skip("names", "the contract could not be read, to see what its names stand for: %v", err)
		return
	}
	guess := guesser.Guess()
	if len(guess.Fields) == 0 {
		return
	}
	evidence := "these names and types fit, and the contract's logs and state agree"
	if len(guess.Unconfirmed) > 0 {
		evidence = "these names and types fit, but no log or record confirms " + strings.Join(guess.Unconfirmed, ", ") + " yet"
	}
	d.abi.warn("names", "%s: add --abi-field %s", evidence, strings.Join(guess.Fields, ","))
	d.suggest("abi-field", evidence, slices.Concat(spec.Fields, guess.Fields)...)
}

func (d *doctor) sampleFor(ctx context.Context, guesser *bindings.Guesser) error {
	// Only the logs' bytes are wanted, so any ABI will do to read them.
	reference, err := bindings.Fit(bindings.Spec{})
	if err != nil {
		return err
	}
	registry := chain.Registry{Client: d.node.Client, Address: d.config.Registry, Contract: reference}
	s, _, _ := d.sampleHistory(ctx, registry)
	calls := guesser.TakeLogs(s.logs)
	if len(calls) == 0 {
		return nil
	}
	results, _, err := registry.Client.LatestCalls(ctx, d.node.head.Number, registry.Address, calls)
	if err != nil {
		return err
	}
	answers := make([][]byte, len(results))
	for i, result := range results {
		if !result.Reverted {
			answers[i] = result.Data
		}
	}
	guesser.TakeAnswers(answers)
	return nil
}
