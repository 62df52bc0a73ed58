package main

import (
	"context"
	"fmt"
	"os/exec"
	"strconv"

	"github.com/arcv-indexer/arcv-indexer/bench/world"
)

// The limit is low enough that the gateway, and not the cores, holds three workers back.
const (
	limitedDatasets = 10_000
	limitedRate     = 200 // artifacts a second for each worker
)

// downloads measures what more workers gain from a gateway that limits each one.
func (b *bench) downloads(ctx context.Context) {
	s := newStage(world.Options{Datasets: limitedDatasets, DownloadRate: limitedRate, Prerender: true})
	defer s.close()
	measure := func(workers int) float64 {
		var took []float64
		attempt(ctx, b, fmt.Sprint(workers, " workers"), &took, func(ctx context.Context) (float64, error) {
			return b.download(ctx, s, workers)
		})
		return median(took)
	}
	one, three := measure(1), measure(3)

	b.table.section("%d datasets from a gateway that gives each worker %d artifacts a second", limitedDatasets, limitedRate)
	b.table.note("All final: `run` alone", seconds, one)
	b.table.note("All final: `run` and two `work`", seconds, three)
	b.table.atLeast("Three workers against one", times, one/three, 2.5)
}

func (b *bench) download(ctx context.Context, s *stage, workers int) (float64, error) {
	c, err := b.startOurs(b.freshPostgres, s, s.url, s.url)
	if err != nil {
		return 0, err
	}
	defer c.close()
	// `run` is the first worker. The others need the tables that it creates.
	if _, err := c.awaitRows(ctx, 0); err != nil {
		return 0, err
	}
	var others []*process
	for i := 1; i < workers; i++ {
		gateway := s.url + "/clients/" + strconv.Itoa(i)
		p, err := b.start(exec.Command(b.binary, "work", "--db", c.db.address, "--gateway", gateway))
		if err != nil {
			return 0, err
		}
		defer p.stop()
		others = append(others, p)
	}
	took, err := c.awaitFinal(ctx, limitedDatasets)
	if err != nil {
		return 0, err
	}
	for _, p := range others {
		if err := p.running(); err != nil {
			return 0, err
		}
	}
	return took, c.checkRows(s.Chain.Head())
}
