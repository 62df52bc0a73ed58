package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/escrow"
)

// memoryLook is the pause between looks at the memory of a process that streams.
const memoryLook = 10 * time.Millisecond

// A booksRun is how a full ledger serves its books.
type booksRun struct {
	// statement is of all time, and period of the middle half of it, both in milliseconds.
	statement, period float64
	// journal is in seconds, and journalMemory is the most that the process held meanwhile.
	journal, journalMemory float64
}

func (c *contender) measureBooks(ctx context.Context, chain *genchain.Chain) (run booksRun, err error) {
	head := chain.Head()
	var statement, ofPeriod escrow.Statement
	if run.statement, err = c.timeJSON("/v1/statement", nil, &statement); err != nil {
		return run, err
	}
	if err := checkStatement(statement, head); err != nil {
		return run, err
	}

	period := periodOf(chain.Block(head.Number/4), chain.Block(head.Number*3/4))
	if run.period, err = c.timeJSON("/v1/statement", period, &ofPeriod); err != nil {
		return run, err
	}
	if !ofPeriod.Reconciled || ofPeriod.Payments.Sign() == 0 {
		return run, errors.New("the statement of a period is not reconciled, or has no payments")
	}

	start := time.Now()
	stopWatching := inBackground(ctx, func(ctx context.Context) { run.journalMemory = c.watchMemory(ctx) })
	lines, err := countLines(ctx, c.api+"/v1/journal")
	stopWatching()
	run.journal = time.Since(start).Seconds()
	// A header, then a debit and a credit for each movement.
	if want := 1 + 2*(head.BountyCount()+paymentsIn(head.DatasetCount())); err == nil && lines != want {
		err = fmt.Errorf("the journal has %d lines, want %d", lines, want)
	}
	return run, err
}

// watchMemory returns the most megabytes that the process held until ctx ended. Its own peak would include the backfill.
func (p *process) watchMemory(ctx context.Context) float64 {
	most := p.residentMegabytes()
	for p.pause(ctx, memoryLook) == nil {
		most = max(most, p.residentMegabytes())
	}
	return most
}

// countLines keeps none of the reply, however long it is.
func countLines(ctx context.Context, url string) (lines uint64, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return 0, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return 0, fmt.Errorf("%s: %s", url, response.Status)
	}
	scanner := bufio.NewScanner(response.Body)
	for scanner.Scan() {
		lines++
	}
	return lines, scanner.Err()
}
