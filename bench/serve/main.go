// Serve runs the benchmark's chain and gateway alone, so that any indexer can
// be pointed at them. On Ctrl-C it prints the calls that it served.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/arcv-indexer/arcv-indexer/bench/world"
)

func main() {
	log.SetFlags(0)
	options := world.Options{Prerender: true}
	flag.IntVar(&options.Datasets, "datasets", 20_000, "submissions, in as many blocks; four in five are paid")
	flag.IntVar(&options.Contributors, "contributors", 0, "addresses that submit; 0 is 500")
	flag.Uint64Var(&options.DatasetsPerBounty, "datasets-per-bounty", 0, "create a bounty for so many datasets; 0 keeps to 20 bounties")
	flag.IntVar(&options.Others, "others", 0, "transactions of strangers in each of the registry's blocks")
	flag.IntVar(&options.Validators, "validators", 0, "validators that sign each block; their set is served at /validators")
	flag.DurationVar(&options.Latency, "latency", 0, "delay of each JSON-RPC and gateway request")
	flag.Uint64Var(&options.MaxRange, "max-range", world.DefaultMaxRange, "most blocks in one eth_getLogs; 0 is no limit")
	flag.IntVar(&options.MaxBatch, "max-batch", world.DefaultMaxBatch, "most calls in one batch; 0 is no limit")
	flag.Float64Var(&options.DownloadRate, "download-rate", 0, "artifacts a second for each gateway client; 0 is no limit")
	listen := flag.String("listen", "127.0.0.1:8545", "address to serve on")
	mine := flag.Duration("mine", 0, "publish a block of five submissions and four payments this often; 0 is never")
	flag.Parse()
	if flag.NArg() > 0 || min(options.Datasets, options.Contributors, options.Others, options.Validators) < 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := serve(options, *listen, *mine); err != nil {
		log.Fatal(err)
	}
}

func serve(options world.Options, address string, mine time.Duration) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	start := time.Now()
	w := world.New(options)
	head := w.Chain.Head()
	log.Printf("generated %d datasets in %d blocks in %.1f s", head.DatasetCount(), head.Number, time.Since(start).Seconds())
	fmt.Printf(`JSON-RPC    http://%[1]s and ws://%[1]s
chain ID    %[2]d
registry    %[3]s
gateway     http://%[1]s, or http://%[1]s/clients/NAME for a rate limit of its own
counts      http://%[1]s/calls
live blocks http://%[1]s/published
`, listener.Addr(), w.Chain.ChainID(), w.Chain.Registry())

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if mine > 0 {
		go w.MineLive(ctx, mine)
	}
	server := &http.Server{Handler: w}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(w.Calls())
}
