package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/escrow"
)

const (
	statementTarget   = 1000 // ms
	statementRequests = 11
	// memoryLook is the pause between looks at the memory of a process that streams.
	memoryLook = 10 * time.Millisecond
)

// A booksRun is how a full ledger serves its books.
type booksRun struct {
	// statement is of all time, and period of the middle half of it, both in milliseconds.
	statement, period float64
	// journal is in seconds, and journalMemory is the most that the process held meanwhile.
	journal, journalMemory float64
}

func (c *contender) measureBooks(ctx context.Context, chain *genchain.Chain) (run booksRun, err error) {
	head := chain.Head()
	var statement escrow.Statement
	if run.statement, statement, err = c.timeStatement(nil); err != nil {
		return run, err
	}
	if err := checkStatement(statement, head); err != nil {
		return run, err
	}

	from, to := chain.Block(head.Number/4).Time(), chain.Block(head.Number*3/4).Time()
	period := url.Values{"from": {from.Format(time.RFC3339)}, "to": {to.Format(time.RFC3339)}}
	if run.period, statement, err = c.timeStatement(period); err != nil {
		return run, err
	}
	if !statement.Reconciled || statement.Payments.Sign() == 0 {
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

func (c *contender) timeStatement(query url.Values) (millis float64, statement escrow.Statement, err error) {
	var took []float64
	var body []byte
	for range statementRequests {
		start := time.Now()
		if body, err = get(c.api + "/v1/statement?" + query.Encode()); err != nil {
			return 0, statement, err
		}
		took = append(took, milliseconds(time.Since(start)))
	}
	err = json.Unmarshal(body, &statement)
	return median(took), statement, err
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
