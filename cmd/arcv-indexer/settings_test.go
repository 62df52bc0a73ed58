package main

import (
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/internal/app"
)

func TestHelpShowsTheRealDefaults(t *testing.T) {
	defaults := app.Defaults()
	for option, want := range map[anyOption]any{
		dbOption: defaults.Store.Location, dbTimeoutOption: defaults.Store.Timeout, dbConnectionsOption: defaults.Store.Connections,
		maxSizeOption: defaults.Gateways.MaxSize, stallTimeoutOption: defaults.Gateways.Stall,
		unpaidBudgetOption: defaults.UnpaidBudget,
		downloadsOption:    defaults.Downloads, leaseOption: defaults.Lease, stalledAfterOption: defaults.Options(nil).StallAfter,
		refetchBudgetOption: defaults.RefetchBudget, refetchEveryOption: defaults.RefetchEvery,
	} {
		shown, err := option.read(strings.TrimPrefix(option.spec().shownDefault, "the stored one, else "))
		if shown != want || err != nil {
			t.Errorf("--%s shows the default %v (%v), and it is %v", option.spec().name, shown, err, want)
		}
	}
}
