package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
)

var floorRows = rowSource{
	query: `SELECT dataset_id, bounty_id, '0x' || encode(s.contributor, 'hex'), '0x' || encode(data_sha256, 'hex'),
		arweave_tx_id, amount, CASE WHEN p.contributor = s.contributor THEN 'paid' ELSE 'pending' END
		FROM submissions s FULL JOIN payments p USING (dataset_id)`,
	paidStatus: "paid",
}

func (b *bench) backfillFloor(ctx context.Context, s *stage) (run backfillRun, err error) {
	db, err := b.freshPostgres()
	if err != nil {
		return run, err
	}
	defer db.drop()
	if run.visible, _, err = b.runFloor(ctx, s, "-db", db.address); err != nil {
		return run, err
	}
	return run, checkRows(db.DB, s.Chain.Head(), floorRows)
}

// verifyingFloor returns its seconds.
func (b *bench) verifyingFloor(ctx context.Context, s *stage) (float64, error) {
	head := s.Chain.Head()
	took, output, err := b.runFloor(ctx, s, "-gateway", s.url, fmt.Sprint("-certificates=", head.Validators() != nil))
	datasets := head.DatasetCount()
	want := fmt.Sprintf("%d payments in %d blocks\n", paymentsIn(datasets), datasets/genchain.SubmissionsPerRound)
	if err == nil && output != want {
		err = fmt.Errorf("the verifying floor has hashed %q, want %q", output, want)
	}
	return took, err
}

func (b *bench) runFloor(ctx context.Context, s *stage, flags ...string) (took float64, output string, err error) {
	flags = append(flags, "-rpc", s.url, "-registry", s.Chain.Registry().Hex())
	p, err := b.start(exec.CommandContext(ctx, b.floor, flags...))
	if err != nil {
		return 0, "", err
	}
	<-p.exited
	took = time.Since(p.started).Seconds()
	if !p.cmd.ProcessState.Success() {
		return 0, "", p.failure(fmt.Errorf("ended with %s", p.cmd.ProcessState))
	}
	printed, err := os.ReadFile(p.logPath)
	return took, string(printed), err
}
