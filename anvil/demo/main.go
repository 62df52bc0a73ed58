// Command demo runs the real arcv-indexer against a local chain and gateway, and tells what its API
// reports while datasets are paid and money comes and goes. However it ends, it leaves no process and no file.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"
)

type options struct {
	binary string
	port   int
	beat   time.Duration
}

func main() {
	var o options
	flag.StringVar(&o.binary, "binary", "bin/arcv-indexer", "the indexer to run, as built by make build")
	flag.IntVar(&o.port, "port", 8080, "the dashboard's port, if it is free")
	flag.DurationVar(&o.beat, "beat", 600*time.Millisecond, "the time between blocks, which sets the story's pace")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, o)
	interrupted := ctx.Err() != nil
	stop()
	if !interrupted {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
	fmt.Println("\nStopped. The chain, the gateway, the indexer and their files are gone.")
}

// run ends only with an error, or when ctx does.
func run(ctx context.Context, o options) error {
	fmt.Println("Starting a local chain and an Arweave gateway, with some weeks of history…")
	market, err := openMarket(ctx, time.Now())
	if err != nil {
		return err
	}
	defer market.close()
	indexer, err := startIndexer(o, market)
	if err != nil {
		return err
	}
	defer indexer.Stop()

	fmt.Printf(`
  Dashboard  %[1]s
  API        curl %[1]s/v1/datasets/1
  CLI        %[2]s list --db %[3]s
  SQL        sqlite3 %[3]s 'SELECT * FROM final_settlements LIMIT 5'

Ctrl-C stops everything. Lines that start with → are what the indexer's API reports.
`, indexer.url, o.binary, indexer.database)
	return (&story{market: market, indexer: indexer, beat: o.beat}).tell(ctx)
}
