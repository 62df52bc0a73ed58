// Command sandbox starts the chain and the gateway on which docs/tutorial.md is followed.
// It runs no indexer: that is left to the reader.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/arcv-indexer/arcv-indexer/anvil/tools"
)

func main() {
	log.SetFlags(0)
	rpcPort := flag.Int("rpc-port", 8545, "the chain's port")
	gatewayPort := flag.Int("gateway-port", 1984, "the gateway's port")
	flag.Parse()
	if err := run(*rpcPort, *gatewayPort); err != nil {
		log.Fatalf("sandbox: %v\nIf a port is taken, choose another: bin/sandbox -rpc-port N -gateway-port N", err)
	}
}

func run(rpcPort, gatewayPort int) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if err := linkCast(filepath.Dir(self)); err != nil {
		return err
	}
	s, err := open(rpcPort, gatewayPort)
	if err != nil {
		return err
	}
	defer s.close()

	fmt.Printf("Chain     %s\nGateway   %s\nRegistry  %s\n\n", s.node.HTTP, s.gateway.URL(), s.registry.Address)
	fmt.Println("Follow docs/tutorial.md in another terminal. Ctrl-C stops the sandbox.")
	<-ctx.Done()
	return nil
}

// linkCast puts Foundry's client in the folder that the reader adds to PATH.
func linkCast(folder string) error {
	cast, err := tools.Cast()
	if err != nil {
		return err
	}
	err = os.Symlink(cast, filepath.Join(folder, "cast"))
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}
